package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
)

// MaxEntries is where an audit list stops.
const MaxEntries = 100

// auditLists are the content of a record's audit fields.
type auditLists struct {
	count int64
	lists [auditNames]entries // those of auditRedactions, auditDetections and auditDigests
}

// entry is an element of an audit list. A digest has its hex as the label, and no count.
type entry struct {
	field, label []byte
	count        int64
}

type entries []entry

func (f *auditLists) reset() {
	f.count = 0
	for name := range f.lists {
		f.lists[name] = f.lists[name][:0]
	}
}

// find searches from the end, since a repeat is most often of the latest entry.
func (list entries) find(field, label []byte) *entry {
	for i := len(list) - 1; i >= 0; i-- {
		if e := &list[i]; bytes.Equal(e.field, field) && bytes.Equal(e.label, label) {
			return e
		}
	}
	return nil
}

func (list entries) hasField(field []byte) bool {
	return slices.ContainsFunc(list, func(e entry) bool { return bytes.Equal(e.field, field) })
}

// list lists findings under the current field.
func (p *pass) list(findings []engine.Finding) {
	p.field = p.path.accessor(p.field)
	for i := range findings {
		list, counts := &p.found.lists[auditDetections], &p.detections
		switch findings[i].Action {
		case engine.Quote:
			continue
		case engine.Replace:
			list, counts = &p.found.lists[auditRedactions], &p.matches
			p.found.count++
		case engine.Detect:
		}
		name := findings[i].Label()
		counts.add(name)
		if e := list.find(p.field, []byte(name)); e != nil {
			e.count++
		} else if len(*list) < MaxEntries {
			*list = append(*list, entry{p.keep(p.field), p.keep([]byte(name)), 1})
		}
	}
}

// noteDigest lists the current field's original bytes, unless it has a digest.
func (p *pass) noteDigest(original []byte) {
	list := &p.found.lists[auditDigests]
	if p.mac == nil || len(*list) == MaxEntries {
		return
	}
	if p.field = p.path.accessor(p.field); list.hasField(p.field) {
		return
	}
	p.mac.Reset()
	p.mac.Write(original)
	p.packed = p.mac.Sum(p.packed[:0])
	var digest [2 * sha256.Size]byte
	hex.Encode(digest[:], p.packed)
	*list = append(*list, entry{field: p.keep(p.field), label: p.keep(digest[:])})
}

// merge adds this pass's findings to the earlier stages', and reports whether those changed.
func (p *pass) merge() (changed bool) {
	p.earlier.count = AddCounts(p.earlier.count, p.found.count)
	for name := auditRedactions; name <= auditDigests; name++ {
		list := &p.earlier.lists[name]
		for _, e := range p.found.lists[name] {
			e.field = p.safeField(e.field)
			switch known := list.find(e.field, e.label); {
			case name == auditDigests && list.hasField(e.field):
			case known == nil && len(*list) < MaxEntries:
				*list, changed = append(*list, e), true
			case known == nil:
			case name == auditRedactions:
				known.count = AddCounts(known.count, e.count)
			case e.count > known.count:
				// What is only detected stays in the text, so every stage finds it again.
				known.count, changed = e.count, true
			}
		}
	}
	return changed || p.found.count > 0
}

// AddCounts stops at the largest count, since one from a record may be forged.
func AddCounts(a, b int64) int64 { return min(a, math.MaxInt64-b) + b }

// safeField returns a field that fits and has no match. Its keys are redacted already,
// but joining, numbering or cutting them can spell a secret.
func (p *pass) safeField(field []byte) []byte {
	for range 3 {
		field = cutField(field)
		findings := p.findAlone(field, nil, fields.Text, 0, nil)
		if !engine.Rewrites(findings) {
			return field
		}
		field = p.redacted(field, findings)
	}
	return []byte("$")
}
