// Package redact replaces registered secrets, in any of their forms, and what rules find, with labels.
// It is the engine of the Fluent Bit plugin, for use from Go. It needs no cgo.
package redact

import (
	"fmt"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/registry"
)

type (
	// Options are a Redactor's settings, named after the plugin's options. The zero value is the defaults.
	Options = engine.Options
	// RuleFile is the Name and Content of a file of rules in gitleaks's TOML format.
	RuleFile = engine.RuleFile
	// Hit is a Label's Start and End in the output or, if DetectOnly, those of a value that was left as it is.
	Hit = engine.Hit
	// Field says where in a record a text stands: under which Key, and in which Stream.
	Field = engine.Field
	// Stream is what one line leaves open for the next. The zero value is ready. It is for one goroutine at a time.
	Stream = engine.Stream
)

// Redactor is immutable and safe for concurrent use.
type Redactor struct{ engine *engine.Redactor }

// New returns a Redactor for the secrets. It fails on a bad option, past a limit, or if a value holds a label.
func New(secrets []registry.Secret, o Options) (*Redactor, error) {
	return wrap(engine.New(secrets, o))
}

// Derive returns a Redactor with other secrets. It has the same options, and shares the LRU.
func (r *Redactor) Derive(secrets []registry.Secret) (*Redactor, error) {
	return wrap(r.engine.Derive(secrets))
}

func wrap(e *engine.Redactor, err error) (*Redactor, error) {
	if err != nil {
		return nil, err
	}
	return &Redactor{e}, nil
}

// Redact returns text with a label in place of each match, and the hits in order.
// Clean text comes back as it is, with no allocation. Redact never writes to text.
func (r *Redactor) Redact(text []byte) ([]byte, []Hit) { return r.engine.Redact(text) }

// Append is Redact for a field of a record, into buffers that the caller reuses.
// It appends the redacted text to dst, and the hits to hits, with places counted from the start of what it appended.
// If nothing is rewritten, dst comes back as it was, and the places of DetectOnly hits are in text.
func (r *Redactor) Append(dst []byte, hits []Hit, text []byte, f Field) ([]byte, []Hit) {
	return r.engine.Append(dst, hits, text, f)
}

// Format prints no more than a count, since a Redactor holds the secrets.
func (r Redactor) Format(f fmt.State, verb rune) { r.engine.Format(f, verb) }

// ContainsLabel reports whether text holds a label, known or not, plain or escaped.
// Such text was copied from redacted output, and is no real value.
func ContainsLabel(text []byte) bool { return IndexLabel(text) >= 0 }

// IndexLabel returns the place of the first label in text, or -1.
func IndexLabel(text []byte) int { return engine.IndexLabel(text) }
