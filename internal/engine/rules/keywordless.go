package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/escape"
)

// nextShape returns the first value from a place on that has a rule's shape, or noRule. It needs nothing but the
// text, so the prefilter can ask it too.
type nextShape func(text []byte, from int) (id builtinID, value Span)

// keywordless are the rules that read every text.
var keywordless = []struct {
	serves []builtinID
	next   nextShape
}{
	{[]builtinID{email}, nextEmail},
	{[]builtinID{paymentCard, iban, usSSN, phone}, nextNumber},
	{[]builtinID{ipAddress}, nextAddress},
}

func (s *search) shapes(next nextShape) {
	for id, value := next(s.Text, 0); id != noRule; id, value = next(s.Text, resumeAfter(s.Text, id, value)) {
		if id != paymentCard || !s.isID(value) {
			s.report(id, value.Start, value.End)
		}
	}
}

// resumeAfter lets values overlap: a card's checksum may hold by chance of digits that are partly the next card's.
func resumeAfter(text []byte, id builtinID, value Span) int {
	if id == email || id == ipAddress {
		return value.End
	}
	first := value.Start + bytes.IndexAny(text[value.Start:], "0123456789")
	return ascii.Digit.Skip(text, first, len(text))
}

// MayMatchWithoutKeyword reports whether a rule that has none may match in a text, or in the JSON that it is.
func (s *Set) MayMatchWithoutKeyword(text []byte) bool {
	return s.Always() && len(text) > 0 && (len(s.unprompted) > 0 || s.holdsShape(text) || holdsEscape(text))
}

func (s *Set) holdsShape(text []byte) bool {
	for _, next := range s.everywhere {
		if id, _ := next(text, 0); id != noRule {
			return true
		}
	}
	return false
}

// holdsEscape passes over an escaped quote, which ends a shape just as the quote does.
func holdsEscape(text []byte) bool {
	for at := escape.Index(text); at >= 0; at = escape.Index(text) {
		if _, ok := escape.One(text, at); ok && !ascii.Has(text, at, `\"`) {
			return true
		}
		text = text[at+1:]
	}
	return false
}
