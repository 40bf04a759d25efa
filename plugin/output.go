package main

// #include <string.h>
import "C"

import (
	"unsafe"

	"github.com/fluent/fluent-bit-go/output"

	"github.com/flb-redact/flb-redact/internal/record"
)

// FLBPluginRegister runs once for each pipeline, so again on each hot reload.
//
//export FLBPluginRegister
func FLBPluginRegister(definition unsafe.Pointer) int {
	return output.FLBPluginRegister(definition, "redact", "Replace secrets with labels, and deliver")
}

// FLBPluginUnregister frees what FLBPluginRegister allocated.
//
//export FLBPluginUnregister
func FLBPluginUnregister(definition unsafe.Pointer) { output.FLBPluginUnregister(definition) }

// FLBPluginInit starts one output.
//
//export FLBPluginInit
func FLBPluginInit(plugin unsafe.Pointer) int {
	id := start(viewOutput(plugin))
	if id == 0 {
		return output.FLB_ERROR
	}
	output.FLBPluginSetContext(plugin, id)
	return output.FLB_OK
}

// FLBPluginFlushCtx reports success only after delivery. With workers, calls overlap.
//
//export FLBPluginFlushCtx
func FLBPluginFlushCtx(context, data unsafe.Pointer, size C.size_t, cTag *C.char) (status int) {
	status = output.FLB_ERROR // which stands after a fault, since a retry would meet it again
	in := running.find(outputID(context))
	if in == nil {
		return status
	}
	defer in.survive()
	tag, batch := borrow(unsafe.Pointer(cTag), int(C.strlen(cTag))), borrow(data, int(size))
	cleanTag, tagLabels := in.tagToSend(tag)
	in.walk(tag, batch, func(result record.Result) {
		redacted := result.Out
		if redacted == nil {
			redacted = batch
		}
		if err := in.destination.Send(string(cleanTag), redacted); err != nil {
			in.log.Warn("could not deliver, and asked for a retry", "error", err)
			status = output.FLB_RETRY
			return
		}
		// Only now, so that a retried batch counts once.
		in.metrics.count(result)
		in.metrics.countTag(tagLabels)
		status = output.FLB_OK
	})
	return status
}

// FLBPluginExitCtx is also called for an output that never started.
//
//export FLBPluginExitCtx
func FLBPluginExitCtx(context unsafe.Pointer) int {
	stop(outputID(context))
	return output.FLB_OK
}

// The context is an id and not the instance, since fluent-bit-go never lets go of it.
func outputID(context unsafe.Pointer) uintptr {
	id, _ := output.FLBPluginGetContext(context).(uintptr)
	return id
}
