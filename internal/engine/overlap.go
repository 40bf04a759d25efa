package engine

import (
	"cmp"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/forms"
	"github.com/flb-redact/flb-redact/internal/engine/match"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
)

// span is a stretch of the text to replace. It has a value or a rule; with neither, it is a quote to put in.
type span struct {
	forms.Range
	value *forms.Value
	rule  *rules.Rule
	fit   match.Fit
}

func (s span) detects() bool  { return s.rule != nil && s.rule.DetectOnly }
func (s span) rewrites() bool { return !s.detects() }

// standing is lowest for the value that names a text which several match.
func (s span) standing() int {
	switch {
	case s.fit == match.Piece:
		return 2 * int(match.Piece)
	case s.value.Derived:
		return int(match.Piece + s.fit)
	}
	return int(s.fit)
}

// resolveSecrets puts the secrets' spans in order and apart, and leaves no matched byte out.
// One inside another goes. Two that overlap in part both stay, or become one if they have one label.
func (p *pass) resolveSecrets() {
	if len(p.spans) < 2 {
		return
	}
	slices.SortFunc(p.spans, func(a, b span) int {
		if a.Range != b.Range {
			return cmp.Or(a.Start-b.Start, b.End-a.End)
		}
		return cmp.Or(a.standing()-b.standing(), cmp.Compare(a.value.Label, b.value.Label))
	})
	kept := p.spans[:1]
	for _, s := range p.spans[1:] {
		switch last := &kept[len(kept)-1]; {
		case s.End <= last.End:
		case s.Start < last.End && s.value.Label == last.value.Label:
			last.End = s.End
		default:
			kept = append(kept, s)
		}
	}
	p.spans = kept
}

// separate moves each span's start past the end of the one before.
func (p *pass) separate() {
	for i := 1; i < len(p.spans); i++ {
		p.spans[i].Start = max(p.spans[i].Start, p.spans[i-1].End)
	}
}

// paintRules gives each rule, the most specific first, what is left of its matches.
func (p *pass) paintRules(matches []rules.Match) {
	if len(matches) == 0 {
		return
	}
	rank := func(m rules.Match) int {
		if m.Rule.DetectOnly {
			return m.Rule.Rank + 1<<30
		}
		return m.Rule.Rank
	}
	slices.SortFunc(matches, func(a, b rules.Match) int {
		return cmp.Or(rank(a)-rank(b), a.Start-b.Start, b.End-a.End, cmp.Compare(a.Rule.ID, b.Rule.ID))
	})
	taken := p.input.Opaque
	p.spans = slices.Grow(p.spans, len(matches))
	for len(matches) > 0 {
		equals := 1
		for equals < len(matches) && rank(matches[equals]) == rank(matches[0]) {
			equals++
		}
		painted := len(p.spans)
		p.paint(matches[:equals], taken)
		if matches = matches[equals:]; len(matches) > 0 {
			for _, s := range p.spans[painted:] {
				taken = append(taken, rules.Span(s.Range))
			}
			slices.SortFunc(taken, func(a, b rules.Span) int { return a.Start - b.Start })
		}
	}
	slices.SortFunc(p.spans, func(a, b span) int { return a.Start - b.Start })
}

// paint adds a span for each part of the matches that is not taken. Both are in order.
func (p *pass) paint(matches []rules.Match, taken []rules.Span) {
	for at := 0; len(matches) > 0; {
		m := matches[0]
		for matches = matches[1:]; len(matches) > 0 && matches[0].Rule == m.Rule && matches[0].Start < m.End; matches = matches[1:] {
			m.End = max(m.End, matches[0].End)
		}
		for at = max(at, m.Start); at < m.End; {
			for len(taken) > 0 && taken[0].End <= at {
				taken = taken[1:]
			}
			end, next := m.End, m.End
			if len(taken) > 0 && taken[0].Start < m.End {
				end, next = taken[0].Start, taken[0].End
			}
			if at < end {
				p.spans = append(p.spans, span{Range: forms.Range{Start: at, End: end}, rule: m.Rule})
			}
			at = next
		}
	}
}
