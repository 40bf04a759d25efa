package engine_test

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

func jsonForm(text string) string {
	quoted, _ := json.Marshal(text)
	return unquoted(string(quoted))
}

func eachRune(escape func(rune) string) func(string) string {
	return func(text string) string {
		var out strings.Builder
		for _, r := range text {
			out.WriteString(escape(r))
		}
		return out.String()
	}
}

func eachByte(format string, r rune) (out string) {
	for _, c := range []byte(string(r)) {
		out += fmt.Sprintf(format, c)
	}
	return out
}

func utf16Escape(r rune) (out string) {
	for _, unit := range utf16.AppendRune(nil, r) {
		out += fmt.Sprintf(`\u%04x`, unit)
	}
	return out
}

func backslashed(r rune) string {
	if r < utf8.RuneSelf && !isAlnum(byte(r)) {
		return `\` + string(r)
	}
	return string(r)
}

// characterEscapes each write one character.
var characterEscapes = []func(rune) string{
	func(r rune) string { return eachByte("%%%02X", r) },
	func(r rune) string { return eachByte("%%%02x", r) },
	func(r rune) string { return eachByte(`\x%02x`, r) },
	func(r rune) string { return eachByte(`\%03o`, r) },
	func(r rune) string { return fmt.Sprintf(`\U%08x`, r) },
	func(r rune) string { return fmt.Sprintf(`\u{%x}`, r) },
	func(r rune) string { return fmt.Sprintf("&#%d;", r) },
	func(r rune) string { return fmt.Sprintf("&#x%X;", r) },
	func(r rune) string { return html.EscapeString(string(r)) },
	func(r rune) string { return url.QueryEscape(string(r)) },
	utf16Escape,
	backslashed,
}

// encoders are what programs do to a whole text.
var encoders = []func(string) string{
	url.QueryEscape,
	url.PathEscape,
	html.EscapeString,
	func(s string) string { return unquoted(strconv.Quote(s)) },
	func(s string) string { return unquoted(strconv.QuoteToASCII(s)) },
	jsonForm,
	eachRune(backslashed),
	strings.NewReplacer(`'`, `'\''`).Replace,
	strings.NewReplacer(`'`, `'"'"'`).Replace,
	strings.NewReplacer(`'`, `''`).Replace,
	strings.NewReplacer(`"`, `""`).Replace,
}

// drawEscaped puts text through up to three layers, each a real encoder or a mixture of escapes.
func drawEscaped(t *rapid.T, text string) string {
	for range rapid.IntRange(0, 3).Draw(t, "layers") {
		if rapid.Bool().Draw(t, "whole") {
			text = encoders[rapid.IntRange(0, len(encoders)-1).Draw(t, "encoder")](text)
			continue
		}
		text = eachRune(func(r rune) string {
			if i := rapid.IntRange(-3*len(characterEscapes), len(characterEscapes)-1).Draw(t, "escape"); i >= 0 {
				return characterEscapes[i](r)
			}
			return string(r)
		})(text)
	}
	return text
}

var colours = []string{"\x1b[0m", "\x1b[01;31m\x1b[K", "\x1b[38;2;255;128;0m", "\x1b(B\x1b[m"}

// drawDisguised changes the case of some ASCII letters, and may put colour codes between characters.
func drawDisguised(t *rapid.T, text string, recase bool) string {
	first := true
	return eachRune(func(r rune) (out string) {
		change := rapid.IntRange(0, 15).Draw(t, "disguise")
		if change == 15 && !first {
			out = rapid.SampledFrom(colours).Draw(t, "colour")
		}
		if first = false; change == 14 && recase && r|0x20 >= 'a' && r|0x20 <= 'z' {
			r ^= 0x20
		}
		return out + string(r)
	})(text)
}
