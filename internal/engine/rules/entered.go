package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

var (
	widgets      = ascii.WordsOf("textbox field input box textfield prompt value parameter param attribute property option argument")
	links        = ascii.WordsOf("is was to from with as of now set changed reset updated has been text provided supplied given generated received used")
	prepositions = ascii.WordsOf("into in as for to")
	typingVerbs  = ascii.WordsOf(`type types typed typing enter enters entered entering input inputs fill fills filled filling paste pasted
		use used using with put set send sent write wrote text`)
	isChange     = ascii.WordsOf("to -> =>")
	changeSides  = ascii.WordsOf("old new before after previous value")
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
	wrap := s.wrapAround(k, at)
	if s.namedValues(k, at, wrap) || !ascii.Blank.At(text, at) {
		return
	}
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
		} else if links.Has(s.at(word)) && (!bytes.Equal(s.at(word), []byte("from")) || ascii.Quote.At(text, word.End+1) || ascii.HasFold(text, at-len("changed"), "changed")) && !names.Bytes.At(text, word.End) {
			at, linked = word.End, true
		} else {
			break
		}
		word = wordAfter(text, at)
	}
	if linked && s.namedValues(k, at, wrap) {
		return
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

var beforeMember = ascii.Of(" ,:(")

// namedValues reads what follows a name as old=x new=y or value: x, and reports whether there was such a thing.
func (s *search) namedValues(k key, at int, wrap view.Wrap) (found bool) {
	text := s.Text
	for range 3 {
		start := beforeMember.Skip(text, at, 3)
		end := ascii.Letter.Skip(text, start, 16)
		if c := ascii.Byte(text, end); !k.isSure() || start == at || text[start-1] == ':' || text[at] == '(' || c != '=' && c != ':' || !changeSides.Has(text[start:end]) {
			break
		}
		value := s.skipBlanks(end+1, wrap)
		if value == len(text) {
			break
		}
		at, found = s.oneValue(k.atLeast(names.Token), value, afterColon, wrap), true
	}
	return found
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
		if closed && fits(value, k.kind) && !isOnlyFlag(value) && (sure || k.isPassword() || k.kind == names.PIN || isSpokenToken(value, linked || !ascii.HasFold(text, k.End-len("secret"), "secret"))) {
			s.report(enteredCredential, start+1, end)
			if next := end + len(`" to `); isChange.Has(text[min(end+2, len(text)):min(next-1, len(text))]) && s.opensQuote(next) {
				s.quoted(k, next, wrap)
			}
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
		if ascii.HasFold(text, start-len(" as "), " as ") && bytes.HasSuffix(beforePunctuation(word), []byte("_")) { // a column's alias: password as password3_0_
			return
		}
		s.report(enteredCredential, start, end)
		if ascii.Has(text, start-len(" from "), " from ") && ascii.Has(text, end, " to ") {
			s.enteredValue(k, end+len(" to "), sure, linked, wrap)
		}
	} else if phrase := s.phraseEnd(k, Span{Start: start, End: end}, inProse); phrase > end && end > start && ascii.HasFold(text, start-len(" is "), " is ") &&
		bytes.Count(text[start:phrase], []byte(" ")) > 2 && !looksEnglish(word) {
		s.report(enteredCredential, start, phrase)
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
	case bytes.IndexByte([]byte("([<{/-"), word[0]) >= 0 || word[len(word)-1] == ':' || startsPair(word, 0) || isSizedType(word):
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
	return looksRandom(word) && bytes.Count(word, []byte("-")) != 4 && !bytes.Contains(word, []byte("://")) ||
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

// enteredBefore finds a value that comes before its name.
func (s *search) enteredBefore(k key) {
	text, at := s.Text, k.Start
	if ascii.Byte(text, at-1) == '#' {
		at--
	}
	if ascii.Quote.At(text, at-1) {
		at--
	}
	if ascii.Byte(text, at-1) == ' ' {
		s.typedInto(k, at)
		s.quotedBefore(k, at)
	}
}

// stringBefore returns the content of the string whose closing quote comes just before a place.
func (s *search) stringBefore(at int) (content Span, ok bool) {
	end := at - 1
	if !ascii.Quote.At(s.Text, end) {
		return Span{}, false
	}
	for open := end - 1; open >= max(0, end-maxInspected); open-- {
		if s.Text[open] == s.Text[end] && s.Wrap(open) == s.Wrap(end) {
			return Span{Start: open + 1, End: end}, !s.EndsString(open, open)
		}
	}
	return Span{}, false
}

// typedInto reads: verb value (into | as …) [the] [a word or two] name.
func (s *search) typedInto(k key, at int) {
	end := prepositionBefore(s.Text, at, 3) - 1
	if end < 1 || s.Text[end] != ' ' {
		return
	}
	value, quoted := s.stringBefore(end)
	verbEnd := value.Start - 1
	if !quoted {
		value = Span{Start: notSpace.SkipBack(s.Text, end, 128), End: end}
		verbEnd = value.Start
	}
	word := s.at(value)
	if typingVerbs.Has(s.at(wordBefore(s.Text, verbEnd))) && fits(word, k.kind) && (quoted || looksLikeToken(word) && !isFileOrAddress(word) ||
		widgets.Has(s.at(wordAfter(s.Text, k.End))) && !looksEnglish(word) && !typingVerbs.Has(word)) {
		s.report(enteredCredential, value.Start, value.End)
	}
}

// quotedBefore reads an error that quotes a value and then names its field (invalid value "x" for flag -password), and "x" == password.
func (s *search) quotedBefore(k key, at int) {
	const maxBetween = 5
	compared := ascii.Has(s.Text, at-len(" == "), " == ") || ascii.Has(s.Text, at-len(" != "), " != ")
	if compared {
		at -= len("== ")
	}
	for n := 0; !compared && n < maxBetween; n++ {
		if word := wordBefore(s.Text, at); word.Start < word.End {
			at = word.Start
		}
	}
	if !k.isPassword() {
		k = k.atLeast(names.Token)
	}
	value, ok := s.stringBefore(at - 1)
	if ok && s.Text[at-1] == ' ' && (compared || quotedThings.Has(s.at(wordBefore(s.Text, value.Start-1)))) && fits(s.at(value), k.kind) {
		s.report(enteredCredential, value.Start, value.End)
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
