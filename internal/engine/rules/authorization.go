package rules

import (
	"bytes"
	"encoding/base64"
	"slices"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

var (
	schemes = ascii.WordsOf(`basic bearer token negotiate ntlm kerberos apikey api-key key bot ssws oauth digest hawk signature dpop jwt
		splunk aws aws4-hmac-sha256 sharedkey sharedkeylite sharedaccesssignature private-token mac client-id`)
	// secretParameters are those of a scheme's name=value pairs that prove who is asking.
	secretParameters = ascii.WordsOf("response signature sig mac token key oauth_signature oauth_token")
	cookieName       = names.Bytes.With("$!#*+^|~[]:@")
	betweenParams    = ascii.Blank.With(",&")
)

// header matches the credentials in the value of an Authorization or Cookie header.
func (s *search) header(k key, at int, style style, wrap view.Wrap) {
	quoted := s.opensQuote(at)
	if quoted {
		wrap = wrap.Max(s.Wrap(at)).Max(s.Ambient(at + 1))
		at++
	}
	if k.kind != names.Authorization {
		s.cookies(k, at, wrap)
		return
	}
	text := s.Text
	schemeEnd := names.Bytes.Skip(text, at, 32)
	known := schemes.Has(text[at:schemeEnd])
	start := s.skipBlanks(schemeEnd, wrap.Max(s.Wrap(schemeEnd)))
	if known && start == schemeEnd && ascii.Byte(text, start) == '+' {
		start++
	}
	if start == schemeEnd || !known && !isPlainWord(text[at:schemeEnd]) {
		start, known = at, false
	}
	if known && s.parameters(start, wrap) {
		return
	}
	if s.opensQuote(start) {
		s.quoted(key{rule: authorization, kind: names.Password}, start, wrap)
		return
	}
	end := s.wordEnd(start, headerStyle(style, quoted), wrap)
	word := text[start:end]
	isWhole := start == at && (quoted || style == afterQuotedKey) && ascii.Byte(text, end) != ' '
	if _, isStructure := s.structureAt(start); isStructure || isNonValue(word) {
		return
	}
	if known && !looksEnglish(word) || looksLikeToken(word) && !startsPair(word, 0) || isWhole && !isPlainWord(word) && len(word) >= 6 {
		s.report(authorization, start, end)
	}
}

// headerStyle keeps a header's credentials out of the brackets and commas of a dump, which no scheme uses.
func headerStyle(style style, quoted bool) style {
	if style == afterQuotedKey && !quoted {
		return style
	}
	return afterColon
}

// parameters matches the proofs among a scheme's name=value pairs, and reports whether there were pairs.
func (s *search) parameters(at int, wrap view.Wrap) (found bool) {
	text := s.Text
	for n := 0; n < 16 && startsPair(text, at); n++ {
		name := text[at:pairName.Skip(text, at, 48)]
		start := at + len(name) + 1
		end := s.wordEnd(start, afterQuotedKey, wrap)
		if at = end; s.opensQuote(start) {
			end, _ = s.quotedEnd(start, wrap)
			start, at = start+1, min(end+1, len(text))
		}
		if start == end && n == 0 {
			return false
		}
		if secretParameters.Has(name) && !isNonValue(text[start:end]) {
			s.report(authorization, start, end)
		}
		at, found = betweenParams.Skip(text, at, 4), true
	}
	return found
}

// cookies matches each cookie's value. After Set-Cookie's first come only its attributes.
func (s *search) cookies(k key, at int, wrap view.Wrap) {
	text := s.Text
	if at < s.passed.cookies {
		return
	}
	for first := true; ; first = false {
		equals := s.Skip(cookieName, at)
		s.budget.Spend(equals - at)
		if equals == at || ascii.Byte(text, equals) != '=' || first && equals-at >= 20 && !ascii.Alnum.At(text, equals+1) {
			if end := s.wordEnd(at, afterColon, wrap); first && looksRandom(text[at:end]) && !ascii.Has(text, at, "0x") {
				s.report(authorization, at, end)
			}
			return
		}
		wrap = wrap.Max(s.Wrap(equals))
		value, end := s.cookieValue(equals+1, wrap)
		if !isNonValue(s.at(value)) {
			s.report(authorization, value.Start, value.End)
		}
		if s.passed.cookies = end; k.kind == names.SetCookie || ascii.Byte(text, end) != ';' {
			return
		}
		at = s.skipBlanks(end+1, wrap)
	}
}

func (s *search) cookieValue(start int, wrap view.Wrap) (value Span, end int) {
	if s.opensQuote(start) && !s.isEncodedByte(start, wrap) {
		end, _ = s.quotedEnd(start, wrap)
		return Span{Start: start + 1, End: end}, min(end+1, len(s.Text))
	}
	end = s.wordEnd(start, afterColon, wrap)
	for at := start; at < end; at = s.Next(at) {
		if s.Text[at] == ';' && s.Wrap(at).Within(wrap) && !s.StartsOpaque(at) {
			end = at
		}
	}
	return Span{Start: start, End: end}, end
}

var bearerTrigger = trigger{keywords: "bearer", serves: []builtinID{authorization}, find: (*search).bearer}

var basicTrigger = trigger{keywords: "basic␣", serves: []builtinID{authorization}, find: (*search).basic}

// basic matches what follows a Basic that no header's name comes before, if it decodes to user:password.
func (s *search) basic(_, at int) {
	if end := ascii.Base64.Skip(s.Text, at, maxInspected); isBasicCredentials(s.Text[at:end]) {
		s.report(authorization, at, s.Skip(keyBytes, end))
	}
}

// isBasicCredentials reports base64 of user:password, in ASCII, UTF-8 or Latin-1.
func isBasicCredentials(word []byte) bool {
	var room [maxInspected]byte
	n, err := base64.RawStdEncoding.Decode(room[:], bytes.TrimRight(word[:min(len(word), maxInspected)], "="))
	user, password, ok := bytes.Cut(room[:n], []byte(":"))
	return err == nil && n >= 6 && ok && !slices.ContainsFunc(room[:n], func(c byte) bool { return c < ' ' || c == 0x7f }) &&
		(utf8.Valid(room[:n]) || 2*(ascii.Alnum.Count(user)+ascii.Alnum.Count(password)) > n && len(user) > 1 && ascii.Alnum.At(user, 0))
}

var bearerBytes = ascii.Base64.With("-._~=|:")

// bearer matches a token after a Bearer that no header's name comes before.
func (s *search) bearer(start, end int) {
	const longestWord = 20
	text := s.Text
	if c := ascii.Byte(text, end); c != ' ' && c != '+' || ascii.Alnum.At(text, start-1) {
		return
	}
	start = ascii.Blank.Skip(text, end+1, 4)
	end = s.Skip(bearerBytes, start)
	s.budget.Spend(end - start)
	word := bytes.TrimRight(text[start:end], ".:")
	if (len(word) >= 8 && looksLikeToken(word) || len(word) > longestWord && ascii.Letter.All(word)) && !startsPair(word, 0) {
		s.report(authorization, start, start+len(word))
	}
}
