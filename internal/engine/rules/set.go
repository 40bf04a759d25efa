package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/engine/rules/gitleaks"
)

// Config chooses rules, with the values of the options of the same names (already split at commas).
type Config struct {
	Rules, DetectOnly        []string
	SensitiveKeys, AllowKeys []string
	Files                    []File
}

// File is a file of rules in gitleaks's TOML format.
type File = gitleaks.File

// Rule is one rule in force.
type Rule struct {
	ID, Pack   string
	Label      string // rule:ID
	Rank       int    // where matches overlap, the lowest names the text
	DetectOnly bool
}

// Set is an immutable choice of rules.
type Set struct {
	rules      []*Rule
	labels     map[string]bool
	names      *names.Classifier
	builtin    []*Rule // by builtinID; nil if off
	fileRules  []fileRule
	unprompted []int // the file rules that have no keyword
	keywords   []string
	entries    []entry // by keyword
	everywhere []nextShape
	notes      []string
}

// entry is what a keyword sets off.
type entry struct {
	triggers  []trigger
	fileRules []int
	// inFileRulesKey is set if the keyword is the name in a longer one of a file's rule.
	inFileRulesKey bool
}

// Select builds a Set.
func Select(config Config) (*Set, error) {
	loaded, notes, err := gitleaks.Load(config.Files)
	if err != nil {
		return nil, err
	}
	known := slices.Clone(builtins[noRule+1:])
	for _, rule := range loaded {
		known = append(known, describeFileRule(rule))
	}
	chosen, err := choose(known, config)
	if err != nil {
		return nil, err
	}

	if len(config.SensitiveKeys) == 0 {
		chosen[sensitiveKey-1] = nil
	}
	s := &Set{builtin: append([]*Rule{nil}, chosen[:len(builtins)-1]...), notes: notes, labels: map[string]bool{Field.Label: true, TooCostly.Label: true}}
	if s.names, err = names.NewClassifier(config.SensitiveKeys, config.AllowKeys); err != nil {
		return nil, err
	}
	for _, rule := range chosen {
		if rule != nil && !s.labels[rule.Label] {
			s.labels[rule.Label] = true
			s.rules = append(s.rules, rule)
		}
	}
	slices.SortStableFunc(s.rules, func(a, b *Rule) int { return cmp.Compare(a.Pack, b.Pack) })

	index := map[string]int{}
	s.addBuiltins(index)
	for i, rule := range chosen[len(builtins)-1:] {
		if rule != nil {
			s.addFileRule(index, fileRule{rule, loaded[i]})
		}
	}
	for _, rule := range builtins {
		if slices.ContainsFunc(s.fileRules, func(r fileRule) bool { return r.ID == rule.ID }) {
			s.notes = append(s.notes, fmt.Sprintf("rule %s is both built in and in a rules file; the id stands for both", rule.ID))
		}
	}
	return s, nil
}

func (s *Set) addBuiltins(index map[string]int) {
	inForce := slices.DeleteFunc(builtinTriggers(), func(t trigger) bool { return !slices.ContainsFunc(t.serves, s.has) })
	for _, t := range append(inForce, s.nameTrigger()) {
		for keyword := range strings.FieldsSeq(t.keywords) {
			e := s.entryFor(index, strings.ReplaceAll(keyword, "␣", " "))
			e.triggers = append(e.triggers, t)
		}
	}
	for _, rule := range keywordless {
		if slices.ContainsFunc(rule.serves, s.has) {
			s.everywhere = append(s.everywhere, rule.next)
		}
	}
}

func (s *Set) addFileRule(index map[string]int, rule fileRule) {
	for _, keyword := range rule.pattern.Keywords {
		e := s.entryFor(index, keyword)
		e.fileRules = append(e.fileRules, len(s.fileRules))
		// A parsed key lacks the quotes and the separator that a keyword may spell out.
		if name := strings.Trim(keyword, "\"'=: \t"); name != keyword && len(name) > 1 {
			s.entryFor(index, name).inFileRulesKey = true
		}
	}
	if len(rule.pattern.Keywords) == 0 {
		s.unprompted = append(s.unprompted, len(s.fileRules))
	}
	s.fileRules = append(s.fileRules, rule)
}

func (s *Set) entryFor(index map[string]int, keyword string) *entry {
	if _, ok := index[keyword]; !ok {
		index[keyword] = len(s.keywords)
		s.keywords, s.entries = append(s.keywords, keyword), append(s.entries, entry{})
	}
	return &s.entries[index[keyword]]
}

func (s *Set) has(id builtinID) bool { return s.builtin[id] != nil }

// Rules lists the rules in force, each id once.
func (s *Set) Rules() []*Rule { return s.rules }

// Notes names the parts of rule files that make no sense for logs.
func (s *Set) Notes() []string { return s.notes }

// Keywords are what the scanner looks for, in lower case. Hit.Keyword indexes them.
func (s *Set) Keywords() []string { return s.keywords }

// Knows reports whether "rule:ID" is the label of a rule in force.
func (s *Set) Knows(label []byte) bool { return s.labels[string(label)] }
