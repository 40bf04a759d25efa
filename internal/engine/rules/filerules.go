package rules

import (
	"strings"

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

// wokenRules is the set of file rules whose keywords a text holds.
type wokenRules struct {
	list []int
	has  []bool
}

func (w *wokenRules) add(rules []int, total int) {
	if len(w.has) < total {
		w.has = append(w.has, make([]bool, total-len(w.has))...)
	}
	for _, rule := range rules {
		if !w.has[rule] {
			w.has[rule], w.list = true, append(w.list, rule)
		}
	}
}

func (w *wokenRules) clear() {
	for _, rule := range w.list {
		w.has[rule] = false
	}
	w.list = w.list[:0]
}

// runFileRules runs each woken rule once.
func (f *Finder) runFileRules(set *Set, in *Input) {
	f.woken.add(set.unprompted, len(set.fileRules))
	if len(f.woken.list) == 0 {
		return
	}
	s := f.decodedSearch(set, in)
	f.onDecoded.Reset(s.Text, in.Budget)
	f.onRaw.Reset(in.Text, in.Budget)
	for _, i := range f.woken.list {
		rule := set.fileRules[i]
		found := f.onDecoded.Find(rule.pattern)
		for _, secret := range found {
			s.reportWithinString(rule.Rule, secret)
		}
		if len(found) == 0 && s.Decoded() { // the pattern may be written for the escaped text
			for _, secret := range f.onRaw.Find(rule.pattern) {
				s.reportWithinString(rule.Rule, s.FromRaw(s.Snap(secret)))
			}
		}
	}
	f.onDecoded.Reset(nil, nil)
	f.onRaw.Reset(nil, nil)
	f.woken.clear()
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
