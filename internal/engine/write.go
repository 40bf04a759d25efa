package engine

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sort"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/registry"
)

const pseudonymDigits = 12

// write appends text with its spans replaced. It adds their hits, and moves those of earlier rounds, from hits[own] on.
func (p *pass) write(dst []byte, hits []Hit, own int, text []byte) ([]byte, []Hit) {
	const usualLabel = 40
	base, from, earlier := len(dst), 0, len(hits)
	dst, hits = slices.Grow(dst, len(text)+usualLabel*len(p.spans)), slices.Grow(hits, len(p.spans))
	p.shifts = append(p.shifts[:0], 0)
	for _, s := range p.spans {
		dst = append(dst, text[from:s.Start]...)
		if s.value == nil && s.rule == nil {
			dst = append(dst, '"')
		} else {
			hit := Hit{Label: p.label(s), Start: len(dst) - base}
			dst = append(append(dst, registry.LabelPrefix...), hit.Label...)
			if s.rule != nil && len(p.pseudonymKey) > 0 {
				dst = p.appendPseudonym(dst, text[s.Start:s.End])
			}
			dst = append(dst, ']')
			hit.End = len(dst) - base
			hits = append(hits, hit)
		}
		if from = s.End; earlier > own {
			p.shifts = append(p.shifts, len(dst)-base-from)
		}
	}
	for i := own; i < earlier; i++ {
		shift := p.shifts[sort.Search(len(p.spans), func(j int) bool { return p.spans[j].End > hits[i].Start })]
		hits[i].Start += shift
		hits[i].End += shift
	}
	return append(dst, text[from:]...), hits
}

func (p *pass) label(s span) string {
	if s.value != nil {
		return s.value.Label
	}
	return p.ruleLabels[s.rule]
}

// appendPseudonym hashes the value with its escapes undone, so that it has one pseudonym in every form.
func (p *pass) appendPseudonym(dst, value []byte) []byte {
	if p.macOwner != p.lasting {
		p.mac, p.macOwner = hmac.New(sha256.New, p.pseudonymKey), p.lasting
	}
	for depth := 0; depth < escape.MaxDepth && escape.Index(value) >= 0; depth++ {
		value = escape.Decode(value)
	}
	p.mac.Reset()
	p.mac.Write(value)
	return hex.AppendEncode(append(dst, '#'), p.mac.Sum(p.sum[:0])[:pseudonymDigits/2])
}

func (p *pass) appendDetections(hits []Hit) []Hit {
	for _, s := range p.spans {
		hits = append(hits, Hit{Label: p.label(s), Start: s.Start, End: s.End, DetectOnly: true})
	}
	return hits
}
