package stage

import (
	"runtime/debug"
	"sync"
	"time"
)

const (
	// With fewer secrets, what a build leaves behind is not worth a collection.
	manySecrets = 10_000
	// Percent by which the heap may grow between collections, during a build.
	frugalGrowth = 20
	settleTime   = time.Second
)

// heap is the state of the collector, which all instances in a process share.
var heap struct {
	sync.Mutex
	builds      int
	usualGrowth int
	release     *time.Timer
}

// frugally keeps the heap small until done is called, and hands what is free to the system once builds have paused.
// By itself Go lets the heap double, with two redactors in it, and shrinks it over minutes. A pod's limit counts that peak.
func frugally(secrets int) (done func()) {
	if secrets < manySecrets {
		return func() {}
	}
	heap.Lock()
	defer heap.Unlock()
	if heap.builds++; heap.builds == 1 {
		heap.usualGrowth = debug.SetGCPercent(frugalGrowth)
	}
	if heap.release != nil {
		heap.release.Stop()
	}
	return func() {
		heap.Lock()
		defer heap.Unlock()
		if heap.builds--; heap.builds == 0 {
			debug.SetGCPercent(heap.usualGrowth)
			heap.release = time.AfterFunc(settleTime, debug.FreeOSMemory)
		}
	}
}

// collectPredecessors frees the large instances that a hot reload has just closed, before their heir is built beside them.
func collectPredecessors() {
	heap.Lock()
	defer heap.Unlock()
	if heap.release != nil {
		debug.FreeOSMemory()
	}
}
