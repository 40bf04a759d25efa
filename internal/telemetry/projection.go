package telemetry

import (
	"encoding/binary"
	"time"

	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/record"
)

// A projection is a payload's texts as a batch of log events, and the way back.
type projection struct {
	payload tree
	batch   []byte
	events  []event
	slots   []slot // in the order of the batch
	now     uint32
	maxText int // the longest name or label that the host's decoder takes

	edits         map[int][]byte // by node of the payload
	before, after tree           // of one event
	out           []byte
}

// An event starts at a place in the batch, and owns the slots up to the next event's.
type event struct{ at, firstSlot int }

// A slot is a value of the batch that stands for one of the payload.
type slot struct {
	kind   slotKind
	at     int
	source value
}

type slotKind uint8

const (
	textSlot       slotKind = iota
	attributesSlot          // audit fields that the walker adds to it are left out
	auditedSlot             // attributes that take the audit fields
)

func (p *projection) begin(payload []byte) (value, error) {
	p.batch, p.events, p.slots = p.batch[:0], p.events[:0], p.slots[:0]
	p.now, p.edits = uint32(time.Now().Unix()), map[int][]byte{}
	root, err := p.payload.read(payload)
	if err == nil && root.node().to != len(payload) {
		err = errUnknownShape
	}
	return root, err
}

// startEvent wants the metadata and the body after it.
func (p *projection) startEvent(seconds uint32) {
	p.events = append(p.events, event{len(p.batch), len(p.slots)})
	p.batch = binary.BigEndian.AppendUint64(append(p.batch, "\x92\x92\xd7\x00"...), uint64(seconds)<<32)
}

// startRecord wants the attributes and the body after it.
func (p *projection) startRecord() {
	p.startEvent(p.now)
	p.batch = append(p.batch, "\x81\xa4otlp\x81\xaaattributes"...)
}

// startGroup wants the body after it.
func (p *projection) startGroup() {
	p.startEvent(record.GroupStart)
	p.emptyMap()
}

func (p *projection) endGroup() {
	p.startEvent(record.GroupEnd)
	p.emptyMap()
	p.emptyMap()
}

func (p *projection) emptyMap() { p.batch = msgp.AppendMapHeader(p.batch, 0) }

// An openMap is one whose size is counted as it is written.
type openMap struct {
	p      *projection
	sizeAt int
}

func (p *projection) startMap() openMap {
	p.batch = append(p.batch, "\xdf\x00\x00\x00\x00"...)
	return openMap{p, len(p.batch) - 4}
}

// grow wants a key and a value after it.
func (m openMap) grow() {
	size := m.p.batch[m.sizeAt:]
	binary.BigEndian.PutUint32(size, binary.BigEndian.Uint32(size)+1)
}

// key wants a value after it.
func (m openMap) key(name string) {
	m.grow()
	m.p.batch = msgp.AppendString(m.p.batch, name)
}

func (p *projection) mark(kind slotKind, source value) {
	p.slots = append(p.slots, slot{kind, len(p.batch), source})
}

func (p *projection) copy(v value) { p.batch = append(p.batch, v.packed()...) }

func (p *projection) showText(v value) {
	p.mark(textSlot, v)
	p.copy(v)
}

// showAttributes shows all of a map that a program filled, its keys and numbers too.
func (p *projection) showAttributes(kind slotKind, v value) {
	if v.kind() == msgp.MapType {
		p.mark(kind, v)
		p.copy(v)
	} else {
		p.emptyMap()
	}
}

// show writes every text in a structure of the host's, so a field that a later version adds is scanned too.
func (p *projection) show(v value) {
	switch {
	case v.kind() == msgp.MapType:
		p.startMap().showMembers(v)
	case v.kind() == msgp.ArrayType:
		p.batch = msgp.AppendArrayHeader(p.batch, uint32(v.node().size))
		for element := range v.elements() {
			p.show(element)
		}
	case v.isText():
		p.showText(v)
	default:
		p.batch = msgp.AppendNil(p.batch)
	}
}

// showMembers leaves out ids, what can hold no text, and the members that the caller shows elsewhere.
func (m openMap) showMembers(v value, elsewhere ...value) {
members:
	for key, member := range v.members() {
		if member.node().size == 0 && (!member.isText() || len(member.text()) == 0) {
			continue
		}
		for _, other := range elsewhere {
			if member == other {
				continue members
			}
		}
		switch string(key.text()) {
		case "trace_id", "span_id", "parent_span_id":
		case "attributes", "filtered_attributes":
			m.key("attributes")
			m.p.showAttributes(attributesSlot, member)
		default:
			m.grow()
			m.p.copy(key)
			m.p.show(member)
		}
	}
}
