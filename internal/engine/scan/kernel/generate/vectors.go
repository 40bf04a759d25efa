package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/flb-redact/flb-redact/internal/engine/scan/kernel"
)

// vectors is all that the two instruction sets spell differently. Masks have a bit for each byte.
type vectors interface {
	size() int
	vector() reg.VecVirtual
	start(rows reg.Register)
	row(offset uintptr) Op
	rowRegister(offset uintptr) Op
	load(from Mem, to reg.VecVirtual)
	and(a, b, to Op)
	or(a, b, to Op)
	// overlap marks the bytes that have a bit in common.
	overlap(a, b reg.VecVirtual) reg.GPVirtual
	// holdsBytes marks the bytes that have the one bit of the other vector's. It gives the mask a window at a time.
	holdsBytes(bytes, bit reg.VecVirtual) func(window int) reg.GPVirtual
	// holdsQuads marks the first byte of each word that has all of its mask.
	holdsQuads(words, masks reg.VecVirtual) reg.GPVirtual
	// keepAllAbove marks at least the first byte of each quad whose bytes are all above a floor, and clears the keys of the others.
	keepAllAbove(quads reg.VecVirtual, floor Op, keys reg.VecVirtual) reg.GPVirtual
	// gather starts to load the words at some places of the table that a field points to.
	gather(table Mem, places reg.VecVirtual) (finish func() reg.VecVirtual)
}

// avx2 has too few registers for the rows, and so reads them from memory.
type avx2 struct {
	rows, slots reg.Register
	usedSlots   int
}

func (*avx2) size() int                        { return 32 }
func (*avx2) vector() reg.VecVirtual           { return YMM() }
func (v *avx2) row(offset uintptr) Op          { return field(v.rows, offset) }
func (*avx2) load(from Mem, to reg.VecVirtual) { VMOVDQU(from, to) }
func (*avx2) and(a, b, to Op)                  { VPAND(a, b, to) }
func (*avx2) or(a, b, to Op)                   { VPOR(a, b, to) }

func (v *avx2) start(rows reg.Register) {
	const gathers = 6 // sparse, dense and wide, of two vectors
	v.rows, v.slots = rows, GP64()
	LEAQ(AllocLocal((gathers+1)*v.size()).Offset(v.size()-1), v.slots)
	ANDQ(I8(-v.size()), v.slots)
}

func (v *avx2) rowRegister(offset uintptr) Op {
	row := YMM()
	VMOVDQU(v.row(offset), row)
	return row
}

func topBits(bytes reg.VecVirtual) reg.GPVirtual {
	mask := GP64()
	VPMOVMSKB(bytes, mask.As32())
	return mask
}

func (*avx2) overlap(a, b reg.VecVirtual) reg.GPVirtual {
	VPAND(a, b, a)
	VPXOR(b, b, b)
	VPCMPEQB(a, b, a)
	mask := topBits(a)
	NOTL(mask.As32())
	return mask
}

func (*avx2) holdsBytes(bytes, bit reg.VecVirtual) func(int) reg.GPVirtual {
	VPAND(bit, bytes, bytes)
	VPCMPEQB(bit, bytes, bytes)
	return func(int) reg.GPVirtual { return topBits(bytes) }
}

func (*avx2) holdsQuads(words, masks reg.VecVirtual) reg.GPVirtual {
	VPAND(masks, words, words)
	VPCMPEQD(masks, words, words)
	mask := topBits(words)
	ANDL(U32(0x11111111), mask.As32())
	return mask
}

func (*avx2) keepAllAbove(quads reg.VecVirtual, floor Op, keys reg.VecVirtual) reg.GPVirtual {
	ones := YMM()
	VPCMPGTB(floor, quads, quads)
	VPCMPEQD(quads, quads, ones)
	VPCMPEQD(ones, quads, quads)
	VPAND(quads, keys, keys)
	return topBits(quads)
}

// gather goes through the stack: plain loads beat AVX2's gather, by far on some processors.
func (v *avx2) gather(table Mem, places reg.VecVirtual) func() reg.VecVirtual {
	slots := Mem{Base: v.slots, Disp: v.usedSlots * v.size()}
	v.usedSlots++
	VMOVDQA(places, slots)
	return func() reg.VecVirtual {
		base, words := GP64(), YMM()
		MOVQ(table, base)
		for lane := range v.size() / 4 {
			place, word := GP64(), words
			if lane > 0 {
				word = YMM()
			}
			MOVL(slots.Offset(4*lane), place.As32())
			if VPBROADCASTD(Mem{Base: base, Index: place, Scale: 4}, word); lane > 0 {
				VPBLENDD(Imm(1<<lane), word, words, words)
			}
		}
		return words
	}
}

type avx512 struct{ rows map[uintptr]reg.VecVirtual }

func (*avx512) size() int                        { return 64 }
func (*avx512) vector() reg.VecVirtual           { return ZMM() }
func (v *avx512) row(offset uintptr) Op          { return v.rows[offset] }
func (v *avx512) rowRegister(offset uintptr) Op  { return v.rows[offset] }
func (*avx512) load(from Mem, to reg.VecVirtual) { VMOVDQU64(from, to) }
func (*avx512) and(a, b, to Op)                  { VPANDD(a, b, to) }
func (*avx512) or(a, b, to Op)                   { VPORD(a, b, to) }

func (v *avx512) start(base reg.Register) {
	v.rows = map[uintptr]reg.VecVirtual{}
	for offset := uintptr(0); offset < unsafe.Sizeof(rows); offset += unsafe.Sizeof(rows.Bits) {
		v.rows[offset] = ZMM()
		v.load(field(base, offset), v.rows[offset])
	}
}

func (*avx512) overlap(a, b reg.VecVirtual) reg.GPVirtual {
	k, mask := K(), GP64()
	VPTESTMB(a, b, k)
	KMOVQ(k, mask)
	return mask
}

func (*avx512) holdsBytes(bytes, bit reg.VecVirtual) func(int) reg.GPVirtual {
	k := K()
	VPTESTMB(bytes, bit, k)
	return func(window int) reg.GPVirtual {
		mask := GP64()
		if KMOVQ(k, mask); window > 0 {
			SHRQ(Imm(kernel.Window), mask)
		}
		return mask
	}
}

// byQuads spreads a bit for each quad to its first byte.
func byQuads(k reg.OpmaskVirtual) reg.GPVirtual {
	mask, everyFourth := GP64(), GP64()
	KMOVW(k, mask.As32())
	MOVQ(U64(0x1111111111111111), everyFourth)
	PDEPQ(everyFourth, mask, mask)
	return mask
}

func (*avx512) holdsQuads(words, masks reg.VecVirtual) reg.GPVirtual {
	k := K()
	VPANDD(masks, words, words)
	VPCMPEQD(masks, words, k)
	return byQuads(k)
}

func (*avx512) keepAllAbove(quads reg.VecVirtual, floor Op, keys reg.VecVirtual) reg.GPVirtual {
	k := K()
	VPCMPB(Imm(2), floor, quads, k) // at most
	VPMOVM2B(k, quads)
	VPTESTNMD(quads, quads, k)
	VMOVDQA32_Z(keys, k, keys)
	return byQuads(k)
}

func (*avx512) gather(table Mem, places reg.VecVirtual) func() reg.VecVirtual {
	base, all, words := GP64(), K(), ZMM()
	MOVQ(table, base)
	KXNORW(reg.K0, reg.K0, all)
	VPXORD(words, words, words)
	VPGATHERDD(Mem{Base: base, Index: places, Scale: 4}, all, words)
	return func() reg.VecVirtual { return words }
}
