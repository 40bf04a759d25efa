package scan

import "encoding/binary"

// sweep is the first pass. From a place on, it puts blocks in out, and returns a bit for each of them
// that is not quiet, and where it stopped. With room for one, it stops at the first that is not quiet.
func (f *filter) sweep(flags *pairFlags, text []byte, at int, out []Block) (found uint, next int) {
	if Vectorized && at < len(text) {
		if found, next = sweepVector(f, flags, &text[0], len(text), at, &out[0], len(out)); next > at {
			return found, next
		}
	}
	return f.sweepPlain(flags, text, at, out)
}

// limit is where sweeping ends.
func (f *filter) limit(text []byte) int { return len(text) - f.margin }

func (f *filter) sweepPlain(flags *pairFlags, text []byte, at int, out []Block) (found uint, next int) {
	for stored, limit := 0, f.limit(text); at < limit && stored < len(out); at += blockSize {
		var b Block
		if len(text)-at >= blockReach {
			b = f.test(flags, (*[blockReach]byte)(text[at:]), blockSize)
		} else {
			var tail [blockReach]byte
			copy(tail[:], text[at:])
			b = f.test(flags, &tail, min(limit-at, blockSize))
		}
		if b.Found() {
			b.at = at
			out[stored], found = b, found|1<<stored
			stored++
		}
	}
	return found, at
}

func (f *filter) test(flags *pairFlags, bytes *[blockReach]byte, size int) (b Block) {
	for i := 0; i < size && i <= blockSize-stride; i += stride {
		g := gram(binary.LittleEndian.Uint64(bytes[i:]) | foldGram)
		if holds(*f.narrow.word(uint32(g)), maskHash(uint32(g>>8))) ||
			f.wide.words != nil && g.isUnbroken() && holds(*f.wide.word(wideKey(g)), maskHash(wideKey(g))) {
			b.probes |= 1 << i
		}
		if f.dense && holds(*f.narrow.word(uint32(g >> 16)), maskHash(uint32(g>>24))) && i+2 < size {
			b.probes |= 4 << i
		}
		if flags.first[bytes[i]]&flags.second[bytes[i+1]]|flags.first[bytes[i+1]]&flags.second[bytes[i+2]]|
			flags.first[bytes[i+2]]&flags.second[bytes[i+3]]|flags.first[bytes[i+3]]&flags.second[bytes[i+4]] != 0 {
			b.escapes |= flags.flagged(bytes[i:min(i+stride, size)+1]) << i
		}
	}
	return b
}
