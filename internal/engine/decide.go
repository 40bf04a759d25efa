package engine

import (
	"crypto/hmac"
	"crypto/sha256"
	"hash"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
)

// policy says what becomes of a rule's match: it is allowed, only detected, or replaced, perhaps by a pseudonym.
// A registered secret is always replaced, unless the run is dry.
type policy struct {
	allowed      allowList
	pseudonymKey []byte
}

// dropAllowed comes before overlaps are resolved, so that what is allowed hides nothing else.
func (p *policy) dropAllowed(matches []rules.Match, text []byte) []rules.Match {
	if p.allowed.isEmpty() {
		return matches
	}
	return slices.DeleteFunc(matches, func(m rules.Match) bool {
		value := text[m.Start:m.End]
		return p.allowed.has(value) || p.allowed.has(unescaped(value)) || endsClause(text, m.Span) && p.allowed.has(value[:len(value)-1])
	})
}

// endsClause reports whether a value's last byte may be the punctuation of a sentence, which a rule takes for safety: password=demo, and.
func endsClause(text []byte, value Span) bool {
	return value.Start > 0 && value.End > value.Start && strings.IndexByte(",.;:", text[value.End-1]) >= 0 && (value.End == len(text) || text[value.End] <= ' ')
}

// decide fills in the action of a finding in a text.
func (p *policy) decide(f *Finding, text []byte, mac *pseudonymMAC) {
	switch {
	case f.rule == nil:
	case f.rule.DetectOnly:
		f.Action = Detect
	case len(p.pseudonymKey) > 0:
		// With its escapes undone, a value has one pseudonym in every form.
		f.hasPseudonym = copy(f.pseudonym[:], mac.sum(p, unescaped(text[f.Start:f.End]))) > 0
	}
}

// asDetected makes a dry run list just what a real one would replace.
func asDetected(findings []Finding) []Finding {
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Action == Quote })
	for i := range findings {
		findings[i].Action = Detect
	}
	return findings
}

func unescaped(value []byte) []byte {
	for depth := 0; depth < escape.MaxDepth && escape.Index(value) >= 0; depth++ {
		value = escape.Decode(value)
	}
	return value
}

// pseudonymMAC keeps the keyed hash of the last policy that it served.
type pseudonymMAC struct {
	hash  hash.Hash
	owner *policy
	room  [sha256.Size]byte
}

func (m *pseudonymMAC) sum(p *policy, value []byte) []byte {
	if m.owner != p {
		m.hash, m.owner = hmac.New(sha256.New, p.pseudonymKey), p
	}
	m.hash.Reset()
	m.hash.Write(value)
	return m.hash.Sum(m.room[:0])
}

// WithoutDryRun returns a Redactor that replaces what r lists in a dry run, for a text that goes elsewhere than its record.
func (r *Redactor) WithoutDryRun() *Redactor {
	if !r.dryRun {
		return r
	}
	wet := *r
	wet.dryRun = false
	return &wet
}

// IsDryRun reports whether r only lists what it finds.
func (r *Redactor) IsDryRun() bool { return r.dryRun }

// AsReplaced makes findings replace their text, whatever the policy said, for a text that goes elsewhere than its record.
func AsReplaced(findings []Finding) []Finding {
	for i := range findings {
		if findings[i].detects() {
			findings[i].Action = Replace
		}
	}
	return findings
}
