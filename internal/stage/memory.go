package stage

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flb-redact/flb-redact/registry"
)

// processMemory outlives Fluent Bit's hot reload, as every Go global does.
var processMemory memory

// A memory hands secrets from instances to those that replace them.
//
// Fluent Bit numbers instances by their order, so a reload may give one
// another's name: a value is handed on by name, and also by its source. That
// can redact more than was asked for, never less. A value leaves the memory early
// only for an open instance that will hand it back, so a trial that opens and
// closes beside the real one loses nothing.
type memory struct {
	mu     sync.Mutex
	open   map[*registry.Registry]string
	closed map[string][]registry.OldValue // by instance
}

// Room for two full instances; past it, the oldest values go.
const maxRemembered = 2 * registry.MaxSecrets

// bequeath gives heir the values of the instances that it replaces.
func (m *memory) bequeath(instance string, heir *registry.Registry) {
	if instance == "" {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.forget(time.Now(), maxRemembered)
	offer := func(owner string, legacy []registry.OldValue) {
		if owner != instance {
			var shared []registry.OldValue
			for _, value := range legacy {
				if heir.Reads(value.Source) {
					shared = append(shared, value)
				}
			}
			legacy = shared
		}
		heir.Inherit(legacy)
	}
	for owner, legacy := range m.closed {
		offer(owner, legacy)
	}
	for other, owner := range m.open {
		offer(owner, other.Legacy())
	}
}

// join lets go of the values that the new instance holds itself, which are most after a reload.
func (m *memory) join(instance string, r *registry.Registry) {
	if instance == "" {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.open == nil {
		m.open, m.closed = map[*registry.Registry]string{}, map[string][]registry.OldValue{}
	}
	m.open[r] = instance
	if len(m.closed[instance]) == 0 {
		return
	}
	held := r.Legacy()
	slices.SortFunc(held, compareOrigins)
	m.keep(instance, func(value registry.OldValue) bool {
		i, found := slices.BinarySearchFunc(held, value, compareOrigins)
		return !found || held[i].Expires.Before(value.Expires)
	})
}

func (m *memory) leave(instance string, r *registry.Registry) {
	if instance == "" {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.open, r)
	values := append(r.Legacy(), m.closed[instance]...)
	slices.SortFunc(values, func(a, b registry.OldValue) int { return cmp.Or(compareOrigins(a, b), b.Expires.Compare(a.Expires)) })
	m.closed[instance] = slices.CompactFunc(values, func(a, b registry.OldValue) bool { return a.Secret == b.Secret && a.Source == b.Source })
	m.forget(time.Now(), maxRemembered)
}

func compareOrigins(a, b registry.OldValue) int {
	if a.Name != b.Name {
		return strings.Compare(a.Name, b.Name)
	}
	return cmp.Or(strings.Compare(a.Value, b.Value), strings.Compare(a.Source, b.Source))
}

// forget drops the expired values, and then the oldest of too many.
func (m *memory) forget(now time.Time, room int) {
	excess := -room
	for instance := range m.closed {
		m.keep(instance, func(value registry.OldValue) bool { return value.Expires.After(now) })
		excess += len(m.closed[instance])
	}
	if excess <= 0 {
		return
	}
	var removals []time.Time
	for _, values := range m.closed {
		for _, value := range values {
			removals = append(removals, value.Removed)
		}
	}
	slices.SortFunc(removals, time.Time.Compare)
	last := removals[excess-1]
	older, _ := slices.BinarySearchFunc(removals, last, time.Time.Compare)
	asOld := excess - older // a whole instance's values are removed at one time
	for instance := range m.closed {
		m.keep(instance, func(value registry.OldValue) bool {
			if value.Removed.Equal(last) {
				asOld--
				return asOld < 0
			}
			return value.Removed.After(last)
		})
	}
}

// keep filters an instance's values, and frees the room of the others.
func (m *memory) keep(instance string, wanted func(registry.OldValue) bool) {
	before := m.closed[instance]
	switch after := slices.DeleteFunc(before, func(value registry.OldValue) bool { return !wanted(value) }); {
	case len(after) == 0:
		delete(m.closed, instance)
	case len(after) < len(before):
		m.closed[instance] = slices.Clone(after)
	}
}
