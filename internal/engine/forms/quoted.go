package forms

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
)

// Base64 hides escapes from the reader of escapes. A long run is decoded, but a short value's may be too short to be
// told from a word, so here the encoders that people use are listed.
const maxQuoted = 64

type percentStyle struct {
	keeps string
	space string
}

var percentStyles = []percentStyle{
	{"-_.~", "%20"},       // RFC 3986
	{"-_.~", "+"},         // Go's QueryEscape, Python's quote_plus
	{"-_.~/", "%20"},      // Python's quote
	{"-_.~!*'()", "%20"},  // encodeURIComponent
	{"-_.*", "+"},         // Java, URLSearchParams
	{"-_.", "+"},          // PHP
	{"-_.~$&+=:@", "%20"}, // Go's PathEscape
	{"-_.~$&+=,;", "%20"}, // Go's Userinfo
}

type jsonStyle struct {
	escapes   string
	slash     bool
	asciiOnly bool
}

var jsonStyles = []jsonStyle{
	{},                             // JavaScript, Java
	{escapes: "<>&\u2028\u2029"},   // Go
	{escapes: "<>&='\u2028\u2029"}, // Gson
	{asciiOnly: true},              // Python
	{asciiOnly: true, slash: true}, // PHP
}

// quotedForms returns text, and then its JSON and percent forms that differ from it.
func quotedForms(text string) []string {
	all := []string{text}
	if len(text) > maxQuoted || !strings.ContainsFunc(text, func(r rune) bool {
		return r >= utf8.RuneSelf || !escape.IsWord(byte(r)) && r != '-' && r != '_' && r != '.'
	}) {
		return all
	}
	add := func(form string) {
		if !slices.Contains(all, form) {
			all = append(all, form)
		}
	}
	for _, style := range jsonStyles {
		add(style.encode(text))
	}
	for _, style := range percentStyles {
		add(style.encode(text))
	}
	return all
}

func (s percentStyle) encode(text string) string {
	const digits = "0123456789ABCDEF"
	out := make([]byte, 0, 2*len(text))
	for _, c := range []byte(text) {
		switch {
		case escape.IsWord(c) || strings.IndexByte(s.keeps, c) >= 0:
			out = append(out, c)
		case c == ' ':
			out = append(out, s.space...)
		default:
			out = append(out, '%', digits[c>>4], digits[c&15])
		}
	}
	return string(out)
}

var jsonLetters = [utf8.RuneSelf]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

func (s jsonStyle) encode(text string) string {
	out := make([]byte, 0, 2*len(text))
	for _, r := range text {
		switch {
		case r < utf8.RuneSelf && escape.IsWord(byte(r)):
			out = append(out, byte(r))
		case r < utf8.RuneSelf && jsonLetters[r] != 0:
			out = append(out, '\\', jsonLetters[r])
		case r == '/' && s.slash:
			out = append(out, `\/`...)
		case r < ' ' || r >= utf8.RuneSelf && s.asciiOnly || strings.ContainsRune(s.escapes, r):
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return string(out)
}
