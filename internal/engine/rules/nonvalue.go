package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

// absences are what programs print in place of a value.
var absences = ascii.WordsOf(`null nil none undefined true false yes no on off n/a na nan empty blank unset unknown missing
	redacted filtered masked hidden omitted removed scrubbed sanitized censored protected sensitive suppressed elided obfuscated
	present absent set provided required optional enabled disabled invalid expired
	not_set notset not-set optional.empty include omit same-origin`)

// standIns open what programs print in brackets in place of a value: [secure], [Object], [Function: get].
var standIns = ascii.WordsOf(`secure secret object array function asyncfunction generatorfunction class circular getter setter promise
	symbol sensitive known hidden redacted masked filtered value password token credentials truncated encrypted`)

// isMask knows the masks that are several words in capitals, such as NOT_LOGGING_PARAMETER and HIDDEN_FOR_SECURITY.
func isMask(value []byte) bool {
	if !isVariableName(value) || ascii.Digit.Count(value) > 0 {
		return false
	}
	for word := range bytes.SplitSeq(value, []byte("_")) {
		if maskWords.Has(word) {
			return true
		}
	}
	return false
}

var (
	maskWords     = ascii.WordsOf("not no hidden redacted masked removed omitted filtered placeholder")
	maskBytes     = ascii.Of("*xX#.-_?\u2022\u25cf\u2026")
	decoration    = ascii.Of("[]<>(){}*_-# ")
	variableName  = ascii.Upper.With("0123456789_")
	templateName  = ascii.Letter.With("_-. ")
	resourceName  = ascii.Lower.With("0123456789-./")
	pathBytes     = names.Bytes.With("/")
	wordBytes     = ascii.Letter.With("-_'.")
	tokenBytes    = ascii.Base64.With("-_=.~:|")
	measureBytes  = ascii.Digit.With(".,:-/")
	symbols       = ascii.Of("!@#$%^&*+?~|")
	absentPhrases = []string{"not found", "not set", "not provided", "not configured", "not specified", "no value", "sensitive value", "object object"}
	sentenceBytes = wordBytes.With(" ,():!0123456789")
	complaints    = ascii.WordsOf("required invalid blank missing expired incorrect")
	units         = ascii.WordsOf("ns us ms s sec secs seconds m min mins minutes h hours d days b kb mb gb bit bits bytes chars x z")
	directories   = ascii.WordsOf("etc run var home opt tmp usr mnt root app srv data users secrets secret vault config certs workspace")
)

// maxInspected is how much of a value decides what it is.
const maxInspected = 256

// fits reports whether text can be the value of a kind of name.
func fits(value []byte, kind names.Kind) bool {
	value = value[:min(len(value), maxInspected)]
	if isNonValue(value) {
		return false
	}
	digits := ascii.Digit.Count(value)
	switch kind {
	case names.Secret:
		return !isQuantity(value)
	case names.Likely:
		return !isQuantity(value) && (digits < len(value) || digits > 5) && (len(value) != shortID || !ascii.Hex.All(value))
	case names.Secrets, names.Token:
		return looksLikeToken(value) || isBasicCredentials(value)
	case names.Random:
		return looksRandom(value)
	case names.VagueKey:
		return looksRandom(value) && !isUUID(value) && bytes.Count(value, []byte(":")) < 2 && (len(value) >= 2*shortID || !ascii.Hex.All(value))
	case names.BareKey:
		return len(value) >= 20 && looksRandom(value) && !bytes.ContainsAny(value, "/:.|") &&
			ascii.Upper.Count(value)*8 >= len(value) && ascii.Lower.Count(value)*8 >= len(value)
	case names.PIN:
		return digits == len(value) && digits >= 3 && digits <= 10 || looksRandom(value)
	}
	return !isNumeric(kind) || digits >= 4 && len(value) <= 40
}

// shortID is the hex digits of 64 bits, which is enough for an id and too few for a key.
const shortID = 16

func isNumeric(kind names.Kind) bool {
	return kind == names.AccountNumber || kind == names.SSN || kind == names.Phone || kind == names.NationalID || kind == names.DeviceID
}

func isSpaced(kind names.Kind) bool {
	return kind == names.PersonName || kind == names.BirthDate || kind == names.PostalAddress
}

func isUUID(word []byte) bool {
	return len(word) == 36 && bytes.Count(word, []byte("-")) == 4 && ascii.Hex.Count(word) == 32
}

// describes reports what an object under a credential's name holds besides credentials: words, sentences, times, ids and addresses.
func describes(value []byte) bool {
	return looksEnglish(value) || commonNouns.Has(value) || jargon.Has(value) || isMeasure(value) && (len(value) < 6 || len(value) > 9 || !ascii.Digit.All(value)) ||
		isUUID(value) || ascii.Space.Count(value) > 0 || bytes.Contains(value, []byte("://")) || isFileOrAddress(value) && bytes.Count(value, []byte(".")) < 5 ||
		variableName.All(value) && ascii.Digit.Count(value) == 0 || value[0] == '/' && pathBytes.All(value)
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
	if isBracketed := value[0] == '[' || value[0] == '<' || value[0] == '('; isBracketed && standIns.Has(bare[:ascii.Letter.Skip(bare, 0, 24)]) &&
		!ascii.Digit.At(bare, ascii.Letter.Skip(bare, 0, 24)) && (closerOf[value[0]] == value[len(value)-1] || value[len(value)-1] == '>') {
		return true
	}
	return isMask(bare) || isPlaceholder(value) || isTemplate(value) || isPath(value) || isReference(value) || isQualifiedType(value) || isComplaint(value)
}

// isPlaceholder knows $NAME, ${name}, {{ name }}, {name}, <name>, %s and $1. The closing bracket may have been cut off.
func isPlaceholder(value []byte) bool {
	rest := bytes.TrimRight(value[1:], "})>")
	switch value[0] {
	case '$':
		if name, ok := bytes.CutPrefix(rest, []byte("env:")); ok { // PowerShell's
			return names.Bytes.All(name)
		}
		if c := ascii.Byte(rest, 0); c == '{' || c == '(' {
			// What follows a colon is a default, unless it is a place: ${file:/etc/db.properties:pw}.
			name, fallback, _ := bytes.Cut(rest[1:], []byte(":"))
			return ascii.Byte(rest, 1) == '{' || names.Bytes.All(name) && (len(fallback) <= 1 || referenceSchemes.Has(name) || fallback[0] == '?')
		}
		return names.Bytes.All(rest) && bytes.IndexByte(rest, '_') > 0 && names.Of(rest).Kind != names.Unknown ||
			variableName.All(rest) && (len(rest) <= 2 || ascii.Digit.Count(rest) == 0 || bytes.IndexByte(rest, '_') > 0)
	case '{':
		return ascii.Byte(rest, 0) == '{' && templateName.All(rest[1:]) || isTemplateName(rest) || len(rest) == 1
	case '<':
		return isTemplateName(rest) || string(rest) == "%=" // ERB's <%= name %>
	case '#', '(': // Ruby's #{name}, and Concourse's ((name))
		return (ascii.Has(value, 0, "#{") || ascii.Has(value, 0, "((")) && names.Bytes.All(rest[min(1, len(rest)):])
	case '%': // and Windows's number of a message, %%1842
		return ascii.Has(rest, 0, "%") && ascii.Digit.All(rest[1:]) || len(rest) == 1 && ascii.Lower[rest[0]] || ascii.Has(rest, 0, "(") && ascii.Has(rest, len(rest)-2, ")s") ||
			ascii.Has(rest, len(rest)-1, "%") && variableName.All(rest[:len(rest)-1])
	}
	return false
}

// isTemplate reports placeholders with no more than punctuation between them: ${user}:${password}.
func isTemplate(value []byte) bool {
	count := 0
	for ; len(value) > 0; count++ {
		before, rest, opens := bytes.Cut(value, []byte("{"))
		inside, after, closes := bytes.Cut(rest, []byte("}"))
		if ascii.Alnum.Count(before) > 0 || opens && (!closes || !callBytes.All(inside) || !bytes.HasSuffix(before, []byte("$")) && !isIdentifier(inside)) {
			return false
		}
		if value = after; !opens {
			break
		}
	}
	return count > 0
}

var callBytes = ascii.Alnum.With("_.()[]")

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

var referenceSchemes = ascii.WordsOf("env file vault ref+vault ref+awssecrets op ssm sm secret secrets secretsmanager resolve sops kms keyring classpath directory")

// isReference knows Go's pointers, Java's default toString, and places in a store of secrets.
func isReference(value []byte) bool {
	if ascii.Has(value, 0, "0xc0") && len(value) == 12 || ascii.Has(value, 0, "(*") && ascii.Has(value, typeName.Skip(value, 2, 64), ")(") ||
		ascii.Has(value, 0, "arn:aws") || ascii.Has(value, 0, "@Microsoft.KeyVault(") || ascii.Has(value, 0, "projects/") && pathBytes.All(value) {
		return true
	}
	if scheme, place, ok := bytes.Cut(value, []byte(":")); ok && referenceSchemes.Has(bytes.TrimLeft(scheme, "{")) && (bytes.ContainsAny(place, "/:") || isVariableName(place)) {
		return true
	}
	class, hash, ok := bytes.Cut(value, []byte("@"))
	return ok && len(hash) >= 5 && len(hash) <= 8 && ascii.Hex.All(hash) && (bytes.Count(class, []byte(".")) >= 2 || ascii.Has(class, 0, "["))
}

// isComplaint knows a form's errors, which go under its fields' names: "password": "is required".
func isComplaint(value []byte) bool {
	first, last := bytes.IndexByte(value, ' '), bytes.LastIndexByte(value, ' ')
	if first <= 0 || !sentenceBytes.All(value) {
		return false
	}
	words, common := 0, 0
	for word := range bytes.FieldsSeq(value) {
		if words++; looksEnglish(bytes.Trim(word, ".,():!")) || commonNouns.Has(word) {
			common++
		}
	}
	return complaints.Has(value[:first]) || complaints.Has(bytes.TrimSuffix(value[last+1:], []byte("."))) ||
		3*common >= 2*words && words > 2 || auxiliaries.Has(value[:first]) && common >= 2
}

var auxiliaries = ascii.WordsOf("is are was has must should can cannot can't does doesn't isn't ensure please")

// isQuantity knows small numbers, durations and versions.
func isQuantity(value []byte) bool {
	number := bytes.TrimLeft(value, "-^~=v")
	return len(value) <= 16 && isMeasure(number) && (len(number) <= 3 || !ascii.Digit.All(number) && bytes.IndexByte(number, '-') < 0)
}

// isResourceName knows Kubernetes's namespace/name and Vault's paths.
func isResourceName(value []byte) bool {
	return bytes.IndexByte(value, '/') > 0 && resourceName.All(value) && !looksRandom(value)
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
	if isUUID(word) {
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
