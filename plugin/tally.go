package main

import (
	"sync"

	"github.com/flb-redact/flb-redact/internal/record"
)

const (
	maxLabels  = 1000
	otherLabel = "other"
)

// A tally counts by label, in a bounded number of series.
type tally struct {
	lock   sync.Mutex
	counts map[string]int // every label that has a series, and its unpublished count
}

func (t *tally) add(matches ...record.LabelCount) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	for _, match := range matches {
		label := match.Label
		if _, known := t.counts[label]; !known && len(t.counts) >= maxLabels {
			label = otherLabel
		}
		t.counts[label] += match.Count
	}
}

// take returns what was added since it was last called.
func (t *tally) take() map[string]int {
	t.lock.Lock()
	defer t.lock.Unlock()
	taken := map[string]int{}
	for label, count := range t.counts {
		if count > 0 {
			taken[label], t.counts[label] = count, 0
		}
	}
	return taken
}
