package decode

import (
	unicode "unicode/utf16"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
)

// utf16 is little-endian, with its NULs plain or escaped. Big-endian Latin text is the same from its second byte on, and UTF-32 has two more NULs.
type utf16 struct{}

// nulDepth returns how deeply the NUL at a place is escaped, or -1.
func nulDepth(text []byte, at int) int {
	for depth := 0; depth <= escape.MaxDepth && at < len(text); depth++ {
		if c, ok := escape.Layered(text, at, depth).Byte(); ok && c == 0 {
			return depth
		}
	}
	return -1
}

func (u utf16) fits(text []byte, clue int) bool {
	if nulDepth(text, clue+1) < 0 {
		return false
	}
	o := sample(TokenCount)
	u.read(&o, text, clue, clue)
	return o.reached
}

func (u utf16) start(text []byte, clue, floor int) int {
	for start := floor; start < clue; start++ {
		o := output{mode: reaching, goal: clue}
		if u.read(&o, text, start, clue); o.reached {
			return start
		}
	}
	return clue
}

func (utf16) read(o *output, text []byte, at, clue int) int {
	depth := nulDepth(text, clue+1)
	for {
		r, end, ok := codeUnit(text, at, depth)
		if !ok {
			if at > clue && end > at && r >= ' ' && r < utf8.RuneSelf { // the last character, if big-endian
				o.put(byte(r), at, end)
			}
			return end
		}
		if unicode.IsSurrogate(r) {
			if low, after, ok := codeUnit(text, end, depth); ok {
				r, end = unicode.DecodeRune(r, low), after
			}
		}
		if zero, after, _ := codeUnit(text, end, depth); zero == 0 && nulDepth(text, after) >= 0 && after > end { // the upper half, in UTF-32
			_, end, _ = latin1(text, after, depth)
		}
		if !o.putRune(r, at, end) {
			return end
		}
		at = end
	}
}

// codeUnit reads two bytes that plain text would not have side by side. If they are not such, it returns the first.
func codeUnit(text []byte, at, depth int) (r rune, end int, ok bool) {
	low, end, ok := latin1(text, at, depth)
	high, after, both := latin1(text, end, depth)
	if !ok || !both || isPlain(high) && (isPlain(low) || low == 0) || low == 0 && high == 0 {
		return rune(low), end, false
	}
	return rune(high)<<8 | rune(low), after, true
}

func isPlain(c byte) bool { return c >= ' ' && c < utf8.RuneSelf || c == '\n' || c == '\r' }

// latin1 reads a byte, which an escape may give as a character: \u00f6.
func latin1(text []byte, at, depth int) (c byte, end int, ok bool) {
	if at >= len(text) {
		return 0, at, false
	}
	reading := escape.Layered(text, at, depth)
	if c, ok = reading.Byte(); ok {
		return c, reading.End, true
	}
	r, _ := utf8.DecodeRune(reading.Bytes())
	return byte(r), reading.End, r <= 0xff
}
