package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

var (
	stringPrefixes = ascii.WordsOf("b u r n e l")
	typeName       = ascii.Letter.With(".:_")
	blockHeader    = ascii.Of("-+")
)

// value matches the value of a key, which starts at a place.
func (s *search) value(k key, at int, style style, wrap view.Wrap) {
	text := s.Text
	if at >= len(text) {
		return
	}
	if at = s.pastWrapper(at); text[at] == '[' && !s.StartsOpaque(at) {
		if first := s.skipSpace(at+1, wrap); s.opensQuote(first) {
			s.list(k, first, wrap)
			return
		}
		if style == afterQuotedKey || k.rule == authorization {
			at, style = s.skipSpace(at+1, wrap), max(style, afterQuotedKey)
		}
	}
	switch {
	case k.rule == authorization:
		s.header(k, at, style, wrap)
	case s.opensQuote(at) && s.quoted(k, at, wrap) >= 0:
	case style == afterLabel && s.blockScalar(k, at, wrap):
	case k.expects == aPhrase && style == afterLabel || k.expects == aNumber:
		s.spacedValue(k, at, style, wrap)
	default:
		s.unquoted(k, at, style, wrap)
	}
}

// pastWrapper steps over what a language puts before a string: b'x', Some("x"), []string{"x"}, Erlang's <<"x">>, PHP's string(1) "x".
func (s *search) pastWrapper(at int) int {
	text := s.Text
	if stringPrefixes.Has(text[at:min(at+1, len(text))]) && s.opensQuote(at+1) && s.Text[at+1] == '\'' {
		return at + 1
	}
	if ascii.Has(text, at, `<<"`) {
		return at + len("<<")
	}
	if ascii.Has(text, at, "string(") {
		if size := ascii.Digit.Skip(text, at+len("string("), 8); ascii.Has(text, size, `) "`) {
			return size + len(") ")
		}
	}
	end := at
	if ascii.Has(text, end, "[]string") {
		end += len("[]")
	}
	for range 3 {
		name := typeName.Skip(text, end, 48)
		if c := ascii.Byte(text, name); name == end || c != '(' && c != '{' || !ascii.Upper[text[end]] && !ascii.Has(text, end, "string") {
			break
		}
		if end = name + 1; s.opensQuote(end) {
			return end
		}
	}
	return at
}

// quoted matches the string that opens at a place and returns its end, or -1 if the quote is only a value's first byte.
func (s *search) quoted(k key, open int, wrap view.Wrap) int {
	if triple := s.Text[open:min(open+3, len(s.Text))]; bytes.Count(triple, triple[:1]) == 3 && ascii.Alnum.At(s.Text, open+3) {
		end := s.lineEnd(open+3, wrap)
		if n := bytes.Index(s.Text[open+3:end], triple); n > 0 {
			s.report(k.rule, open+3, open+3+n)
			return open + 5 + n
		}
	}
	end, closed := s.quotedEnd(open, wrap)
	if !closed && s.isEncodedByte(open, wrap) {
		return -1
	}
	if value := s.Text[open+1 : end]; fits(value, k.expects) && !isLocation(s.Text[k.Start:k.End], value) {
		s.report(k.rule, open+1, end)
	}
	return end
}

// list matches each string of an array.
func (s *search) list(k key, open int, wrap view.Wrap) {
	for s.opensQuote(open) {
		end, _ := s.quotedEnd(open, wrap)
		if k.rule == authorization {
			s.header(k, open, afterQuotedKey, wrap)
		} else {
			s.quoted(k, open, wrap)
		}
		if ascii.Byte(s.Text, end+1) != ',' {
			return
		}
		open = s.skipSpace(end+2, wrap)
	}
}

func (s *search) unquoted(k key, start int, style style, wrap view.Wrap) {
	text := s.Text
	if start < int(s.passed.reported[k.rule]) && style == afterEquals || !s.StartsOpaque(start) && startsObject(text, start, style, k.expects) {
		return
	}
	end := s.wordEnd(start, style, wrap)
	if style == afterEquals && ascii.Byte(text, start) == '{' { // ODBC's Pwd={a;b c}
		rest := text[start:min(len(text), start+128)]
		if n := bytes.Index(rest, []byte("};")); n > 0 && !bytes.ContainsAny(rest[:n], "\"\n") {
			end = max(end, start+n+1)
		}
	}
	if ascii.Byte(text, start) == '[' && ascii.Byte(text, end) == ']' && !s.StartsOpaque(start) {
		start++
	}
	if start >= end || isLocation(text[k.Start:k.End], text[start:end]) || !fits(beforePunctuation(text[start:end]), k.expects) {
		return
	}
	if isSyntax(s.at(k.Span), text[start:end], style, k.expects) {
		return
	}
	if (style == afterLabel || style == afterFlag) && !s.StartsOpaque(start) && s.readsAsProse(k, Span{Start: start, End: end}, style) {
		return
	}
	if style == afterLabel && (ascii.HasFold(text, k.End-len("phrase"), "phrase") || ascii.HasFold(text, k.End-len("mnemonic"), "mnemonic")) {
		end = phraseEnd(text, end)
	}
	s.report(k.rule, start, end)
	if style == afterEquals {
		s.passed.reported[k.rule] = int32(end)
	}
}

// phraseEnd returns the end of the words that follow a place, up to the next key.
func phraseEnd(text []byte, end int) int {
	const longestPhrase = 24
	for range longestPhrase {
		word := wordAfter(text, end)
		if word.Start == word.End || startsEntry(text, word.Start) {
			break
		}
		end = ascii.Alnum.Skip(text, word.End, 32)
	}
	return end
}

// isSyntax knows a query's parameter (token = :token), a package (jwt:amd64, jwt:api:1.0) and PAM's (passwd:session):.
func isSyntax(name, word []byte, style style, expects expects) bool {
	if style != afterColon {
		return (word[0] == ':' || word[0] == '@') && bytes.EqualFold(beforePunctuation(word[1:]), name)
	}
	word = word[:min(len(word), maxInspected)]
	version := word[bytes.LastIndexByte(word, ':')+1:]
	return jargon.Has(word) || string(word) == "all" || bytes.HasSuffix(word, []byte("):")) ||
		expects == aSecret && bytes.IndexByte(version, '.') > 0 && isMeasure(version)
}

// beforePunctuation is the part of a word that says whether it is a value: the null of "null,user=bob".
func beforePunctuation(word []byte) []byte {
	if n := bytes.IndexByte(word[:min(len(word), maxInspected)], ','); n >= 0 && startsEntry(word, n+1) {
		word = word[:n]
	}
	return word[:trailers.SkipBack(word, len(word), 8)]
}

// blockScalar matches the lines under YAML's "key: |".
func (s *search) blockScalar(k key, at int, wrap view.Wrap) bool {
	text := s.Text
	if c := ascii.Byte(text, at); c != '|' && c != '>' {
		return false
	}
	at = blockHeader.Skip(text, at+1, 1)
	if !lineBreak.At(text, at) {
		return false
	}
	for indent := 0; lineBreak.At(text, at); {
		line := lineBreak.Skip(text, at, 2)
		start := ascii.Blank.Skip(text, line, 80)
		if start == line || start-line < indent {
			break
		}
		if indent == 0 {
			indent = start - line
		}
		at = s.lineEnd(start, wrap)
		s.report(k.rule, start, at)
	}
	return true
}

func (s *search) restOfLine(k key, start int, wrap view.Wrap) {
	if end := s.lineEnd(start, wrap); fits(s.Text[start:end], k.expects) {
		s.report(k.rule, start, end)
	}
}

// spacedValue matches an unquoted value of several words: a name, an address, a number in groups.
func (s *search) spacedValue(k key, start int, style style, wrap view.Wrap) {
	text := s.Text
	end := s.wordEnd(start, max(style, afterColon), wrap)
	for range 6 {
		next := end + 1
		if ascii.Byte(text, end) != ' ' || startsEntry(text, next) ||
			!ascii.Digit.At(text, next) && (k.expects == aNumber || !ascii.Upper.At(text, next)) {
			break
		}
		end = s.wordEnd(next, afterColon, wrap)
	}
	if style == afterQuotedKey {
		end = s.wordEnd(start, style, wrap)
	}
	if fits(text[start:end], k.expects) {
		s.report(k.rule, start, end)
	}
}
