package gitleaks

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// Rule is a rule that is ready to run.
type Rule struct {
	ID string
	// Keywords are in lower case. A text must hold one of them, if there are any.
	Keywords []string

	regex       *regexp.Regexp
	resumed     *regexp.Regexp // the same after any one character, which gives \b and ^ their context
	outline     outline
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

func (c *ruleConfig) compile(cache compiled) (rule *Rule, err error) {
	rule = &Rule{ID: c.ID, secretGroup: c.SecretGroup, entropy: c.Entropy}
	if rule.regex, err = cache.regexp(c.Regex); err != nil {
		return nil, err
	}
	if c.SecretGroup < 0 || c.SecretGroup > rule.regex.NumSubexp() {
		return nil, fmt.Errorf("secretGroup is %d, but the regex has %d groups", c.SecretGroup, rule.regex.NumSubexp())
	}
	tree, err := syntax.Parse(c.Regex, syntax.Perl)
	if err != nil {
		return nil, errors.New("bad regex")
	}
	if rule.resumed, err = cache.regexp(`(?s:.)(` + tree.String() + `)`); err != nil {
		return nil, err
	}
	rule.outline = outlineOf(tree)
	for _, keyword := range c.Keywords {
		rule.Keywords = append(rule.Keywords, string(ascii.AppendFold(nil, []byte(keyword))))
	}
	if slices.Contains(rule.Keywords, "") {
		rule.Keywords = nil
	}
	if len(rule.Keywords) == 0 && shortest(rule.outline.literals) >= minDerivedKeyword {
		rule.Keywords = slices.Clone(rule.outline.literals)
	}
	slices.Sort(rule.Keywords)
	rule.Keywords = slices.Compact(rule.Keywords)
	for _, config := range c.Allowlists {
		list, err := config.compile(cache)
		if err != nil {
			return nil, err
		}
		if list != nil {
			rule.allowlists = append(rule.allowlists, list)
		}
	}
	return rule, nil
}
