package record

import (
	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
)

// The values of redaction_error.
const (
	problemMalformed = "not a log record; scanned as raw text"
	problemTooDeep   = "nested deeper than 128 levels; scanned as raw text"
	problemTooMany   = "more than 2097152 keys and values; scanned as raw text"
	problemFault     = "internal fault; the record's content was withheld"
)

// logKey holds bytes that are no record.
var logKey = []byte("log")

func appendPackedLog(dst, text []byte) []byte {
	return msgp.AppendStringFromBytes(msgp.AppendStringFromBytes(append(dst, leadFixMap|1), logKey), text)
}

func appendPackedFault(dst []byte) []byte {
	return msgp.AppendString(msgp.AppendString(append(dst, leadFixMap|1), auditError.String()), problemFault)
}

// salvage starts a record for bytes that cannot be walked, and returns them redacted.
func (p *pass) salvage(raw []byte) []byte {
	p.beginRecord()
	p.path.start(InBody)
	p.path.push(step{logKey, -1})
	p.noteDigest(raw)

	p.data = raw
	if p.token(0).isContainer() {
		p.scanTokens()
	}
	from := len(p.arena)
	p.arena = p.edits.apply(p.arena, raw, 0, len(raw))
	p.edits.reset()
	p.found.lists[auditDetections] = p.found.lists[auditDetections][:0] // the next scan finds them again

	text := p.arena[from:]
	findings := p.findAlone(text, logKey, fields.Text, 0, &p.stream)
	p.list(findings)
	text = p.redacted(text, findings)
	if p.found.count == 0 {
		p.found.lists[auditDigests] = p.found.lists[auditDigests][:0]
	}
	return text
}

// scanTokens scans as many tokens as can be read, each with the string before it as its key.
// Raw text alone would miss a packed number, a field named like a credential, and a short
// secret whose length byte happens to be a letter.
func (p *pass) scanTokens() {
	// Only the text that goes on may leave something open, since a later stage sees no more than that.
	var stream engine.Stream
	stream.Set(&p.stream)
	var key []byte
	elements := 0 // that still take the key
	for at := 0; ; {
		t := p.token(at)
		switch t.kind {
		case kindInvalid:
			p.scanToken(p.syntax.cutText(p.data, at), key, &stream)
			return
		case kindArray:
			elements = t.size
		case kindMap, kindClose:
			key, elements = nil, 0
		default:
			p.scanToken(t, key, &stream)
			if elements > 1 || elements < 0 {
				elements--
				break
			}
			key, elements = nil, 0
			if t.kind == kindString {
				key = p.text(t)
			}
		}
		at = t.end
	}
}

func (p *pass) scanToken(t token, key []byte, stream *engine.Stream) {
	n := fields.Node{Kind: fields.Text, Start: t.start, End: t.end}
	switch t.kind {
	case kindInvalid, kindConstant:
		return
	case kindNumber:
		n.Kind = fields.Number
	}
	kept := len(p.arena)
	findings := p.findAlone(p.text(t), key, n.Kind, 0, stream)
	if len(findings) == 0 { // or the texts of millions of numbers would pile up
		p.arena = p.arena[:kept]
	}
	if p.list(findings); engine.Rewrites(findings) {
		p.replace(t, &n, findings, nil)
	}
}

// report annotates e, the record that carries what salvage returned.
func (p *pass) report(e *event, problem string) {
	p.survey(e)
	p.annotate(problem)
	p.result.Errors++
}
