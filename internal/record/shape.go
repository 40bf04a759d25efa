package record

import (
	"bytes"
	"strconv"
)

// auditName is one of the audit fields, in the order in which they are written.
type auditName uint8

const (
	auditCount auditName = iota
	auditRedactions
	auditDetections
	auditDigests
	auditError
	auditNames
)

const (
	auditPrefix     = "redaction"
	displacedSuffix = "_original"
	fieldKey        = "field"
	countKey        = "count"
)

var auditKeys = [auditNames]string{"redaction_count", "redactions", "redaction_detections", "redaction_digests", "redaction_error"}

func (n auditName) String() string { return auditKeys[n] }

// labelKey is the key that an entry of this list has after its field.
func (n auditName) labelKey() string {
	if n == auditDigests {
		return "hmac_sha256"
	}
	return "label"
}

func parseAuditName(key []byte) (auditName, bool) {
	for name := range auditNames {
		if string(key) == name.String() {
			return name, true
		}
	}
	return 0, false
}

func (d *document) auditNameOf(key token) (auditName, bool) {
	if key.kind != kindString {
		return 0, false
	}
	return parseAuditName(d.text(key))
}

func isDisplacedName(key []byte) bool {
	stem, suffixed := bytes.CutSuffix(key, []byte(displacedSuffix))
	_, isAudit := parseAuditName(stem)
	return suffixed && isAudit
}

func (d *document) isWellFormed(name auditName, value token) bool {
	switch name {
	case auditCount:
		_, ok := d.count(value)
		return ok
	case auditError:
		return value.kind == kindString
	default:
		return d.eachEntry(name, value, func(int, entryTokens) {})
	}
}

func (d *document) count(t token) (int64, bool) {
	if t.kind != kindNumber {
		return 0, false
	}
	n, err := strconv.ParseInt(string(d.text(t)), 10, 64)
	return n, err == nil && n >= 0
}

// entryTokens is an entry as it stands in a record.
type entryTokens struct {
	field, label token
	count        int64
}

// eachEntry visits a list's entries up to the first misshapen one, and reports whether there is none.
func (d *document) eachEntry(name auditName, list token, visit func(index int, e entryTokens)) bool {
	if list.kind != kindArray {
		return false
	}
	for i, at := 0, list.end; ; i++ {
		m, more := d.child(list, i, at)
		if !more {
			return true
		}
		e, ok := d.entry(name, m)
		if !ok || i == MaxEntries {
			return false
		}
		visit(i, e)
		at = d.end(m)
	}
}

// entry takes the keys in any order, since a Lua filter between two stages shuffles them.
func (d *document) entry(name auditName, m token) (e entryTokens, ok bool) {
	if m.kind != kindMap {
		return e, false
	}
	needsCount := name != auditDigests
	for key, value := range d.members(m) {
		switch text := d.text(key); {
		case key.kind != kindString:
			return e, false
		case string(text) == fieldKey && e.field.kind == kindInvalid:
			e.field = value
		case string(text) == name.labelKey() && e.label.kind == kindInvalid:
			e.label = value
		case string(text) == countKey && needsCount:
			if e.count, ok = d.count(value); !ok {
				return e, false
			}
			needsCount = false
		default:
			return e, false
		}
	}
	return e, e.field.kind == kindString && e.label.kind == kindString && !needsCount
}
