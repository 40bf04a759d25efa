package main

// #include "bridge.h"
import "C"

import (
	"errors"
	"unsafe"

	"github.com/flb-redact/flb-redact/internal/record"
	"github.com/flb-redact/flb-redact/internal/telemetry"
)

var (
	errNotForLogs = errors.New("under logs: the processor redact is the filter, so load flb-filter_redact.so too")
	errNestedMap  = errors.New("an option holds a map or a null; want a text or a list of texts")
	errNotPacked  = errors.New("the host could not encode it")
	errNotTaken   = errors.New("the host cannot decode it, as with a key of 256 bytes or more")
)

// redactStartProcessor starts a processor of traces or of metrics.
//
//export redactStartProcessor
func redactStartProcessor(processor *C.struct_host_processor, owner unsafe.Pointer) bool {
	v, err := viewProcessor(processor, owner)
	if err == nil && v.isSwitchedOff() {
		return true
	}
	id := start(v, err)
	if id != 0 {
		*(*uintptr)(unsafe.Pointer(&processor.context)) = id
	}
	return id != 0
}

func viewProcessor(processor *C.struct_host_processor, owner unsafe.Pointer) (view, error) {
	from := new(C.struct_redact_view)
	problem := C.redact_view_processor(processor, owner, from)
	if problem != nil {
		return newView(processorKind, from, problem)
	}
	form := C.redact_flatten_options(processor, from.options)
	v, err := newView(processorKind, from, nil)
	if form == C.REDACT_FLATTENED {
		v.warning = "an option is a YAML list, number or truth value, on which Fluent Bit crashes in --dry-run and in a reload " +
			"that it refuses: write each as a quoted text, and a list with commas"
	}
	switch {
	case processor.signal != C.HOST_TRACES && processor.signal != C.HOST_METRICS:
		err = errNotForLogs // the host would pass every record
	case form == C.REDACT_NESTED:
		err = errNestedMap
	default:
		if harm := C.redact_unsafe_output(processor, owner); harm != nil && !v.isSwitchedOff() {
			err = errors.New(C.GoString(harm) + ": put redact among the input's processors")
		}
	}
	return v, err
}

// redactPayload returns what goes on in place of a context of traces or metrics, or nil to drop it.
//
//export redactPayload
func redactPayload(id uintptr, signal C.int, tagData unsafe.Pointer, tagSize int, payload unsafe.Pointer) (out unsafe.Pointer) {
	in := running.find(id)
	if in == nil {
		return nil
	}
	defer in.survive()
	tag := borrow(tagData, tagSize)
	in.watchTag(tag)
	out, err := in.rewritePayload(signal, tag, payload)
	if err != nil {
		in.metrics.count(record.Result{Errors: 1})
		in.log.Error("dropped a payload that could not be redacted", "error", err)
	}
	return out
}

func (in *instance) rewritePayload(signal C.int, tag []byte, payload unsafe.Pointer) (out unsafe.Pointer, err error) {
	packed := C.redact_pack(signal, payload)
	if packed.data == nil {
		return nil, errNotPacked
	}
	defer C.redact_free_packed(signal, packed.data)
	redact := telemetry.Metrics
	if signal == C.HOST_TRACES {
		redact = telemetry.Traces
	}
	walk := func(batch []byte, use func(record.Result)) { in.walk(tag, batch, use) }
	err = redact(walk, borrow(unsafe.Pointer(packed.data), int(packed.size)), func(result record.Result) {
		if out = payload; result.Out != nil {
			out = C.redact_unpack(signal, payload, (*C.char)(unsafe.Pointer(&result.Out[0])), C.size_t(len(result.Out)))
		}
		if out != nil {
			in.metrics.count(result)
		}
	})
	if err == nil && out == nil {
		err = errNotTaken
	}
	return out, err
}
