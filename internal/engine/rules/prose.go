package rules

import (
	"bytes"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

// commonWords are what follows "password:" or "token is" in a message.
var commonWords = ascii.WordsOf(`a an the this that these those it its is was are were be been has have had not no cannot can can't
	could couldn't does doesn't did didn't do don't must may might should will won't would isn't wasn't
	and or but if when while because for from to of in on at by with without as into via per than then too very only also
	you your we our they their my i please try use see get post put read write open close dial stat exec fetch parse decode find
	error errors err failure fail fails ok okay success done good bad wrong weak strong short long old new same other
	valid correct incorrect unable mismatch match timeout deadline context permission access users
	unauthorized forbidden illegal unexpected internal eof rpc http https status code reason value string number object
	file flag option argument parameter field input name type keys tokens secrets json yaml bearer basic
	now still already never always just again here there all any some each one two more less first last next
	up down out over about after before until ready busy idle active inactive fresh stale sent found lost gone taken given
	reset change update refresh renew create delete check verify logout sync auto manual attempt
	secure insecure unsafe safe large small due near soon mandatory needed line command signature length size
	start stop begin end skip retry unavailable info warn debug`)

// commonNouns open a message too, but alone they are what people choose as a password.
var commonNouns = ascii.WordsOf("password secret token key default user client server request login auth cache local remote")

// jargon holds the words with digits that are said of credentials.
var jargon = ascii.WordsOf(`sha256 sha512 sha384 sha-256 sha-512 scram-sha-256 scram-sha-1 pbkdf2 argon2 argon2id base64 base32 oauth2 oauth1 x509
	ssh2 md5 sha1 utf8 utf-8 latin1 latin-1 utf-16 aes256 aes-256 ed25519 rsa2048 pkcs12 pkcs11 pkcs8 hs256 rs256 es256 ntlmv2 krb5 ipv4 ipv6 k8s 2fa amd64 arm64 i386 x86_64
	uint8array
	http/1.0 http/1.1 http/2 http/2.0 http/3 http/3.0`)

var (
	englishEndings = strings.Fields("ed ing ion ions ble ly ive ous ment ity ory ary ent ant ful ure ence ance error")
	introducers    = ascii.WordsOf("with and using new old temporary generated default admin root your")
)

// isPlainWord reports whether text is written as a word is: letters, with no capital after a small one.
func isPlainWord(word []byte) bool {
	for i, c := range word {
		if !wordBytes[c] || ascii.Upper[c] && ascii.Lower.At(word, i-1) {
			return false
		}
	}
	return true
}

func looksEnglish(word []byte) bool {
	if commonWords.Has(word) {
		return true
	}
	for _, ending := range englishEndings {
		if len(word) > len(ending)+2 && ascii.HasFold(word, len(word)-len(ending), ending) {
			return isPlainWord(word)
		}
	}
	return false
}

// wordBefore returns the word that ends one space before a place.
func wordBefore(text []byte, at int) Span {
	if ascii.Byte(text, at-1) != ' ' {
		return Span{Start: at, End: at}
	}
	return Span{Start: ascii.Letter.SkipBack(text, at-1, 16), End: at - 1}
}

// wordAfter returns the word that starts one space after a place.
func wordAfter(text []byte, at int) Span {
	if ascii.Byte(text, at) != ' ' {
		return Span{Start: at, End: at}
	}
	return Span{Start: at + 1, End: ascii.Letter.Skip(text, at+1, 16)}
}

func (s *search) at(span Span) []byte { return s.Text[span.Start:span.End] }

// readsAsProse tells "secret: not found" from "secret: tulip", where only a space stands before the value.
func (s *search) readsAsProse(k key, value Span, style style) bool {
	text := s.Text
	word := bytes.TrimRight(text[value.Start:min(value.End, value.Start+maxInspected)], ".,;!?)")
	next := wordAfter(text, value.End)
	goesOn := next.End > next.Start && !startsEntry(text, next.Start)
	before := s.at(wordBefore(text, k.Start))
	inSentence := style == afterLabel && len(before) > 0 && !introducers.Has(before) && !ascii.Upper.All(before)
	switch {
	case style == afterQuotedKey:
		return goesOn && (looksEnglish(word) || ascii.Lower.All(word) && len(s.at(wordBefore(text, max(0, k.Start-1)))) > 0)
	case len(word) == 0 || bytes.Contains(word, []byte("://")) || jargon.Has(word):
		return true
	case word[len(word)-1] == ':' && names.Bytes.All(word[:len(word)-1]): // the next link of an error, or the next key
		return true
	case startsPair(word, 0) && isPlainWord(word[:bytes.IndexByte(word, '=')]) && word[len(word)-1] != '=':
		return style == afterLabel
	case style == afterLabel && bytes.EqualFold(s.at(k.Span), []byte("auth")) && bytes.ContainsAny(word, "(["): // a component: auth: ldap(bob,192.0.2.7)
		return true
	case string(s.at(k.Span)) == "PASS": // a test's verdict
		return true
	case k.isSure() && inSentence && resourceName.All(word) && ascii.HasFold(text, k.End-len("secret"), "secret"):
		return !looksRandom(word) && bytes.ContainsAny(word, "-.") || isPlainWord(word)
	case isMeasure(word) && (goesOn || inSentence):
		return len(word) < 4
	}
	word = bytes.TrimLeft(word, "([")
	if !isPlainWord(word) {
		return bytes.HasSuffix(word, []byte("Error")) || bytes.HasSuffix(word, []byte("Exception")) ||
			goesOn && inSentence && typeName.All(word) && ascii.Digit.Count(word) == 0 && !looksRandom(word) && !k.isPassword()
	}
	if commonWords.Has(word) || commonNouns.Has(word) && goesOn && style == afterLabel {
		return true
	}
	if style == afterFlag || !k.kind.IsCredential() {
		return false
	}
	if k.isPassword() {
		return looksEnglish(word) && (goesOn || inSentence) || goesOn && inSentence
	}
	return looksEnglish(word) || goesOn
}
