package engine

import (
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/rules"
	"github.com/flb-redact/flb-redact/internal/engine/scan"
)

// Clean lets a caller pass over clean stretches of any data, such as a whole batch of MessagePack, in one call.
// It returns n such that no text that lies wholly in data[:n] has a hit, whatever surrounds it, and no key there,
// with its quote or MessagePack header, gives its value one, unless a Stream is open. n is len(data), or a little before the first place that needs a look.
// With a rule that has no keyword it is always 0.
func (r *Redactor) Clean(data []byte) int { return r.clean(data, scan.WholeText) }

// CleanLines is Clean for a caller that redacts data a line at a time. It is quicker, since no match spans lines.
func (r *Redactor) CleanLines(data []byte) int { return r.clean(data, scan.LineByLine) }

func (r *Redactor) clean(data []byte, mode scan.Mode) int {
	if r.seesAll {
		return 0
	}
	first := r.index.First(data, mode, r.mattersInAnyFrame)
	if !first.Found() {
		return len(data)
	}
	if !first.MayEscape() {
		return first.At()
	}
	p := r.borrow(len(data))
	p.size = 0 // no scratch space grows with the data here
	p.reader.Reset(data)
	p.finder.Start(r.index, &p.reader, mode, first)
	hits, at := p.finder.Next()
	for len(hits) > 0 && !slices.ContainsFunc(hits, func(hit scan.Hit) bool { return r.mattersInAnyFrame(data, hit) }) {
		hits, at = p.finder.Next()
	}
	p.release()
	return at
}

func (r *Redactor) mattersInAnyFrame(data []byte, hit scan.Hit) bool {
	to := unpack(hit.Ref)
	return !to.isKeyword || r.rules.MattersInAnyFrame(data, rules.Hit{Keyword: to.value, At: hit.At})
}

// MatchesNumbers reports whether some secret is a whole number. If none is, a number has a hit only through its key.
func (r *Redactor) MatchesNumbers() bool { return r.numbers || r.seesAll }
