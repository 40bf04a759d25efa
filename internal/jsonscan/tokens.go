// Package jsonscan finds JSON's tokens at any offset, which a streaming decoder cannot, and keeps track of how
// strings are spelled. Only a Validator checks anything: on other bytes the rest just promises to move forward.
package jsonscan

import (
	"bytes"
	"iter"
)

func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

// SkipSeparators returns where the next token starts, or the end of data.
func SkipSeparators(data []byte, at int) int {
	for at < len(data) && isSeparator(data[at]) {
		at++
	}
	return at
}

// LiteralEnd returns the end of the number, true, false or null that starts at a place.
func LiteralEnd(data []byte, at int) int {
	for at++; at < len(data) && !isSeparator(data[at]) && data[at] != '}' && data[at] != ']'; {
		at++
	}
	return at
}

// StringEnd returns the place after the string that opens at start, or -1, and whether it holds an escape.
func StringEnd(data []byte, start int) (end int, escaped bool) {
	at := plainEnd(data, start+1)
	if at < len(data) && data[at] == '"' {
		return at + 1, false
	}
	for ; ; at++ {
		next := bytes.IndexByte(data[at:], '"')
		if next < 0 {
			return -1, false
		}
		at += next
		backslashes := 0
		for data[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at + 1, bytes.IndexByte(data[start:at], '\\') >= 0
		}
	}
}

// Items yields where each number or string of a flat list starts and ends.
func Items(list []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for at := SkipSeparators(list, 1); at < len(list)-1; {
			end := LiteralEnd(list, at)
			if list[at] == '"' {
				end, _ = StringEnd(list, at)
			}
			if end < 0 || !yield(at, end) {
				return
			}
			at = SkipSeparators(list, end)
		}
	}
}
