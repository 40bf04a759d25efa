package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

var (
	betweenPairs = ascii.Space.With(",")
	nameWords    = ascii.WordsOf("name key id type parameterkey")
	beforeName   = ascii.Quote.With(" :=>")
	tagRest      = ascii.Alnum.With(` _-.:="'/#`)
	typingCalls  = []string{").fill(", ").type(", ").sendkeys(", ").send_keys(", ")).sendkeys(", ").presssequentially("}
)

// pairedValue handles a name that is itself a value, with the secret in the place after it.
func (s *search) pairedValue(k key, at int) bool {
	text, quoted := s.Text, at > k.End
	wrap := s.wrapAround(k, k.End)
	if s.isNamed(k) {
		if ascii.Has(text, at, "\r\n\r\n") { // a part of a multipart form
			s.restOfLine(k, at+len("\r\n\r\n"), wrap)
			return true
		}
		return s.valueEntry(k, at)
	}
	if !quoted {
		return s.tuple(k, at, wrap)
	}
	if ascii.Has(text, at, ";s:") { // PHP's s:8:"password";s:3:"abc"
		s.value(k, ascii.Digit.Skip(text, at+len(";s:"), 8)+1, afterQuotedKey, wrap)
		return true
	}
	for _, call := range typingCalls {
		if ascii.HasFold(text, at, call) {
			s.value(k, at+len(call), afterQuotedKey, wrap)
			return true
		}
	}
	return ascii.Byte(text, at) == ',' && s.nextElement(k, at+1)
}

// tuple handles Erlang's {password,"x"}.
func (s *search) tuple(k key, at int, wrap view.Wrap) bool {
	if ascii.Byte(s.Text, k.Start-1) != '{' || ascii.Byte(s.Text, at) != ',' {
		return false
	}
	open := s.pastWrapper(s.skipBlanks(at+1, wrap))
	return s.opensQuote(open) && s.quoted(k, open, wrap) >= 0
}

// isNamed reports whether the key is the value of a name, as in "name": "DB_PASSWORD".
func (s *search) isNamed(k key) bool {
	end := beforeName.SkipBack(s.Text, k.Start, 8)
	return bytes.ContainsAny(s.Text[end:k.Start], ":=>") && nameWords.Has(s.Text[ascii.Letter.SkipBack(s.Text, end, 16):end])
}

// valueEntry finds the value of Kubernetes's {name: X, value: Y} and XML's <add key="X" value="Y">.
func (s *search) valueEntry(k key, at int) bool {
	text := s.Text
	if ascii.Has(text, at, "</") { // Hadoop's <name>X</name><value>Y</value>
		at = nameBytes.Skip(text, at+2, 16) + 1
	}
	at = betweenPairs.Skip(text, min(at, len(text)), 64)
	if ascii.Quote.At(text, at) || ascii.Byte(text, at) == '<' {
		at++
	} else if ascii.Byte(text, at) == '>' { // <entry key="password">x</entry>
		return s.element(k, at+1)
	}
	if ascii.Has(text, at, "string>") { // a property list
		return s.element(k, at+len("string>"))
	}
	if n := bytes.Index(text[at:tagRest.Skip(text, at, 128)], []byte(" value=")); n > 0 && s.inTag(k) {
		at += n + 1
	}
	if ascii.HasFold(text, at, "parameter") {
		at += len("parameter")
	}
	if !ascii.HasFold(text, at, "value") || nameBytes.At(text, at+len("value")) {
		return false
	}
	k.Span = Span{Start: at, End: at + len("value")}
	return s.assigned(k)
}

// inTag reports whether a key is among the attributes of an XML tag.
func (s *search) inTag(k key) bool {
	return ascii.Byte(s.Text, tagRest.SkipBack(s.Text, k.Start, 128)-1) == '<'
}

// nextElement handles ["--password", "x"] and ('password', 'x').
func (s *search) nextElement(k key, at int) bool {
	text := s.Text
	at = ascii.Space.Skip(text, at, 32)
	if ascii.Has(text, at, "b'") {
		at++
	}
	if !ascii.Quote.At(text, at) {
		return false
	}
	opening := k.Start
	if ascii.Byte(text, opening-1) == '#' {
		opening--
	}
	if ascii.Has(text, opening-2, "b'") {
		opening--
	}
	isFlag := text[k.Start] == '-'
	if before := ascii.Byte(text, opening-2); !isFlag && before != '(' && before != '[' {
		return false
	}
	wrap := s.wrapAround(k, k.End)
	end, closed := s.quotedEnd(at, wrap)
	after := ascii.Byte(text, end+1)
	switch {
	case !closed || after == ':' || isFlag && ascii.Has(text, at+1, "--"):
		return false
	case isFlag:
	case after != ')' && after != ']':
		return false
	case k.rule == assignment: // ["password", "email"] is a list of names
		k.expects = max(k.expects, aToken)
	case k.rule != authorization:
		return false
	}
	s.value(k, at, afterQuotedKey, wrap)
	return true
}

// markup handles <password>x</password> and setPassword("x").
func (s *search) markup(k key) bool {
	text := s.Text
	if ascii.Byte(text, k.End) == '(' && ascii.Quote.At(text, k.End+1) && k.expects == aPassword {
		s.value(k, k.End+1, afterQuotedKey, s.wrapAround(k, k.End))
		return true
	}
	start := k.Start
	if ascii.Byte(text, start-1) == ':' { // a namespace
		start = nameBytes.SkipBack(text, start-1, 16)
	}
	if ascii.Byte(text, start-1) != '<' {
		return false
	}
	end := k.End
	if ascii.Byte(text, end) == ' ' {
		end = tagRest.Skip(text, end, 256)
	}
	return ascii.Byte(text, end) == '>' && text[end-1] != '/' && s.element(k, end+1)
}

const maxElement = 8 << 10

// element matches the content of an XML element, which starts at a place.
func (s *search) element(k key, start int) bool {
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
			return false
		}
	}
	s.budget.Spend(end - start)
	if end = max(start, ascii.Space.SkipBack(text, end, 64)); k.rule == authorization {
		s.header(k, start, afterColon, wrap)
	} else if fits(text[start:end], k.expects) {
		s.report(k.rule, start, end)
	}
	return true
}

// isTag reports whether an opening or closing XML tag starts at a place.
func isTag(text []byte, at int) bool {
	if at++; ascii.Byte(text, at) == '/' {
		at++
	}
	return ascii.Letter.At(text, at) && ascii.Byte(text, tagRest.Skip(text, at, 256)) == '>'
}
