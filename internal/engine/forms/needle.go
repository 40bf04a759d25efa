package forms

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/flb-redact/flb-redact/internal/engine/span"
)

// Kind is how a needle is compared.
type Kind uint8

// The kinds of needle.
const (
	Plain     Kind = iota // in any ASCII case; LineBreak stands for any run of whitespace
	OtherCase             // as Plain
	Recoded               // as Plain: the value in another character set, or as quoted-printable
	Hex                   // in any ASCII case
	Base64                // in its own case
)

// LineBreak is the byte that stands between the lines of a needle.
const LineBreak = '\n'

// Needle is one form of a value, as a literal.
type Needle struct {
	Text string
	// Runs are where a piece of MinPiece characters is enough, in order.
	Runs []span.Span
	// Head and Tail are how many of the first or last bytes are enough, if the text stops there too. Zero is for never.
	Head, Tail int
	Kind       Kind
	// Folds is set if a line break and indentation may stand anywhere inside.
	Folds bool
	// Before and After are the base64 characters that the value shares with its neighbours.
	Before, After Sextet
	Padding       uint8
}

// Needles returns a value's forms, always in the same order. For ByOwnName they are the name and the text.
func (s Spec) Needles() []Needle {
	if s.Scope == ByOwnName {
		return []Needle{{Text: s.Key}, {Text: s.Text}}
	}
	needles := make([]Needle, 0, 5)
	for i, text := range letterCases(joinLines(s.Text)) {
		n := Needle{Text: text, Kind: min(Kind(i), OtherCase), Folds: s.Scope == Anywhere && len(text) >= minStrong}
		if !s.WholeOnly && s.Scope != AsWord {
			n.findParts()
		}
		needles = append(needles, n)
	}
	for _, text := range recoded(s.Text) {
		needles = append(needles, Needle{Text: text, Kind: Recoded, Folds: needles[0].Folds})
	}
	switch {
	case isDefaultPassword(s.Text) && len(s.Text) >= minEncoded: // as a Secret's manifest has it
		return append(needles, Needle{Text: base64.StdEncoding.EncodeToString([]byte(s.Text)), Kind: Recoded})
	case s.Scope == AsWord || len(s.Text) < minEncoded:
		return needles
	}
	needles = append(needles, Needle{Text: hex.EncodeToString([]byte(s.Text)), Kind: Hex, Folds: true})
	for _, text := range append(quotedForms(s.Text), inOtherBytes(s.Text)...) {
		needles = appendBase64(needles, text)
	}
	return needles
}

// joinLines leaves one LineBreak for each run of whitespace that holds one.
func joinLines(text string) string {
	if !strings.ContainsAny(text, "\r\n") {
		return text
	}
	var lines []string
	for l := range strings.FieldsFuncSeq(text, isLineBreak) {
		if l = strings.Trim(l, " \t\v\f"); l != "" {
			lines = append(lines, l)
		}
	}
	return strings.Join(lines, string(LineBreak))
}

// letterCases returns text, and then what programs make of it in upper and lower case.
// They disagree: ß stays in Go and becomes SS in Python.
func letterCases(text string) []string {
	all := []string{text}
	if utf8.RuneCountInString(text) == len(text) || !utf8.ValidString(text) {
		return all
	}
	upper, lower := cases.Upper(language.Und).String(text), cases.Lower(language.Und).String(text)
	for _, other := range []string{strings.ToUpper(text), strings.ToLower(text), upper, lower} {
		if !slices.Contains(all, other) {
			all = append(all, other)
		}
	}
	return all
}

// RunAt returns the run that an offset is in.
func (n *Needle) RunAt(offset int) (span.Span, bool) {
	i := sort.Search(len(n.Runs), func(i int) bool { return n.Runs[i].End > offset })
	if i == len(n.Runs) || n.Runs[i].Start > offset {
		return span.Span{}, false
	}
	return n.Runs[i], true
}
