package rules

import (
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/rules/gitleaks"
)

// fileRule is a rule in force that came from a file.
type fileRule struct {
	*Rule
	pattern *gitleaks.Rule
}

// describeFileRule follows gitleaks in letting any other rule name a match before one with "generic" in its id.
func describeFileRule(rule *gitleaks.Rule) Rule {
	if strings.Contains(strings.ToLower(rule.ID), "generic") {
		return Rule{ID: rule.ID, Pack: fromFiles, Rank: rankGenericFile}
	}
	return Rule{ID: rule.ID, Pack: fromFiles, Rank: rankFile}
}

// wakesFileRules reports whether a file's rule may have a match that rests on a hit. Most keywords in logs are followed
// by nothing that their rules could match. With inAnyFrame, the hit's own text may end anywhere.
func (s *Set) wakesFileRules(text []byte, hit Hit, inAnyFrame bool) bool {
	return slices.ContainsFunc(s.entries[hit.Keyword].fileRules, func(rule int) bool { return s.wakes(rule, text, hit, inAnyFrame) })
}

func (s *Set) wakes(rule int, text []byte, hit Hit, inAnyFrame bool) bool {
	keyword := s.keywords[hit.Keyword]
	return !ascii.HasFold(text, hit.At, keyword) || s.fileRules[rule].pattern.MayMatchAt(keyword, text[hit.At+len(keyword):], opensEscape, inAnyFrame)
}

// fileSearch is the scratch space of the files' rules.
type fileSearch struct {
	woken        []int           // the rules to run
	keywords     []keywordPlaces // by rule
	decoded, raw gitleaks.Scratch
}

// keywordPlaces are the starts of the keywords that woke a rule, in both readings of a text.
type keywordPlaces struct{ decoded, raw []int }

// runFileRules runs each rule that a hit wakes, or that has no keyword, once.
func (f *Finder) runFileRules(set *Set, in *Input) {
	files := &f.files
	f.wakeFileRules(set, in)
	if len(files.woken) == 0 {
		return
	}
	s := f.decodedSearch(set, in)
	files.decoded.Reset(s.Text, in.Budget)
	files.raw.Reset(in.Text, in.Budget)
	for _, i := range files.woken {
		rule, at := set.fileRules[i], files.keywords[i]
		found := files.decoded.Find(rule.pattern, at.decoded)
		for _, secret := range found {
			s.reportWithinString(rule.Rule, secret)
		}
		if len(found) == 0 && s.Decoded() { // the pattern may be written for the escaped text
			for _, secret := range files.raw.FindAfter(&files.decoded, rule.pattern, at.raw) {
				s.reportWithinString(rule.Rule, s.FromRaw(s.Snap(secret)))
			}
		}
		files.keywords[i] = keywordPlaces{at.decoded[:0], at.raw[:0]}
	}
	files.decoded.Reset(nil, nil)
	files.raw.Reset(nil, nil)
}

func (f *Finder) wakeFileRules(set *Set, in *Input) {
	files := &f.files
	files.woken = append(files.woken[:0], set.unprompted...)
	files.keywords = append(files.keywords, make([]keywordPlaces, max(0, len(set.fileRules)-len(files.keywords)))...)
	for _, hit := range in.Hits {
		for _, rule := range set.entries[hit.Keyword].fileRules {
			if !set.wakes(rule, in.Text, hit, false) {
				continue
			}
			s, keyword, known := f.decodedSearch(set, in), set.keywords[hit.Keyword], &files.keywords[rule]
			at := s.FromRaw(Span{Start: hit.At, End: hit.At}).Start
			if s.InLabel(at) || !ascii.HasFold(in.Text, hit.At, keyword) && !ascii.HasFold(s.Text, at, keyword) {
				break
			}
			if len(known.raw) == 0 {
				files.woken = append(files.woken, rule)
			}
			*known = keywordPlaces{append(known.decoded, at), append(known.raw, hit.At)}
		}
	}
}

// reportWithinString stops a greedy pattern, such as token=(\S+), at the end of the string that it began in.
func (s *search) reportWithinString(rule *Rule, secret Span) {
	for at := secret.Start; at < secret.End; at++ {
		if s.Text[at] == '"' && s.EndsString(at, secret.Start) {
			secret.End = at
		}
	}
	s.reportAs(rule, secret.Start, secret.End)
}
