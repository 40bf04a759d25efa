package record

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/jsonscan"
)

// Audit is what a redacted line of JSON says about itself.
type Audit struct {
	Count      int64
	Redactions []Entry
	Detections []Entry
	Digests    []Digest
	Error      bool
	Misshapen  bool // a field of one of these names has another shape, and was not read
}

// Entry is an element of redactions or redaction_detections.
type Entry struct {
	Field, Label string
	Count        int64
}

// Digest is an element of redaction_digests.
type Digest struct {
	Field string
	HMAC  string // in hex
}

// auditHolders are the maps of a rendered record that can hold audit fields.
var auditHolders = [][]string{
	{},
	{internalKey, metadataKey},
	{internalKey, metadataKey, string(otlpKey), string(attributesKey)},
	{internalKey, groupKey, string(resourceKey), string(attributesKey)},
}

// ReadAudit returns the well-formed audit fields of a line, wherever AppendJSONLines or
// Fluent Bit's json_lines puts them, or false if the line is no JSON object.
func ReadAudit(line []byte) (Audit, bool) {
	var audit Audit
	if !new(jsonscan.Validator).IsObject(line) {
		return audit, false
	}
	if !bytes.Contains(line, []byte(auditPrefix)) {
		return audit, true
	}
	d := document{syntax: jsonSyntax{}, data: line}
	for _, keys := range auditHolders {
		m := d.token(0)
		for _, key := range keys {
			_, m = d.member(m, key)
		}
		if m.kind == kindMap {
			audit.read(&d, m)
		}
	}
	return audit, true
}

func (a *Audit) read(d *document, m token) {
	for key, value := range d.members(m) {
		name, isAudit := d.auditNameOf(key)
		switch {
		case !isAudit:
		case !d.isWellFormed(name, value):
			a.Misshapen = true
		case name == auditCount:
			count, _ := d.count(value)
			a.Count = AddCounts(a.Count, count)
		case name == auditError:
			a.Error = true
		default:
			d.eachEntry(name, value, func(_ int, e entryTokens) {
				a.add(name, Entry{string(d.text(e.field)), string(d.text(e.label)), e.count})
			})
		}
	}
}

func (a *Audit) add(name auditName, e Entry) {
	switch name {
	case auditRedactions:
		a.Redactions = append(a.Redactions, e)
	case auditDetections:
		a.Detections = append(a.Detections, e)
	default:
		a.Digests = append(a.Digests, Digest{e.Field, e.Label})
	}
}
