package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

var urlTriggers = []trigger{
	{keywords: "://", serves: []builtinID{urlPassword, username}, guard: mayHaveUserinfo, find: (*search).userinfo},
	{keywords: "@tcp( @unix(", serves: []builtinID{urlPassword}, find: (*search).goDSN},
	{keywords: ":thin: :oci:", serves: []builtinID{urlPassword}, find: (*search).oracleDSN},
}

var (
	endsHost = ascii.Space.With(`/"?`)
	userName = names.Bytes.With("@+~$!*\\#")
)

const maxUserinfo = 4 << 10

// mayHaveUserinfo is false if a host, and perhaps a port, are all that comes before a URL's path.
func mayHaveUserinfo(text []byte, colon, start int) (read Span, ok bool) {
	end := hostEnd(text, start)
	return Span{Start: colon + 1, End: end}, end < len(text) && !endsHost[text[end]]
}

func hostEnd(text []byte, at int) int {
	if at = names.Bytes.Skip(text, at, 256); ascii.Byte(text, at) == ':' && ascii.Digit.At(text, at+1) {
		at = ascii.Digit.Skip(text, at+1, 5)
	}
	return at
}

// userinfo matches the password of scheme://user:password@host.
func (s *search) userinfo(colon, start int) {
	text := s.Text
	wrap := s.Ambient(colon).Max(s.Wrap(colon)).Max(s.Wrap(colon + 1))
	separator, at := s.splitUserinfo(start, wrap)
	switch {
	case at < 0 || ascii.Has(text, at, "@sha256:"): // an image's tag and digest
	case separator < 0 && looksRandom(text[start:at]): // https://TOKEN@host
		s.report(urlPassword, start, at)
	case separator < 0:
		s.report(username, start, at)
	case looksRandom(text[start:separator]) && (separator+1 == at || ascii.Has(text, separator, ":x-oauth-basic@")):
		s.report(urlPassword, start, separator)
	default:
		s.report(username, start, separator)
		s.reportPassword(separator+1, at)
	}
}

// splitUserinfo returns the first colon and the last at sign before the host, or -1.
// People leave /, ? and # unescaped in passwords, so those end the search only once an at sign was seen.
func (s *search) splitUserinfo(start int, wrap view.Wrap) (colon, at int) {
	text := s.Text
	colon, at = -1, -1
	i := start
	for ; i < min(len(text), start+maxUserinfo); i = s.Next(i) {
		c := text[i]
		if ascii.Alnum[c] || s.StartsOpaque(i) || !s.Wrap(i).Within(wrap) {
			continue
		}
		inPassword := colon >= 0 && at < colon
		if ascii.Space[c] || c == '"' || ascii.Has(text, i, "://") || c == '[' && i == start ||
			!inPassword && (c == '/' || c == '?' || c == '#' || c == '\'' || c == ',' || c == ';' || c == '<' || c == '>') && !s.passwordGoesOn(colon, at, i) {
			break
		}
		if c == ':' && colon < 0 {
			colon = i
		} else if c == '@' && (names.Bytes.At(text, i+1) || s.StartsOpaque(i+1) || bytes.IndexByte([]byte("[/($%{"), ascii.Byte(text, i+1)) >= 0) {
			at = i
		}
		if inPassword && c != '@' && i > colon+1 && i <= colon+6 && ascii.Digit.All(text[colon+1:i]) && bytes.IndexByte([]byte("/?,;"), c) >= 0 {
			break // it was a port
		}
	}
	s.budget.Spend(i - start)
	if colon > at {
		colon = -1
	}
	return colon, at
}

// passwordGoesOn reports whether what was taken for a host is more of a password, as in u:p@ss#1@db.
func (s *search) passwordGoesOn(colon, at, i int) bool {
	if colon < 0 || at < colon || bytes.ContainsAny(s.Text[at:i], ".:") {
		return false
	}
	end := userName.Skip(s.Text, i+1, 32)
	return s.Text[i] != '?' && bytes.IndexByte(s.Text[i:end], '@') >= 0
}

func (s *search) reportPassword(start, end int) {
	if !isNonValue(s.Text[start:end]) {
		s.report(urlPassword, start, end)
	}
}

// goDSN matches the password of user:password@tcp(host), the form of Go's MySQL driver.
func (s *search) goDSN(at, _ int) {
	start := notSpace.SkipBack(s.Text, at, 256)
	for opaque, ok := s.OpaqueAt(start - 1); ok && start > s.passed.url; opaque, ok = s.OpaqueAt(start - 1) {
		start = notSpace.SkipBack(s.Text, opaque.Start, 256)
	}
	start, s.passed.url = max(start, min(s.passed.url, at)), at
	colon := -1
	for i := start; i < at; i = s.Next(i) {
		switch c := s.Text[i]; {
		case s.StartsOpaque(i):
		case ascii.Has(s.Text, i, "://"), (c == ',' || c == '{' || c == ';') && startsEntry(s.Text, i+1):
			colon = -1 // what came before is another part of a dump
		case c == ':' && (colon < 0 || s.isKeyBefore(colon)):
			colon = i
		}
	}
	if colon >= 0 {
		s.reportPassword(colon+1, at)
	}
}

var dsnKeys = ascii.WordsOf("value dsn url uri source datasource")

// isKeyBefore tells the colon of Value:user:password from the user's.
func (s *search) isKeyBefore(colon int) bool {
	return dsnKeys.Has(s.Text[ascii.Letter.SkipBack(s.Text, colon, 16):colon])
}

// oracleDSN matches the password of jdbc:oracle:thin:user/password@host.
func (s *search) oracleDSN(_, start int) {
	slash := names.Bytes.Skip(s.Text, start, 64)
	if ascii.Byte(s.Text, slash) != '/' {
		return
	}
	end := s.wordEnd(slash+1, afterEquals, s.Ambient(start).Max(s.Wrap(slash)))
	if n := bytes.LastIndexByte(s.Text[slash:min(end, slash+maxInspected)], '@'); n > 0 {
		s.reportPassword(slash+1, slash+n)
	}
}
