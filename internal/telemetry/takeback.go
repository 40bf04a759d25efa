package telemetry

import (
	"bytes"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/record"
)

const (
	errorField = "redaction_error"
	maxKey     = 255 // the longest key of an attribute that the host's decoders take
)

// withheld stands where the walker leaves no text: for a number, since the host's decoders take no
// null, and for each text of a record that could not be scanned.
var withheld = msgp.AppendString(nil, "[redacted]")

// takeBack turns what the walker changed in the batch into edits of the payload.
func (p *projection) takeBack(result record.Result) error {
	out := result.Out
	if out == nil {
		return nil
	}
	p.events = append(p.events, event{len(p.batch), len(p.slots)})
	for i, e := range p.events[:len(p.events)-1] {
		shown := p.batch[e.at:p.events[i+1].at]
		if rest, same := bytes.CutPrefix(out, shown); same {
			out = rest
			continue
		}
		before, _ := p.before.read(shown)
		after, err := p.after.read(out)
		if err != nil {
			return err
		}
		out = out[after.node().to:]

		slots := slotQueue{p.slots[e.firstSlot:p.events[i+1].firstSlot], e.at}
		if problem := problemOf(after); problem != nil {
			p.withhold(slots.slots, problem)
		} else {
			p.compare(&slots, before, after)
		}
	}
	if len(out) > 0 {
		return errUnknownShape
	}
	return nil
}

// problemOf is the packed reason why the walker replaced an event whole, or nil.
func problemOf(event value) []byte {
	header := event.first()
	if problem := header.sibling().get(errorField).packed(); problem != nil {
		return problem
	}
	return header.first().sibling().get(errorField).packed()
}

func (p *projection) withhold(slots []slot, problem []byte) {
	for _, s := range slots {
		switch s.kind {
		case textSlot:
			p.edits[s.source.index] = withheld
		case attributesSlot:
			p.edits[s.source.index] = msgp.AppendMapHeader(nil, 0)
		case auditedSlot:
			p.edits[s.source.index] = append(msgp.AppendString(msgp.AppendMapHeader(nil, 1), errorField), problem...)
		}
	}
}

// A slotQueue is the slots of one event that compare has not reached.
type slotQueue struct {
	slots   []slot
	eventAt int
}

// compare goes by position, since the walker keeps order, adds only at a map's end, and may rewrite any key.
// Where it replaced a container whole, the replacement stands for everything inside.
func (p *projection) compare(q *slotQueue, before, after value) {
	if len(q.slots) == 0 || q.slots[0].at-q.eventAt >= before.node().to {
		return
	}
	if s := q.slots[0]; s.at-q.eventAt == before.node().from {
		q.slots = q.slots[1:]
		if !bytes.Equal(before.packed(), after.packed()) {
			if fitted := p.fit(s.kind, before, after); !bytes.Equal(fitted, before.packed()) {
				p.edits[s.source.index] = fitted
			}
		}
		return
	}
	inStep := after.kind() == before.kind() && after.node().size >= before.node().size
	if inStep {
		after = after.first()
	}
	for child := before.first(); child.index < before.node().next; child = child.sibling() {
		if p.compare(q, child, after); inStep {
			after = after.sibling()
		}
	}
}

// fit packs a slot's new value so that the host's decoder takes it.
func (p *projection) fit(kind slotKind, before, after value) []byte {
	switch {
	case kind == textSlot && !after.isText():
		return withheld
	case kind == textSlot && len(after.text()) > p.maxText && len(before.text()) <= p.maxText:
		return msgp.AppendStringFromBytes(nil, cut(after.text(), p.maxText))
	case kind == textSlot:
		return bytes.Clone(after.packed())
	case after.kind() != msgp.MapType:
		return appendAttribute(msgp.AppendString(msgp.AppendMapHeader(nil, 1), "attributes"), after)
	case kind == attributesSlot:
		return appendAttributes(nil, after, min(before.node().size, after.node().size))
	}
	return appendAttribute(nil, after)
}

// appendAttributes packs the first members of a map.
func appendAttributes(dst []byte, v value, count int) []byte {
	dst = msgp.AppendMapHeader(dst, uint32(count))
	for key, member := range v.members() {
		if count--; count < 0 {
			break
		}
		dst = appendAttribute(msgp.AppendStringFromBytes(dst, cut(key.text(), maxKey)), member)
	}
	return dst
}

func appendAttribute(dst []byte, v value) []byte {
	switch v.kind() {
	case msgp.NilType:
		return append(dst, withheld...)
	case msgp.MapType:
		return appendAttributes(dst, v, v.node().size)
	case msgp.ArrayType:
		dst = msgp.AppendArrayHeader(dst, uint32(v.node().size))
		for element := range v.elements() {
			dst = appendAttribute(dst, element)
		}
		return dst
	default:
		return append(dst, v.packed()...)
	}
}

// cut shortens a text to at most limit bytes, between characters.
func cut(text []byte, limit int) []byte {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// final is a value of the payload as it will go on.
func (p *projection) final(v value) []byte {
	if p.isEdited(v) {
		return p.edits[v.index]
	}
	return v.packed()
}

func (p *projection) isEdited(v value) bool { return v.tree != nil && p.edits[v.index] != nil }

// rewritten is the payload with its edits, or nil if there are none.
func (p *projection) rewritten() []byte {
	if len(p.edits) == 0 {
		return nil
	}
	p.out = p.out[:0]
	copied := 0
	for _, index := range slices.Sorted(maps.Keys(p.edits)) {
		edited := p.payload.nodes[index]
		p.out = append(append(p.out, p.payload.data[copied:edited.from]...), p.edits[index]...)
		copied = edited.to
	}
	p.out = append(p.out, p.payload.data[copied:]...)
	return p.out
}
