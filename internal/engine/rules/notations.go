package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

var (
	tagRest     = ascii.Alnum.With(` _-.:="'/#`)
	columnList  = names.Bytes.With(`, "`)
	typingCalls = []string{").fill(", ").type(", ").sendkeys(", ").send_keys(", ")).sendkeys(", ").presssequentially("}
)

// otherNotation handles the ways of giving a name its value that have no separator. The name ends at a place, after its quote if it has one.
func (s *search) otherNotation(k key, at int, quoted bool) bool {
	text, opener := s.Text, ascii.Byte(s.Text, k.Start-1)
	literalAt := func(value int) bool {
		s.value(k, value, inCode, s.wrapAround(k, k.End))
		return true
	}
	switch c := ascii.Byte(text, at); {
	case quoted && ascii.Has(text, at, "\r\n\r\n") && ascii.Has(text, k.Start-len(`name="`), "name="): // a part of a multipart form
		start := at + len("\r\n\r\n")
		if end := s.lineEnd(start, s.wrapAround(k, k.End)); k.accepts(text[start:end]) {
			s.report(k.rule, start, end)
		}
		return true
	case quoted && ascii.Has(text, at, ";s:"): // PHP's s:8:"password";s:3:"abc"
		return literalAt(ascii.Digit.Skip(text, at+len(";s:"), 8) + 1)
	case quoted && c == ')':
		for _, call := range typingCalls {
			if ascii.HasFold(text, at, call) {
				return literalAt(at + len(call))
			}
		}
	case quoted:
	case opener == '(' && ascii.Has(text, at, ") = '"): // lower(token) = 'x'
		return literalAt(at + len(") = "))
	case c == ',' && opener == '{' && s.opensQuote(s.pastStringPrefix(ascii.Blank.Skip(text, at+1, 1))): // Erlang's {password,"x"}
		return literalAt(ascii.Blank.Skip(text, at+1, 1))
	case c == '(' && ascii.Quote.At(text, at+1) && (k.isPassword() && !holdsAny(k.name, getters) || bytes.HasSuffix(k.name, []byte(".equals"))): // setPassword("x")
		return literalAt(at + 1)
	case c == '(' && ascii.Upper[text[k.Start]] && k.isSure(): // SecretKey(x)
		if st, ok := s.structureAt(k.Start); ok && st.flat {
			s.readUnder(k.atLeast(names.Token), st)
		}
	case c == ')' || c == ',':
		return s.duplicateKey(k)
	}
	return !quoted && s.element(k)
}

var visibility = ascii.Alnum.With(`_:"\`)

// subscriptKey reads a key as PHP prints it: [name] =>, ["name"]=> or [name:Class:private] =>. It returns the end of the arrow, or 0.
func subscriptKey(text []byte, open int) (name Span, end int) {
	if ascii.Byte(text, open) != '[' {
		return Span{}, 0
	}
	name.Start = ascii.Quote.Skip(text, open+1, 1)
	name.End = names.Bytes.Skip(text, name.Start, names.MaxLength)
	closer := visibility.Skip(text, name.End, names.MaxLength)
	arrow := ascii.Blank.Skip(text, min(closer+1, len(text)), 1)
	if name.End == name.Start || ascii.Byte(text, closer) != ']' || !ascii.Has(text, arrow, "=>") {
		return Span{}, 0
	}
	return name, arrow + len("=>")
}

// opensArray knows the word with which PHP's print_r announces the lines below.
func opensArray(text []byte, at int) bool {
	return ascii.Has(text, at-len("=> "), "=> Array") && endsLine(text, at+len("Array"))
}

// barEnd returns the end of the line that parts a table's cells, if one is at a place, or else the place.
func barEnd(text []byte, at int) int {
	for _, bar := range [...]string{"|", "│"} {
		if ascii.Has(text, at, bar) {
			return at + len(bar)
		}
	}
	return at
}

// cell handles a table that has a name and its value in each row: password | x.
func (s *search) cell(k key, bar int, wrap view.Wrap) bool {
	text := s.Text
	start := barEnd(text, bar)
	if !k.isSure() || bar == k.End || start == bar || ascii.Byte(text, start) != ' ' {
		return false
	}
	value, end := s.loneValue(s.skipBlanks(start, wrap), wrap)
	end = barEnd(text, s.skipBlanks(end, wrap))
	k = k.atLeast(names.Token)
	if k.loose = true; s.isLastOnLine(value, end, wrap) && k.accepts(s.at(value)) && !s.set.isName(s.at(value)) {
		s.report(k.rule, value.Start, value.End)
	}
	return true
}

// duplicateKey handles PostgreSQL's Key (user_id, token)=(7, x).
func (s *search) duplicateKey(k key) bool {
	text := s.Text
	open, end := columnList.SkipBack(text, k.Start, 128), columnList.Skip(text, k.End, 128)
	if ascii.Byte(text, open-1) != '(' || !ascii.Has(text, end, ")=(") {
		return false
	}
	value := Span{Start: end + len(")=(")}
	value.End = value.Start + max(0, bytes.LastIndexByte(text[value.Start:min(s.lineEnd(value.Start, s.wrapAround(k, k.End)), value.Start+maxElement)], ')'))
	for range bytes.Count(text[open:k.Start], []byte(",")) {
		value.Start += max(0, bytes.Index(s.at(value), []byte(", "))+len(", "))
		value.Start = min(value.Start, value.End)
	}
	if n := bytes.Index(s.at(value), []byte(") ")); n >= 0 {
		value.End = value.Start + n
	}
	if n := bytes.Index(s.at(value), []byte(", ")); n >= 0 && text[k.End] == ',' {
		value.End = value.Start + n
	}
	if k.accepts(s.at(value)) {
		s.report(k.rule, value.Start, value.End)
	}
	return true
}

// element handles <password>x</password>, and <password> with elements in it.
func (s *search) element(k key) bool {
	text, start, end := s.Text, k.Start, k.End
	if ascii.Byte(text, start-1) == ':' { // a namespace
		start = names.Bytes.SkipBack(text, start-1, 16)
	}
	if ascii.Byte(text, start-1) != '<' {
		return false
	}
	if ascii.Byte(text, end) == ' ' {
		end = tagRest.Skip(text, end, 256)
	}
	if ascii.Byte(text, end) != '>' || text[end-1] == '/' {
		return false
	}
	content, closer := s.elementText(end + 1)
	switch {
	case closer < 0:
		s.readsDump = s.readsDump || isTag(text, ascii.Space.Skip(text, end+1, 64))
		return false
	case k.kind.IsHeader():
		s.header(k, content.Start, afterColon, s.Ambient(end).Max(s.Wrap(end)))
	case k.accepts(s.at(content)):
		s.report(k.rule, content.Start, content.End)
	}
	return true
}

const maxElement = 8 << 10

// elementText returns the text of an XML element whose content starts at a place, and where its closing tag starts.
// That is -1 if it holds anything but text.
func (s *search) elementText(start int) (content Span, closingTag int) {
	text, wrap := s.Text, s.Ambient(start).Max(s.Wrap(start-1))
	start = ascii.Space.Skip(text, start, 64)
	closer := "</"
	if ascii.Has(text, start, "<![CDATA[") {
		start, closer = start+len("<![CDATA["), "]]>"
	}
	end := start
	for ; !ascii.Has(text, end, closer) || !s.Wrap(end).Within(wrap); end = s.Next(end) {
		if end >= min(len(text), start+maxElement) || s.EndsString(end, start) ||
			closer == "</" && text[end] == '<' && s.Wrap(end).Within(wrap) && isTag(text, end) {
			s.budget.Spend(end - start)
			return Span{}, -1
		}
	}
	s.budget.Spend(end - start)
	if closingTag = end; closer != "</" {
		closingTag += len(closer)
	}
	return Span{Start: start, End: max(start, ascii.Space.SkipBack(text, end, 64))}, closingTag
}

// isTag reports whether an opening or closing XML tag starts at a place.
func isTag(text []byte, at int) bool {
	if ascii.Byte(text, at) != '<' {
		return false
	}
	if at++; ascii.Byte(text, at) == '/' {
		at++
	}
	return ascii.Letter.At(text, at) && ascii.Byte(text, tagRest.Skip(text, at, 256)) == '>'
}
