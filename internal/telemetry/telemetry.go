// Package telemetry redacts traces and metrics, in the MessagePack that Fluent Bit's own encoders write.
//
// It decides nothing about secrets. Each span or series is shown to the record walker as a log event in
// the shape that OTLP gives a log record, and what the walker changed is put back where it came from. So
// one record accessor names an attribute in all three signals. Ids, times and measurements are not shown.
package telemetry

import (
	"errors"
	"sync"

	"github.com/flb-redact/flb-redact/internal/record"
)

// A Walk redacts a batch of log events and calls use once, as [record.Walker.Batch] does.
type Walk func(batch []byte, use func(record.Result))

var errUnknownShape = errors.New("the payload is not in a shape that the plugin knows")

// A payload that took more than this is not pooled, so one huge export does not keep its memory.
const maxPooledBytes = 16 << 20

var projections = sync.Pool{New: func() any { return new(projection) }}

// A signal is one kind of payload.
type signal interface {
	// show writes the payload's texts as log events.
	show(p *projection, root value) error
	// settle makes the edits that follow from the walker's, and corrects the counts.
	settle(p *projection, result *record.Result)
}

// Traces redacts one context of traces, and calls use once unless it fails. The result's Out is the
// new payload, or nil if nothing changed, and is valid only during that call. A record is a span.
func Traces(walk Walk, payload []byte, use func(record.Result)) error {
	return redact(traces{}, walk, payload, use)
}

// Metrics is [Traces] for one context of metrics. A record is a point of a series.
func Metrics(walk Walk, payload []byte, use func(record.Result)) error {
	return redact(&metrics{numbers: &processNumbers}, walk, payload, use)
}

func redact(s signal, walk Walk, payload []byte, use func(record.Result)) error {
	p := projections.Get().(*projection)
	root, err := p.begin(payload)
	if err == nil {
		err = s.show(p, root)
	}
	if err != nil {
		return err
	}
	walk(p.batch, func(result record.Result) {
		if err = p.takeBack(result); err == nil {
			s.settle(p, &result)
			result.Out = p.rewritten()
			use(result)
		}
	})
	if len(payload) <= maxPooledBytes {
		p.payload.data = nil
		projections.Put(p)
	}
	return err
}
