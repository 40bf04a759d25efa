package main

/*
#cgo CFLAGS: -Wall
// Binding a symbol at its first call takes several KiB of stack, which a coroutine may not have.
#cgo LDFLAGS: -Wl,-z,now
#include "bridge.h"
*/
import "C"

import (
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/flb-redact/flb-redact/internal/options"
)

// A kind is one of the three ways in which the host runs the plugin.
type kind string

const (
	filterKind    kind = "filter"
	processorKind kind = "processor"
	outputKind    kind = "output"
)

// A view is what the host says about an instance.
type view struct {
	kind     kind
	name     string
	options  []options.Pair
	level    slog.Level
	registry unsafe.Pointer // of metrics; nil until the host starts the instance
	warning  string
	grace    *C.int // an output's: the seconds that the host allows after SIGTERM
}

func viewFilter(filter *C.struct_host_filter) (view, error) {
	v := new(C.struct_redact_view)
	problem := C.redact_view_filter(filter, v)
	if !v.processor {
		return newView(filterKind, v, problem)
	}
	processor, err := newView(processorKind, v, problem)
	if err == nil {
		if emitter := C.redact_emitter_before(filter); emitter != nil {
			err = fmt.Errorf("as an input's processor after %s, it would miss the records that %[1]s emits while the input is paused: "+
				"put redact under filters: with match: '*'", C.GoString(emitter))
		}
	}
	return processor, err
}

// viewOutput also lifts the host's default limit on retries.
func viewOutput(plugin unsafe.Pointer) (view, error) {
	output, from := (*C.struct_host_go_output)(plugin), new(C.struct_redact_view)
	v, err := newView(outputKind, from, C.redact_view_output(output, from))
	if err != nil {
		return v, err
	}
	kept := C.redact_settle_output(output, from.options)
	switch v.grace = kept.grace; {
	case bool(kept.tls):
		err = options.ErrTLS
	case kept.host != nil || kept.port != 0:
		err = options.ErrHostAndPort
	}
	return v, err
}

func (v view) isSwitchedOff() bool {
	return slices.ContainsFunc(v.options, func(p options.Pair) bool {
		return isActiveOption(p) && bool(C.redact_means_inactive(cString(p.Value)))
	})
}

func isActiveOption(p options.Pair) bool { return strings.EqualFold(p.Key, "active") }

func newView(k kind, from *C.struct_redact_view, problem *C.char) (view, error) {
	if problem != nil {
		return view{kind: k, name: "redact"}, fmt.Errorf("this Fluent Bit is not supported: %s", C.GoString(problem))
	}
	v := view{kind: k, name: C.GoString(from.name), level: levelOf(from.log_level), registry: from.metrics}
	for o := C.redact_next_option(from.options, nil); o != nil; o = C.redact_next_option(from.options, o) {
		v.options = append(v.options, options.Pair{Key: C.GoString(o.key), Value: C.GoString(o.value)})
	}
	return v, nil
}

func levelOf(hostLevel C.int) slog.Level {
	switch hostLevel {
	case 0:
		return slog.LevelError + 1
	case C.HOST_LOG_WARN:
		return slog.LevelWarn
	case C.HOST_LOG_INFO:
		return slog.LevelInfo
	case C.HOST_LOG_DEBUG, C.HOST_LOG_TRACE:
		return slog.LevelDebug
	default:
		return slog.LevelError
	}
}

// printToHost must be called on one of the host's threads: from others, its
// logger ignores log_file.
func printToHost(level slog.Level, text string) {
	hostLevel := C.int(C.HOST_LOG_DEBUG)
	switch {
	case level >= slog.LevelError:
		hostLevel = C.HOST_LOG_ERROR
	case level >= slog.LevelWarn:
		hostLevel = C.HOST_LOG_WARN
	case level >= slog.LevelInfo:
		hostLevel = C.HOST_LOG_INFO
	}
	C.redact_log(hostLevel, cString(text))
}

// startTicks has the host call redactTick, on this thread, for as long as its pipeline runs.
func startTicks(id uintptr) bool { return bool(C.redact_start_ticks(C.uintptr_t(id))) }

// A hostMetric is a counter or a gauge in the host's registry.
type hostMetric struct {
	handle unsafe.Pointer
	gauge  bool
	labels []string
}

func newHostMetric(registry unsafe.Pointer, d metricDefinition, labels []string) (hostMetric, bool) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	handle := C.redact_new_metric(registry, C.bool(d.gauge), cString(d.name), cString(d.help), C.int(len(labels)), cStrings(&pinner, labels))
	return hostMetric{handle, d.gauge, labels}, handle != nil
}

// write adds to a counter, or sets a gauge. It takes as many of the values as the metric has labels.
func (m hostMetric) write(amount float64, values []string) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	C.redact_write_metric(m.handle, C.bool(m.gauge), C.uint64_t(time.Now().UnixNano()), C.double(amount),
		C.int(len(m.labels)), cStrings(&pinner, values[:len(m.labels)]))
}

// cStrings is for as long as they are pinned.
func cStrings(pinner *runtime.Pinner, texts []string) **C.char {
	all := make([]*C.char, len(texts))
	for i, text := range texts {
		all[i] = cString(text)
		pinner.Pin(all[i])
	}
	return &all[0]
}

// cString is for the length of one call. It is null for the empty string.
func cString(s string) *C.char {
	if s == "" {
		return nil
	}
	return (*C.char)(unsafe.Pointer(unsafe.StringData(s + "\x00")))
}

// borrow is valid until the host's call returns.
func borrow(data unsafe.Pointer, size int) []byte { return unsafe.Slice((*byte)(data), size) }

// copyForHost returns nil if there is no memory.
func copyForHost(data []byte) unsafe.Pointer {
	return C.redact_copy(unsafe.Pointer(unsafe.SliceData(data)), C.size_t(len(data)))
}
