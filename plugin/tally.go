package main

import (
	"strings"
	"sync"

	"github.com/flb-redact/flb-redact/internal/record"
)

const (
	maxLabels  = 1000
	otherLabel = "other"

	// Past this many series, a new one keeps its label and loses the values of metrics_by.
	maxSeries  = 2000
	otherValue = "(other)"
	noValue    = "(none)"
)

// A tally counts by label and by the values of metrics_by, in a bounded number of series.
type tally struct {
	lock   sync.Mutex
	labels map[string]bool
	counts map[tallyKey]int // every series, and its unpublished count
}

type tallyKey struct{ label, by string }

func (t *tally) add(matches ...record.LabelCount) {
	if len(matches) == 0 {
		return
	}
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.counts == nil {
		t.labels, t.counts = map[string]bool{}, map[tallyKey]int{}
	}
	for _, match := range matches {
		key := tallyKey{match.Label, match.By}
		if _, known := t.counts[key]; !known {
			key = t.admit(key)
		}
		t.counts[key] += match.Count
	}
}

// admit returns the series that takes the counts of one that is new.
func (t *tally) admit(key tallyKey) tallyKey {
	if len(t.labels) < maxLabels {
		t.labels[key.label] = true
	} else if !t.labels[key.label] {
		key.label = otherLabel
	}
	if _, known := t.counts[key]; !known && len(t.counts) >= maxSeries {
		key.by = otherValue + strings.Repeat(record.BySeparator+otherValue, strings.Count(key.by, record.BySeparator))
	}
	return key
}

// take returns what was added since it was last called.
func (t *tally) take() map[tallyKey]int {
	t.lock.Lock()
	defer t.lock.Unlock()
	taken := map[tallyKey]int{}
	for key, count := range t.counts {
		if count > 0 {
			taken[key], t.counts[key] = count, 0
		}
	}
	return taken
}
