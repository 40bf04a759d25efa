package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

var (
	widgets      = ascii.WordsOf("textbox field input box textfield prompt value")
	links        = ascii.WordsOf("is was to from with as of now set changed reset updated has been text provided supplied given generated received used")
	prepositions = ascii.WordsOf("into in as for to")
	typingVerbs  = ascii.WordsOf(`type types typed typing enter enters entered entering input inputs fill fills filled filling paste pasted
		use used using with put set send sent write wrote text`)
	quotedThings = ascii.WordsOf("value entry argument")
	notSpace     = ascii.Where(func(c byte) bool { return !ascii.Space[c] && !ascii.Quote[c] })
)

const maxLinks = 6

// enteredAfter reads: name [widget] [for someone] [is | with | set to …] value.
func (s *search) enteredAfter(k key) {
	text, at := s.Text, k.End
	if k.rule = enteredCredential; ascii.Byte(text, k.Start-1) == '/' { // GET /password HTTP/1.1
		return
	}
	if ascii.Quote.At(text, at) && ascii.Byte(text, names.Bytes.SkipBack(text, k.Start, 1)-1) == text[at] {
		at++
	}
	if !ascii.Blank.At(text, at) {
		return
	}
	wrap := s.wrapAround(k, at)
	word := wordAfter(text, at)
	widget := widgets.Has(s.at(word))
	if widget {
		at, word = word.End, wordAfter(text, word.End)
	}
	linked, owned := k.isSure() && bytes.IndexByte(s.at(k.Span), '_') > 0, false // ENV API_TOKEN x
	for range maxLinks {
		if isFor := bytes.EqualFold(s.at(word), []byte("for")); isFor && !owned {
			if at, owned = pastOwner(text, word.End), true; at < 0 {
				return
			}
		} else if links.Has(s.at(word)) && (!bytes.Equal(s.at(word), []byte("from")) || ascii.Quote.At(text, word.End+1)) && !names.Bytes.At(text, word.End) {
			at, linked = word.End, true
		} else {
			break
		}
		word = wordAfter(text, at)
	}
	if number := ascii.Digit.Skip(text, min(at+1, len(text)), 2); number > at+1 && ascii.Byte(text, number) == ':' { // Unseal Key 1: x
		at = number
	}
	if ascii.Has(text, at, " = ") || ascii.Has(text, at, " - ") {
		at, linked = at+2, true
	} else if ascii.Byte(text, at) == ':' {
		at, linked = at+1, true
	}
	if !ascii.Blank.At(text, at) || owned && !linked {
		return
	}
	filled := linked && (widget || typingVerbs.Has(s.at(wordBefore(text, k.Start)))) && ascii.HasFold(text, at-len("with"), "with")
	s.enteredValue(k, s.pastStringPrefix(s.skipBlanks(at, wrap)), filled || s.inNetrc(k), linked, wrap)
}

// pastOwner steps over the "user bob" of "password for user bob is x". It returns -1 if no link follows.
func pastOwner(text []byte, at int) int {
	for range 3 {
		if ascii.Byte(text, at) != ' ' {
			break
		}
		end := at + 1
		for end < min(len(text), at+128) && !ascii.Space[text[end]] {
			end++
		}
		if at = end; text[at-1] == ':' {
			return at - 1
		}
		if ascii.Has(text, at, " is") || ascii.Has(text, at, " to ") || ascii.Has(text, at, " = ") || ascii.Has(text, at, " set ") {
			return at
		}
	}
	return -1
}

// inNetrc reports whether "login NAME" comes before a password.
func (s *search) inNetrc(k key) bool {
	end := ascii.Space.SkipBack(s.Text, k.Start, 16)
	start := notSpace.SkipBack(s.Text, end, 64)
	return k.isPassword() && ascii.Has(s.Text, start-len("login "), "login ") && !commonWords.Has(s.Text[start:end]) &&
		bytes.Contains(s.Text[max(0, start-160):start], []byte("machine "))
}

// enteredValue matches the value at a place. If sure, the sentence leaves no doubt that it is one.
func (s *search) enteredValue(k key, start int, sure, linked bool, wrap view.Wrap) {
	text := s.Text
	if s.opensQuote(start) {
		end, closed := s.quotedEnd(start, wrap)
		value := text[start+1 : end]
		if next := s.skipBlanks(end+1, wrap); closed && ascii.Has(text, next, "to ") && s.opensQuote(next+len("to ")) && next < start+maxInspected { // from "a" to "b"
			s.quoted(key{rule: k.rule, kind: k.kind}.atLeast(names.Secret), next+len("to "), wrap)
		}
		if closed && fits(value, k.kind) && !isOnlyFlag(value) && (sure || k.isPassword() || k.kind == names.PIN || isSpokenToken(value, linked || !ascii.HasFold(text, k.End-len("secret"), "secret"))) {
			s.report(enteredCredential, start+1, end)
		}
		return
	}
	if k.kind == names.PIN && !linked {
		return
	}
	if ascii.Byte(text, start) == '[' && !s.StartsOpaque(start) && ascii.Byte(text, ascii.Alnum.Skip(text, start+1, 64)) == ']' {
		start++
	}
	end := s.wordEnd(start, inProse, wrap)
	if end > start && text[end-1] == '.' {
		end--
	}
	if word := text[start:end]; fits(word, k.kind) && isSpokenValue(word, k.kind, sure, linked) {
		s.report(enteredCredential, start, end)
	} else if k.isPassword() && ascii.HasFold(text, start-len(" is "), " is ") && ascii.Byte(text, end) != ' ' &&
		len(word) >= 6 && ascii.Letter.All(word) && !looksEnglish(word) && !isNonValue(word) {
		s.report(enteredCredential, start, end)
	}
}

func isOnlyFlag(word []byte) bool { return startsFlag(word, 0) && wordBytes.All(word) }

// isSpokenValue reports whether an unquoted word of a sentence is a credential.
func isSpokenValue(word []byte, kind names.Kind, sure, linked bool) bool {
	switch {
	case sure:
		return !commonWords.Has(word) && !looksEnglish(word)
	case bytes.IndexByte([]byte("([<{/-"), word[0]) >= 0 || word[len(word)-1] == ':' || startsPair(word, 0):
		return false
	case kind == names.PIN:
		return linked
	case kind == names.Password:
		return looksLikeToken(word) && !isFileOrAddress(word) || linked && len(word) >= 4 && ascii.Digit.All(word)
	}
	return isSpokenToken(word, linked)
}

// isSpokenToken is strict, since "secret x" mostly names a secret.
func isSpokenToken(word []byte, linked bool) bool {
	return looksRandom(word) && bytes.Count(word, []byte("-")) != 4 ||
		linked && looksLikeToken(word) && ascii.Base64.All(word)
}

// isFileOrAddress knows a path, a host, a file name and an email address by the letters after the last dot.
func isFileOrAddress(word []byte) bool {
	start := ascii.Lower.SkipBack(word, len(word), 5)
	return len(word)-start >= 2 && ascii.Byte(word, start-1) == '.'
}

// prepositionBefore returns the start of a preposition with at most so many words between it and a place, or -1.
func prepositionBefore(text []byte, at, between int) int {
	word := wordBefore(text, at)
	for ; !prepositions.Has(text[word.Start:word.End]); between-- {
		if between == 0 || word.Start == word.End {
			return -1
		}
		word = wordBefore(text, word.Start)
	}
	return word.Start
}

// enteredBefore reads: verb value (into | as …) [the] [a word or two] name.
func (s *search) enteredBefore(k key) {
	text, at := s.Text, k.Start
	if ascii.Byte(text, at-1) == '#' {
		at--
	}
	if ascii.Quote.At(text, at-1) {
		at--
	}
	end := prepositionBefore(text, at, 3) - 1
	if end < 1 || text[end] != ' ' {
		return
	}
	start, quoted := notSpace.SkipBack(text, end, 128), ascii.Quote[text[end-1]]
	verbEnd := start
	if quoted {
		end--
		for start = end; start > max(0, end-256) && (text[start-1] != text[end] || s.Wrap(start-1) != s.Wrap(end)); {
			start--
		}
		verbEnd = max(0, start-1)
	}
	value := text[start:end]
	verb := s.at(wordBefore(text, verbEnd))
	if quoted && quotedThings.Has(verb) { // invalid value "x" for flag -password
		if !k.isPassword() {
			k = k.atLeast(names.Token)
		}
	} else if !typingVerbs.Has(verb) {
		return
	}
	if !fits(value, k.kind) || quoted && s.EndsString(verbEnd, verbEnd) {
		return
	}
	if quoted || looksLikeToken(value) && !isFileOrAddress(value) || widgets.Has(s.at(wordAfter(text, k.End))) && !looksEnglish(value) && !typingVerbs.Has(value) {
		s.report(enteredCredential, start, end)
	}
}

// holdsAny reports whether text holds one of some lower-case words, in any case.
func holdsAny(text []byte, words []string) bool {
	for at, c := range text {
		for _, word := range words {
			if ascii.Fold(c) == word[0] && ascii.HasFold(text, at, word) {
				return true
			}
		}
	}
	return false
}
