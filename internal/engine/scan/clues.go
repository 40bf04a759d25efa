package scan

import (
	"iter"
	"math/bits"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/decode"
	"github.com/flb-redact/flb-redact/internal/engine/scan/kernel"
)

var clueRows, clueMembers = func() (rows [kernel.ClueSets]kernel.Row, members [256]uint8) {
	sets := [kernel.ClueSets]*ascii.Set{decode.QuadFirst, decode.QuadSecond, decode.HighNibble, decode.Separator}
	for i, set := range sets {
		var table [16]byte
		for c := range 128 {
			if set[c] {
				table[c&15] |= 1 << (c >> 4)
				members[c] |= 1 << i
			}
		}
		rows[i] = kernel.Repeat(table[:]...)
	}
	return rows, members
}()

// repeats keeps the bits that end so many at equal distances. count is a power of two.
func repeats(mask uint64, distance, count int) uint64 {
	for have := 1; have < count; have *= 2 {
		mask &= mask << (have * distance)
	}
	return mask
}

// findClues finds those that end in one window of a block. Each set of bytes becomes a mask of that window
// and the one before, and each pattern a few shifts of those.
func (s *sweep) findClues(b *block, offset int, window []byte) {
	var masks [kernel.ClueSets]uint64
	for i, c := range window {
		members := uint64(clueMembers[c])
		masks[kernel.QuadFirst] |= members & 1 << i
		masks[kernel.QuadSecond] |= members >> kernel.QuadSecond & 1 << i
		masks[kernel.HighNibble] |= members >> kernel.HighNibble & 1 << i
		masks[kernel.Separator] |= members >> kernel.Separator << i
	}
	for set, mask := range masks {
		masks[set], s.Members[set] = mask<<kernel.Window|uint64(s.Members[set]), uint32(mask)
	}
	nibbles, separators := masks[kernel.HighNibble], masks[kernel.Separator]
	b.Clues[decode.Quads] |= repeats(masks[kernel.QuadFirst]<<1&masks[kernel.QuadSecond], 4, decode.QuadCount) >> kernel.Window << offset
	b.Clues[decode.Pairs] |= repeats(nibbles, 2, decode.NibbleCount) >> kernel.Window << offset
	b.Clues[decode.Triples] |= repeats(nibbles&^(nibbles<<1), 3, decode.NibbleCount) >> kernel.Window << offset

	const allShort = 1<<decode.TokenCount - 1
	afterShort := ^repeats(^separators, 1, decode.TokenSize) << 2 >> kernel.Window
	for ends := separators &^ (separators << 1) >> kernel.Window; ends != 0; ends &= ends - 1 {
		end := bits.TrailingZeros64(ends)
		if s.Short |= afterShort >> end & 1 << (decode.TokenCount - 1); s.Short == allShort {
			b.Clues[decode.Tokens] |= 1 << (offset + end)
		}
		s.Short >>= 1
	}
}

func anyClues(b *block) uint64 { return b.Clues[0] | b.Clues[1] | b.Clues[2] | b.Clues[3] }

// Clue is a pattern of bytes at which a run may be decoded.
type Clue struct {
	Kind decode.Clue
	At   int
}

// eachClue calls a function for a block's clues in order, and reports whether it said to stop.
func eachClue(b *block, stops func(Clue) bool) bool {
	for places := anyClues(b); places != 0; places &= places - 1 {
		bit := bits.TrailingZeros64(places)
		for kind, mask := range b.Clues {
			if mask>>bit&1 != 0 && stops(Clue{decode.Clue(kind), b.At + bit}) {
				return true
			}
		}
	}
	return false
}

// Clues goes through those of a text.
func (x *Index) Clues(text []byte) iter.Seq[Clue] {
	return func(yield func(Clue) bool) {
		var s sweep
		for s.start(&x.filter, LineByLine, text); s.At < len(text); {
			for i := range s.next(text) {
				if eachClue(&s.Blocks[i], func(c Clue) bool { return !yield(c) }) {
					return
				}
			}
		}
	}
}
