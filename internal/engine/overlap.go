package engine

import (
	"cmp"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/match"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
)

// standing is lowest for the value that names a text which several match.
func (s Finding) standing() int {
	switch {
	case s.fit == match.Piece:
		return 2 * int(match.Piece)
	case s.value.Derived:
		return int(match.Piece + s.fit)
	}
	return int(s.fit)
}

// resolveSecrets puts the secrets' findings in order and apart, and leaves no matched byte out.
// One inside another goes. Two that overlap in part both stay, or become one if they have one label.
func (p *pass) resolveSecrets() {
	if len(p.findings) < 2 {
		return
	}
	slices.SortFunc(p.findings, func(a, b Finding) int {
		if a.Span != b.Span {
			return cmp.Or(a.Start-b.Start, b.End-a.End)
		}
		return cmp.Or(a.standing()-b.standing(), cmp.Compare(a.value.Label, b.value.Label))
	})
	kept := p.findings[:1]
	for _, s := range p.findings[1:] {
		switch last := &kept[len(kept)-1]; {
		case s.End <= last.End:
		case s.Start < last.End && s.value.Label == last.value.Label:
			last.End = s.End
		default:
			kept = append(kept, s)
		}
	}
	p.findings = kept
}

// separate moves each finding's start past the end of the one before.
func (p *pass) separate() {
	for i := 1; i < len(p.findings); i++ {
		p.findings[i].Start = max(p.findings[i].Start, p.findings[i-1].End)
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
	taken := p.findOpaque()
	p.findings = slices.Grow(p.findings, len(matches))
	for len(matches) > 0 {
		equals := 1
		for equals < len(matches) && rank(matches[equals]) == rank(matches[0]) {
			equals++
		}
		painted := len(p.findings)
		p.paint(matches[:equals], taken)
		if matches = matches[equals:]; len(matches) > 0 {
			for _, s := range p.findings[painted:] {
				taken = append(taken, s.Span)
			}
			slices.SortFunc(taken, func(a, b Span) int { return a.Start - b.Start })
		}
	}
	slices.SortFunc(p.findings, func(a, b Finding) int { return a.Start - b.Start })
}

// paint adds a finding for each part of the matches that is not taken. Both are in order.
func (p *pass) paint(matches []rules.Match, taken []Span) {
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
				p.findings = append(p.findings, Finding{Start: at, End: end, rule: m.Rule})
			}
			at = next
		}
	}
}
