// Package record redacts log records, as MessagePack or JSON, and writes their audit fields.
//
// A record that the prefilter cannot pass over is read into fields, whose texts stay where they are. A pass has the
// engine search those, notes an edit for each that changes, and splices the edits into a copy, so every other byte stays as it came.
package record

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"github.com/flb-redact/flb-redact/internal/engine/fields"
)

// Annotate says which records get audit fields.
type Annotate uint8

// The values of the option annotate.
const (
	AnnotateChanged Annotate = iota
	AnnotateAlways
	AnnotateNever
)

// Place is the part of a record that gets its audit fields.
type Place uint8

// The values of the option annotate_in.
const (
	InBody Place = iota
	InMetadata
)

// Config is a Walker's settings. The zero value is the defaults.
type Config struct {
	Annotate        Annotate
	AnnotateIn      Place
	SkipFields      []string // record accessors that are left wholly alone
	RulesSkipFields []string // record accessors where only registered secrets apply
	RedactFields    []string // record accessors whose values are replaced whole
	CountBy         []string // record accessors by whose values findings are counted
	NeverReplays    bool     // each batch comes once, as it does to a filter
	DigestKey       []byte   // turns on digests
}

// Result is what became of a batch or a line. Its slices are borrowed.
type Result struct {
	Out      []byte // nil if the input is untouched
	Records  int    // group markers are not records
	Redacted int
	Errors   int
	// Matches counts what was replaced, and Detections what was only listed.
	Matches, Detections []LabelCount
}

// Walker redacts records. It is safe for concurrent use.
type Walker struct {
	annotate   Annotate
	annotateIn Place
	selectors  []fields.Selector
	countBy    []fields.Selector
	// takesFields is set if some field is replaced whatever it holds, so that no record can be passed over.
	takesFields bool
	digestKey   []byte
	passes      sync.Pool
	streams     Streams
}

// NewWalker fails on a bad record accessor.
func NewWalker(config Config) (*Walker, error) {
	w := &Walker{annotate: config.Annotate, annotateIn: config.AnnotateIn, digestKey: bytes.Clone(config.DigestKey)}
	w.takesFields, w.streams.neverReplays = len(config.RedactFields) > 0, config.NeverReplays
	for _, option := range []struct {
		name      string
		accessors []string
		flags     fields.Flags
		into      *[]fields.Selector
	}{
		{"skip_fields", config.SkipFields, fields.Skipped, &w.selectors},
		{"rules_skip_fields", config.RulesSkipFields, fields.SkipsRules, &w.selectors},
		{"redact_fields", config.RedactFields, fields.Whole, &w.selectors},
		{"metrics_by", config.CountBy, 0, &w.countBy},
	} {
		for i, accessor := range option.accessors {
			selector, err := ParseAccessor(accessor)
			if err == nil && option.flags&(fields.Skipped|fields.SkipsRules) == 0 {
				err = checkSlips(accessor, selector)
			}
			if err == nil && option.flags == fields.Whole && slices.ContainsFunc(w.selectors, func(s fields.Selector) bool { return skips(s, selector) }) {
				err = errSkipped
			}
			if err != nil {
				return nil, fmt.Errorf("%s, item %d: %w", option.name, i+1, err)
			}
			selector.Flags = option.flags
			*option.into = append(*option.into, selector)
		}
	}
	return w, nil
}

// Streams returns what the walker keeps between batches.
func (w *Walker) Streams() *Streams { return &w.streams }
