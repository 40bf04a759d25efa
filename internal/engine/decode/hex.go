package decode

import "github.com/flb-redact/flb-redact/internal/engine/ascii"

// hex is pairs of digits in either case with nothing between them, which may be folded.
type hex struct{}

// hexPair reads two digits.
func hexPair(text []byte, at int) (c byte, ok bool) {
	if !ascii.Hex.At(text, at) || !ascii.Hex.At(text, at+1) {
		return 0, false
	}
	return nibble(text[at])<<4 | nibble(text[at+1]), true
}

func nibble(digit byte) byte { return digit&15 + 9*(digit>>6) }

func (h hex) fits(text []byte, clue int) bool {
	const size = 10 // more than the 19 digits of an id or a time make
	o := sample(size)
	h.read(&o, text, clue, clue)
	return o.reached
}

func (hex) start(text []byte, clue, floor int) int {
	start := startOfRow(text, clue, floor, ascii.Hex)
	return start + (clue-start)%2
}

func (hex) read(o *output, text []byte, at, clue int) int {
	for ; ; at += 2 {
		c, ok := hexPair(text, at)
		if !ok {
			after, breaksLine := skipGap(text, at, ascii.Space)
			if c, ok = hexPair(text, after); !ok || !breaksLine {
				return at
			}
			at = after
		}
		if !o.putUntilNoise(c, at, at+2, at > clue) {
			return at + 2
		}
	}
}
