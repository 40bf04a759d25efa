package forms

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// maxRecoded leaves out files. Their lines and their secrets are values of their own.
const maxRecoded = 512

func isRecodable(text string) bool {
	return len(text) <= maxRecoded && !strings.ContainsAny(text, "\r\n") && utf8.ValidString(text)
}

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

// inOtherBytes returns a text that is not ASCII in Latin-1, as Python's Basic header has it, or else in UTF-16,
// which then has too few NULs to be decoded.
func inOtherBytes(text string) []string {
	if isASCII(text) || !isRecodable(text) {
		return nil
	}
	if latin, err := charmap.Windows1252.NewEncoder().String(text); err == nil {
		return []string{latin}
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(text) // valid UTF-8 cannot fail
	return []string{wide}
}

// recoded returns the other ways in which text is written character by character.
func recoded(text string) (all []string) {
	if isASCII(text) && !strings.Contains(text, "=") || !isRecodable(text) {
		return nil
	}
	add := func(form string) {
		if form != text && !slices.Contains(all, form) && !strings.Contains(form, string(LineBreak)) {
			all = append(all, form)
		}
	}
	for _, charset := range []*charmap.Charmap{charmap.ISO8859_1, charmap.Windows1252} {
		misread, _ := charset.NewDecoder().String(text) // every byte stands for something
		add(misread)
	}
	add(quotedPrintable(text))
	for _, other := range inOtherBytes(text) {
		add(other)
		add(quotedPrintable(other))
	}
	return all
}

// quotedPrintable leaves out the soft line breaks that mime/quotedprintable would put in: they are folds, and may be anywhere.
func quotedPrintable(text string) string {
	var out []byte
	for _, c := range []byte(text) {
		if c == '=' || c >= utf8.RuneSelf {
			out = fmt.Appendf(out, "=%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}
