package engine

import (
	"bytes"
	"sort"

	"github.com/flb-redact/flb-redact/internal/engine/forms"
	"github.com/flb-redact/flb-redact/internal/engine/match"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
	"github.com/flb-redact/flb-redact/internal/engine/scan"
	"github.com/flb-redact/flb-redact/internal/engine/work"
	"github.com/flb-redact/flb-redact/internal/label"
)

// findSecrets scans a text from its first block that is not quiet. It leaves findings for the secrets, and the keywords' places.
func (p *pass) findSecrets(text []byte, first scan.Block) {
	p.reader.Reset(text)
	p.findings, p.keywords, p.unsettled = p.findings[:0], p.keywords[:0], false
	p.labels.found, p.recent = false, recent{}
	compactAt := 1 << 12
	p.finder.Start(p.index, &p.reader, scan.WholeText, first)
	for hits, _ := p.finder.Next(); len(hits) > 0; hits, _ = p.finder.Next() {
		for _, hit := range hits {
			if to := unpack(hit.Ref); to.isKeyword {
				p.keywords = append(work.Roomy(p.keywords), rules.Hit{Keyword: to.value, At: hit.At})
			} else if p.reader.Budget.Spend(4) {
				p.confirm(to, hit.At)
			}
		}
		if len(p.findings) > compactAt { // a periodic secret has a span at every byte
			p.resolveSecrets()
			compactAt += 2 * len(p.findings)
		}
	}
}

// recent remembers what was last confirmed, so that a long value is not compared again for each of its anchors.
type recent struct {
	value   *forms.Value
	needles []forms.Needle
	matches [4]recentMatch
	next    uint
}

type recentMatch struct {
	forms.Range
	value, needle int
}

func (r *recent) covers(to ref, at int) bool {
	for _, m := range r.matches {
		if m.value == to.value && m.needle == to.needle && m.Start <= at && at+scan.AnchorSize <= m.End {
			return true
		}
	}
	return false
}

func (p *pass) confirm(to ref, at int) {
	if !to.Primary && p.recent.covers(to, at) {
		return
	}
	v := &p.values[to.value]
	if p.recent.value != v {
		p.reader.Budget.Spend(8)
		p.recent.value, p.recent.needles = v, p.needles(v)
	}
	p.matcher.Labels = p.findLabels().known
	m, ok := p.matcher.Confirm(v.Row, p.recent.needles, to.needle, to.Anchor, at)
	if !ok {
		p.unsettled = true
		return
	}
	p.recent.matches[p.recent.next%uint(len(p.recent.matches))] = recentMatch{m.Range, to.value, to.needle}
	p.recent.next++
	p.addOutsideLabels(Finding{Span: Span(m.Range), value: v, fit: m.Fit})
}

// addOutsideLabels drops a match that takes in part of a known label. Only if much of it
// lies outside is that more than chance, and then that much is kept.
func (p *pass) addOutsideLabels(s Finding) {
	const minOutside = 8
	known := p.labels.known
	known = known[sort.Search(len(known), func(i int) bool { return known[i].End > s.Start }):]
	if len(known) == 0 || known[0].Start >= s.End || p.isWholePseudonym(s.Span, Span(known[0])) {
		p.findings = append(work.Roomy(p.findings), s)
		return
	}
	if s.Start < known[0].Start {
		s.End = known[0].Start
	} else if s.Start = known[0].End; len(known) > 1 {
		s.End = min(s.End, known[1].Start)
	}
	if s.End-s.Start >= minOutside {
		p.findings = append(work.Roomy(p.findings), s)
	}
}

// isWholePseudonym keeps a made-up pseudonym from hiding a secret.
func (p *pass) isWholePseudonym(found, in Span) bool {
	return found.End == in.End-1 && found.End-found.Start == 2*label.PseudonymSize &&
		found.Start > in.Start && p.reader.Text[found.Start-1] == '#'
}

// findByKey matches a very short value in a field of its own name.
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
			p.findings = append(p.findings, Finding{Span: Span{End: len(text)}, value: v, fit: match.Verbatim})
		} else if bytes.EqualFold(text, []byte(v.Text)) {
			p.findings = append(p.findings, Finding{Span: Span{End: len(text)}, value: v, fit: match.Recased})
		}
	}
}
