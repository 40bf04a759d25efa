package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// absences are what programs print in place of a value.
var absences = ascii.WordsOf(`null nil none undefined true false yes no on off n/a na nan empty blank unset unknown missing
	redacted filtered masked hidden omitted removed scrubbed sanitized censored protected sensitive suppressed elided obfuscated
	present absent set provided required optional enabled disabled invalid expired
	not_set notset not-set optional.empty include omit same-origin`)

var (
	maskBytes     = ascii.Of("*xX#.-_?\u2022\u25cf\u2026")
	decoration    = ascii.Of("[]<>(){}*_-# ")
	variableName  = ascii.Upper.With("0123456789_")
	templateName  = ascii.Letter.With("_-. ")
	resourceName  = ascii.Lower.With("0123456789-./")
	pathBytes     = nameBytes.With("/")
	wordBytes     = ascii.Letter.With("-_'.")
	tokenBytes    = ascii.Base64.With("-_=.~:|")
	measureBytes  = ascii.Digit.With(".,:-/")
	symbols       = ascii.Of("!@#$%^&*+?~|")
	absentPhrases = []string{"not found", "not set", "not provided", "not configured", "not specified", "no value", "sensitive value", "object object"}
	sentenceBytes = wordBytes.With(" ")
	complaints    = ascii.WordsOf("required invalid blank missing expired incorrect")
	typeWords     = []string{"token", "secret", "credential", "key", "."}
	units         = ascii.WordsOf("ns us ms s sec secs seconds m min mins minutes h hours d days b kb mb gb bit bits bytes chars x z")
	directories   = ascii.WordsOf("etc run var home opt tmp usr mnt root app srv data users secrets secret vault config certs workspace")
)

// maxInspected is how much of a value decides what it is.
const maxInspected = 256

// fits reports whether text can be the value that a key expects.
func fits(value []byte, expects expects) bool {
	value = value[:min(len(value), maxInspected)]
	if isNonValue(value) {
		return false
	}
	digits := ascii.Digit.Count(value)
	switch expects {
	case aSecret:
		return !isQuantity(value)
	case aToken:
		return looksLikeToken(value)
	case aRandom, aQueryToken:
		return looksRandom(value)
	case aBareKey:
		return len(value) >= 20 && looksRandom(value) && !bytes.ContainsAny(value, "/:.|") &&
			ascii.Upper.Count(value)*8 >= len(value) && ascii.Lower.Count(value)*8 >= len(value)
	case aPIN:
		return digits == len(value) && digits >= 3 && digits <= 10 || looksRandom(value)
	case aNumber:
		return digits >= 4 && len(value) <= 40
	case anAddress:
		return startsWithIP(value)
	}
	return true
}

// isNonValue reports whether text stands in for a value: nothing, a mask, a placeholder, or where to find it.
func isNonValue(value []byte) bool {
	if len(value) >= maxInspected {
		return maskBytes.All(value[:maxInspected])
	}
	start := decoration.Skip(value, 0, len(value))
	bare := value[start:max(start, decoration.SkipBack(value, len(value), len(value)))]
	if len(bare) == 0 || absences.Has(bare) || maskBytes.All(value) && (len(value) > 2 || !ascii.Letter[value[0]]) {
		return true
	}
	for _, phrase := range absentPhrases {
		if len(bare) == len(phrase) && ascii.HasFold(bare, 0, phrase) {
			return true
		}
	}
	return isPlaceholder(value) || isPath(value) || isReference(value) || isComplaint(value)
}

// isPlaceholder knows $NAME, ${name}, {{ name }}, {name}, <name>, %s and $1. The closing bracket may have been cut off.
func isPlaceholder(value []byte) bool {
	rest := bytes.TrimRight(value[1:], "})>")
	switch value[0] {
	case '$':
		if c := ascii.Byte(rest, 0); c == '{' || c == '(' {
			return ascii.Byte(rest, 1) == '{' || nameBytes.All(rest[1:])
		}
		return variableName.All(rest) && (len(rest) <= 2 || ascii.Digit.Count(rest) == 0 || bytes.IndexByte(rest, '_') > 0)
	case '{':
		return ascii.Byte(rest, 0) == '{' && templateName.All(rest[1:]) || isTemplateName(rest) || len(rest) == 1
	case '<':
		return isTemplateName(rest)
	case '%':
		return len(rest) == 1 && ascii.Lower[rest[0]] || ascii.Has(rest, 0, "(") && ascii.Has(rest, len(rest)-2, ")s") ||
			ascii.Has(rest, len(rest)-1, "%") && variableName.All(rest[:len(rest)-1])
	}
	return false
}

// isTemplateName reports whether text is words, and not letters at random.
func isTemplateName(text []byte) bool {
	capitals := ascii.Upper.Count(text)
	return templateName.All(text) && (capitals*4 <= len(text) || ascii.Lower.Count(text) == 0)
}

// isPath asks for a well-known directory, since base64 may start with a slash too.
func isPath(value []byte) bool {
	if ascii.Has(value, 0, "./") || ascii.Has(value, 0, "~/") || ascii.Has(value, 0, "../") {
		return pathBytes.All(value[1:])
	}
	end := ascii.Letter.Skip(value, 1, 16)
	return value[0] == '/' && ascii.Byte(value, end) == '/' && directories.Has(value[1:end]) && pathBytes.All(value)
}

// isReference knows Go's pointers, Java's default toString, and Amazon's resource names.
func isReference(value []byte) bool {
	if ascii.Has(value, 0, "0xc0") && len(value) == 12 || ascii.Has(value, 0, "(*") && ascii.Has(value, typeName.Skip(value, 2, 64), ")(") ||
		ascii.Has(value, 0, "arn:aws") {
		return true
	}
	class, hash, ok := bytes.Cut(value, []byte("@"))
	return ok && len(hash) >= 5 && len(hash) <= 8 && ascii.Hex.All(hash) && (bytes.Count(class, []byte(".")) >= 2 || ascii.Has(class, 0, "["))
}

// isComplaint knows a form's errors, which go under its fields' names: "password": "is required".
func isComplaint(value []byte) bool {
	first, last := bytes.IndexByte(value, ' '), bytes.LastIndexByte(value, ' ')
	return first > 0 && sentenceBytes.All(value) && (complaints.Has(value[:first]) || complaints.Has(bytes.TrimSuffix(value[last+1:], []byte("."))))
}

// isQuantity knows small numbers, durations and versions.
func isQuantity(value []byte) bool {
	number := bytes.TrimLeft(value, "-^~=v")
	return len(value) <= 16 && isMeasure(number) && (len(number) <= 3 || !ascii.Digit.All(number) && bytes.IndexByte(number, '-') < 0)
}

// isResourceName knows Kubernetes's namespace/name and Vault's paths.
func isResourceName(value []byte) bool {
	return bytes.IndexByte(value, '/') > 0 && resourceName.All(value) && !looksRandom(value)
}

// startsObject reports whether a structure starts at a place, whose own keys will be read in turn.
func startsObject(text []byte, at int, style style, expects expects) bool {
	if ascii.Has(text, at, "&") && ascii.Has(text, typeName.Skip(text, at+1, 64), "{") && expects != aPassword {
		return true
	}
	if ascii.Has(text, at, "map[") {
		return true
	}
	if c := ascii.Byte(text, at); c == '{' || c == '[' {
		next := ascii.Byte(text, at+1)
		return style == afterQuotedKey || next == 0 || ascii.Space[next] || ascii.Quote[next] || next == '{' && c == '[' ||
			c == '{' && expects != aPassword && startsEntry(text, at+1) ||
			c == '[' && expects != aPassword && ascii.Upper[next] && startsObject(text, at+1, style, expects)
	}
	end := typeName.Skip(text, at, 96)
	c := ascii.Byte(text, end)
	if c == ' ' && ascii.Byte(text, end+1) == '{' && ascii.Upper.At(text, at) {
		c = '{'
	}
	if end-at < 4 || c != '{' && c != '(' && c != '[' || ascii.Has(text, end, "[redacted") {
		return false
	}
	if c == '(' && ascii.Has(text, at-2, "= ") && ascii.Lower[text[at]] && !ascii.Digit.At(text, end+1) {
		return true // a line of code in a stack trace: token = fetch(url)
	}
	// A secret may hold a bracket, but hardly one before a quote, as a line of code does: form['password'].
	return ascii.Quote.At(text, end+1) && ascii.Letter.At(text, end+2) ||
		expects != aPassword && (!ascii.Alnum.At(text, end+1) || startsEntry(text, end+1) || holdsAny(text[at:end], typeWords))
}

// looksLikeToken reports whether a word is none that a sentence would hold.
func looksLikeToken(word []byte) bool {
	word = word[:min(len(word), maxInspected)]
	letters, digits := ascii.Letter.Count(word), ascii.Digit.Count(word)
	switch {
	case len(word) < 6 || ascii.Space.Count(word) > 0 || isMeasure(word) || jargon.Has(word) || bytes.Contains(word, []byte("://")):
		return false
	case letters > 0 && (digits > 0 || symbols.Count(word[:len(word)-1]) > 0):
		return true
	}
	return looksRandom(word)
}

// isMeasure knows numbers with or without a unit, dates, times and addresses.
func isMeasure(word []byte) bool {
	end := measureBytes.Skip(word, 0, len(word))
	return end > 0 && (end == len(word) || units.Has(word[end:]) || end == len("2006-01-02") && word[4] == '-' && word[7] == '-')
}

const minRandom = 16

// looksRandom reports whether a word is long and holds a stretch that no name or number would.
func looksRandom(word []byte) bool {
	if word = word[:min(len(word), maxInspected)]; len(word) < minRandom || !tokenBytes.All(word) {
		return false
	}
	if len(word) == 36 && bytes.Count(word, []byte("-")) == 4 && ascii.Hex.Count(word) == 32 {
		return true
	}
	// A name changes between capitals, small letters and digits about once a word.
	changes, length, digits := 0, 0, ascii.Digit.Count(word)
	for i, c := range word {
		if !ascii.Alnum[c] {
			if c != '+' && c != '/' || changes*3 < length {
				changes, length = 0, 0
			}
			continue
		}
		before := ascii.Byte(word, i-1)
		if ascii.Alnum[before] && (ascii.Digit[c] != ascii.Digit[before] || ascii.Upper[c] && ascii.Lower[before]) {
			changes++
		}
		if length++; length >= 12 && changes >= 4 && changes*5 >= length || length >= 32 && changes >= 3 && digits >= 2 {
			return true
		}
	}
	return false
}

var addressBytes = ascii.Hex.With(".:")

func startsWithIP(value []byte) bool {
	value = bytes.TrimPrefix(value, []byte("["))
	value = value[:addressBytes.Skip(value, 0, 48)]
	return bytes.Count(value, []byte(".")) == 3 || bytes.Count(value, []byte(":")) >= 2
}
