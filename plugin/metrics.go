package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/flb-redact/flb-redact/internal/options"
	"github.com/flb-redact/flb-redact/internal/record"
	"github.com/flb-redact/flb-redact/internal/stage"
)

type metric int

const (
	recordsMetric metric = iota
	redactedMetric
	errorsMetric
	matchesMetric
	detectionsMetric
	tagMatchesMetric
	secretsMetric
	lastSuccessMetric
	sourceErrorsMetric
	cacheHitsMetric
	cacheMissesMetric
)

type metricDefinition struct {
	name, help string
	label      string // besides "name"
	gauge      bool
	split      bool // it also has the labels of metrics_by
}

var metricDefinitions = [...]metricDefinition{
	recordsMetric:      {name: "records_total", help: "Records scanned."},
	redactedMetric:     {name: "redacted_records_total", help: "Records rewritten."},
	errorsMetric:       {name: "record_errors_total", help: "Records that could not be scanned as usual."},
	matchesMetric:      {name: "matches_total", help: "Replacements, by secret or rule.", label: "label", split: true},
	detectionsMetric:   {name: "detections_total", help: "Matches that were left in place, by secret or rule.", label: "label", split: true},
	tagMatchesMetric:   {name: "tag_matches_total", help: "Matches in the tag of a batch, by secret or rule.", label: "label"},
	secretsMetric:      {name: "secrets", help: "Secrets in a source.", label: "source", gauge: true},
	lastSuccessMetric:  {name: "source_last_success_seconds", help: "Unix time of a source's last good read.", label: "source", gauge: true},
	sourceErrorsMetric: {name: "source_errors_total", help: "Failed reads of a source.", label: "source"},
	cacheHitsMetric:    {name: "cache_hits_total", help: "Look-ups that the cache of encoded variants answered."},
	cacheMissesMetric:  {name: "cache_misses_total", help: "Look-ups that had to build a secret's variants."},
}

func (d metricDefinition) labels() []string {
	if d.label == "" {
		return []string{"name"}
	}
	return []string{"name", d.label}
}

// metrics gathers an instance's counts until publish. Each write to the host's
// registry hashes and compares labels, which is too dear for a batch of one record.
type metrics struct {
	records, redacted, errors atomic.Uint64

	matches, detections, tagMatches tally

	name      string
	by        []string // the labels of metrics_by
	registry  unsafe.Pointer
	host      [len(metricDefinitions)]hostMetric
	published map[series]uint64 // of the totals that the stage keeps
}

type series struct {
	metric metric
	label  string
}

func newMetrics(registry unsafe.Pointer, name string, by []options.MetricLabel) (*metrics, error) {
	if registry == nil {
		return nil, errors.New("this Fluent Bit is not supported: its instances have no metrics where they should")
	}
	m := &metrics{name: name, registry: registry, published: map[series]uint64{}}
	for _, label := range by {
		m.by = append(m.by, label.Name)
	}
	for i, definition := range metricDefinitions {
		if definition.split {
			continue
		}
		var ok bool
		if m.host[i], ok = newHostMetric(registry, definition, definition.labels()); !ok {
			return nil, errors.New("could not create the metric " + definition.name)
		}
	}
	return m, nil
}

func (m *metrics) count(result record.Result) {
	m.records.Add(uint64(result.Records))
	if result.Errors > 0 {
		m.errors.Add(uint64(result.Errors))
	}
	if result.Redacted > 0 {
		m.redacted.Add(uint64(result.Redacted))
	}
	m.matches.add(result.Matches...)
	m.detections.add(result.Detections...)
}

func (m *metrics) countTag(labels []string) {
	for _, label := range labels {
		m.tagMatches.add(record.LabelCount{Label: label, Count: 1})
	}
}

// publish must run on the host's thread that started the instance, since the
// host reads its registry without a lock.
func (m *metrics) publish(s *stage.Stage) {
	m.write(recordsMetric, "", m.records.Swap(0))
	m.write(redactedMetric, "", m.redacted.Swap(0))
	m.write(errorsMetric, "", m.errors.Swap(0))
	m.writeTally(matchesMetric, &m.matches)
	m.writeTally(detectionsMetric, &m.detections)
	m.writeTally(tagMatchesMetric, &m.tagMatches)
	for _, source := range s.Sources() {
		m.write(secretsMetric, source.Name, uint64(source.Secrets))
		m.write(lastSuccessMetric, source.Name, uint64(max(0, source.LastSuccess.Unix())))
		m.raise(sourceErrorsMetric, source.Name, source.Errors)
	}
	hits, misses := s.Redactor().CacheStats()
	m.raise(cacheHitsMetric, "", hits)
	m.raise(cacheMissesMetric, "", misses)
}

func (m *metrics) writeTally(which metric, t *tally) {
	counts := t.take()
	if len(counts) == 0 || m.host[which].handle == nil && !m.createSplit(which) {
		return
	}
	for key, count := range counts {
		values, own := []string{m.name, key.label}, strings.Split(key.by, record.BySeparator)
		for _, name := range m.host[which].labels[len(values):] {
			value := noValue // the host's outputs do not agree on what an empty one is
			if i := slices.Index(m.by, name); i >= 0 {
				value = cmp.Or(own[i], noValue)
			}
			values = append(values, value)
		}
		m.host[which].write(float64(count), values)
	}
}

// createSplit waits for the first count, by when all instances have started. The host merges their metrics of one
// name and help, and fails for all of its metrics unless those have the same labels. So each takes every instance's.
func (m *metrics) createSplit(which metric) (ok bool) {
	definition, by := metricDefinitions[which], running.metricLabels()
	if len(by) > 0 { // one that starts later still is then kept apart
		definition.help += " Also by " + strings.Join(by, ", ") + "."
	}
	m.host[which], ok = newHostMetric(m.registry, definition, append(definition.labels(), by...))
	return ok
}

func (m *metrics) write(which metric, label string, value uint64) {
	m.host[which].write(float64(value), []string{m.name, label})
}

// raise brings a counter up to total.
func (m *metrics) raise(which metric, label string, total uint64) {
	s := series{which, label}
	total = max(total, m.published[s])
	m.write(which, label, total-m.published[s])
	m.published[s] = total
}
