package fields

import (
	"bytes"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/span"
	"github.com/flb-redact/flb-redact/internal/jsonscan"
)

// ReadJSON adds the nodes of a valid object or array, each with some flags. It reports false if they are too many.
// A number's text is as it is written.
func (r *Record) ReadJSON(data []byte, flags Flags) bool {
	for at := jsonscan.SkipSeparators(data, 0); at < len(data) && !r.IsFull(); at = jsonscan.SkipSeparators(data, at) {
		switch start := at; data[at] {
		case '"':
			at = r.readString(data, at, flags)
		case '{':
			r.Add(Map, flags, nil, span.Span{Start: at})
			at++
		case '[':
			if at = max(bytesEnd(data, at), charactersEnd(data, at)); at > start {
				r.Add(Bytes, flags, data[start:at], span.Span{Start: start, End: at})
			} else {
				r.Add(List, flags, nil, span.Span{Start: at})
				at++
			}
		case '}', ']':
			at++
			r.Close(at)
		default:
			at = jsonscan.LiteralEnd(data, at)
			kind, text := Number, data[start:at]
			switch text[0] {
			case 'n':
				kind, text = Constant, nil
			case 't', 'f':
				kind = Constant
			}
			r.Add(kind, flags, text, span.Span{Start: start, End: at})
		}
	}
	return !r.IsFull()
}

func (r *Record) readString(data []byte, start int, flags Flags) int {
	end, escaped := jsonscan.StringEnd(data, start)
	text := data[start+1 : end-1]
	if escaped {
		from := len(r.Room)
		r.Room = jsonscan.AppendUnescaped(r.Room, text)
		text, flags = r.Room[from:], flags|Escaped
	}
	if r.Nodes[r.Innermost()].Kind == Map && !r.AwaitsValue() {
		flags |= IsKey
	}
	r.Add(Text, flags, text, span.Span{Start: start, End: end})
	return end
}

// bytesEnd returns the end of the list that opens at a place if it is one of Bytes, or else the place.
func bytesEnd(data []byte, open int) int {
	at := jsonscan.SkipSeparators(data, open+1)
	for count := 0; data[at] != ']' || count < MinBytes; count++ {
		if data[at] != '-' && data[at]-'0' > 9 {
			return open
		}
		end := jsonscan.LiteralEnd(data, at)
		digits, negative := bytes.CutPrefix(data[at:end], []byte("-"))
		n := 0
		for _, c := range digits[:min(len(digits), 4)] {
			if n = 10*n + int(c-'0'); c-'0' > 9 {
				return open
			}
		}
		if negative {
			n = -n
		}
		if !IsByte(int64(n)) {
			return open
		}
		at = jsonscan.SkipSeparators(data, end)
	}
	return at + 1
}

// charactersEnd is bytesEnd for a list of characters.
func charactersEnd(data []byte, open int) int {
	var room [longestEscape]byte
	at := jsonscan.SkipSeparators(data, open+1)
	for count := 0; data[at] != ']' || count < MinCharacters; count++ {
		if data[at] != '"' {
			return open
		}
		end, _ := jsonscan.StringEnd(data, at)
		if spelled := data[at+1 : end-1]; len(spelled) > len(room) || !IsCharacter(jsonscan.AppendUnescaped(room[:0], spelled)) {
			return open
		}
		at = jsonscan.SkipSeparators(data, end)
	}
	return at + 1
}

const longestEscape = len(`\ud83d\ude00`)

// IsCharacter reports whether a text is one.
func IsCharacter(text []byte) bool {
	char, size := utf8.DecodeRune(text)
	return char != utf8.RuneError && size == len(text)
}

// IsByte reports whether a number is a byte, signed or not.
func IsByte(n int64) bool { return n >= -128 && n <= 255 }
