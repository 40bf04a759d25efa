package redact

import "github.com/flb-redact/flb-redact/internal/engine"

type (
	// Description says where the secret of a Name Matches, how many more values were Derived from it, and whether it is Weak.
	Description = engine.Description
	// Matching is where a value matches. Short values and plain settings would shred ordinary text if they matched anywhere.
	Matching = engine.Matching
	// Rule is the ID and Pack of a rule in force, and whether it is DetectOnly.
	Rule = engine.Rule
)

// The ways in which a value matches, narrowest first.
const (
	Nowhere          = engine.Nowhere
	ByOwnName        = engine.ByOwnName
	BetweenNonDigits = engine.BetweenNonDigits
	AsWord           = engine.AsWord
	Anywhere         = engine.Anywhere
)

// Secrets describes each secret, in order of name.
func (r *Redactor) Secrets() []Description { return r.engine.Secrets() }

// Rules lists the rules in force.
func (r *Redactor) Rules() []Rule { return r.engine.Rules() }

// Notes are lines for start-up. They name the secrets that are weak, that will hardly match or not at all,
// and the parts of rule files that do not apply to logs.
func (r *Redactor) Notes() []string { return r.engine.Notes() }

// CacheStats counts the look-ups in the LRU of encoded variants, those of the Redactors that share it included.
func (r *Redactor) CacheStats() (hits, misses uint64) { return r.engine.CacheStats() }
