// Package engine finds registered secrets, in any of their forms, and what rules match, and writes labels in their places.
//
// A record's way is: prefilter, verify (secrets, rules), findings, decide, rewrite. Finding is apart from rewriting:
// Find gives each finding its place in the input, and Splice writes the labels in. docs/architecture.md follows a record through.
package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/forms"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
	"github.com/flb-redact/flb-redact/internal/engine/scan"
	"github.com/flb-redact/flb-redact/registry"
)

const (
	defaultCacheSize = 4096
	minPseudonymKey  = 32
)

// Options are a Redactor's settings. The zero value is the defaults.
type Options struct {
	// Rules are packs or rule ids, added to "credentials". "-id" or "-pack" takes away, and "none" takes away all but those of RuleFiles.
	Rules []string
	// DetectOnly are packs or rule ids that give hits and rewrite nothing.
	DetectOnly []string
	// RuleFiles hold more rules.
	RuleFiles []RuleFile
	// AllowValues are values that rules leave alone, with * for any text and ? for any character.
	AllowValues []string
	// AllowKeys are names or globs under which rules match nothing.
	AllowKeys []string
	// SensitiveKeys are names or globs whose values go as a password's do.
	SensitiveKeys []string
	// DryRun rewrites nothing, and makes every hit DetectOnly.
	DryRun bool
	// CacheSize is how many secrets have their encoded variants kept at a time. Zero means 4096.
	CacheSize int
	// PseudonymKey, of 32 bytes or more, adds a keyed hash of the value to each rule's label.
	PseudonymKey []byte
}

// RuleFile is a file of rules in gitleaks's TOML format.
type RuleFile struct {
	Name    string
	Content []byte
}

// Hit is one label in the output or, if DetectOnly, a value that was left as it is.
type Hit struct {
	// Label is "NAME" or "rule:ID", never with a pseudonym.
	Label string
	// Start and End are places in the output. Those in the input would give the secret's length away.
	Start, End int
	DetectOnly bool
}

// Field says where in a record a text stands.
type Field struct {
	// Key is the key that the text is the value of. An array's elements take the array's key.
	Key []byte
	// SkipRules leaves only registered secrets to match.
	SkipRules bool
	// Number says that the text is a whole number in decimal, which is replaced whole or not at all.
	Number bool
	// Stream, if not nil, links the text to those before and after it.
	Stream *Stream
}

// Redactor is immutable and safe for concurrent use.
type Redactor struct {
	index *scan.Index
	*settings
	thorough bool // no prefilter is used
	dryRun   bool

	values    []forms.Value
	summaries []forms.Summary
	// byKey holds the values that match only under their own names, by those in lower case.
	byKey        map[string][]*forms.Value
	longestByKey int
	numbers      bool // some value is a whole number
	huge         hugeVariants
}

// settings are what a Redactor shares with those derived from it.
type settings struct {
	rules    *rules.Set
	policy   policy
	variants variants
}

// New returns a Redactor for the secrets. It fails on a bad option, past a limit, or if a value holds a label.
func New(secrets []registry.Secret, o Options) (*Redactor, error) {
	if o.CacheSize < 0 {
		return nil, errors.New("the cache size is negative")
	}
	if n := len(o.PseudonymKey); n > 0 && n < minPseudonymKey {
		return nil, fmt.Errorf("the pseudonym key must have %d bytes or more", minPseudonymKey)
	}
	config := rules.Config{Rules: o.Rules, DetectOnly: o.DetectOnly, SensitiveKeys: o.SensitiveKeys, AllowKeys: o.AllowKeys}
	for _, file := range o.RuleFiles {
		config.Files = append(config.Files, rules.File(file))
	}
	set, err := rules.Select(config)
	if err != nil {
		return nil, err
	}
	allowed, err := parseAllowList(o.AllowValues)
	if err != nil {
		return nil, err
	}
	l := &settings{rules: set, policy: policy{allowed, slices.Clone(o.PseudonymKey)}}
	if err := l.variants.allocate(o.CacheSize); err != nil {
		return nil, err
	}
	return l.build(secrets, o.DryRun)
}

// Derive returns a Redactor with other secrets. It has the same options, and shares the LRU.
func (r *Redactor) Derive(secrets []registry.Secret) (*Redactor, error) {
	return r.build(secrets, r.dryRun)
}

// Redact returns text with a label in place of each match, and the hits in order.
// Clean text comes back as it is, with no allocation. Redact never writes to text.
func (r *Redactor) Redact(text []byte) ([]byte, []Hit) {
	first := r.first(text)
	if !first.Found() && !r.thorough && !r.rules.MayMatchWithoutKeyword(text) {
		return text, nil
	}
	out, hits := r.rewrite(nil, nil, text, first, &Field{})
	if out == nil {
		return text, hits
	}
	return out, hits
}

// Append is Redact for a field of a record, into buffers that the caller reuses.
// It appends the redacted text to dst, and the hits to hits, with places counted from the start of what it appended.
// If nothing is rewritten, dst comes back as it was, and the places of DetectOnly hits are in text.
func (r *Redactor) Append(dst []byte, hits []Hit, text []byte, f Field) ([]byte, []Hit) {
	first := r.first(text)
	if !first.Found() && !r.thorough && f.Stream.Idle() && !r.rules.MayMatchWithoutKeyword(text) && !r.first(f.Key).Found() {
		return dst, hits
	}
	return r.rewrite(dst, hits, text, first, &f)
}

func (r *Redactor) rewrite(dst []byte, hits []Hit, text []byte, first scan.Place, f *Field) ([]byte, []Hit) {
	s := r.borrow()
	findings := s.runLone(text, first, f)
	if hits = appendHits(hits, findings); Rewrites(findings) {
		dst = Splice(dst, text, findings)
	}
	s.release()
	return dst, hits
}

// Format prints no more than a count, since a Redactor holds the secrets.
func (r Redactor) Format(f fmt.State, _ rune) {
	_, _ = fmt.Fprintf(f, "Redactor(%d secrets)", len(r.summaries))
}
