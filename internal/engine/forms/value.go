// Package forms says what a registered secret looks like in a log.
//
// Collect turns secrets into values: the registered ones and those found inside them. A value's
// Needles are its forms as literals, and a needle's Anchors are the pieces that the scanner holds.
// Escapes and colour codes make no needles; they are read in the text instead.
package forms

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flb-redact/flb-redact/registry"
)

// Value is a text to redact.
type Value struct {
	Spec
	Label   string
	Derived bool // found inside a registered value
}

// Spec is all that a value's needles depend on, and so their key in a cache.
type Spec struct {
	Text string
	Key  string // ByOwnName: the name that must come before the text
	Row  Row
	// IsLine marks a line of a longer value, which has the pieces already.
	IsLine bool
}

// Format prints the label in place of the text.
func (v Value) Format(f fmt.State, _ rune) { _, _ = fmt.Fprint(f, v.Label) }

// Summary says what became of one secret.
type Summary struct {
	Name    string
	Row     Row
	Derived int
}

// Collect returns the values of normalized secrets, and a summary of each secret by name.
// credentials returns what the rules find in a text.
func Collect(secrets []registry.Secret, credentials func(string) []string) ([]Value, []Summary) {
	secrets = slices.Clone(secrets)
	slices.SortStableFunc(secrets, func(a, b registry.Secret) int { return cmp.Compare(a.Name, b.Name) })
	c := collector{
		values:      make([]Value, 0, len(secrets)),
		byText:      make(map[string]int, len(secrets)),
		credentials: credentials,
	}
	for _, s := range secrets {
		c.add(Value{Spec: Spec{Text: s.Value, Row: rowOf(s.Name, s.Value)}, Label: s.Name})
	}
	summaries := make([]Summary, len(secrets))
	for i, s := range secrets {
		summaries[i] = Summary{Name: s.Name, Row: c.values[c.byText[s.Value]].Row}
	}
	for i, s := range secrets {
		if summaries[i].Row != Nowhere {
			summaries[i].Derived = c.derive(s)
		}
	}
	unkeyed := func(v Value) bool { return v.Row == Nowhere || v.Row == ByOwnName }
	return append(slices.DeleteFunc(c.values, unkeyed), c.keyed...), summaries
}

type collector struct {
	values      []Value
	keyed       []Value
	byText      map[string]int
	credentials func(string) []string
}

// add keeps one value for each text: the first label that it had, and the widest row.
func (c *collector) add(v Value) {
	i, seen := c.byText[v.Text]
	if !seen {
		i = len(c.values)
		c.byText[v.Text] = i
		c.values = append(c.values, v)
	}
	first := &c.values[i]
	if first.Row == Nowhere && v.Derived {
		*first = v
	}
	first.Row = max(first.Row, v.Row)
	first.IsLine = first.IsLine && v.IsLine
	if v.Row == ByOwnName {
		for _, key := range ownNames(v.Label) {
			c.keyed = append(c.keyed, Value{Spec{Text: v.Text, Key: key, Row: ByOwnName}, first.Label, first.Derived})
		}
	}
}
