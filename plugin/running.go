package main

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// running holds the started instances. The host knows each by an id that is
// never used again, so a late call finds nothing instead of freed memory.
var running instanceTable

// An instanceTable is copied on each change, so that a batch finds its instance without a lock.
type instanceTable struct {
	byID atomic.Pointer[map[uintptr]*instance]

	changing sync.Mutex
	lastID   uintptr
}

func (t *instanceTable) all() map[uintptr]*instance {
	if all := t.byID.Load(); all != nil {
		return *all
	}
	return nil
}

func (t *instanceTable) find(id uintptr) *instance { return t.all()[id] }

func (t *instanceTable) add(in *instance) uintptr {
	t.changing.Lock()
	defer t.changing.Unlock()
	t.lastID++
	next := map[uintptr]*instance{t.lastID: in}
	maps.Copy(next, t.all())
	t.byID.Store(&next)
	return t.lastID
}

// remove returns nil for an unknown id.
func (t *instanceTable) remove(id uintptr) *instance {
	t.changing.Lock()
	defer t.changing.Unlock()
	next := maps.Clone(t.all())
	in := next[id]
	delete(next, id)
	t.byID.Store(&next)
	return in
}

// metricLabels returns the labels that metrics_by gives any instance, in order of name.
func (t *instanceTable) metricLabels() (names []string) {
	for _, in := range t.all() {
		names = append(names, in.metrics.by...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// freeName numbers a name that is taken. The host calls every processor without
// an alias redact.0, like its first filter and its first output, and Prometheus
// refuses a series that appears twice. The host starts one instance at a time.
func (t *instanceTable) freeName(name string) string {
	taken := map[string]bool{}
	for _, in := range t.all() {
		taken[in.name] = true
	}
	free := name
	for n := 2; taken[free]; n++ {
		free = fmt.Sprintf("%s#%d", name, n)
	}
	return free
}
