// Package forms says what a registered secret looks like in a log.
//
// Collect turns secrets into values: the registered ones and those found inside them. A value's
// Needles are its forms as literals, and a needle's Anchors are the few bytes that the scanner holds.
// Escapes, colour codes, folds and encoded runs make no needles; they are read in the text instead.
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
	Text  string
	Key   string // ByOwnName: the name that must come before the text
	Scope Scope
	// WholeOnly is for a document, whose secrets are values of their own, and for a line of a value that has the pieces already.
	WholeOnly bool
}

// Format prints the label in place of the text.
func (v Value) Format(f fmt.State, _ rune) { _, _ = fmt.Fprint(f, v.Label) }

// Summary says what became of one secret.
type Summary struct {
	Name     string
	Derived  int
	Scope    Scope
	Weak     bool
	Unvetted bool
}

// Collect returns the values of normalized secrets, and a summary of each secret by name.
// credentials returns what the rules find in a text.
func Collect(secrets []registry.Secret, credentials func(string) []string) ([]Value, []Summary) {
	secrets = slices.Clone(secrets)
	slices.SortStableFunc(secrets, func(a, b registry.Secret) int { return cmp.Compare(a.Name, b.Name) })
	c := collector{values: make([]Value, 0, len(secrets)), byText: make(map[string]int, len(secrets)), keys: map[Spec]bool{}}
	var inside []Value
	summaries := make([]Summary, len(secrets))
	for i, s := range secrets {
		v, d := Value{Text: s.Value, Scope: scopeOf(s.Name, s.Value), Label: s.Name}, deriver{secret: s, credentials: credentials}
		if v.Scope != Nowhere {
			v.WholeOnly = d.lookInside(s.Value, registered, 0)
		}
		if s.Unvetted {
			v.Scope = narrowUnvetted(v, d.values)
		}
		c.add(v)
		inside = append(inside, d.values...)
		summaries[i] = Summary{Name: s.Name, Derived: len(d.seen), Weak: v.Scope != Nowhere && isWeak(s.Value), Unvetted: s.Unvetted}
	}
	for i, s := range secrets {
		summaries[i].Scope = c.values[c.byText[s.Value]].Scope
	}
	for _, v := range inside {
		c.add(v)
	}
	unkeyed := func(v Value) bool { return v.Scope == Nowhere || v.Scope == ByOwnName }
	return append(slices.DeleteFunc(c.values, unkeyed), c.keyed...), summaries
}

// narrowUnvetted returns the scope of an entry that nobody chose, and narrows those of the values inside it.
func narrowUnvetted(v Value, inside []Value) Scope {
	for i := range inside {
		if isWeak(inside[i].Text) {
			inside[i].Scope = min(inside[i].Scope, ByOwnName)
		}
	}
	switch {
	case len(inside) == 0 && (v.WholeOnly || isSetting(v.Label, v.Text)):
		return Nowhere
	case isWeak(v.Text):
		return min(v.Scope, ByOwnName)
	}
	return v.Scope
}

type collector struct {
	values []Value
	byText map[string]int
	keyed  []Value
	keys   map[Spec]bool
}

// add keeps one value for each text: the first label that it had, and the widest scope.
func (c *collector) add(v Value) {
	i, seen := c.byText[v.Text]
	if !seen {
		i = len(c.values)
		c.byText[v.Text] = i
		c.values = append(c.values, v)
	}
	first := &c.values[i]
	if first.Scope == Nowhere && v.Derived {
		*first = v
	}
	first.Scope = max(first.Scope, v.Scope)
	first.WholeOnly = first.WholeOnly && v.WholeOnly
	if v.Scope != ByOwnName {
		return
	}
	keys := ownNames(v.Label)
	if len(v.Text) > maxVeryShort { // a thousand namespaces may have it, and each would be tried wherever it stands
		keys = keys[len(keys)-1:]
	}
	for _, key := range keys {
		if spec := (Spec{Text: v.Text, Key: key, Scope: ByOwnName}); !c.keys[spec] {
			c.keys[spec], c.keyed = true, append(c.keyed, Value{spec, first.Label, first.Derived})
		}
	}
}
