package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/forms"
)

// Matching is where a value matches. Short values and plain settings would shred ordinary text if they matched anywhere.
type Matching uint8

// The ways in which a value matches, narrowest first.
const (
	Nowhere          = Matching(forms.Nowhere)
	ByOwnName        = Matching(forms.ByOwnName)
	BetweenNonDigits = Matching(forms.BetweenNonDigits)
	AsWord           = Matching(forms.AsWord)
	Anywhere         = Matching(forms.Anywhere)
)

// String is a phrase for people.
func (m Matching) String() string {
	switch m {
	case Nowhere:
		return "nowhere: it is a setting"
	case ByOwnName:
		return "only as the value of its own name"
	case BetweenNonDigits:
		return "not next to another digit"
	case AsWord:
		return "as a whole word"
	}
	return "anywhere, in every form"
}

// Description says how a registered secret matches.
type Description struct {
	Name    string
	Matches Matching
	// Derived is how many more values were found inside it.
	Derived int
	// Weak is for a well-known default, one plain word, or a value under 8 bytes. Its label may stand in innocent text, and so give it away.
	Weak bool
}

// Secrets describes each secret, in order of name.
func (r *Redactor) Secrets() []Description {
	all := make([]Description, len(r.summaries))
	for i, s := range r.summaries {
		all[i] = Description{s.Name, Matching(s.Scope), s.Derived, s.Weak}
	}
	return all
}

// Rule is a rule in force.
type Rule struct {
	ID, Pack   string
	DetectOnly bool
}

// Rules lists the rules in force.
func (r *Redactor) Rules() []Rule {
	var all []Rule
	for _, rule := range r.rules.Rules() {
		all = append(all, Rule{rule.ID, rule.Pack, rule.DetectOnly})
	}
	return all
}

// Notes are lines for start-up. They name the secrets that are weak, that will hardly match or not at all,
// and the parts of rule files that do not apply to logs. Secrets that nobody chose one by one are too many to name.
func (r *Redactor) Notes() []string {
	notes := r.appendNames(nil, "these hold plain settings, and are not redacted", func(s forms.Summary) bool { return s.Scope == forms.Nowhere })
	notes = r.appendNames(notes, "these are very short, and are redacted only as the value of their own name",
		func(s forms.Summary) bool { return s.Scope == forms.ByOwnName })
	notes = r.appendNames(notes, "these are weak (a well-known default, one plain word, or under 8 bytes), so their labels may stand in innocent text",
		func(s forms.Summary) bool { return s.Weak && s.Scope > forms.ByOwnName })
	return append(notes, r.rules.Notes()...)
}

func (r *Redactor) appendNames(notes []string, reason string, applies func(forms.Summary) bool) []string {
	const namesPerNote = 12 // Fluent Bit cuts a message near 4 KB
	var names []string
	for _, s := range r.summaries {
		if !s.Unvetted && applies(s) {
			names = append(names, s.Name)
		}
	}
	for some := range slices.Chunk(slices.Compact(names), namesPerNote) {
		notes = append(notes, fmt.Sprintf("%s: %s", reason, strings.Join(some, ", ")))
	}
	return notes
}
