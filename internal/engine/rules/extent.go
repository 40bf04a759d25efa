package rules

import (
	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

const maxClosers = 16

var (
	mayEndWord = ascii.Space.With("\"'`&;,}]<+\x00")
	closers    = ascii.Of(",;)]}")
	pairName   = names.Bytes.With("[]$")
	spacedName = pairName.With(" ")
	lineBreak  = ascii.Of("\r\n")
)

// isEncodedByte reports a byte that is percent-encoded more deeply than the text around it, and so part of a value.
func (s *search) isEncodedByte(i int, wrap view.Wrap) bool {
	return s.Wrap(i)&view.Percent > wrap&view.Percent
}

// isFormSpace reports a + that stands for a space, because the text around it is percent-encoded.
func (s *search) isFormSpace(i int, wrap view.Wrap) bool {
	return s.Text[i] == '+' && s.Wrap(i)&view.Percent < wrap&view.Percent
}

func (s *search) skipBlanks(i int, wrap view.Wrap) int { return s.skipBetween(ascii.Blank, i, wrap) }

func (s *search) skipSpace(i int, wrap view.Wrap) int { return s.skipBetween(ascii.Space, i, wrap) }

func (s *search) skipBetween(blanks *ascii.Set, i int, wrap view.Wrap) int {
	for limit := min(len(s.Text), i+80); i < limit && !s.StartsOpaque(i); i++ {
		if (!blanks[s.Text[i]] || !s.Wrap(i).Within(wrap)) && !s.isFormSpace(i, wrap) {
			break
		}
	}
	return i
}

// startsPair reports whether name= comes next, and is not the end of some base64.
func startsPair(text []byte, at int) bool {
	end := pairName.Skip(text, at, 48)
	return end > at && ascii.Byte(text, end) == '=' && ascii.Byte(text, end+1) != '=' && (end-at < 20 || ascii.Alnum.At(text, end+1))
}

// startsEntry is startsPair for name: too.
func startsEntry(text []byte, at int) bool {
	end := pairName.Skip(text, at, 48)
	return startsPair(text, at) || ascii.Letter.At(text, at) && ascii.Byte(text, end) == ':'
}

// startsSetting reports whether the next name= of a query or a connection string comes next. The latter's may hold spaces.
func startsSetting(text []byte, at int, spaced bool) bool {
	members := pairName
	if spaced {
		members = spacedName
	}
	end := members.Skip(text, at, 64)
	return end > at && ascii.Byte(text, end) == '=' && ascii.Blank.Count(text[at:end]) <= 3
}

// wordEnd returns the end of an unquoted value, among punctuation that is wrapped as given.
func (s *search) wordEnd(start int, style style, wrap view.Wrap) int {
	text, last := s.Text, &s.passed.word
	if start < last.Start || start >= last.End || last.style != style || last.wrap != wrap {
		*last = word{Span{Start: start, End: start}, style, wrap}
		for last.End < len(text) && (!mayEndWord[text[last.End]] || s.StartsOpaque(last.End) || !s.endsWord(last.End, style, wrap)) {
			last.End = s.Next(last.End)
		}
		s.budget.Spend(last.End - start)
	}
	end := last.End
	if style < afterColon || end <= start || !closers[text[end-1]] {
		return end
	}
	inBrackets := s.InBrackets(Span{Start: start, End: end})
	for end > max(start, last.End-maxClosers) && closers[text[end-1]] && s.Wrap(end-1).Within(wrap) && (text[end-1] == ',' || text[end-1] == ';' || inBrackets) {
		if _, opaque := s.OpaqueAt(end - 1); opaque {
			break
		}
		end--
	}
	return end
}

func (s *search) endsWord(i int, style style, wrap view.Wrap) bool {
	text := s.Text
	c, own := text[i], s.Wrap(i)
	if !own.Within(wrap) {
		// With nothing else to go by, what follows tells \n and &amp; from part of a password.
		return own&view.Percent == 0 && (c == '&' && startsSetting(text, i+1, false) ||
			lineBreak[c] && (i+1 == len(text) || lineBreak[text[i+1]] || startsEntry(text, i+1)))
	}
	switch c {
	case '&', ';':
		return startsSetting(text, i+1, c == ';')
	case ',':
		return style == afterQuotedKey || style >= afterColon && startsEntry(text, i+1)
	case '}', ']':
		return style == afterQuotedKey
	case '<':
		return ascii.Byte(text, i+1) == '/' && isTag(text, i)
	case '+':
		return s.isFormSpace(i, wrap)
	case '`':
		return !ascii.Alnum.At(text, i+1)
	}
	return true
}

// maxQuotedLines bounds the search for a closing quote beyond the line of the opening one.
const maxQuotedLines = 8 << 10

// quotedEnd returns the place of the quote that closes the one at open.
// If there is none, as in a line that was cut short, it returns the end of the line or of the string around.
func (s *search) quotedEnd(open int, wrap view.Wrap) (end int, closed bool) {
	text, quote, own := s.Text, s.Text[open], s.Wrap(open)
	lineEnd := -1
	for end = open + 1; end < len(text) && (lineEnd < 0 || end < lineEnd+maxQuotedLines); end = s.Next(end) {
		c := text[end]
		if s.StartsOpaque(end) {
			continue
		}
		if lineEnd < 0 && lineBreak[c] && s.Wrap(end).Within(wrap) && (s.Wrap(end) == view.Plain || own != view.Plain || quote != '"') {
			lineEnd = end
		}
		if c == '&' && s.Wrap(end)&view.Percent < own&view.Percent && startsSetting(text, end+1, false) {
			break // the parameter that holds the string ends
		}
		if !ascii.Quote[c] {
			continue
		}
		if c == quote && s.Wrap(end).Within(own) {
			if inner := s.innerQuote(open, end); inner > 0 {
				end += inner - 1
				continue
			}
			closed = s.Wrap(end) == own && (lineEnd < 0 || !ascii.Alnum.At(text, end+1))
			break
		}
		if s.EndsString(end, open) {
			break
		}
	}
	s.budget.Spend(end - open)
	if !closed && lineEnd >= 0 {
		end = lineEnd
	}
	return end, closed
}

// innerQuote returns the length of SQL's or a shell's way to put a quote between quotes, or 0.
func (s *search) innerQuote(open, at int) int {
	text, quote := s.Text, s.Text[open]
	switch {
	case ascii.Has(text, at, `'"'"'`):
		return len(`'"'"'`)
	case ascii.Has(text, at, `'''`) && s.Wrap(at+1) != s.Wrap(at): // '\''
		return len(`'''`)
	case ascii.Byte(text, at+1) == quote && s.Wrap(at+1) == s.Wrap(at) && s.Wrap(at) == s.Wrap(open):
		return len(`''`)
	}
	return 0
}

// lineEnd returns the end of the line, or of the string, that holds a place.
func (s *search) lineEnd(start int, wrap view.Wrap) int {
	text, end := s.Text, start
	for end < len(text) && (s.StartsOpaque(end) || (!lineBreak[text[end]] || !s.Wrap(end).Within(wrap)) && !s.EndsString(end, start)) {
		end = s.Next(end)
	}
	s.budget.Spend(end - start)
	return end
}

// opensQuote reports whether a quoted value starts at a place, and not the end of the string around its key.
func (s *search) opensQuote(at int) bool {
	return ascii.Quote.At(s.Text, at) && !s.StartsOpaque(at) && !s.EndsString(at, at)
}
