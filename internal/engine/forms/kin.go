package forms

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Long values come in families that share most of their text: a cluster's tokens, one bucket's signed URLs.
// An anchor in the shared text would make each of them a candidate for its owner, to be compared at length.

// maxWithoutKin is the longest value for which that costs too little to matter.
const maxWithoutKin = 64

// gramCounts is how often each anchor's worth of bytes stands in the long values, or a little more.
type gramCounts struct {
	counts []uint8
	shift  int
}

// countGrams counts in the long values that pass a test.
func countGrams(values []Value, counts func(*Value) bool) gramCounts {
	var texts []string
	total := 0
	for i := range values {
		if v := &values[i]; len(v.Text) > maxWithoutKin && counts(v) {
			texts, total = append(texts, v.Text), total+len(v.Text)
		}
	}
	size := min(bits.Len(uint(total)), 26)
	g := gramCounts{make([]uint8, 1<<size), 64 - size}
	for _, text := range texts {
		for ; len(text) >= anchorSize; text = text[1:] {
			if count := g.of(text); *count < math.MaxUint8 {
				*count++
			}
		}
	}
	return g
}

func (g gramCounts) of(text string) *uint8 {
	return &g.counts[binary.LittleEndian.Uint64([]byte(text[:anchorSize]))*0x9e3779b97f4a7c15>>g.shift]
}

// leastShared returns where the stretch of a long value starts that other values have least, or 0.
// Of equals it takes the last, since what a stranger shares with a lone value is nearly always its start.
func (g gramCounts) leastShared(text string) (best int) {
	const stretch = 2 * anchorSize
	if len(text) <= maxWithoutKin {
		return 0
	}
	sum, lowest := 0, math.MaxInt
	for at := 0; at+anchorSize <= len(text); at++ {
		if sum += int(*g.of(text[at:])); at < stretch {
			continue
		}
		if sum -= int(*g.of(text[at-stretch:])); sum <= lowest {
			best, lowest = at-stretch+1, sum
		}
	}
	for rarest, at := best, best; at < rarest+stretch; at++ {
		if *g.of(text[at:]) < *g.of(text[best:]) {
			best = at
		}
	}
	return best
}
