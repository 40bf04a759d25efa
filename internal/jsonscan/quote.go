package jsonscan

import (
	"bytes"
	"encoding/hex"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// InvalidBytes says how to write what is not UTF-8. JSON libraries turn it into U+FFFD, which would lose bytes
// and hide secrets that hold them.
type InvalidBytes bool

// A byte is kept, or written as the lone surrogate U+DC00 plus the byte, as Python does.
const (
	KeepInvalid   InvalidBytes = false
	EscapeInvalid InvalidBytes = true
)

const (
	byteSurrogates = 0xdc00
	escapeLetters  = `"\bfnrt`
	escapeValues   = "\"\\\b\f\n\r\t"
)

// AppendQuoted appends text as a JSON string.
func AppendQuoted(dst, text []byte, invalid InvalidBytes) []byte {
	return append(appendEscaped(append(dst, '"'), text, invalid), '"')
}

func appendEscaped(dst, text []byte, invalid InvalidBytes) []byte {
	copied := 0
	for at := 0; at < len(text); at++ {
		c := text[at]
		if c >= ' ' && c != '"' && c != '\\' && (c < utf8.RuneSelf || invalid == KeepInvalid) {
			continue
		}
		if _, width := utf8.DecodeRune(text[at:]); width > 1 {
			at += width - 1
			continue
		}
		dst, copied = append(dst, text[copied:at]...), at+1
		switch named := strings.IndexByte(escapeValues, c); {
		case named >= 0:
			dst = append(dst, '\\', escapeLetters[named])
		case c < ' ':
			dst = hex.AppendEncode(append(dst, `\u00`...), text[at:at+1])
		default:
			dst = hex.AppendEncode(append(dst, `\udc`...), text[at:at+1])
		}
	}
	return append(dst, text[copied:]...)
}

// AppendUnescaped decodes every JSON escape in raw.
func AppendUnescaped(dst, raw []byte) []byte {
	for {
		at := bytes.IndexByte(raw, '\\')
		if at < 0 {
			return append(dst, raw...)
		}
		var width int
		dst, width = appendEscapeValue(append(dst, raw[:at]...), raw[at:])
		raw = raw[at+width:]
	}
}

// appendEscapeValue decodes the escape that raw starts with. A backslash that starts none stands for itself.
func appendEscapeValue(dst, raw []byte) (_ []byte, width int) {
	if char, ok := codeUnit(raw); ok {
		low, _ := codeUnit(raw[6:])
		if pair := utf16.DecodeRune(char, low); pair != utf8.RuneError {
			return utf8.AppendRune(dst, pair), 12
		}
		if char&^0x7f == byteSurrogates+utf8.RuneSelf {
			return append(dst, byte(char)), 6
		}
		return utf8.AppendRune(dst, char), 6
	}
	if len(raw) > 1 {
		if named := strings.IndexByte(escapeLetters, raw[1]); named >= 0 {
			return append(dst, escapeValues[named]), 2
		}
		if raw[1] == '/' {
			return append(dst, '/'), 2
		}
	}
	return append(dst, '\\'), 1
}

// codeUnit reads \uXXXX.
func codeUnit(raw []byte) (rune, bool) {
	if len(raw) < 6 || raw[0] != '\\' || raw[1] != 'u' {
		return 0, false
	}
	var unit [2]byte
	if _, err := hex.Decode(unit[:], raw[2:6]); err != nil {
		return 0, false
	}
	return rune(unit[0])<<8 | rune(unit[1]), true
}

// Spelling walks a string as it is written and as it reads, side by side, from left to right.
type Spelling struct {
	raw           []byte
	written, read int
}

// Spell starts at the beginning of a string's content.
func Spell(raw []byte) Spelling { return Spelling{raw: raw} }

// advance moves on until so many bytes are written or read. If that falls inside an escape, up says which way to go.
func (s *Spelling) advance(written, read int, up bool) {
	for left := min(written-s.written, read-s.read); left > 0; left = min(written-s.written, read-s.read) {
		plain := bytes.IndexByte(s.raw[s.written:s.written+left], '\\')
		if plain < 0 {
			plain = left
		}
		width, size := plain, plain
		if plain == 0 {
			var room [utf8.UTFMax]byte
			char, n := appendEscapeValue(room[:0], s.raw[s.written:])
			if width, size = n, len(char); !up && (s.written+width > written || s.read+size > read) {
				return
			}
		}
		s.written, s.read = s.written+width, s.read+size
	}
}

// Written returns where a stretch of the decoded text is written, in whole escapes.
func (s *Spelling) Written(start, end int) (from, to int) {
	s.advance(len(s.raw), start, false)
	from = s.written
	s.advance(len(s.raw), end, true)
	return from, s.written
}

// Read is the reverse of Written.
func (s *Spelling) Read(start, end int) (from, to int) {
	s.advance(start, len(s.raw), false)
	from = s.read
	s.advance(end, len(s.raw), true)
	return from, s.read
}
