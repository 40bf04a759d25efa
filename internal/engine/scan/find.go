package scan

import (
	"math"
	"math/bits"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/scan/kernel"
)

// Mode says what a line break in the text is.
type Mode bool

// The modes.
const (
	WholeText  Mode = false // base64 may be folded there
	LineByLine Mode = true  // nothing spans it
)

// appendPlain appends the anchors that a block's probes point to, up to a limit.
func (x *Index) appendPlain(candidates []Candidate, limit int, text []byte, b *block) []Candidate {
	for probes := b.Probes; probes != 0; probes &= probes - 1 {
		// An anchor starts from three bytes before its probe to one after.
		probe := b.At + bits.TrailingZeros64(probes)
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
	index   *Index
	reader  *escape.Reader
	sweep   sweep
	waiting []block
	// from is the first block that needs a look. The sweep starts before it, for what the clues carry over.
	from int
	// hasClue says that a run may be decoded in what was looked at so far.
	hasClue bool

	candidates []Candidate
	paths      []path
	ends       []int
}

// Start points the finder at the reader's text, whose First block is given.
func (f *Finder) Start(x *Index, reader *escape.Reader, first Place) {
	f.index, f.reader, f.waiting, f.hasClue, f.from = x, reader, nil, false, first.At()
	f.sweep.Sweep = kernel.Sweep{}
	if f.sweep.start(&x.filter, WholeText, reader.Text); !first.Found() {
		f.sweep.At = len(reader.Text)
	}
}

// Stop lets go of the index.
func (f *Finder) Stop() { f.index, f.sweep = nil, sweep{} }

// Next returns the anchors of the next block that has any, in no order and now and then twice. They are valid
// until the next call. There are none at the text's end, or once the reader's budget has run out.
func (f *Finder) Next() []Candidate {
	text := f.reader.Text
	for f.candidates = f.candidates[:0]; len(f.candidates) == 0 && !f.reader.Budget.Exhausted(); f.waiting = f.waiting[1:] {
		for len(f.waiting) == 0 {
			if f.sweep.At >= len(text) {
				return nil
			}
			f.waiting = f.sweep.next(text)
		}
		if b := &f.waiting[0]; b.At >= f.from {
			f.look(b)
		}
	}
	return f.candidates
}

// HasClue reports whether a run may be decoded at some clue in the blocks that Next went through.
func (f *Finder) HasClue() bool { return f.hasClue }

func (f *Finder) look(b *block) {
	text := f.reader.Text
	f.hasClue = f.hasClue || holdsClue(text, b)
	f.candidates = f.index.appendPlain(f.candidates, math.MaxInt, text, b)
	for escapes := b.Escapes; escapes != 0 && !f.reader.Budget.Exhausted(); escapes &= escapes - 1 {
		at := b.At + bits.TrailingZeros64(escapes)
		var live liveness
		if f.candidates, live = f.index.appendAtFlag(f.candidates, math.MaxInt, text, at); live != 0 {
			f.findAcross(at, live)
		}
	}
}
