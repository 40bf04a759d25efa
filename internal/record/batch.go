package record

import (
	"encoding/binary"
	"runtime/debug"
	"time"

	"github.com/flb-redact/flb-redact/internal/engine"
)

// A pass whose output grew past this is not pooled, so one huge record does not keep its memory.
const maxPooledBytes = 16 << 20

// Batch redacts a batch of Fluent Bit's log events and calls use once. The result is valid only
// during that call. Batch never panics, and never leaves a record in the batch unscanned.
func (w *Walker) Batch(r *engine.Redactor, tag, batch []byte, use func(Result)) {
	p, pooled := w.passes.Get().(*pass)
	if !pooled {
		p = w.newPass()
	}
	p.begin(r, messagePack{}, batch)
	if !survives(func() { p.batch(tag, batch) }) {
		// Not even the batch could be read: its memory is gone.
		p.result = Result{Out: appendFault(p.out[:0], nil), Records: 1, Errors: 1}
	}
	use(p.result)
	if cap(p.out)+cap(p.arena)+cap(p.fields.Room)+64*cap(p.fields.Nodes) <= maxPooledBytes {
		p.release()
		w.passes.Put(p)
	}
}

// survives reports whether work returned. A panic's value is dropped, since it may quote a secret.
func survives(work func()) (ok bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	work()
	return true
}

// progress is a pass's place in a batch.
type progress struct {
	events   eventReader
	event    event
	problem  string   // why event is damaged
	copied   int      // the batch up to here is in the output
	lastTime []byte   // stands in for a time that cannot be read
	groupBy  []string // the open group's values for Config.CountBy
}

func (p *pass) batch(tag, batch []byte) {
	p.progress = progress{events: eventReader{batch: batch}}
	isReplay := p.walker.streams.begin(&p.stream, tag, batch)
	wasIdle := p.stream.Idle()

	retried := -1
	for at := 0; at < len(batch); {
		if survives(func() { p.eventsFrom(at) }) {
			break
		}
		// The fault may have come from looking ahead, so the event gets one more try without that.
		p.cursor, p.data = engine.Cursor{}, batch
		if at = p.event.start; at != retried {
			retried = at
			continue
		}
		p.problem = p.events.next(&p.event, at)
		p.startOutput()
		p.out = appendFault(p.out, p.eventTime())
		p.result.Errors++
		p.endEvent()
		at = p.event.end
	}

	if !isReplay && (!wasIdle || !p.stream.Idle()) {
		p.walker.streams.end(&p.stream, tag)
	}
	if len(p.out) > 0 {
		p.out = append(p.out, batch[p.copied:]...)
		p.result.Out = p.out
	}
}

func (p *pass) eventsFrom(at int) {
	batch, e := p.events.batch, &p.event
	for ; at < len(batch); at = e.end {
		if p.problem = p.events.next(e, at); p.problem != "" {
			p.damagedEvent()
		} else if isCandidate := p.isCandidate(e); isCandidate || p.walker.annotate == AnnotateAlways {
			p.wholeEvent(isCandidate)
		}
		p.endEvent()
	}
}

func (p *pass) wholeEvent(isCandidate bool) {
	e := &p.event
	if !p.record(e, isCandidate) {
		p.problem = problemTooMany
		p.damagedEvent()
		return
	}
	if len(p.edits.list) > 0 {
		p.startOutput()
		p.out = p.edits.apply(p.out, p.events.batch, e.start, e.end)
	}
	p.commit(!e.isMarker())
}

func (p *pass) damagedEvent() {
	batch, cursor := p.events.batch, p.cursor
	text := p.salvage(batch[p.event.start:p.event.end])

	from := len(p.arena)
	p.arena = appendPackedLog(appendHeader(p.arena, p.eventTime()), text)
	p.data = p.arena[from:]
	var e event
	e.read(p.data, 0)
	p.report(&e, p.problem)

	p.startOutput()
	p.out = p.edits.apply(p.out, p.data, 0, e.end)
	p.commit(true)
	p.data, p.cursor = batch, cursor
}

// startOutput copies the untouched events before the current one, which the caller then writes.
func (p *pass) startOutput() {
	p.out = append(p.out, p.events.batch[p.copied:p.event.start]...)
	p.copied = p.event.end
}

func (p *pass) endEvent() {
	if e := &p.event; p.problem != "" {
		p.result.Records++
	} else if !e.isMarker() {
		p.result.Records++
		p.lastTime = p.events.batch[e.timeAt:e.timeEnd]
	} else if e.seconds == GroupEnd {
		p.groupBy = nil
	}
}

// eventTime is the time for a record that replaces the current event, or nil if none is known.
// Damage never keeps a marker's time, which would hide it from every output.
func (p *pass) eventTime() []byte {
	if e := &p.event; e.timeEnd > 0 && (p.problem == "" || !e.isMarker()) {
		return p.events.batch[e.timeAt:e.timeEnd]
	}
	return p.lastTime
}

// appendHeader starts an event, up to its body. Without a time it takes the present.
func appendHeader(dst, packedTime []byte) []byte {
	dst = append(dst, leadPair, leadPair)
	if packedTime == nil {
		now := time.Now()
		dst = binary.BigEndian.AppendUint32(append(dst, leadFixExt8, 0), uint32(now.Unix()))
		dst = binary.BigEndian.AppendUint32(dst, uint32(now.Nanosecond()))
	}
	return append(append(dst, packedTime...), leadFixMap)
}

func appendFault(dst, packedTime []byte) []byte {
	return appendPackedFault(appendHeader(dst, packedTime))
}
