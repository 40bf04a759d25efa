package gitleaks

import (
	"bytes"
	"math"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
	"github.com/flb-redact/flb-redact/internal/engine/work"
)

// Span is text[Start:End].
type Span = view.Span

// Scratch runs rules over one text at a time. The zero value is ready.
type Scratch struct {
	text     []byte
	budget   *work.Budget
	folded   []byte
	breaks   []int // the places of line feeds, then the text's end
	windows  []Span
	found    []finding
	nearby   []finding
	secrets  []Span
	verdicts map[*allowlist]verdict
	reader   bytes.Reader
}

type finding struct{ match, secret Span }

// shortWindow is the most text for which a search's cost is taken to be its length, and not counted.
const shortWindow = 2 << 10

// Reset points s at a text.
func (s *Scratch) Reset(text []byte, budget *work.Budget) {
	s.text, s.budget, s.breaks = text, budget, s.breaks[:0]
	s.reader.Reset(nil)
	clear(s.verdicts)
}

// Find returns the places of a rule's secrets, valid until the next call.
// It is given the starts of the keywords at which the rule MayMatchAt, in order, or none.
func (s *Scratch) Find(rule *Rule, keywords []int) []Span {
	s.findWindows(rule, keywords)
	return s.secretsInWindows(rule)
}

// FindAfter is Find for another reading of a text in which the same rule has just found nothing.
// It runs no expression if the two read the same wherever there may be a match.
func (s *Scratch) FindAfter(tried *Scratch, rule *Rule, keywords []int) []Span {
	s.findWindows(rule, keywords)
	isSame := func(a, b Span) bool {
		return (a.Start == 0) == (b.Start == 0) && (a.End == len(s.text)) == (b.End == len(tried.text)) &&
			bytes.Equal(s.context(rule, a), tried.context(rule, b))
	}
	if rule.isLocal() && slices.EqualFunc(s.windows, tried.windows, isSame) {
		return nil
	}
	return s.secretsInWindows(rule)
}

// findWindows reads the whole text if it is given no keywords.
func (s *Scratch) findWindows(rule *Rule, keywords []int) {
	s.windows = s.windows[:0]
	add := func(start, end int) { s.windows = append(s.windows, Span{Start: start, End: end}) }
	if rule.split != nil && len(keywords) > 0 {
		rule.split.Windows(s.text, keywords, add)
	} else {
		rule.pattern.dfa.Windows(s.text, add)
	}
}

func (s *Scratch) secretsInWindows(rule *Rule) []Span {
	s.found = s.findings(s.found[:0], rule)
	for _, need := range rule.required {
		if len(s.found) > 0 {
			s.findWindows(need.rule, nil)
			s.nearby = s.findings(s.nearby[:0], need.rule)
			s.found = slices.DeleteFunc(s.found, func(f finding) bool { return !s.meets(f, need) })
		}
	}
	s.secrets = s.secrets[:0]
	for _, f := range s.found {
		s.secrets = append(s.secrets, f.secret)
	}
	return s.secrets
}

// context returns all that decides what a window holds: itself, the lead that may come before it, and a byte for \b.
func (s *Scratch) context(rule *Rule, window Span) []byte {
	return s.text[max(0, rule.pattern.lead.start(s.text, 0, window.Start)-1):window.End]
}

func (s *Scratch) findings(found []finding, rule *Rule) []finding {
	lastEnd := 0
	for _, window := range s.windows {
		for at := window.Start; at < window.End; {
			groups, base := s.search(&rule.pattern, at, window.End)
			if groups == nil {
				break
			}
			groups[0], lastEnd = rule.pattern.lead.start(s.text, lastEnd, base+groups[0])-base, base+groups[1]
			f := finding{s.trimmed(base+groups[0], base+groups[1]), s.secretOf(rule, groups, base)}
			if f.secret.Start < f.secret.End && s.isSecret(rule, f) {
				found = append(found, f)
			}
			_, size := utf8.DecodeRune(s.text[at:])
			at = max(base+groups[1], at+size)
		}
	}
	return found
}

// search returns the groups of the first match in text[at:end], counted from base.
// One search is linear, but each may read on to the end, so the budget pays for what was read.
func (s *Scratch) search(p *pattern, at, end int) (groups []int, base int) {
	re := p.regex
	if at > 0 {
		_, size := utf8.DecodeLastRune(s.text[:at])
		re, base = p.resumed, at-size
	}
	if end-at <= shortWindow {
		groups = re.FindSubmatchIndex(s.text[base:end])
	} else {
		s.reader.Reset(s.text[base:end])
		if groups = re.FindReaderSubmatchIndex(&s.reader); groups != nil && !s.budget.Spend(end-s.reader.Len()-base-groups[1]) {
			return nil, 0
		}
	}
	if at > 0 && groups != nil {
		groups = groups[2:]
	}
	return groups, base
}

var lineFeed = ascii.Of("\n")

func (s *Scratch) trimmed(start, end int) Span {
	start = lineFeed.Skip(s.text, start, end-start)
	return Span{Start: start, End: lineFeed.SkipBack(s.text, end, end-start)}
}

// secretOf picks the rule's secretGroup, or else the first group that is not empty, or else the whole match.
func (s *Scratch) secretOf(rule *Rule, groups []int, base int) Span {
	for n := 1; 2*n < len(groups); n++ {
		if start, end := groups[2*n], groups[2*n+1]; n == rule.secretGroup || rule.secretGroup == 0 && start < end {
			return Span{Start: base + start, End: base + end}
		}
	}
	return s.trimmed(base+groups[0], base+groups[1])
}

func (s *Scratch) isSecret(rule *Rule, f finding) bool {
	if rule.entropy != 0 && entropy(s.text[f.secret.Start:f.secret.End]) <= rule.entropy {
		return false
	}
	return !slices.ContainsFunc(rule.allowlists, func(list *allowlist) bool { return s.excuses(list, f.match, f.secret) })
}

// entropy is Shannon's, in bits a byte.
func entropy(text []byte) (bits float64) {
	var counts [256]int32
	for _, c := range text {
		counts[c]++
	}
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

// position returns the line of a place and that line's start.
func (s *Scratch) position(at int) (line, start int) {
	if len(s.breaks) == 0 {
		for i, c := range s.text {
			if c == '\n' {
				s.breaks = append(s.breaks, i)
			}
		}
		s.breaks = append(s.breaks, len(s.text))
	}
	if line = sort.SearchInts(s.breaks, at); line > 0 {
		start = s.breaks[line-1] + 1
	}
	return line, start
}

func (s *Scratch) linesOf(match Span) Span {
	_, start := s.position(match.Start)
	last, _ := s.position(match.End)
	return Span{Start: start, End: s.breaks[last]}
}

// meets reports whether one of the nearby findings is close enough to f.
func (s *Scratch) meets(f finding, need requirement) bool {
	line, start := s.position(f.match.Start)
	within := func(limit *int, a, b int) bool { return limit == nil || max(a-b, b-a) <= *limit }
	return slices.ContainsFunc(s.nearby, func(other finding) bool {
		otherLine, otherStart := s.position(other.match.Start)
		return !s.budget.Spend(4) || within(need.lines, line, otherLine) && within(need.columns, f.match.Start-start, other.match.Start-otherStart)
	})
}
