package rules

import (
	"bytes"
	"math"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

// dangling is a name that ends its line and opens no container, so that only the very next line can hold its value.
type dangling struct {
	kind   names.Kind
	rule   builtinID
	loose  bool
	form   nextLine
	column int16 // of the name, for lines that have a prefix
}

// nextLine is how a dangling name's value would be written.
type nextLine uint8

const (
	asLiteral   nextLine = iota // "--password", or PHP's ["password"]=>
	asItem                      // - --password
	asArgument                  // --password \
	asComplaint                 // Pydantic's password, above input_value='x'
)

var lineTrailers = ascii.Blank.With(",\r")

// endsLine reports whether nothing but blanks and a comma comes between a place and the end of its line.
func endsLine(text []byte, at int) bool {
	at = lineTrailers.Skip(text, min(at, len(text)), 8)
	return at == len(text) || text[at] == '\n'
}

// isLastOnLine is endsLine for a value that may also end the string or the parameter which holds its line.
func (s *search) isLastOnLine(value Span, end int, wrap view.Wrap) bool {
	return endsLine(s.Text, end) || s.EndsString(end, value.Start-1) || s.Text[end] == '&' && s.Wrap(end)&view.Percent < wrap&view.Percent
}

// mayDangle handles a name with no separator after it. It ends at a place, after its quote if it has one.
func (s *search) mayDangle(k key, at int) {
	text := s.Text
	if !endsLine(text, at) || !k.kind.IsCredential() && !k.kind.IsHeader() {
		return
	}
	start, form := k.Start, asLiteral
	if at > k.End {
		start--
	}
	switch {
	case ascii.Has(text, start-len("- "), "- "):
		form = asItem
	case at == k.End && (start == 0 || text[start-1] == '\n'):
		s.dangle(k, start, at, asComplaint)
		return
	case at == k.End || ascii.Byte(text, at) != ',':
		return
	}
	if text[k.Start] != '-' { // a list of names looks the same
		k = k.atLeast(names.Token)
		k.loose = true
	}
	s.dangle(k, start, at, form)
}

// lineFields hold a program's lines. Another field, as in "method": "password", has no next line, and to wait for one would keep the stream open.
var lineFields = ascii.WordsOf("log message msg line text body textpayload")

// dangle looks for a value on the line after the one that holds a place, in this text or the stream's next.
func (s *search) dangle(k key, name, at int, form nextLine) {
	line, whole := s.statementBefore(max(0, name))
	d := dangling{kind: k.kind, rule: k.rule, loose: k.loose, form: form, column: math.MaxInt16}
	if whole {
		d.column = int16(len(line))
	}
	if next := lineTrailers.Skip(s.Text, min(at, len(s.Text)), 8) + 1; next < len(s.Text) {
		s.valueBelow(d, next)
	} else if s.carry != nil && (len(s.name) == 0 || lineFields.Has(s.name)) {
		s.carry.dangling = d
	}
}

var afterLoneValue = ascii.Of(")]}>")

// valueBelow matches the value of a dangling name in the line that starts at a place.
func (s *search) valueBelow(d dangling, line int) {
	text, k := s.Text, key{kind: d.kind, rule: d.rule, loose: d.loose}
	wrap := s.Ambient(line).Max(s.Wrap(line - 1))
	rest := text[line:min(len(text), line+maxLookAhead)]
	rest, _, _ = bytes.Cut(rest, []byte("\n"))
	if d.form == asComplaint {
		if n := bytes.Index(rest, []byte("input_value=")); n >= 0 {
			s.value(k, line+n+len("input_value="), afterQuotedKey, wrap)
		}
		return
	}
	at := ascii.Blank.Skip(text, line, len(rest))
	if column := int(d.column); d.form == asItem && column <= len(rest) && ascii.Has(rest, column-len("- "), "- ") ||
		d.form == asLiteral && line+column > at && ascii.Quote.At(rest, column) && !ascii.Quote.At(text, at) && ascii.Blank.At(rest, column-1) {
		at = line + column
	} else if d.form == asItem {
		return
	}
	at = s.pastStringPrefix(at)
	if !s.opensQuote(at) && d.form == asLiteral {
		return
	}
	value, end := s.loneValue(at, wrap)
	word := s.at(value)
	switch {
	case len(word) == 0 || startsFlag(word, 0) || d.form != asArgument && !s.isLastOnLine(value, afterLoneValue.Skip(text, end, maxClosers), wrap):
	case k.kind.IsHeader():
		s.header(k, at, afterColon, wrap)
	case k.accepts(word) && word[len(word)-1] != ':' && (!k.loose || !s.set.isName(word)):
		s.report(k.rule, value.Start, value.End)
	}
}

// loneValue returns the word or the string's content at a place, and its end with any quote.
func (s *search) loneValue(at int, wrap view.Wrap) (value Span, end int) {
	if s.opensQuote(at) {
		end, _ = s.quotedEnd(at, wrap)
		return Span{Start: at + 1, End: end}, min(end+1, len(s.Text))
	}
	end = s.wordEnd(at, afterFlag, wrap)
	return Span{Start: at, End: end}, end
}

// isName reports a word that may be the next in a list of fields, such as api_key or address2.
func (s *Set) isName(word []byte) bool {
	stem := word[:ascii.Digit.SkipBack(word, len(word), 1)]
	return names.Bytes.All(word) && (s.names.Of(word).Kind != names.Unknown || len(stem) > 0 && isPlainWord(stem) && s.names.Of(stem).Role != 0)
}
