package escape

import (
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/work"
)

// The commonest escapes are read without the machine. A test holds each short cut to it.

// short reads %41 and \n.
func short(text []byte, at int) (reading Reading, ok bool) {
	switch rest := text[at:]; {
	case len(rest) > 2 && rest[0] == '%' && digitValue[rest[1]]|digitValue[rest[2]] < 16:
		return Reading{End: at + 3, char: uint32(digitValue[rest[1]]<<4 | digitValue[rest[2]]), size: 1}, true
	case len(rest) > 1 && rest[0] == '\\' && named[rest[1]] != 0:
		return Reading{End: at + 2, char: uint32(named[rest[1]]), size: 1}, true
	case len(rest) > 1 && rest[0] == '\\' && !IsWord(rest[1]):
		return Reading{End: at + 2, char: uint32(rest[1]), size: 1}, true
	}
	return Reading{}, false
}

// isBareAmpersand reports the & of a query's next name=.
func isBareAmpersand(text []byte, at int) bool {
	if text[at] != '&' {
		return false
	}
	for _, c := range text[at+1 : min(len(text), at+2+maxEntityName)] {
		if !IsWord(c) {
			return c != ';' && c != '#' && !Opens(c)
		}
	}
	return true
}

// pushCommon is push, if a short cut knows what is at a place.
func (r *Reader) pushCommon(at int) bool {
	plain := literal(r.Text[at], at+1)
	if reading, ok := short(r.Text, at); ok && !reading.Is(Opens) {
		reading.marks = 1
		r.stack = append(r.stack, plain, reading)
		return true
	}
	if isBareAmpersand(r.Text, at) {
		r.stack = append(r.stack, plain)
		return true
	}
	return r.pushBackslashes(at)
}

// longestRun is one more than the backslashes that a single escape can take in.
const longestRun = 1<<MaxDepth + 1

// What push makes of n backslashes and a quote, and of n backslashes and a letter.
// Nested JSON and Windows paths are full of them, and they branch the most.
var beforeQuote, beforeLetter = afterBackslashes(`"`), afterBackslashes("n")

func afterBackslashes(last string) (readings [longestRun + 1][]Reading) {
	for n := range readings {
		r := Reader{Text: []byte(strings.Repeat(`\`, n) + last), Budget: work.For(0)}
		r.push(0, MaxDepth)
		readings[n] = r.stack
	}
	return readings
}

// pushBackslashes is push from those tables, if they hold what is at a place.
func (r *Reader) pushBackslashes(at int) bool {
	n := 0
	for n < longestRun && at+n < len(r.Text) && r.Text[at+n] == '\\' {
		n++
	}
	switch {
	case n == 0:
		return false
	case n < longestRun && (at+n == len(r.Text) || r.Text[at+n] != '"' || mayOpen(r.Text, at+n)):
		return r.pushPathStep(at, n)
	}
	for _, reading := range beforeQuote[n] {
		reading.End += at
		r.stack = append(r.stack, reading)
	}
	return true
}

// pushPathStep is for n backslashes before what makes, with one of them, no more than an escape of plain bytes that can be no part of another.
func (r *Reader) pushPathStep(at, n int) bool {
	last, ok := afterLastBackslash(r.Text, at+n)
	if !ok {
		return false
	}
	for _, reading := range beforeLetter[n] {
		if reading.End <= n {
			reading.End += at
			r.stack = append(r.stack, reading)
		} else if last.marks = reading.marks; last.End > 0 {
			r.stack = append(r.stack, last)
		}
	}
	return true
}
