package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

var loginTriggers = []trigger{
	{keywords: "auth( auth=( credential( credentials( login(", serves: []builtinID{assignment}, find: (*search).loginCall},
	{keywords: `auth␣ pass␣ login␣ "auth`, serves: []builtinID{enteredCredential}, inAnyFrame: isNoVerb, find: (*search).protocolLogin},
}

// loginCall matches the second of a call's two strings: HTTPBasicAuth('user', 'secret').
func (s *search) loginCall(start, open int) {
	if !s.opensQuote(open) {
		return
	}
	wrap := s.Ambient(start).Max(s.Wrap(open))
	user, _ := s.quotedEnd(open, wrap)
	if open = s.skipBlanks(user+2, wrap); ascii.Byte(s.Text, user+1) != ',' || !s.opensQuote(open) {
		return
	}
	if end, closed := s.quotedEnd(open, wrap); closed && ascii.Byte(s.Text, end+1) == ')' && !isNonValue(s.Text[open+1:end]) {
		s.report(assignment, open+1, end)
	}
}

// isNoVerb reports a word that is no command of a protocol: one in capitals, or quoted as Redis's MONITOR does.
func isNoVerb(text []byte, start, end int) bool {
	if text[start] == '"' {
		return !ascii.Has(text, end, `" "`) && !opensEscape.At(text, end) && !opensEscape.At(text, end+1)
	}
	return !ascii.Upper.All(text[start : end-1])
}

var mechanisms = ascii.WordsOf("plain login xoauth2 oauthbearer")

// protocolLogin matches the password in a trace of Redis's or SMTP's AUTH, FTP's or POP's PASS, and IMAP's LOGIN.
func (s *search) protocolLogin(start, end int) {
	text := s.Text
	if nameBytes.At(text, start-1) || isNoVerb(text, start, end) {
		return
	}
	if text[start] == '"' {
		start++
	} else {
		end--
	}
	c := s.commandAfter(start, end)
	values, count := c.operands()
	if count == 0 {
		return
	}
	first, value := s.at(values[0]), values[min(count, 2)-1]
	word := s.at(value)
	ok := looksLikeToken(word) && ascii.Lower.Count(word) > 0 && !startsPair(word, 0) && !isFileOrAddress(word)
	switch verb := ascii.Fold(text[start]); {
	case verb == 'p': // a test's verdict has no prompt before it
		ok = ok && count == 1 && (ascii.Has(text, start-2, "> ") || ascii.Has(text, start-3, "C: ") || ascii.Has(text, start-3, `, "`))
	case verb == 'l':
		ok = ok && count == 2 && followsTag(text, start)
	case c.isList && ascii.Has(text, start-3, `] "`):
		ok = true
	case !mechanisms.Has(first):
		ok = ok && !bytes.ContainsAny(word, ":/") && (count == 1 || count == 2 && !looksEnglish(first) && !ascii.Upper.All(first))
	}
	if ok && !isNonValue(word) {
		s.report(enteredCredential, value.Start, value.End)
	}
}

// followsTag reports whether the tag of an IMAP command, such as a001, comes before a place.
func followsTag(text []byte, at int) bool {
	end := max(0, at-1)
	tag := text[ascii.Alnum.SkipBack(text, end, 8):end]
	return len(tag) > 1 && ascii.Letter[tag[0]] && ascii.Digit.All(tag[1:])
}
