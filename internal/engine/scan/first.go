package scan

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/work"
)

// Matters reports whether an anchor in a text is worth a search.
type Matters func(text []byte, c Candidate) bool

// First returns the first block that has an anchor which matters or, failing that, the first with an encoded run's clue.
// It allocates nothing, and borrows scratch space only for an escape that is not inert.
func (x *Index) First(text []byte, mode Mode, matters Matters) Block {
	var blocks [4]Block
	var closer *closeLook
	flags := x.flags(mode)
	for at, limit := 0, x.filter.limit(text); at < limit; {
		var found uint
		for found, at = x.filter.sweep(flags, text, at, blocks[:]); found != 0; found &= found - 1 {
			b := blocks[bits.TrailingZeros(found)]
			if b.probes != 0 && x.holdsAnchor(text, b, matters) || b.escapes != 0 && x.holdsAcross(text, b, matters, &closer) {
				closer.release()
				return b
			}
		}
	}
	closer.release()
	if at := FirstEncoded(text); at < len(text) {
		return Block{at: ^at}
	}
	return Block{}
}

func (m Matters) ofAny(text []byte, candidates []Candidate) bool {
	return slices.ContainsFunc(candidates, func(c Candidate) bool { return m(text, c) })
}

func (x *Index) holdsAnchor(text []byte, b Block, matters Matters) bool {
	var room [8]Candidate
	candidates := x.appendPlain(room[:0], len(room), text, b)
	return len(candidates) == len(room) || matters.ofAny(text, candidates)
}

func (x *Index) holdsAcross(text []byte, b Block, matters Matters, closer **closeLook) bool {
	for escapes := b.escapes; escapes != 0; escapes &= escapes - 1 {
		var room [8]Candidate
		at := b.at + bits.TrailingZeros32(escapes)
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
