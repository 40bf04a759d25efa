package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

var (
	// leadIns stand before a value with only a space between, and lookUps before the name of one that is kept elsewhere.
	leadIns = ascii.WordsOf("!!str !!binary !vault !unsafe")
	lookUps = ascii.WordsOf("!secret !ref !getatt !env !include !importvalue")
	tagWord = ascii.Letter.With("!")
	arrows  = [...]string{"->", "=>", "→"}
	// fallbacks come between an expression or a type and a literal: token = os.getenv("X") or "x".
	fallbacks = [...]string{"or ", "|| ", "?? ", "?: ", "= ", "+ "}
)

// value matches the value of a key, which starts at a place: both sides of a change, and the literals of an expression.
func (s *search) value(k key, at int, style style, wrap view.Wrap) {
	const maxParts = 6
	text := s.Text
parts:
	for range maxParts {
		if s.goesOnBelow(k, at, style) {
			return
		}
		if word := ascii.Lower.Skip(text, at, 16); operators.Has(text[at:word]) && ascii.Byte(text, word) == ' ' && ascii.Byte(text, at-1) == ' ' && style != afterFlag {
			at, style = word+1, inCode
			continue
		}
		if tag := tagWord.Skip(text, at, 16); ascii.Byte(text, tag) == ' ' {
			if lookUps.Has(text[at:tag]) {
				return
			}
			if leadIns.Has(text[at:tag]) {
				at = tag + 1
				continue
			}
		}
		isLiteral := s.opensQuote(at)
		end := s.oneValue(k, s.pastStringPrefix(at), style, wrap)
		next := s.skipBlanks(end, wrap)
		for _, arrow := range arrows {
			if (next > end && ascii.Byte(text, next+len(arrow)) == ' ' || isLiteral && s.opensQuote(next+len(arrow))) && ascii.Has(text, next, arrow) {
				at = s.skipBlanks(next+len(arrow), wrap)
				continue parts
			}
		}
		for _, fallback := range fallbacks {
			if next > end && (!isLiteral || fallback == "+ ") && ascii.Has(text, next, fallback) {
				at, style = s.skipBlanks(next+len(fallback), wrap), inCode
				continue parts
			}
		}
		return
	}
}

// goesOnBelow reports whether a value that would start at a place is left to the next lines.
func (s *search) goesOnBelow(k key, at int, style style) bool {
	text := s.Text
	switch {
	case ascii.Byte(text, at) == '\\' && endsLine(text, at+1):
		if style != afterFlag { // code goes on in this way too
			k = k.atLeast(names.Token)
		}
		s.dangle(k, k.Start, at+1, asArgument)
		return true
	case style == afterFlag && at < len(text) && s.Wrap(at) != view.Plain && lineBreak[text[at]]: // the same, with the backslash undone
		s.dangle(k, k.Start, at, asArgument)
		return true
	case at >= len(text) || lineBreak[text[at]]:
		if before := ascii.Byte(text, at-1); style != inCode && (before == '>' || before == '=') {
			s.dangle(k, k.Start, at, asLiteral)
		}
	case opensArray(text, at):
	case style == afterFlag || s.blockEnd(at) == at:
		return false
	}
	s.readsDump = s.readsDump || style != afterFlag && style != inCode && (s.carry != nil || at < len(text))
	return true
}

// oneValue returns the value's end.
func (s *search) oneValue(k key, at int, style style, wrap view.Wrap) int {
	text := s.Text
	if !k.kind.IsHeader() && s.opensQuote(at) && k.kind != names.ClientIP {
		if end := s.quoted(k, at, wrap); end >= 0 {
			return min(end+1, len(text))
		}
	}
	if st, ok := s.structureAt(at); ok && k.kind.IsHeader() && text[at] == '[' && ascii.Alnum.At(text, at+1) { // Go's [sid=x; a=b]
		at, style = at+1, afterColon
	} else if ok {
		return s.readUnder(k, st)
	}
	switch {
	case k.kind.IsHeader():
		s.header(k, at, style, wrap)
	case k.kind == names.ClientIP:
		s.addresses(ascii.Quote.Skip(text, at, 1))
	case style == inCode:
		return identifier.Skip(text, at, maxInspected)
	case ascii.Has(text, at, "<Buffer ") && k.kind.IsCredential():
		end := at + max(0, bytes.IndexByte(text[at:min(len(text), at+maxLookAhead)], '>'))
		s.report(k.rule, at+len("<Buffer "), end)
	case isSpaced(k.kind) && style == afterLabel || isNumeric(k.kind):
		s.spacedValue(k, at, style, wrap)
	default:
		return s.unquoted(k, at, style, wrap)
	}
	return at
}

var stringPrefixes = ascii.WordsOf("b u r n e l f c @ rb br rf fr u8 ~c ~s")

// pastStringPrefix steps over what a language puts just before a quote: b'x', Erlang's <<"x">>, PHP's string(1) "x".
func (s *search) pastStringPrefix(at int) int {
	text := s.Text
	switch {
	case ascii.Quote.At(text, at+1) && stringPrefixes.Has(text[at:at+1]) && !ascii.Alnum.At(text, at-1) && s.opensQuote(at+1):
		return at + 1
	case ascii.Quote.At(text, at+2) && stringPrefixes.Has(text[at:at+2]) && !ascii.Alnum.At(text, at-1) && s.opensQuote(at+2):
		return at + 2
	case ascii.Has(text, at, `<<"`):
		return at + len("<<")
	}
	// Dumps put a type and a size first: string(1) "x", (string) (len=1) "x", (*string)(0xc000123456)("x").
	end := at
	if ascii.Has(text, at, "string(") {
		end += len("string")
	}
	for range 3 {
		closer := typeNote.Skip(text, min(end+1, len(text)), 32)
		if ascii.Byte(text, end) != '(' || ascii.Byte(text, closer) != ')' {
			break
		}
		end = ascii.Blank.Skip(text, closer+1, 1)
	}
	if end > at+len("string") && ascii.Byte(text, end) == '(' {
		end++
	}
	if end > at+len("string") && ascii.Byte(text, end) == '"' && s.opensQuote(end) && bytes.Contains(text[at:end], []byte("string")) {
		return end
	}
	return at
}

var typeNote = ascii.Alnum.With("*= ")

// quoted matches the string that opens at a place and returns its end, or -1 if the quote is only a value's first byte.
func (s *search) quoted(k key, open int, wrap view.Wrap) int {
	if triple := s.Text[open:min(open+3, len(s.Text))]; bytes.Count(triple, triple[:1]) == 3 && ascii.Alnum.At(s.Text, open+3) {
		end := s.lineEnd(open+3, wrap)
		if n := bytes.Index(s.Text[open+3:end], triple); n > 0 {
			s.report(k.rule, open+3, open+3+n)
			return open + 5 + n
		}
	}
	if s.joinsVariable(k, open) {
		return open
	}
	end, closed := s.quotedEnd(open, wrap)
	if !closed && s.isEncodedByte(open, wrap) {
		return -1
	}
	if k.accepts(s.Text[open+1 : end]) {
		s.report(k.rule, open+1, end)
	}
	return end
}

// unquoted returns the end of the word at a place, whether or not it is a value.
func (s *search) unquoted(k key, start int, style style, wrap view.Wrap) int {
	if start < int(s.passed.reported[k.rule]) && style == afterEquals {
		return start
	}
	value := Span{Start: start, End: s.wordEnd(start, style, wrap)}
	if style == afterEquals {
		value.End = max(value.End, s.settingEnd(k, start, wrap))
	}
	word := s.at(value)
	if len(word) == 0 || !k.accepts(beforePunctuation(word)) {
		return value.End
	}
	if !s.StartsOpaque(start) {
		if isSyntax(k, word, style) || s.isCode(k, value, style) {
			return value.End
		}
		if phrase := s.phraseEnd(k, value, style); phrase > value.End {
			value.End = phrase
		} else if style != afterEquals && style != afterColon && s.readsAsProse(k, value, style) {
			return value.End
		}
	}
	if s.report(k.rule, start, value.End); style == afterEquals {
		s.passed.reported[k.rule] = int32(value.End)
	}
	return value.End
}

// settingEnd returns the end of a value in a connection string, which may hold spaces or stand in braces, or else its start.
func (s *search) settingEnd(k key, start int, wrap view.Wrap) int {
	const longest = 128
	text := s.Text
	rest := text[start:min(len(text), start+longest)]
	if n := bytes.Index(rest, []byte("};")); ascii.Has(rest, 0, "{") && n > 0 && !bytes.ContainsAny(rest[:n], "\"\n") {
		return start + n + 1
	}
	n := bytes.IndexAny(rest, ";=\"'\r\n")
	follows := ascii.Byte(text, k.Start-1) == ';'
	if n < 0 || rest[n] != ';' || ascii.Byte(text, start-1) != '=' || !s.Wrap(start+n).Within(wrap) {
		return start
	}
	if startsSetting(text, start+n+1, true) && (follows || ascii.Byte(rest, n+1) != ' ') || follows && !ascii.Alnum.At(rest, n+1) {
		return start + n
	}
	return start
}

var phraseNames = [...]string{"phrase", "mnemonic"}

// phraseEnd returns the end of a passphrase's words, up to the next key. Of a sentence or any other value it returns the word's own.
func (s *search) phraseEnd(k key, first Span, style style) int {
	const longestPhrase = 24
	text, end := s.Text, first.End
	if !holdsAny(k.name, phraseNames[:]) || style == afterFlag || style == afterQuotedKey || !ascii.Alnum.All(s.at(first)) {
		return end
	}
	words, common := 1, 0
	if looksEnglish(s.at(first)) {
		common++
	}
	for ; words < longestPhrase; words++ {
		word := wordAfter(text, end)
		if word.End = ascii.Alnum.Skip(text, word.End, 32); word.Start == word.End || startsEntry(text, word.Start) {
			break
		}
		if end = word.End; commonWords.Has(s.at(word)) {
			common++
		}
	}
	if 2*common >= words {
		return first.End
	}
	return end
}

// isSyntax knows a query's parameter (token = :token), a flag's placeholder (--token=TOKEN), a package
// (jwt:amd64, jwt:api:1.0) and PAM's (passwd:session):.
func isSyntax(k key, word []byte, style style) bool {
	word = word[:min(len(word), maxInspected)]
	bare := beforePunctuation(word)
	if ascii.Has(k.name, 0, "--") && (typeWords.Has(bare) || variableName.All(bare) && ascii.Digit.Count(bare) == 0 && bytes.HasSuffix(bytes.ToUpper(k.name), bare[bytes.LastIndexByte(bare, '_')+1:])) {
		return true
	}
	if style != afterColon {
		return (word[0] == ':' || word[0] == '@') && len(bare) > 0 && bytes.EqualFold(bare[1:], k.name)
	}
	for part := range bytes.SplitSeq(word, []byte(":")) {
		if !k.isPassword() && bytes.IndexByte(part, '.') > 0 && isMeasure(part) && !looksRandom(word) { // a version
			return true
		}
	}
	return jargon.Has(bare) || string(bare) == "all" || bytes.HasSuffix(word, []byte("):"))
}

// beforePunctuation is the part of a word that says whether it is a value: the null of "null,user=bob".
func beforePunctuation(word []byte) []byte {
	if n := bytes.IndexByte(word[:min(len(word), maxInspected)], ','); n >= 0 && startsEntry(word, n+1) {
		word = word[:n]
	}
	return word[:trailers.SkipBack(word, len(word), 8)]
}

// spacedValue matches an unquoted value of several words: a name, an address, a number in groups.
func (s *search) spacedValue(k key, start int, style style, wrap view.Wrap) {
	text := s.Text
	end := s.wordEnd(start, max(style, afterColon), wrap)
	for range 6 {
		next := end + 1
		if ascii.Byte(text, end) != ' ' || startsEntry(text, next) ||
			!ascii.Digit.At(text, next) && (isNumeric(k.kind) || !ascii.Upper.At(text, next)) {
			break
		}
		end = s.wordEnd(next, afterColon, wrap)
	}
	if style == afterQuotedKey {
		end = s.wordEnd(start, style, wrap)
	}
	if k.accepts(text[start:end]) {
		s.report(k.rule, start, end)
	}
}
