package scan

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/flb-redact/flb-redact/internal/engine/decode"
	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/work"
)

// Matters reports whether an anchor in a text is worth a search.
type Matters func(text []byte, c Candidate) bool

// Place is the start of a block, or none. The zero value is none.
type Place struct{ next int }

// Found reports whether there is a block at all.
func (p Place) Found() bool { return p.next > 0 }

// At is where it starts.
func (p Place) At() int { return p.next - 1 }

// First returns the first block that has an anchor which matters, or a clue at which a run may be decoded.
// It allocates nothing, and borrows scratch space only for an escape that is not inert.
func (x *Index) First(text []byte, mode Mode, matters Matters) Place {
	var s sweep
	var closer *closeLook
	for s.start(&x.filter, mode, text); s.At < len(text); {
		for i := range s.next(text) {
			b := &s.Blocks[i]
			if b.Probes != 0 && x.holdsAnchor(text, b, matters) || b.Escapes != 0 && x.holdsAcross(text, b, matters, &closer) || holdsClue(text, b) {
				closer.release()
				return Place{b.At + 1}
			}
		}
	}
	closer.release()
	return Place{}
}

func holdsClue(text []byte, b *block) bool {
	return anyClues(b) != 0 && eachClue(b, func(c Clue) bool { return decode.IsCandidate(text, c.Kind, c.At) })
}

func (m Matters) ofAny(text []byte, candidates []Candidate) bool {
	return slices.ContainsFunc(candidates, func(c Candidate) bool { return m(text, c) })
}

func (x *Index) holdsAnchor(text []byte, b *block, matters Matters) bool {
	var room [8]Candidate
	candidates := x.appendPlain(room[:0], len(room), text, b)
	return len(candidates) == len(room) || matters.ofAny(text, candidates)
}

func (x *Index) holdsAcross(text []byte, b *block, matters Matters, closer **closeLook) bool {
	for escapes := b.Escapes; escapes != 0; escapes &= escapes - 1 {
		var room [8]Candidate
		at := b.At + bits.TrailingZeros64(escapes)
		candidates, live := x.appendAtFlag(room[:0], len(room), text, at)
		if len(candidates) == len(room) || matters.ofAny(text, candidates) {
			return true
		}
		if live == 0 {
			continue
		}
		if *closer == nil {
			*closer = borrowCloseLook(x, text)
		}
		f := &(*closer).finder
		f.candidates = f.candidates[:0]
		if f.findAcross(at, live); f.reader.Budget.Exhausted() || matters.ofAny(text, f.candidates) {
			return true
		}
	}
	return false
}

// closeLook is the scratch space with which First follows an escape's readings.
type closeLook struct {
	finder Finder
	reader escape.Reader
}

var closeLooks = sync.Pool{New: func() any { return new(closeLook) }}

func borrowCloseLook(x *Index, text []byte) *closeLook {
	c := closeLooks.Get().(*closeLook)
	c.reader.Reset(text)
	c.reader.Budget = work.For(len(text))
	c.finder.index, c.finder.reader = x, &c.reader
	return c
}

func (c *closeLook) release() {
	if c != nil {
		c.reader.Text, c.finder.index = nil, nil
		closeLooks.Put(c)
	}
}
