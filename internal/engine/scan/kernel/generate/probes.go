package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

func (s *sweep) folded(offset int) reg.VecVirtual {
	quads := s.vector()
	s.or(s.bytes(offset), s.rowRegister(unsafe.Offsetof(rows.Fold)), quads)
	return quads
}

// startWords starts to load the word of a table that each quad chooses.
func (s *sweep) startWords(quads reg.VecVirtual, table, shift uintptr) (finish func() reg.VecVirtual) {
	places := s.vector()
	VPMULLD(s.row(unsafe.Offsetof(rows.WordMultiplier)), quads, places)
	VPSRLVD(s.row(shift), places, places)
	return s.gather(field(s.state, table), places)
}

// testMasks has a bit at each quad whose mask is in its word.
func (s *sweep) testMasks(quads, words reg.VecVirtual) reg.GPVirtual {
	hashes := s.vector()
	VPMADDWD(s.row(unsafe.Offsetof(rows.MaskMultipliers)), quads, hashes)
	s.and(s.row(unsafe.Offsetof(rows.Sevens)), hashes, hashes)
	return s.holdsQuads(words, s.lookUp(unsafe.Offsetof(rows.Bits), hashes))
}

// startNarrow starts the probes at every fourth byte from the first on. What it returns ends those of one vector.
func (s *sweep) startNarrow(first int) func(offset int) reg.GPVirtual {
	words := map[int]func() reg.VecVirtual{}
	s.eachPart(func(offset int) {
		words[offset] = s.startWords(s.folded(offset+first), unsafe.Offsetof(state.Narrow), unsafe.Offsetof(rows.NarrowShift))
	})
	return func(offset int) reg.GPVirtual { return s.testMasks(s.folded(offset+first+1), words[offset]()) }
}

// probeWide probes the lanes that are unbroken. The others all load the first word, which stays in the cache.
func (s *sweep) probeWide(offset int) reg.GPVirtual {
	first, second, lowest, keys := s.folded(offset), s.folded(offset+4), s.vector(), s.vector()
	VPMULLD(s.row(unsafe.Offsetof(rows.WideMultiplier)), second, keys)
	VPADDD(first, keys, keys)
	VPMINSB(first, second, lowest)
	unbroken := s.keepAllAbove(lowest, s.row(unsafe.Offsetof(rows.LastPunctuation)), keys)
	probes := s.testMasks(keys, s.startWords(keys, unsafe.Offsetof(state.Wide), unsafe.Offsetof(rows.WideShift))())
	ANDQ(unbroken, probes)
	return probes
}
