package engine

import (
	"cmp"

	"github.com/flb-redact/flb-redact/internal/engine/forms"
	"github.com/flb-redact/flb-redact/internal/engine/match"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
	"github.com/flb-redact/flb-redact/internal/engine/span"
	"github.com/flb-redact/flb-redact/internal/label"
)

// Span is text[Start:End].
type Span = span.Span

// Action is what becomes of a finding's text.
type Action uint8

// The actions.
const (
	Replace Action = iota
	Detect         // it is listed, and stays
	Quote          // an empty span gets a quote, so that a label in the place of a JSON number still parses
)

// Finding is a registered secret, or a rule's value, at its place in the input.
type Finding struct {
	Span
	value *forms.Value
	rule  *rules.Rule
	// Node is the index of its field in the record.
	Node   int32
	Action Action
	fit    match.Fit
	// depth is how many JSON strings a Quote stands in.
	depth        uint8
	hasPseudonym bool
	pseudonym    [label.PseudonymSize]byte
}

// Label is "NAME" or "rule:ID". A Quote has none.
func (f *Finding) Label() string {
	if f.value != nil {
		return f.value.Label
	}
	return f.rule.Label
}

func (f Finding) replaces() bool { return f.Action == Replace }
func (f Finding) detects() bool  { return f.Action == Detect }

func inOrder(a, b Finding) int { return cmp.Or(int(a.Node-b.Node), a.Start-b.Start) }

// CutNode splits off the findings of the first one's field.
func CutNode(findings []Finding) (first, rest []Finding) {
	n := 1
	for n < len(findings) && findings[n].Node == findings[0].Node {
		n++
	}
	return findings[:n], findings[n:]
}
