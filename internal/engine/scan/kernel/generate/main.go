// Command generate writes the sweep's assembly: one algorithm, in vectors of two widths.
package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/flb-redact/flb-redact/internal/engine/scan/kernel"
)

// These exist for the offsets of their fields.
var (
	state kernel.Sweep
	block kernel.Block
	rows  kernel.Rows
)

const pageSize = 4096

func main() {
	ConstraintExpr("!purego")
	emit("sweepAVX2", new(avx2))
	emit("sweepAVX512", new(avx512))
	Generate()
}

// sweep holds the registers that last from block to block.
type sweep struct {
	vectors
	state, text, at, out reg.Register
	// noisy has a bit for each byte of the block at which something was found.
	// Flagged pairs have their own, since they end sooner.
	noisy, flagged reg.GPVirtual
}

func field(base reg.Register, offset uintptr) Mem { return Mem{Base: base, Disp: int(offset)} }

func emit(name string, v vectors) {
	TEXT(name, NOSPLIT, "func(s *byte, text []byte) int")
	s := sweep{vectors: v, state: Load(Param("s"), GP64()), text: Load(Param("text").Base(), GP64()), at: GP64(), out: GP64(), noisy: GP64(), flagged: GP64()}
	MOVQ(field(s.state, unsafe.Offsetof(state.At)), s.at)
	LEAQ(field(s.state, unsafe.Offsetof(state.Blocks)), s.out)
	constants := GP64()
	MOVQ(field(s.state, unsafe.Offsetof(state.Rows)), constants)
	v.start(constants)
	stop := s.stop()
	JMP(LabelRef("more"))

	Label("block")
	s.block()
	s.keepIfNoisy()
	Label("more")
	CMPQ(s.at, stop)
	JLT(LabelRef("block"))

	Label("done")
	MOVQ(s.at, field(s.state, unsafe.Offsetof(state.At)))
	SUBQ(s.state, s.out)
	SUBQ(Imm(uint64(unsafe.Offsetof(state.Blocks))), s.out)
	count := GP64()
	IMUL3Q(U32(1<<16/unsafe.Sizeof(block)+1), s.out, count)
	SHRQ(Imm(16), count)
	Store(count, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// stop is where no block may start. Near the end of a page, only those that lie wholly in the text are safe to read.
func (s *sweep) stop() reg.Register {
	stop, last, early := Load(Param("text").Len(), GP64()), GP64(), GP64()
	LEAQ(Mem{Base: s.text, Index: stop, Scale: 1, Disp: -1}, last)
	LEAQ(Mem{Base: stop, Disp: 1 - kernel.Reach}, early)
	ANDQ(U32(pageSize-1), last)
	CMPQ(last, U32(pageSize-kernel.Reach))
	CMOVQGE(early, stop)
	return stop
}

// bytes is the vector that starts so far into the block.
func (s *sweep) bytes(offset int) Mem { return Mem{Base: s.text, Index: s.at, Scale: 1, Disp: offset} }

// eachPart emits something once for each vector of a block.
func (s *sweep) eachPart(emit func(offset int)) {
	for offset := 0; offset < kernel.BlockSize; offset += s.size() {
		emit(offset)
	}
}

// note stores a mask of so many bytes, from an offset in the block on, in one of the Block's.
func (s *sweep) note(mask reg.GPVirtual, to uintptr, offset, size int) {
	if place := field(s.out, to+uintptr(offset/8)); size == kernel.BlockSize {
		MOVQ(mask, place)
	} else {
		MOVL(mask.As32(), place)
	}
}

// addNoise uses up a mask of the bytes from an offset on.
func (s *sweep) addNoise(mask reg.Register, offset int) {
	if offset > 0 {
		SHLQ(Imm(uint64(offset)), mask)
	}
	ORQ(mask, s.noisy)
}

func (s *sweep) block() {
	Comment("The probes' loads start first, and the rest hides their latency.")
	sparse := s.startNarrow(0)
	var dense func(offset int) reg.GPVirtual
	s.ifSet(unsafe.Offsetof(state.Dense), CMPB, func() { dense = s.startNarrow(2) })
	XORL(s.noisy.As32(), s.noisy.As32())
	s.eachPart(s.classify)

	s.eachPart(func(offset int) {
		probes := sparse(offset)
		s.ifSet(unsafe.Offsetof(state.Dense), CMPB, func() { LEAQ(Mem{Base: probes, Index: dense(offset), Scale: 4}, probes) })
		s.ifSet(unsafe.Offsetof(state.Wide), CMPQ, func() { ORQ(s.probeWide(offset), probes) })
		s.note(probes, unsafe.Offsetof(block.Probes), offset, s.size())
		s.addNoise(probes, offset)
	})
}

var labels int

// ifSet emits what runs only if a field of the Sweep is not zero.
func (s *sweep) ifSet(offset uintptr, compare func(a, b Op), emit func()) {
	labels++
	after := "skip" + string(rune('a'+labels))
	compare(field(s.state, offset), Imm(0))
	JE(LabelRef(after))
	emit()
	Label(after)
}

// classify finds the flagged pairs and the clues of one vector.
func (s *sweep) classify(offset int) {
	first, second := s.vector(), s.vector()
	s.load(s.bytes(offset), first)
	s.load(s.bytes(offset+1), second)
	high := s.highHalves(first)
	escapes := s.overlap(
		s.classes(first, high, unsafe.Offsetof(rows.FirstLow), unsafe.Offsetof(rows.FirstHigh)),
		s.classes(second, s.highHalves(second), unsafe.Offsetof(rows.SecondLow), unsafe.Offsetof(rows.SecondHigh)))
	if offset == 0 {
		MOVQ(escapes, s.flagged)
	} else {
		SHLQ(Imm(uint64(offset)), escapes)
		ORQ(escapes, s.flagged)
	}

	bit := s.lookUp(unsafe.Offsetof(rows.Bits), high)
	var members [kernel.ClueSets]func(window int) reg.GPVirtual
	for set := range members {
		members[set] = s.holdsBytes(s.lookUp(unsafe.Offsetof(rows.Sets)+uintptr(set)*unsafe.Sizeof(rows.Bits), first), bit)
	}
	for window := range s.size() / kernel.Window {
		s.findClues(offset+window*kernel.Window, func(set int) reg.GPVirtual { return members[set](window) })
	}
}

func (s *sweep) highHalves(bytes reg.VecVirtual) reg.VecVirtual {
	high := s.vector()
	VPSRLW(Imm(4), bytes, high)
	s.and(s.row(unsafe.Offsetof(rows.Nibble)), high, high)
	return high
}

// classes looks each byte up by its two halves.
func (s *sweep) classes(bytes, high reg.VecVirtual, lowTable, highTable uintptr) reg.VecVirtual {
	low := s.vector()
	s.and(s.row(unsafe.Offsetof(rows.Nibble)), bytes, low)
	classes := s.lookUp(lowTable, low)
	s.and(s.lookUp(highTable, high), classes, classes)
	return classes
}

func (s *sweep) lookUp(table uintptr, indexes reg.VecVirtual) reg.VecVirtual {
	found := s.vector()
	VPSHUFB(indexes, s.rowRegister(table), found)
	return found
}

// keepBefore clears the bits of a block's mask from a place in the text on.
func (s *sweep) keepBefore(place reg.Register, mask reg.GPVirtual) {
	bound := GP64()
	SUBQ(s.at, place)
	MOVL(U32(kernel.BlockSize), bound.As32())
	CMPQ(place, bound)
	CMOVQGT(bound, place)
	XORL(bound.As32(), bound.As32())
	TESTQ(place, place)
	CMOVQLT(bound, place)
	BZHIQ(place, mask, mask)
}

// keepIfNoisy ends a block. Only the bits that are about the text count.
func (s *sweep) keepIfNoisy() {
	flagsEnd := GP64()
	MOVQ(field(s.state, unsafe.Offsetof(state.FlagsEnd)), flagsEnd)
	s.keepBefore(flagsEnd, s.flagged)
	s.keepBefore(Load(Param("text").Len(), GP64()), s.noisy)
	MOVQ(s.at, field(s.out, unsafe.Offsetof(block.At)))
	ADDQ(Imm(kernel.BlockSize), s.at)
	MOVQ(s.flagged, field(s.out, unsafe.Offsetof(block.Escapes)))
	ORQ(s.noisy, s.flagged)
	JZ(LabelRef("more"))
	for mask := unsafe.Offsetof(block.Probes); mask < unsafe.Sizeof(block); mask += 8 {
		for part := uintptr(0); part < 8; part += 4 { // as wide as it was stored, or the load would wait for the store
			noisy := GP64()
			RORXQ(Imm(uint64(8*part)), s.noisy, noisy)
			ANDL(noisy.As32(), field(s.out, mask+part))
		}
	}
	ADDQ(Imm(uint64(unsafe.Sizeof(block))), s.out)
	end := GP64()
	LEAQ(field(s.state, unsafe.Offsetof(state.Blocks)+unsafe.Sizeof(state.Blocks)), end)
	CMPQ(s.out, end)
	JEQ(LabelRef("done"))
}
