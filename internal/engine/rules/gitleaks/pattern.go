package gitleaks

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/rules/gitleaks/dfa"
)

// pattern is a rule's expression. The automaton says where it may match, and package regexp what it matches there.
type pattern struct {
	lead    lead
	dfa     *dfa.DFA // of what follows the lead, as the next two are
	regex   *regexp.Regexp
	resumed *regexp.Regexp // the same after any one character, which gives \b and ^ their context
}

// lead is a lazy, optional opening, such as [\w.-]{0,50}?. It makes an expression slow at every byte,
// and yet changes nothing but where a match starts: as far before the rest as it can.
type lead struct {
	class syntax.Inst
	most  int
}

func cutLead(re *syntax.Regexp) (lead, *syntax.Regexp) {
	if re.Op != syntax.OpConcat {
		return lead{}, re
	}
	first, rest := re.Sub[0], &syntax.Regexp{Op: syntax.OpConcat, Sub: re.Sub[1:]}
	isLead := first.Op == syntax.OpRepeat && first.Min == 0 && first.Max > 0 && first.Flags&syntax.NonGreedy != 0 && first.Sub[0].Op == syntax.OpCharClass
	if !isLead || requiredLiterals(rest) == nil { // the rest must not match an empty text
		return lead{}, re
	}
	return lead{syntax.Inst{Op: syntax.InstRune, Rune: first.Sub[0].Rune}, first.Max}, rest
}

// start returns where the longest lead starts that ends at a place and lies in text[from:].
func (l *lead) start(text []byte, from, at int) int {
	for range l.most {
		r, size := utf8.DecodeLastRune(text[from:at])
		if size == 0 || !l.class.MatchRune(r) {
			break
		}
		at -= size
	}
	return at
}

// anyOf is an allowlist's expressions.
type anyOf struct {
	dfa     *dfa.DFA
	regexes []*regexp.Regexp
}

func (a *anyOf) match(text []byte) bool {
	if matches, sure := a.dfa.Match(text); sure {
		return matches
	}
	return slices.ContainsFunc(a.regexes, func(re *regexp.Regexp) bool { return re.Match(text) })
}

// compiler holds what rules share: one bound on their automata's memory, and a global allowlist's expressions.
type compiler struct {
	states dfa.Cache
	lists  map[string]*anyOf
}

func (c *compiler) pattern(tree *syntax.Regexp) (p pattern, err error) {
	p.lead, tree = cutLead(tree)
	var errs [3]error
	expr := tree.String()
	p.regex, errs[0] = regexp.Compile(expr)
	p.resumed, errs[1] = regexp.Compile(`(?s:.)(` + expr + `)`)
	p.dfa, errs[2] = c.states.Compile(tree)
	return p, withoutText(errors.Join(errs[:]...))
}

func (c *compiler) anyOf(exprs []string) (list *anyOf, err error) {
	name := fmt.Sprintf("%q", exprs)
	if c.lists[name] != nil {
		return c.lists[name], nil
	}
	list, either := new(anyOf), &syntax.Regexp{Op: syntax.OpAlternate}
	for _, expr := range exprs {
		tree, err := parseRegex(expr)
		if err != nil {
			return nil, err
		}
		list.regexes, either.Sub = append(list.regexes, regexp.MustCompile(expr)), append(either.Sub, tree) // only parsing can fail
	}
	if list.dfa, err = c.states.Compile(either); err != nil {
		return nil, withoutText(err)
	}
	if c.lists == nil {
		c.lists = map[string]*anyOf{}
	}
	c.lists[name] = list
	return list, nil
}

func parseRegex(expr string) (*syntax.Regexp, error) {
	tree, err := syntax.Parse(expr, syntax.Perl)
	return tree, withoutText(err)
}

// withoutText leaves the expression out of an error, since it may spell out a secret.
func withoutText(err error) error {
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return errors.New("bad regex: " + bad.Code.String())
	}
	return err
}
