package gitleaks

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// allowlist excuses some of a rule's matches.
type allowlist struct {
	needsAll  bool
	target    string
	regexes   []*regexp.Regexp
	stopWords [][]byte
}

// compiled shares a global allowlist's expressions among the rules.
type compiled map[string]*regexp.Regexp

// regexp leaves the expression out of its error, since it may spell out a secret.
func (c compiled) regexp(expr string) (re *regexp.Regexp, err error) {
	if c[expr] == nil {
		if c[expr], err = regexp.Compile(expr); err != nil {
			var bad *syntax.Error
			if errors.As(err, &bad) {
				err = errors.New(bad.Code.String())
			}
			return nil, fmt.Errorf("bad regex: %w", err)
		}
	}
	return c[expr], nil
}

func (c allowlistConfig) namesFiles() bool { return len(c.Paths)+len(c.Commits) > 0 }

// compile returns nil for a list that can never excuse anything in a log.
func (c allowlistConfig) compile(cache compiled) (*allowlist, error) {
	list := &allowlist{target: c.RegexTarget}
	switch strings.ToUpper(c.Condition) {
	case "AND", "&&":
		list.needsAll = true
	case "OR", "||", "":
	default:
		return nil, errors.New("an allowlist's condition is AND or OR")
	}
	if !slices.Contains([]string{"", "secret", "match", "line"}, c.RegexTarget) {
		return nil, errors.New("an allowlist's regexTarget is secret, match or line")
	}
	for _, expr := range c.Regexes {
		re, err := cache.regexp(expr)
		if err != nil {
			return nil, fmt.Errorf("an allowlist has a %w", err)
		}
		list.regexes = append(list.regexes, re)
	}
	for _, word := range c.StopWords {
		if word != "" {
			list.stopWords = append(list.stopWords, []byte(strings.ToLower(word)))
		}
	}
	if len(list.regexes)+len(list.stopWords) == 0 || list.needsAll && c.namesFiles() {
		return nil, nil
	}
	return list, nil
}

func (s *Scratch) excuses(list *allowlist, match, secret Span) bool {
	target := secret
	switch list.target {
	case "match":
		target = match
	case "line":
		target = s.linesOf(match)
	}
	byRegex := s.anyRegexMatches(list, target)
	if len(list.stopWords) == 0 || len(list.regexes) > 0 && byRegex != list.needsAll {
		return byRegex
	}
	folded := s.foldedText()[secret.Start:secret.End]
	return slices.ContainsFunc(list.stopWords, func(word []byte) bool { return bytes.Contains(folded, word) })
}

// anyRegexMatches remembers its last answer for each list, so that many matches on one line cost one reading of it.
func (s *Scratch) anyRegexMatches(list *allowlist, target Span) bool {
	if last, ok := s.verdicts[list]; ok && last.target == target {
		return last.matches
	}
	s.budget.Spend(target.End - target.Start)
	matches := slices.ContainsFunc(list.regexes, func(re *regexp.Regexp) bool { return re.Match(s.text[target.Start:target.End]) })
	if s.verdicts == nil {
		s.verdicts = map[*allowlist]verdict{}
	}
	s.verdicts[list] = verdict{target, matches}
	return matches
}

type verdict struct {
	target  Span
	matches bool
}
