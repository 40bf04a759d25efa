package main

// #include "bridge.h"
import "C"

import (
	"unsafe"

	"github.com/flb-redact/flb-redact/internal/record"
)

// redactCheckFilter is the host's dry run of a filter. On a hot reload it comes
// while the old pipeline is alive, and a refusal keeps that one.
//
//export redactCheckFilter
func redactCheckFilter(filter *C.struct_host_filter) bool {
	v, err := viewFilter(filter)
	if err == nil && v.registry != nil {
		return true // the start follows at once, and would only build the same engine again
	}
	return attempt(v, err, func(*hostLog) error { return check(v) })
}

// redactStartFilter returns the new instance's id, or 0.
//
//export redactStartFilter
func redactStartFilter(filter *C.struct_host_filter) uintptr {
	return start(viewFilter(filter))
}

// redactFilterBatch reports whether the batch was scanned and needs no change.
// Otherwise the host sends on what is in out, which is nothing after a failure.
//
//export redactFilterBatch
func redactFilterBatch(id uintptr, tag unsafe.Pointer, tagSize int, batch unsafe.Pointer, size int,
	out *unsafe.Pointer, outSize *C.size_t,
) (clean bool) {
	in := running.find(id)
	if in == nil {
		return false
	}
	defer in.survive()
	in.watchTag(borrow(tag, tagSize))
	in.walk(borrow(tag, tagSize), borrow(batch, size), func(result record.Result) {
		if result.Out == nil {
			clean = true
		} else if *out = copyForHost(result.Out); *out != nil {
			*outSize = C.size_t(len(result.Out))
		} else {
			in.log.Error("no memory for the redacted records, so they were dropped")
			result = record.Result{Records: result.Records, Errors: result.Records}
		}
		in.metrics.count(result)
	})
	return clean
}

//export redactTick
func redactTick(id uintptr) {
	if in := running.find(id); in != nil {
		in.tick()
	}
}

//export redactStop
func redactStop(id uintptr) { stop(id) }
