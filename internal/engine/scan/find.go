package scan

import (
	"math"
	"math/bits"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
)

// Mode says what a line break in the text is.
type Mode bool

// The modes.
const (
	WholeText  Mode = false // base64 may be folded there
	LineByLine Mode = true  // nothing spans it
)

func (x *Index) flags(mode Mode) *pairFlags {
	if mode == LineByLine {
		return &x.filter.lineFlags
	}
	return &x.filter.flags
}

// appendPlain appends the anchors that a block's probes point to, up to a limit.
func (x *Index) appendPlain(candidates []Candidate, limit int, text []byte, b Block) []Candidate {
	for probes := b.probes; probes != 0; probes &= probes - 1 {
		// An anchor starts from three bytes before its probe to one after.
		probe := b.at + bits.TrailingZeros32(probes)
		first := max(0, probe-stride+1)
		// All starts are tested before any branch, so that their misses in the processor's cache overlap.
		var sizes uint64 // a byte for each start, with bit n for an anchor of n bytes, and bit 0 for a full one
		for at := min(probe+1, len(text)); at >= first; at-- {
			g := load(text, at)
			sizes = sizes<<8 | uint64(x.prefixes.bit(g)) | uint64(*x.sizesOf(g))
		}
		for ; sizes != 0; sizes &= sizes - 1 {
			bit := bits.TrailingZeros64(sizes)
			if at, size := first+bit/8, (bit+7)%8+1; at+size <= len(text) {
				candidates = x.appendCandidates(candidates, limit, load(text, at).prefix(size), at)
			}
		}
	}
	return candidates
}

// Finder goes through the anchors of one text at a time.
type Finder struct {
	index  *Index
	reader *escape.Reader
	flags  *pairFlags
	// waiting has a bit for each of the blocks that needs a look. The next sweep starts at next, and has room for so many.
	blocks     [bits.UintSize]Block
	waiting    uint
	next, room int

	candidates []Candidate
	paths      []path
	ends       []int
}

// Start points the finder at the reader's text, whose First block is given.
func (f *Finder) Start(x *Index, reader *escape.Reader, mode Mode, first Block) {
	f.index, f.reader, f.flags = x, reader, x.flags(mode)
	f.blocks[0], f.waiting, f.next, f.room = first, 1, first.at+blockSize, 2
	if first.probes|first.escapes == 0 {
		f.waiting, f.next = 0, len(reader.Text)
	}
}

// Stop lets go of the index.
func (f *Finder) Stop() { f.index, f.flags = nil, nil }

// Next returns the anchors of the next block that has any, in no order and now and then twice. They are valid
// until the next call. No anchor lies wholly before the place returned, other than those of earlier calls.
// There are none at the text's end, or once the reader's budget has run out.
func (f *Finder) Next() (candidates []Candidate, at int) {
	text := f.reader.Text
	for f.candidates = f.candidates[:0]; len(f.candidates) == 0 && !f.reader.Budget.Exhausted(); f.waiting &= f.waiting - 1 {
		for f.waiting == 0 {
			if f.next >= f.index.filter.limit(text) {
				return nil, len(text)
			}
			// The sweeps grow, so that a caller who stops at the first anchor wastes little.
			f.room = min(len(f.blocks), 4*f.room)
			f.waiting, f.next = f.index.filter.sweep(f.flags, text, f.next, f.blocks[:f.room])
		}
		b := f.blocks[bits.TrailingZeros(f.waiting)]
		f.look(b)
		at = b.at
	}
	return f.candidates, at
}

func (f *Finder) look(b Block) {
	if b.probes != 0 {
		f.candidates = f.index.appendPlain(f.candidates, math.MaxInt, f.reader.Text, b)
	}
	for escapes := b.escapes; escapes != 0 && !f.reader.Budget.Exhausted(); escapes &= escapes - 1 {
		at, live := b.at+bits.TrailingZeros32(escapes), liveness(0)
		if f.candidates, live = f.index.appendAtFlag(f.candidates, math.MaxInt, f.reader.Text, at); live != 0 {
			f.findAcross(at, live)
		}
	}
}
