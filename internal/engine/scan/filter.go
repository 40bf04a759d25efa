package scan

import (
	"math"

	"github.com/flb-redact/flb-redact/internal/engine/scan/kernel"
)

const (
	blockSize = kernel.BlockSize
	stride    = 4
	// probeSize is how many bytes a narrow probe tests.
	probeSize = 5

	// The filter folds away the top bit too, so that "any byte" is 64 of them.
	foldByte = 0xa0
	foldQuad = foldByte * 0x01010101
	foldGram = foldByte * 0x0101010101010101

	wordMultiplier = 0xc2b2ae35
	wideMultiplier = 0x2c1b3c6d
	// Each is a positive int16, as VPMADDWD takes them. The second ends in a zero byte, so that a quad's last
	// byte chooses only half of a mask, and a word is still of use once that byte was added in every way.
	maskLowMultiplier  = 0x6b43
	maskHighMultiplier = 0x7100
)

// table is a Bloom filter whose keys have all their bits in one word.
type table struct {
	words []uint32
	shift uint32
}

func newTable(keys int) table {
	// Past 16 MB, misses in the processor's cache cost more than a fuller table does.
	size := min(log2(3*keys), max(22, log2(keys/2)))
	return table{makeTable[uint32](1 << size), uint32(32 - size)}
}

func (t *table) word(quad uint32) *uint32 { return &t.words[quad*wordMultiplier>>(t.shift&31)] }

func maskHash(quad uint32) uint32 {
	return uint32(int32(int16(quad))*maskLowMultiplier + int32(int16(quad>>16))*maskHighMultiplier)
}

// mask chooses one bit in each byte of a word.
func mask(h uint32) uint32 {
	return 1<<(h&7) | 1<<8<<(h>>8&7) | 1<<16<<(h>>16&7) | 1<<24<<(h>>24&7)
}

// holds reports whether a word has all of a mask. One bit of it nearly always decides.
func holds(word, h uint32) bool { return word>>(h>>8&7)&(1<<8) != 0 && mask(h)&^word == 0 }

// filter is the first pass.
type filter struct {
	// A probe of narrow tests five bytes: the first four choose a word, and the last four its bits.
	narrow table
	// A large index keeps its whole windows in wide, whose probes test eight bytes.
	wide table
	// dense probes narrow at every second byte, for the sake of short anchors.
	dense bool
	flags pairFlags
	// lineFlags is flags for a text whose lines are apart from each other.
	lineFlags pairFlags
}

// narrowKeys returns what a probe sees of an anchor at each alignment. A zero byte stands for any.
// They start from one byte before the anchor to three bytes into it.
func (f *filter) narrowKeys(keys []gram, anchor gram) []gram {
	anchor |= gram(foldGram).prefix(anchor.size())
	all := [...]gram{anchor << 8, anchor, anchor >> 8, anchor >> 16, anchor >> 24}
	for i := range all {
		all[i] = all[i].prefix(probeSize)
	}
	if !f.dense {
		return append(keys, all[anchor.size()/AnchorSize:][:stride]...)
	}
	best, highest, left := 0, 0, rarity(all[0])
	for i := range stride {
		right := rarity(all[i+1])
		if score := min(left, right); score > highest {
			best, highest = i, score
		}
		left = right
	}
	return append(keys, all[best:best+2]...)
}

// weight is how much of narrow a key fills: a bit or so in one word, and more for each byte that stands for any.
func weight(key gram) int {
	weight := 1
	for i := range probeSize - 1 {
		if byte(key>>(8*i)) == 0 {
			weight *= 64
		}
	}
	if key.size() < probeSize {
		weight *= 8
	}
	return weight
}

// addNarrow adds a key with each zero byte filled in every way.
func (f *filter) addNarrow(key gram) {
	for i := range probeSize {
		if byte(key>>(8*i)) != 0 {
			continue
		}
		for c := range gram(256) {
			if c&foldByte == foldByte {
				f.addNarrow(key | c<<(8*i))
			}
		}
		return
	}
	*f.narrow.word(uint32(key)) |= mask(maskHash(uint32(key >> 8)))
}

// passEverything is for an anchor of one byte, which no probe can rule out.
func (f *filter) passEverything() {
	f.narrow = newTable(0)
	for i := range f.narrow.words {
		f.narrow.words[i] = math.MaxUint32
	}
}

// isUnbroken reports eight bytes with no space or other common punctuation, which all lie below the digits.
// Only these are in wide: most of a log is not such, and so costs no miss in the processor's cache.
func (g gram) isUnbroken() bool {
	const lowBits = 0x0101010101010101
	return (g>>4|g>>6)&lowBits == lowBits
}

// wideKey folds eight bytes into a quad.
func wideKey(g gram) uint32 { return uint32(g|foldGram) + uint32((g|foldGram)>>32)*wideMultiplier }

func (f *filter) addWide(g gram, after [WindowSize - AnchorSize]byte) {
	for i := range stride {
		*f.wide.word(wideKey(g)) |= mask(maskHash(wideKey(g)))
		if i == len(after) || after[i] == 0 {
			return
		}
		g = g>>8 | gram(after[i])<<56
	}
}
