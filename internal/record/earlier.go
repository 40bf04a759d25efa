package record

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
)

// readAuditFields scans the audit fields that the record came with, where anyone could have
// put a secret, and takes the target's into p.earlier.
func (p *pass) readAuditFields() {
	for i := range p.layout.fields {
		f := &p.layout.fields[i]
		p.path.start(f.place)
		if f.nested {
			p.path.push(step{p.layout.nestedUnder, -1})
			p.path.push(step{attributesKey, -1})
		}
		switch {
		case f.name == auditCount && f.inTarget:
			p.earlier.count, _ = p.count(f.value)
		case f.name == auditError:
			p.scanAuditText(f.value, f.name.String(), isProblem)
		case f.name != auditCount:
			p.readAuditList(f)
		}
	}
}

func (p *pass) readAuditList(f *auditField) {
	isOwnLabel := p.redactor.Knows
	if f.name == auditDigests {
		isOwnLabel = p.isInnocentDigest
	}
	p.path.push(step{p.keep([]byte(f.name.String())), -1})
	p.eachEntry(f.name, f.value, func(index int, e entryTokens) {
		p.path.push(step{index: index})
		field := p.scanAuditText(e.field, fieldKey, func([]byte) bool { return false })
		label := p.scanAuditText(e.label, f.name.labelKey(), isOwnLabel)
		p.path.pop()
		if f.inTarget {
			if len(field) > maxFieldBytes {
				field = p.safeField(field)
			}
			p.earlier.lists[f.name] = append(p.earlier.lists[f.name], entry{field, label, e.count})
		}
	})
}

// scanAuditText redacts t, unless isOwn excuses its hits, and returns its text as it then is.
func (p *pass) scanAuditText(t token, key string, isOwn func(text []byte) bool) []byte {
	text := p.text(t)
	findings := slices.DeleteFunc(p.findAlone(text, nil, fields.Text, 0, nil), func(f engine.Finding) bool { return f.Action == engine.Detect })
	if p.aloneFound = findings; len(findings) == 0 || isOwn(text) {
		return p.keep(text)
	}
	p.path.push(step{p.keep([]byte(key)), -1})
	p.list(findings)
	p.path.pop()
	after := p.redacted(text, findings)
	p.edits.replace(t.start, t.end, p.syntax.appendSpliced(p.edits.patch, p.data, t, findings, nil))
	return after
}

// isInnocentDigest reports whether text is a digest that the last findings cover only in part.
// Some short secret is bound to turn up in random hex.
func (p *pass) isInnocentDigest(text []byte) bool {
	covered := 0
	for _, f := range p.aloneFound {
		covered += f.End - f.Start
	}
	isHex := len(bytes.TrimLeft(text, "0123456789abcdef")) == 0
	return isHex && len(text) == 2*sha256.Size && covered < len(text)
}

func isProblem(text []byte) bool {
	return slices.Contains([]string{problemMalformed, problemTooDeep, problemTooMany, problemFault}, string(text))
}
