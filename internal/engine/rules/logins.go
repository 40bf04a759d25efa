package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

var loginTriggers = []trigger{
	{keywords: "auth( auth=( credential( credentials( login(", serves: []builtinID{assignment}, find: (*search).loginCall},
	{keywords: `auth pass␣ login␣`, serves: []builtinID{enteredCredential}, guard: isVerb, find: (*search).protocolLogin},
}

// loginCall matches the second of a call's two strings: HTTPBasicAuth('user', 'secret').
func (s *search) loginCall(start, open int) {
	wrap, user := s.Ambient(start).Max(s.Wrap(open-1)).Max(s.Wrap(open)), identifier.Skip(s.Text, open, 64)-1
	isVariable := user >= open
	if s.opensQuote(open) {
		user, _ = s.quotedEnd(open, wrap)
	} else if !isVariable {
		return
	}
	if open = s.skipBlanks(user+2, wrap); ascii.Byte(s.Text, user+1) != ',' || !s.opensQuote(open) {
		return
	}
	if end, closed := s.quotedEnd(open, wrap); closed && ascii.Byte(s.Text, end+1) == ')' && !isNonValue(s.Text[open+1:end]) &&
		(!isVariable || looksLikeToken(s.Text[open+1:end])) {
		s.report(assignment, open+1, end)
	}
}

// isVerb reports a command of a protocol: a word in capitals, or one that is quoted or on its own line, as in Redis's traces.
func isVerb(text []byte, start, end int) (read Span, ok bool) {
	after := ascii.Byte(text, end)
	isCapitals := ascii.Upper.All(text[start:start+len("AUTH")]) && (text[end-1] == ' ' || after == ' ')
	return Span{Start: start, End: end}, !names.Bytes.At(text, start-1) && (isCapitals || after == '"' || after == '\\' || after == '\r')
}

var mechanisms = ascii.WordsOf("plain login xoauth2 oauthbearer")

// protocolLogin matches the password in a trace of Redis's or SMTP's AUTH, FTP's or POP's PASS, and IMAP's LOGIN.
func (s *search) protocolLogin(start, end int) {
	text := s.Text
	if text[end-1] == ' ' {
		end--
	}
	if ascii.Has(text, end, "\r\n$") {
		s.redisAuth(start, end)
		return
	}
	isQuoted := ascii.Has(text, end, `" "`)
	if !isQuoted && !ascii.Upper.All(text[start:end]) {
		return
	}
	c := s.readArguments(Span{Start: start, End: end})
	values, count := c.operands()
	if count == 0 {
		return
	}
	first, value := c.text(values[0]), values[min(count, 2)-1]
	word := c.text(value)
	ok := looksLikeToken(word) && ascii.Lower.Count(word) > 0 && !startsPair(word, 0) && !isFileOrAddress(word)
	switch verb := ascii.Fold(text[start]); {
	case verb == 'p': // a test's verdict has no prompt before it
		ok = ok && count == 1 && (ascii.Has(text, start-2, "> ") || ascii.Has(text, start-3, "C: ") || ascii.Has(text, start-3, `, "`))
	case verb == 'l':
		ok = ok && count == 2 && followsTag(text, start)
	case isQuoted && ascii.Has(text, start-3, `] "`):
		ok = true
	case !mechanisms.Has(first):
		ok = ok && !bytes.ContainsAny(word, ":/") && (count == 1 || count == 2 && !looksEnglish(first) && !ascii.Upper.All(first))
	}
	if ok && !isNonValue(word) {
		s.reportParts(enteredCredential, c, []part{value})
	}
}

// redisAuth matches the last argument of AUTH as Redis's protocol sends it: *2 $4 AUTH $6 secret, each on a line.
func (s *search) redisAuth(start, at int) {
	text, count := s.Text, 1
	if ascii.Has(text, start-len("*3\r\n$4\r\n"), "*3") { // it has a user too
		count++
	}
	var value Span
	for range count {
		size := ascii.Digit.Skip(text, min(at+len("\r\n$"), len(text)), 6)
		if !ascii.Has(text, at, "\r\n$") || !ascii.Has(text, size, "\r\n") {
			return
		}
		value.Start = size + len("\r\n")
		value.End = s.lineEnd(value.Start, s.Wrap(at))
		at = value.End
	}
	if !isNonValue(s.at(value)) {
		s.report(enteredCredential, value.Start, value.End)
	}
}

// followsTag reports whether the tag of an IMAP command, such as a001, comes before a place.
func followsTag(text []byte, at int) bool {
	end := max(0, at-1)
	tag := text[ascii.Alnum.SkipBack(text, end, 8):end]
	return len(tag) > 1 && ascii.Letter[tag[0]] && ascii.Digit.All(tag[1:])
}
