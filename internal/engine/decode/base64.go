package decode

import (
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// base64 is either alphabet, padded or not, folded, or escaped in turn. It may start anywhere in a quad.
type base64 struct{}

var base64Alphabet = ascii.Base64.With("-_")

// Sextets holds the value of each character in either alphabet of base64, and 0xff for the others.
var Sextets = func() (values [256]byte) {
	const shared = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	for c := range values {
		values[c] = byte(max(strings.IndexByte(shared+"+/", byte(c)), strings.IndexByte(shared+"-_", byte(c))))
	}
	return values
}()

func sextetsWithout(bit byte) *ascii.Set {
	var set ascii.Set
	for c, value := range Sextets {
		set[c] = value&bit == 0
	}
	return &set
}

// sextets turns characters into bytes.
type sextets struct{ bits, count uint }

func (s *sextets) add(value byte) (c byte, ok bool) {
	if s.bits, s.count = s.bits<<6|uint(value), s.count+6; s.count < 8 {
		return 0, false
	}
	s.count -= 8
	return byte(s.bits >> s.count), true
}

// goesOnAsASCII reports whether the characters at a place, up to most, are ASCII text, and how many there are.
func (s sextets) goesOnAsASCII(text []byte, at, most int) (count int, ok bool) {
	for last := onlySpaces; count < most && base64Alphabet.At(text, at+count); count++ {
		if c, ok := s.add(Sextets[text[at+count]]); ok {
			if c >= 0x80 || !isText(c, last) {
				return count, false
			}
			last = last.with(c)
		}
	}
	return count, true
}

func (base64) fits(text []byte, clue int) bool {
	const least, most = 4*QuadCount - 2, 20 // a name in camel case may get through the first few
	count, ok := sextets{}.goesOnAsASCII(text, clue, most)
	return ok && count >= least
}

func (base64) start(text []byte, clue, floor int) int {
	return startOfRow(text, clue, floor, base64Alphabet)
}

func (b base64) read(o *output, text []byte, start, clue int) int {
	var s sextets
	at, previous, line := start, start, start
	if lead := (clue - start) % 4; lead > 0 { // the first character is the end of a byte that was cut off
		o.mark(-1, start, start+1)
		s = sextets{uint(Sextets[text[at]]), uint(2 * (lead - 1))}
		at++
	}
	for {
		c, end := next(text, at)
		if ascii.Space[c] {
			if after, ok := b.fold(o, text, s, line, at); ok {
				at, line = after, after
				c, end = next(text, at)
			}
		}
		if !base64Alphabet[c] {
			return b.finish(o, text, s, previous, at)
		}
		if c, ok := s.add(Sextets[c]); ok && !o.putUntilNoise(c, previous, end, at > clue) {
			return end
		}
		previous, at = at, end
	}
}

// fold returns where a run goes on after the whitespace at the end of a line.
func (base64) fold(o *output, text []byte, s sextets, line, at int) (after int, ok bool) {
	const shortestLine, sampled = 32, 12
	after, breaksLine := skipGap(text, at, ascii.Space)
	if !breaksLine || o.binary {
		return after, breaksLine && at-line >= shortestLine
	}
	_, ok = s.goesOnAsASCII(text, after, sampled)
	if c, _ := next(text, after); !base64Alphabet[c] {
		return at, false
	}
	return after, ok
}

// finish gives the last byte its padding, and returns the run's end.
func (base64) finish(o *output, text []byte, s sextets, previous, at int) int {
	if s.count == 6 {
		o.mark(o.count, previous, at)
		return at
	}
	for range s.count / 2 {
		if c, end := next(text, at); c == '=' {
			o.mark(o.count-1, at, end)
			at = end
		}
	}
	return at
}
