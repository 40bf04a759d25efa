package scan

import (
	"encoding/binary"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
)

// Nearly every escape in a log is inert: no anchor has its first escape there. A few look-ups of the bytes
// round it tell, at a tenth of the cost of following its readings. Any anchor that crosses a place holds
// the last four bytes before it and the first after, or the last one and the first four. A short one does
// the same with two bytes for four.
const (
	longGram  = 5
	shortGram = 3
	minLong   = 2*longGram - 3
	// maxSkipped keeps a long row of blanks or colour codes linear, by leaving it to the Finder.
	maxSkipped = 96
)

// crossings is what an Index knows of its anchors' insides, beside the grams in prefixes.
type crossings struct {
	shortGrams [1 << shortBits / 64]uint64
	// By the folded byte: some anchor has an odd byte after it, or starts with an odd byte and then it.
	beforeOdd, afterOddStart [256]bool
}

// isOdd marks the bytes that blanks and colour codes hold as they are written. Few anchors have one.
func isOdd(c byte) bool { return c == '\\' || c < ' ' }

func (c *crossings) addOdd(anchor string) {
	for i := 1; i < len(anchor); i++ {
		if isOdd(anchor[i]) || anchor[i-1:i+1] == "  " {
			c.beforeOdd[anchor[i-1]|0x20] = true
		}
	}
	if len(anchor) > 1 && isOdd(anchor[0]) {
		c.afterOddStart[anchor[1]|0x20] = true
	}
}

func (x *Index) addGrams(anchor gram) {
	for rest := anchor; anchor.size() < minLong && rest.size() >= shortGram; rest >>= 8 {
		word, bit := x.shortGram(rest)
		*word |= bit
	}
	for rest := anchor >> 8; anchor.size() >= minLong && rest.size() >= longGram; rest >>= 8 {
		x.prefixes.add(rest.prefix(longGram))
	}
}

func (c *crossings) shortGram(g gram) (word *uint64, bit uint64) {
	h := g.prefix(shortGram).hash() >> (64 - shortBits)
	return &c.shortGrams[h/64], 1 << (h % 64)
}

// side is up to four folded bytes after a place. If it is open, an escape or a line break cut it short.
type side struct {
	bytes  gram
	isOpen bool
}

func (s side) after(c byte) side {
	return side{(s.bytes<<8 | gram(c|0x20)).prefix(4), s.isOpen}
}

// stops marks the bytes at which a side ends. = may be a soft line break.
var stops = func() [256]bool {
	marks := interrupts
	marks['='] = true
	return marks
}()

// sideAt reads the side that starts at a place, past colour codes.
func (x *Index) sideAt(text []byte, at int) (s side) {
	for size, limit := 0, at+maxSkipped; size < 4 && at < len(text); {
		c := text[at]
		if !stops[c] || c == '"' && !x.inner[c] {
			s.bytes |= gram(c|0x20) << (8 * size & 31)
			size, at = size+1, at+1
			continue
		}
		end := escape.PastColour(text, at)
		if end == at || end > limit || x.alphabet[c] {
			return side{s.bytes, true}
		}
		at = end
	}
	return s
}

// crosses reports whether an anchor may hold the last bytes before a place, and then a side's first.
func (x *Index) crosses(text []byte, at int, s side) bool {
	var joined gram
	if at >= 4 {
		joined = gram(binary.LittleEndian.Uint32(text[at-4:])) | caseBits>>32
	} else {
		joined = load(text[:at], 0) << (8 * (4 - at))
	}
	joined |= s.bytes << 32
	before, beforeBit := x.shortGram(joined >> 16)
	behind, behindBit := x.shortGram(joined >> 24)
	switch {
	case *before&beforeBit|*behind&behindBit != 0 || x.prefixes.has(joined.prefix(longGram)):
		return true
	case s.bytes>>24 != 0:
		return x.prefixes.has(joined >> 24)
	}
	return s.isOpen && (s.bytes == 0 || x.prefixes.has(joined>>24) || x.prefixes.has(joined>>16) || x.prefixes.has(joined>>8))
}

// escapeIsInert is for a byte that opens an escape.
func (x *Index) escapeIsInert(text []byte, at int) bool {
	reading, ok := escape.Simple(text, at)
	if !ok || x.shortest < shortGram {
		return x.onlyQuotesAQuote(text, at)
	}
	c, isByte := reading.Byte()
	switch {
	case text[at] == '\\' && at+1 < len(text) && text[at+1] == '\\' && x.mayHoldBackslash(text, at, reading):
		return false
	case isByte && c == text[at]:
		return true
	case isByte:
		return c != 0 && !x.mayHold(text, at, c, reading.End) && (!escape.IsBreak(c) || x.foldIsInert(text, at, reading.End))
	case len(reading.Bytes()) > 0:
		return !x.alphabet[reading.Bytes()[0]]
	}
	return x.colourIsInert(text, at, reading.End)
}

// mayHoldBackslash reports whether an anchor may hold one that the row at a place stands for.
func (x *Index) mayHoldBackslash(text []byte, at int, last escape.Reading) bool {
	next := at
	for next < len(text)-1 && text[next] == '\\' {
		next++
	}
	return at > 0 && x.beforeOdd[text[at-1]|0x20] ||
		x.afterOddStart['\\'|0x20] || x.afterOddStart[text[next]|0x20] || x.afterOddStart[last.Bytes()[0]|0x20]
}

// mayHold reports whether an anchor may hold c for the escape from one place to another.
func (x *Index) mayHold(text []byte, at int, c byte, end int) bool {
	if !x.alphabet[c] {
		return false
	}
	s := x.sideAt(text, end).after(c)
	return x.prefixes.has(s.bytes.prefix(shortGram)) || x.crosses(text, at, s)
}

func (x *Index) colourIsInert(text []byte, at, end int) bool {
	if at == 0 || !x.alphabet[text[at-1]] {
		return true
	}
	s := x.sideAt(text, end)
	if s.bytes != 0 || !s.isOpen {
		return !x.crosses(text, at, s)
	}
	for next := end; next-at < maxSkipped; next = escape.PastColour(text, end) {
		if end = next; escape.PastColour(text, end) == end {
			break
		}
	}
	return escape.IsBreak(text[end]) && !x.beforeOdd[text[at-1]|0x20] && x.foldIsInert(text, at, end)
}

// foldIsInert is for the blank that starts at a place, holds a line break, and reaches at least to end.
func (x *Index) foldIsInert(text []byte, at, end int) bool {
	if !x.folds || at == 0 {
		return true
	}
	last := text[at-1]
	if last == '=' {
		return false
	} else if !x.alphabet[last] {
		return true
	}
	for end < len(text) && end-at < maxSkipped {
		if c := text[end]; escape.IsSpace(c) {
			end++
			continue
		} else if !isOdd(c) {
			break
		}
		reading, ok := escape.Simple(text, end)
		if !ok || len(reading.Bytes()) > 0 && !reading.Is(escape.IsSpace) {
			break
		}
		if x.beforeOdd[last|0x20] || x.beforeOdd[' '] {
			return false
		}
		end = reading.End
	}
	if end == len(text) {
		return true
	}
	s := x.sideAt(text, end)
	return end-at < maxSkipped && x.shortest >= shortGram && !x.crosses(text, at, s) && (!x.inner[' '] || !x.crosses(text, at, s.after(' ')))
}

// onlyQuotesAQuote is for nested JSON: backslashes before a quote read as nothing but those two,
// which few anchors hold.
func (x *Index) onlyQuotesAQuote(text []byte, at int) bool {
	if text[at] != '\\' {
		return false
	}
	if at > 0 && at+2 < len(text) && text[at+1] == '"' && !interrupts[text[at+2]] {
		return !x.hasPair(text[at-1], '"') && x.shortest > 1 && !x.prefixes.has(load(text, at+1).prefix(2))
	}
	if x.inner['\\'] || x.inner['"'] {
		return false
	}
	for _, c := range text[at:min(len(text), at+1+1<<escape.MaxDepth)] {
		if c != '\\' {
			return c == '"'
		}
	}
	return true
}
