package record

import (
	"encoding/binary"

	"github.com/tinylib/msgp/msgp"
)

// The seconds that mark a group's start and end.
const (
	GroupStart = 0xffffffff
	GroupEnd   = 0xfffffffe
)

// event is one entry of a batch, [[time, metadata], body] or [time, body], or a line of JSON.
type event struct {
	start, end     int
	timeAt         int
	timeEnd        int // 0 if there is no time
	metadata, body int // metadata is 0 if there is none
	seconds        uint32
	holds          packed
}

func (e *event) isMarker() bool { return e.seconds >= GroupEnd }

// usualHeader starts nearly every event: two pairs, and a time as extension 0.
const usualHeader = leadPair<<24 | leadPair<<16 | leadFixExt8<<8

// read reports whether a valid event starts at at. If not, e still has the time, if that was readable.
func (e *event) read(batch []byte, at int) bool {
	*e = event{start: at}
	if len(batch)-at > 12 && binary.BigEndian.Uint32(batch[at:]) == usualHeader {
		e.timeAt, e.timeEnd, e.metadata = at+2, at+12, at+12
		e.seconds = binary.BigEndian.Uint32(batch[at+4:])
	} else if !e.readHeader(batch) {
		return false
	}
	e.body = e.timeEnd
	if e.metadata > 0 {
		if e.body = e.readMap(batch, e.metadata); e.body < 0 {
			return false
		}
	}
	e.end = e.readMap(batch, e.body)
	return e.end >= 0
}

func (e *event) readHeader(batch []byte) bool {
	root := messagePack{}.token(batch, e.start)
	if root.kind != kindArray || root.size == 0 {
		return false
	}
	header := messagePack{}.token(batch, root.end)
	time := header
	if header.kind == kindArray && header.size == 2 {
		time = messagePack{}.token(batch, header.end)
		e.metadata = time.end
	}
	switch {
	case time.kind == kindExtension && batch[time.from()-1] == 0 && time.to()-time.from() == 8:
		e.seconds = binary.BigEndian.Uint32(batch[time.from():])
	case time.kind != kindNumber:
		return false
	case batch[time.start] == leadUint32:
		e.seconds, _, _ = msgp.ReadUint32Bytes(batch[time.start:])
	}
	e.timeAt, e.timeEnd = time.start, time.end
	return root.size == 2
}

// readMap returns the end of the map at at, or -1.
func (e *event) readMap(batch []byte, at int) int {
	m := messagePack{}.token(batch, at)
	if m.kind != kindMap {
		return -1
	}
	if m.size == 0 {
		return m.end
	}
	end, holds := validate(batch, m.end, m.values(), maxDepth-1)
	e.holds |= holds
	return end
}

// eventReader divides a batch into events and the damaged stretches between them.
type eventReader struct {
	batch []byte
	// wasted is how far failed reads may have run. Once it is out of proportion,
	// the rest of the batch is one damaged stretch, which keeps the work linear.
	wasted int
}

// next reads what starts at at. If that is no valid event, it returns why, and e spans the damage.
func (r *eventReader) next(e *event, at int) (problem string) {
	if e.read(r.batch, at) {
		return ""
	}
	end, whole := r.skipAnyDepth(at)
	if whole && (messagePack{}).token(r.batch, at).isContainer() {
		e.end = end
		if shallow, _ := validate(r.batch, at, 1, maxDepth+1); shallow < 0 {
			return problemTooDeep
		}
		return problemMalformed
	}
	e.end = r.resume(max(at+1, e.timeEnd))
	return problemMalformed
}

// skipAnyDepth returns the end of the value at at, or else how far it could be read.
func (r *eventReader) skipAnyDepth(at int) (end int, whole bool) {
	end = at
	for pending := 1; pending > 0; pending-- {
		t := messagePack{}.token(r.batch, end)
		if t.kind == kindInvalid {
			r.wasted += end - at
			return end, false
		}
		end, pending = t.end, pending+t.values()
	}
	return end, true
}

// resume finds the next event after damage. It asks for a time of four bytes or more, so that a pair
// inside the damaged record is not taken for an event, and passes over [time, metadata] for that reason.
func (r *eventReader) resume(at int) int {
	for ; at < len(r.batch) && r.wasted <= 4*len(r.batch); at++ {
		e := event{start: at}
		if r.batch[at] != leadPair || !e.readHeader(r.batch) || e.timeEnd-e.timeAt <= 4 {
			continue
		}
		if e.read(r.batch, at) {
			return at
		}
		if end, whole := r.skipAnyDepth(at); whole {
			r.wasted += end - at
		}
		at = e.timeEnd - 1
	}
	return len(r.batch)
}
