package scan

import (
	"math/bits"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/decode"
)

// The sets of bytes that the clues to encoded text are made of.
const (
	quadFirst = iota
	quadSecond
	highNibble
	separator
	clueSets
)

// clueTables holds each set by a byte's low half, as a bit for each high half.
var clueTables, clueMembers = func() (tables [clueSets][16]byte, members [256]uint8) {
	sets := [clueSets]*ascii.Set{decode.QuadFirst, decode.QuadSecond, decode.HighNibble, decode.Separator}
	for i, set := range sets {
		for c := range 128 {
			if set[c] {
				tables[i][c&15] |= 1 << (c >> 4)
				members[c] |= 1 << i
			}
		}
	}
	return tables, members
}()

// Clues goes through the clues of one text that are patterns of bytes, in order. The zero value is at its start.
// Each set of bytes becomes a mask of a block, and each pattern a few shifts of those.
type Clues struct {
	next int // where the next block starts
	// windows has a bit for each member of a set in the last two blocks, the last one highest.
	windows [clueSets]uint64
	// short has a bit for each of the last few tokens that was short, the last one highest.
	short uint64
	// found has a bit for each clue in the last block that was not yet returned.
	found [decode.Tokens + 1]uint32
}

// Next returns the next clue and its place, or false at the text's end.
func (c *Clues) Next(text []byte) (clue decode.Clue, at int, ok bool) {
	for c.waiting() == 0 {
		if c.next >= len(text) {
			return 0, 0, false
		}
		before := c.next
		if Vectorized {
			cluesVector(c, &clueTables, &text[0], len(text))
		}
		if c.next == before {
			c.readBlock(text)
		}
	}
	bit := c.waiting() & -c.waiting()
	for c.found[clue]&bit == 0 {
		clue++
	}
	c.found[clue] &^= bit
	return clue, c.next - blockSize + bits.TrailingZeros32(bit), true
}

func (c *Clues) waiting() uint32 { return c.found[0] | c.found[1] | c.found[2] | c.found[3] }

// repeats keeps the bits that end so many at equal distances. count is a power of two.
func repeats(mask uint64, distance, count int) uint64 {
	for have := 1; have < count; have *= 2 {
		mask &= mask << (have * distance)
	}
	return mask
}

// readBlock is the plain twin of one turn of cluesVector.
func (c *Clues) readBlock(text []byte) {
	block := text[c.next:min(len(text), c.next+blockSize)]
	var masks [clueSets]uint64
	for i, b := range block {
		members := uint64(clueMembers[b])
		masks[quadFirst] |= members & 1 << i
		masks[quadSecond] |= members >> quadSecond & 1 << i
		masks[highNibble] |= members >> highNibble & 1 << i
		masks[separator] |= members >> separator << i
	}
	w := &c.windows
	for i, mask := range masks {
		w[i] = w[i]>>blockSize | mask<<blockSize
	}
	c.next += blockSize
	c.found = [...]uint32{
		decode.Quads:   uint32(repeats(w[quadFirst]<<1&w[quadSecond], 4, decode.QuadCount) >> blockSize),
		decode.Pairs:   uint32(repeats(w[highNibble], 2, decode.NibbleCount) >> blockSize),
		decode.Triples: uint32(repeats(w[highNibble]&^(w[highNibble]<<1), 3, decode.NibbleCount) >> blockSize),
		decode.Tokens:  0,
	}
	const allShort = 1<<decode.TokenCount - 1
	afterShort := ^repeats(^w[separator], 1, decode.TokenSize) << 2 >> blockSize
	for ends := w[separator] &^ (w[separator] << 1) >> blockSize; ends != 0; ends &= ends - 1 {
		end := bits.TrailingZeros64(ends)
		if c.short |= afterShort >> end & 1 << (decode.TokenCount - 1); c.short == allShort {
			c.found[decode.Tokens] |= 1 << end
		}
		c.short >>= 1
	}
}

// FirstEncoded returns the place of the first clue at which a run may be decoded, or the text's length.
func FirstEncoded(text []byte) int {
	var clues Clues
	for {
		clue, at, ok := clues.Next(text)
		if !ok {
			return len(text)
		}
		if decode.IsCandidate(text, clue, at) {
			return at
		}
	}
}
