package gitleaks

import (
	"fmt"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/rules/gitleaks/dfa"
)

// Rule is a rule that is ready to run.
type Rule struct {
	ID string
	// Keywords are in lower case. A text must hold one of them, if there are any.
	Keywords []string

	pattern     pattern
	split       *dfa.Split // nil if a match need not hold a keyword
	secretGroup int
	entropy     float64
	allowlists  []*allowlist
	required    []requirement
}

// requirement is another rule that must match nearby.
type requirement struct {
	rule           *Rule
	lines, columns *int
}

// minDerivedKeyword keeps a keyword that the file did not give from being a common one.
const minDerivedKeyword = 3

func (c *ruleConfig) compile(shared *compiler) (*Rule, error) {
	tree, err := parseRegex(c.Regex)
	if err != nil {
		return nil, err
	}
	if c.SecretGroup < 0 || c.SecretGroup > tree.MaxCap() {
		return nil, fmt.Errorf("secretGroup is %d, but the regex has %d groups", c.SecretGroup, tree.MaxCap())
	}
	rule := &Rule{ID: c.ID, secretGroup: c.SecretGroup, entropy: c.Entropy}
	if rule.pattern, err = shared.pattern(tree); err != nil {
		return nil, err
	}
	for _, keyword := range c.Keywords {
		rule.Keywords = append(rule.Keywords, string(ascii.AppendFold(nil, []byte(keyword))))
	}
	if slices.Contains(rule.Keywords, "") {
		rule.Keywords = nil
	}
	if len(rule.Keywords) == 0 {
		if literals := requiredLiterals(tree); shortest(literals) >= minDerivedKeyword {
			rule.Keywords = literals
		}
	}
	slices.Sort(rule.Keywords)
	rule.Keywords = slices.Compact(rule.Keywords)
	rule.split = rule.pattern.dfa.Split(rule.Keywords)
	for _, config := range c.Allowlists {
		list, err := config.compile(shared)
		if err != nil {
			return nil, err
		}
		if list != nil {
			rule.allowlists = append(rule.allowlists, list)
		}
	}
	return rule, nil
}

// MayMatchAt reports whether a match may rest on one of the rule's keywords, which ends where rest starts.
// It gives up at a byte of opensEscape, so the answer also holds with the escapes undone. If mayEnd is set,
// it holds wherever in rest the text ends.
func (r *Rule) MayMatchAt(keyword string, rest []byte, opensEscape *ascii.Set, mayEnd bool) bool {
	return r.split == nil || r.split.MayFollow(slices.Index(r.Keywords, keyword), rest, opensEscape, mayEnd)
}

// isLocal reports whether the bytes of a match alone decide if it is a finding.
func (r *Rule) isLocal() bool {
	return len(r.required) == 0 && !slices.ContainsFunc(r.allowlists, func(list *allowlist) bool { return list.target == "line" })
}
