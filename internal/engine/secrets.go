package engine

import (
	"bytes"
	"slices"
	"sort"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/forms"
	"github.com/flb-redact/flb-redact/internal/engine/match"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
	"github.com/flb-redact/flb-redact/internal/engine/scan"
	"github.com/flb-redact/flb-redact/internal/engine/work"
	"github.com/flb-redact/flb-redact/internal/label"
)

// findSecrets scans a text from its first block that is not quiet. It leaves findings for the secrets, and the keywords' places.
func (p *pass) findSecrets(text []byte, first scan.Place) {
	p.reader.Reset(text)
	p.findings, p.keywords, p.unsettled = p.findings[:0], p.keywords[:0], false
	p.labels.found, p.runs.clues = false, p.runs.clues[:0]
	p.candidates, p.failed = p.candidates[:0], Span{Start: len(text)}
	p.recent.reset()
	compactAt := 1 << 12
	p.finder.Start(p.index, &p.reader, first)
	for candidates := p.finder.Next(); len(candidates) > 0; candidates = p.finder.Next() {
		for _, c := range candidates {
			to := unpack(c.Ref)
			if last := len(p.candidates) - 1; to.owner != aKeyword && p.notesPlaces && (last < 0 || p.candidates[last] != c.At) {
				p.candidates = append(work.Grow(p.candidates), c.At)
			}
			switch {
			case to.owner == aKeyword:
				if len(text) <= maxPooled || p.isCandidate(text, c) { // the rules would reject it too, but a huge text cannot keep them all
					p.keywords = append(work.GrowAt(p.keywords, c.At, len(text)), rules.Hit{Keyword: to.value, At: c.At})
				}
			case to.owner != aNeedle:
				p.runs.note(text, to.owner.clue(), c.At)
			case p.reader.Budget.Spend(4):
				p.verify(to, c.At)
			}
		}
		if len(p.findings) > compactAt { // a periodic secret has a span at every byte
			p.resolveSecrets()
			compactAt += 2 * len(p.findings)
		}
	}
}

// recent remembers what was last verified, so that a long value is not compared again for each of its anchors.
type recent struct {
	value   *forms.Value
	needles []forms.Needle
	matches []recentMatch
}

type recentMatch struct {
	Span
	value, needle int
}

func (r *recent) reset() { *r = recent{matches: r.matches[:0]} }

func (r *recent) covers(to ref, at int) bool {
	return slices.ContainsFunc(r.matches, func(m recentMatch) bool {
		return m.value == to.value && m.needle == to.needle && m.Start <= at && at+scan.AnchorSize <= m.End
	})
}

// add has room for each of the values that may share a piece's anchor.
func (r *recent) add(m recentMatch, at int) {
	const room = 16
	if r.matches = slices.DeleteFunc(r.matches, func(m recentMatch) bool { return m.End < at }); len(r.matches) == room {
		r.matches = slices.Delete(r.matches, 0, 1)
	}
	r.matches = append(r.matches, m)
}

func (p *pass) verify(to ref, at int) {
	if to.Finds == forms.Piece && p.recent.covers(to, at) {
		return
	}
	v := &p.values[to.value]
	if p.recent.value != v {
		p.reader.Budget.Spend(8)
		p.recent.value, p.recent.needles = v, p.needles(v)
	} else if p.extendsLast(v, to, at) {
		return
	}
	p.matcher.Labels, p.matcher.Decoded = p.findLabels().known, p.depth > 0
	m, ok := p.matcher.Verify(v.Scope, p.recent.needles, to.needle, to.Anchor, at)
	// A part is enough only while the text stops there, and a label may yet make it stop.
	if !ok {
		p.failed = Span{Start: min(p.failed.Start, at), End: max(p.failed.End, at+1)}
		return
	}
	p.recent.add(recentMatch{m.Span, to.value, to.needle}, at)
	p.addOutsideLabels(Finding{Span: m.Span, value: v, fit: m.Fit})
}

// extendsLast is the short cut for a value that overlaps itself, as zzzzzzzz does at every byte of a row of z.
func (p *pass) extendsLast(v *forms.Value, to ref, at int) bool {
	if len(p.findings) == 0 || to.needle != 0 || to.Finds&forms.Whole == 0 || v.Scope != forms.Anywhere || len(p.labels.known) > 0 {
		return false
	}
	last, start, text := &p.findings[len(p.findings)-1], at-to.Offset, p.recent.needles[0].Text
	if last.value != v || start <= last.Start || start >= last.End || escape.Opens(text[len(text)-1]) ||
		!p.reader.Budget.Spend(len(text)/64) || !ascii.Has(p.reader.Text, start, text) {
		return false
	}
	last.End = max(last.End, start+len(text))
	return true
}

// addOutsideLabels drops a match that takes in part of a known label. Only if much of it
// lies outside is that more than chance, and then that much is kept.
func (p *pass) addOutsideLabels(s Finding) {
	const minOutside = 8
	known := p.labels.known
	known = known[sort.Search(len(known), func(i int) bool { return known[i].End > s.Start }):]
	if len(known) == 0 || known[0].Start >= s.End || p.isWholePseudonym(s.Span, known[0]) {
		p.findings = append(work.Grow(p.findings), s)
		return
	}
	if s.Start < known[0].Start {
		s.End = known[0].Start
	} else if s.Start = known[0].End; len(known) > 1 {
		s.End = min(s.End, known[1].Start)
	}
	if s.End-s.Start >= minOutside {
		p.findings = append(work.Grow(p.findings), s)
	}
}

// isWholePseudonym keeps a made-up pseudonym from hiding a secret.
func (p *pass) isWholePseudonym(found, in Span) bool {
	return found.End == in.End-1 && found.End-found.Start == 2*label.PseudonymSize &&
		found.Start > in.Start && p.reader.Text[found.Start-1] == '#'
}

// findByKey matches a very short or weak value in a field of its own name.
func (p *pass) findByKey(key []byte) {
	if len(key) > label.MaxName {
		return
	}
	lower := make([]byte, 0, label.MaxName)
	for _, c := range key {
		if c >= 'A' && c <= 'Z' {
			c |= 0x20
		}
		lower = append(lower, c)
	}
	text := p.reader.Text
	for _, v := range p.byKey[string(lower)] {
		if string(text) == v.Text {
			p.findings = append(p.findings, Finding{End: len(text), value: v, fit: match.Verbatim})
		} else if bytes.EqualFold(text, []byte(v.Text)) {
			p.findings = append(p.findings, Finding{End: len(text), value: v, fit: match.Recased})
		}
	}
}
