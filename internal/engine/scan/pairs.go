package scan

import (
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/scan/kernel"
)

// pairFlags flags pairs of bytes, in up to eight classes, by four look-ups of half a byte each.
// A class may so flag more pairs than it was given, and never fewer.
type pairFlags struct {
	firstLow, firstHigh, secondLow, secondHigh [16]byte

	// The same by whole bytes, for the plain path.
	first, second [256]byte
	classes       uint8

	forKernel kernel.Filter
}

func (p *pairFlags) add(first, second func(byte) bool) {
	class := byte(1) << p.classes
	p.classes++
	for c := range 256 {
		if first(byte(c)) {
			p.firstLow[c&15] |= class
			p.firstHigh[c>>4] |= class
		}
		if second(byte(c)) {
			p.secondLow[c&15] |= class
			p.secondHigh[c>>4] |= class
		}
	}
	for c := range 256 {
		p.first[c] = p.firstLow[c&15] & p.firstHigh[c>>4]
		p.second[c] = p.secondLow[c&15] & p.secondHigh[c>>4]
	}
}

// flagged sets a bit for each byte that starts a flagged pair.
func (p *pairFlags) flagged(bytes []byte) (bits uint64) {
	for i := 1; i < len(bytes); i++ {
		if p.first[bytes[i-1]]&p.second[bytes[i]] != 0 {
			bits |= 1 << (i - 1)
		}
	}
	return bits
}

func oneOf(set string) func(byte) bool {
	return func(c byte) bool { return strings.IndexByte(set, c) >= 0 }
}

func anything(byte) bool { return true }
