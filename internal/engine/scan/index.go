// Package scan finds anchors: literals of up to eight bytes, in any ASCII case and under any reading of escapes.
//
// One pass tests a block of 64 bytes at a time. It probes a Bloom filter at every fourth byte
// (every second, if some anchor is short), and flags bytes that may open an escape. Only a block
// that is not quiet is looked at more closely. At an escape, each reading is followed for as long
// as it spells the start of some anchor, so no text is ever decoded and no reading is missed.
//
// The same pass finds clues: the places where a run of base64, hex or numbers may stand for text.
package scan

import (
	"encoding/binary"
	"math/bits"
)

const (
	// AnchorSize is the length of a full anchor. Shorter ones cost a second probe.
	AnchorSize = 8
	// WindowSize is the length of an anchor with the bytes after it that a large index also probes for.
	WindowSize = AnchorSize + stride - 1
)

// Ref is the caller's name for an anchor.
type Ref uint64

// EscapedNul is the Ref of a candidate that is no anchor, but an escape that stands for NUL.
const EscapedNul = ^Ref(0)

// Candidate is an anchor's start in the text. Bytes that differ only in the bit of ASCII case are taken as equal, letters or not.
type Candidate struct {
	At  int
	Ref Ref
}

// gram is up to eight folded bytes, the first one lowest. No folded byte is zero, so it holds its length too.
type gram uint64

const caseBits = 0x2020202020202020

// load reads the eight bytes at a place, or as many as there are.
func load(text []byte, at int) gram {
	if at+8 <= len(text) {
		return gram(binary.LittleEndian.Uint64(text[at:]) | caseBits)
	}
	return loadTail(text, at)
}

func loadTail(text []byte, at int) (g gram) {
	for i := len(text) - 1; i >= at; i-- {
		g = g<<8 | gram(text[i]|0x20)
	}
	return g
}

func (g gram) size() int         { return (bits.Len64(uint64(g)) + 7) / 8 }
func (g gram) prefix(n int) gram { return g & (1<<(8*uint(n)) - 1) }

func (g gram) hash() uint64 { return uint64(g) * 0x9e3779b97f4a7c15 }

type entry struct {
	anchor gram
	ref    Ref
}

// Index is an immutable set of anchors.
type Index struct {
	filter filter
	crossings
	// prefixes holds every prefix of every anchor, and any five bytes of a long one.
	prefixes prefixSet
	// shortSizes has bit n set, under the first shortest bytes of each short anchor of n bytes.
	shortSizes [1 << shortBits]uint8
	// entries[buckets[b]:buckets[b+1]] are the anchors whose hash starts with b.
	entries     []entry
	buckets     []uint32
	bucketShift uint
	sizes       uint // bit n is set if some anchor has n bytes
	shortest    int
	headMask    gram // keeps the first shortest bytes
	folds       bool
	// What anchors are made of. An escape that stands for anything else needs no look.
	alphabet [256]bool
	inner    [256]bool // the part of alphabet for which quotes and + must be flagged
	// exactStarts holds the folded first byte of each anchor that is no keyword.
	exactStarts [256]bool
	// twoBytes holds the keywords of two bytes, which the first pass finds as flagged pairs.
	twoBytes []entry
	pairs    [1 << 16 / 64]uint64
}

const shortBits = 15

func (x *Index) sizesOf(g gram) *uint8 {
	return &x.shortSizes[(g&x.headMask).hash()>>(64-shortBits)]
}

func pairBit(first, second byte) (word int, bit uint64) {
	pair := int(first|0x20)<<8 | int(second|0x20)
	return pair / 64, 1 << (pair % 64)
}

func (x *Index) hasPair(first, second byte) bool {
	word, bit := pairBit(first, second)
	return x.pairs[word]&bit != 0
}

func (x *Index) bucket(g gram) []entry {
	b := g.hash() >> x.bucketShift
	return x.entries[x.buckets[b]:x.buckets[b+1]]
}

func (x *Index) appendCandidates(candidates []Candidate, limit int, g gram, at int) []Candidate {
	for _, e := range x.bucket(g) {
		if e.anchor == g && len(candidates) < limit {
			candidates = append(candidates, Candidate{at, e.ref})
		}
	}
	return candidates
}

// prefixSet is a Bloom filter of grams.
type prefixSet struct{ words []uint64 }

func (s *prefixSet) locate(g gram) (word *uint64, mask uint64) {
	h := g.hash()
	i, _ := bits.Mul64(h, uint64(len(s.words)))
	return &s.words[i], 1<<(h>>28&63) | 1<<(h>>34&63)
}

func (s *prefixSet) add(g gram) {
	word, mask := s.locate(g)
	*word |= mask
}

func (s *prefixSet) has(g gram) bool {
	word, mask := s.locate(g)
	return *word&mask == mask
}

// bit is has as a number.
func (s *prefixSet) bit(g gram) uint {
	if s.has(g) {
		return 1
	}
	return 0
}
