package rules

import (
	"bytes"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

// style is how a value is joined to its key, which decides where it ends and how it may look.
type style uint8

const (
	afterEquals    style = iota // password=x
	afterFlag                   // --password x
	afterQuotedKey              // "password": x
	afterColon                  // Password:x
	afterLabel                  // password: x, which is also how sentences and errors go
	inProse                     // the password is x
	inCode                      // password == "x", where only a literal is a value
)

const wideColon = "："

// assigned reads what joins a key to its value, and reports whether there is such a thing.
func (s *search) assigned(k key) bool {
	text, at := s.Text, k.End
	opener := ascii.Byte(text, k.Start-1)
	if k.kind == names.BareKey && (opener == '?' || opener == '&') && ascii.Byte(text, at) == '=' {
		k.kind = names.Random
	}
	quotedKey := ascii.Quote.At(text, at)
	if quotedKey {
		at++
	}
	if s.otherNotation(k, at, quotedKey) || s.complainedOf(k, at) {
		return true
	}
	if _, end := subscriptKey(text, ascii.Quote.SkipBack(text, k.Start, 1)-1); end > k.End {
		wrap := s.wrapAround(k, at)
		s.value(k, s.skipBlanks(end, wrap), afterEquals, wrap)
		return true
	}
	if ascii.Byte(text, at) == ']' && (quotedKey || opener == '[') { // params["password"] = x, [password] => x
		if at++; ascii.Quote.At(text, at) { // "user[password]": x
			at, quotedKey = at+1, true
		}
	}
	if end := names.Bytes.Skip(text, min(at+1, len(text)), names.MaxLength); ascii.Byte(text, at) == '[' && ascii.Has(text, end, "]=") && k.kind.IsCredential() { // password[first]=x
		if member := s.set.names.Of(text[at+1 : end]); member.Is(names.Describing | names.Counting) {
			return true
		} else if !member.Is(names.Value) && !k.isPassword() {
			k = k.atLeast(names.Token)
		}
		at = end + 1
	}
	wrap := s.wrapAround(k, at)
	sep := s.skipBlanks(at, wrap)
	wrap = wrap.Max(s.Wrap(sep))
	end := separatorEnd(text, sep)
	if end == sep {
		return s.withoutSeparator(k, at, sep, wrap)
	}
	value := s.skipBlanks(end, wrap)
	switch {
	case quotedKey && sep > at && text[sep] == ':' && ascii.Has(text, ascii.Letter.Skip(text, value, names.MaxLength), ` "`):
		// A sentence: failed for volume "token" : secret "db" not found.
	case quotedKey:
		s.value(k, s.skipSpace(value, wrap), afterQuotedKey, wrap)
	case text[k.Start] >= 0x80 && ascii.Byte(text, value) >= 0x80:
		// Nothing here tells a message in another script from a value, so the value must start as ASCII.
	case text[sep] == '-' && !k.isPassword(): // as often the arrow of a function's type as of a map
		s.value(k.atLeast(names.Token), value, afterEquals, wrap)
	case end-sep == len(wideColon):
		s.value(k, value, afterLabel, wrap)
	case text[end-1] != ':' && (value == end || sep > at || end > sep+1):
		s.value(k, value, afterEquals, wrap)
	case text[end-1] != ':': // password= next
		if !startsPair(text, value) && k.kind.IsCredential() {
			s.value(k.atLeast(names.Token), value, afterLabel, wrap)
		}
	case opener == '/' && ascii.Alnum.At(text, k.Start-2): // /etc/passwd: no such file
	case value == end && opener == ':' && k.isSure() && !k.isPassword(): // arn:aws:…:secret:name
	case value == end:
		s.value(k, value, afterColon, wrap)
	default:
		s.value(k, value, afterLabel, wrap)
	}
	return true
}

var mayPrecedeName = ascii.Of(":=>[(,")

// withoutSeparator handles a flag, a comparison, and a name that is itself a value. The name ends at one place, and blanks at the next.
func (s *search) withoutSeparator(k key, at, next int, wrap view.Wrap) bool {
	text := s.Text
	if at == k.End && text[k.Start] == '-' && next > at {
		// A flag's help stands in a column of its own.
		if !startsFlag(text, next) && (next == at+1 || wordAfter(text, ascii.Letter.Skip(text, next, 24)).Start == ascii.Letter.Skip(text, next, 24)) {
			s.value(k, next, afterFlag, wrap)
		}
		return true
	}
	if end := comparisonEnd(text, next); end > next && k.kind.IsCredential() {
		if !k.isPassword() { // a parser compares its tokens with words
			k = k.atLeast(names.Token)
		}
		s.value(k, s.skipBlanks(end, wrap), inCode, wrap)
		return ascii.Byte(text, next) != 'i' // "in" may start a sentence's next part
	}
	if s.mayDangle(k, at); s.cell(k, next, wrap) {
		return true
	}
	if k.kind == names.ClientIP && next > at {
		s.addresses(next)
	}
	start := pathBytes.SkipBack(text, k.Start, names.MaxLength)
	if owner, ok := keyBefore(text, k.Start); ok {
		s.readsDump = s.readsDump || s.set.names.Of(s.at(owner)).Is(names.Naming)
	} else if before := ascii.Blank.SkipBack(text, start, 8); mayPrecedeName.At(text, before-1) || ascii.Quote.At(text, start-1) ||
		ascii.Has(text, ascii.Letter.SkipBack(text, before, 16)-2, "--") || isLongFlag(text, ascii.Letter.SkipBack(text, before, 16)-1) {
		s.readsDump = true
	}
	return false
}

var comparisons = [...]string{"===", "!==", "==", "!=", "<>", "in (", "in(", "like "}

func comparisonEnd(text []byte, at int) int {
	for _, operator := range comparisons {
		if ascii.HasFold(text, at, operator) {
			return at + len(strings.TrimSuffix(operator, "("))
		}
	}
	return at
}

// wrapAround is how deep the punctuation around a key is escaped.
func (s *search) wrapAround(k key, next int) view.Wrap {
	return s.Ambient(k.Start).Max(s.Wrap(k.Start - 1)).Max(s.Wrap(next))
}

func separatorEnd(text []byte, at int) int {
	switch first, second := ascii.Byte(text, at), ascii.Byte(text, at+1); {
	case ascii.Has(text, at, ":: ") && ascii.Letter.At(text, at-1): // LDIF's, before base64
		return at + 2
	case first == ':' && (second == ':' || ascii.Has(text, at, "://")):
	case first == '=' && second == '=' && (ascii.Blank.At(text, at+2) || ascii.Byte(text, at+2) == '=' || ascii.Quote.At(text, at+2)):
	case first == '=' && second == '>', first == ':' && second == '=', ascii.Has(text, at, "-> "):
		return at + 2
	case first == '=' || first == ':':
		return at + 1
	case ascii.Has(text, at, wideColon):
		return at + len(wideColon)
	}
	return at
}

// startsFlag tells --verbose and -v from a value that starts with a dash.
func startsFlag(text []byte, at int) bool {
	return ascii.Has(text, at, "--") || ascii.Byte(text, at) == '-' && !ascii.Alnum.At(text, at+2)
}

var (
	quotingWords = ascii.WordsOf("value input got received input_value string")
	inComplaint  = ascii.Alnum.With("_'")
	afterName    = ascii.Of(": ")
	betweenWords = ascii.Of(":=,(. ")
)

// complainedOf handles an error that names a field and then quotes its value: 'password': rejected value [x].
func (s *search) complainedOf(k key, at int) bool {
	const maxWords = 10
	text := s.Text
	if !k.isSure() && k.kind != names.PIN || !ascii.Has(text, at, ": ") && ascii.Byte(text, at) != ' ' {
		return false
	}
	at = afterName.Skip(text, at, 2)
	for n := range maxWords {
		end := inComplaint.Skip(text, at, 24)
		word := text[at:end]
		if at = betweenWords.Skip(text, end, 2); at == end || len(word) == 0 || n == 0 && !opensComplaint(word) {
			return false
		}
		if quotingWords.Has(word) && (s.opensQuote(at) || ascii.Byte(text, at) == '[') {
			if !k.isPassword() {
				k = k.atLeast(names.Token)
			}
			s.value(k, at, inCode, s.wrapAround(k, at))
			return true
		}
	}
	return false
}

func opensComplaint(word []byte) bool {
	return looksEnglish(word) || absences.Has(word) || bytes.EqualFold(word, []byte("duplicate"))
}
