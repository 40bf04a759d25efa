package gitleaks

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// allowlist excuses some of a rule's matches.
type allowlist struct {
	needsAll  bool
	target    string
	regexes   *anyOf // nil if there are none
	stopWords stopWords
}

func (c allowlistConfig) namesFiles() bool { return len(c.Paths)+len(c.Commits) > 0 }

// compile returns nil for a list that can never excuse anything in a log.
func (c allowlistConfig) compile(shared *compiler) (list *allowlist, err error) {
	list = &allowlist{target: c.RegexTarget, stopWords: stopWordsOf(c.StopWords)}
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
	if len(c.Regexes) > 0 {
		if list.regexes, err = shared.anyOf(c.Regexes); err != nil {
			return nil, fmt.Errorf("an allowlist has a %w", err)
		}
	}
	if len(c.Regexes)+len(list.stopWords) == 0 || list.needsAll && c.namesFiles() {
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
	byRegex := list.regexes != nil && s.anyRegexMatches(list, target)
	if len(list.stopWords) == 0 || list.regexes != nil && byRegex != list.needsAll {
		return byRegex
	}
	s.folded = ascii.AppendFold(s.folded[:0], s.text[secret.Start:secret.End])
	return list.stopWords.foundIn(s.folded)
}

// stopWords are in lower case and in order, and none starts with another.
// So the only one with which a text can start is the last that sorts no later than the text.
type stopWords []string

func stopWordsOf(written []string) (words stopWords) {
	lower := make([]string, len(written))
	for i, word := range written {
		lower[i] = strings.ToLower(word)
	}
	slices.Sort(lower)
	for _, word := range lower {
		if word != "" && (len(words) == 0 || !strings.HasPrefix(word, words[len(words)-1])) {
			words = append(words, word)
		}
	}
	return words
}

func (words stopWords) foundIn(folded []byte) bool {
	for at := range folded {
		later := sort.Search(len(words), func(i int) bool { return words[i] > string(folded[at:]) })
		if later > 0 && ascii.Has(folded, at, words[later-1]) {
			return true
		}
	}
	return false
}

// anyRegexMatches remembers its last answer for each list, so that many matches on one line cost one reading of it.
func (s *Scratch) anyRegexMatches(list *allowlist, target Span) bool {
	if last, ok := s.verdicts[list]; ok && last.target == target {
		return last.matches
	}
	s.budget.Spend(target.End - target.Start)
	matches := list.regexes.match(s.text[target.Start:target.End])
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
