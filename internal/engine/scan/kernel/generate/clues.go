package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/flb-redact/flb-redact/internal/engine/decode"
	"github.com/flb-redact/flb-redact/internal/engine/scan/kernel"
)

// findClues finds those that end in one window. A set's mask has that window in its upper half, and the one before in its lower.
func (s *sweep) findClues(offset int, members func(set int) reg.GPVirtual) {
	mask := func(set int) reg.GPVirtual {
		kept := field(s.state, unsafe.Offsetof(state.Members)+4*uintptr(set))
		now, before := members(set), GP64()
		MOVL(kept, before.As32())
		MOVL(now.As32(), kept)
		SHLQ(Imm(kernel.Window), now)
		ORQ(before, now)
		return now
	}
	all := s.findTokens(mask(kernel.Separator))
	note := func(clue decode.Clue, found reg.GPVirtual) {
		s.note(found, unsafe.Offsetof(block.Clues)+8*uintptr(clue), offset, kernel.Window)
	}
	add := func(clue decode.Clue, found reg.GPVirtual, distance, count int) {
		repeat(found, distance, count, left)
		SHRQ(Imm(kernel.Window), found)
		note(clue, found)
		ORQ(found, all)
	}
	note(decode.Tokens, all)

	quads := left(mask(kernel.QuadFirst), 1)
	ANDQ(mask(kernel.QuadSecond), quads)
	add(decode.Quads, quads, 4, decode.QuadCount)
	nibbles := mask(kernel.HighNibble)
	add(decode.Triples, firstOfRuns(nibbles), 3, decode.NibbleCount)
	add(decode.Pairs, nibbles, 2, decode.NibbleCount)
	s.addNoise(all, offset)
}

// findTokens packs a bit for each token, which says whether it is short, finds the rows of those, and unpacks them.
func (s *sweep) findTokens(separators reg.GPVirtual) reg.GPVirtual {
	ends, short, count := firstOfRuns(separators), separators, GP64()
	SHRQ(Imm(kernel.Window), ends)
	for have := 1; have < decode.TokenSize; have *= 2 {
		ORQ(left(short, have), short)
	}
	SHRQ(Imm(kernel.Window-2), short)
	PEXTQ(ends, short, short)
	SHLQ(Imm(decode.TokenCount-1), short)
	kept := field(s.state, unsafe.Offsetof(state.Short))
	ORQ(kept, short)
	POPCNTQ(ends, count)
	SHRXQ(count, short, count)
	MOVQ(count, kept)
	repeat(short, 1, decode.TokenCount, right)
	PDEPQ(ends, short, short)
	return short
}

func firstOfRuns(mask reg.GPVirtual) reg.GPVirtual {
	first := left(mask, 1)
	ANDNQ(mask, first, first)
	return first
}

// repeat keeps the bits that have so many at equal distances on one side, their own included.
func repeat(mask reg.GPVirtual, distance, count int, shift func(reg.GPVirtual, int) reg.GPVirtual) {
	for have := 1; have < count; have *= 2 {
		ANDQ(shift(mask, min(have, count-have)*distance), mask)
	}
}

// left and right rotate, which needs no copy. What comes round never reaches the bits that count.
func left(mask reg.GPVirtual, by int) reg.GPVirtual { return right(mask, 64-by) }

func right(mask reg.GPVirtual, by int) reg.GPVirtual {
	rotated := GP64()
	RORXQ(Imm(uint64(by)), mask, rotated)
	return rotated
}
