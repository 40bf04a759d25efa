package forms

import (
	"regexp"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/registry"
)

// document is what is secret in a value that has a structure. Its keys, its settings and its certificates are not.
type document struct {
	secrets []string
	// lines are those that the format does not explain.
	lines []string
	// hasCredential is set if the rules found one in the text.
	hasCredential bool
}

func readDocument(text string, hasCredential bool) (document, bool) {
	if !strings.ContainsAny(text, ":=[") {
		return document{}, false
	}
	// Each reads a text of its own format, and reports whether it was one.
	formats := [...]func(*document, string) bool{
		(*document).readJSON, (*document).readURL, (*document).readVariables, (*document).readYAML, (*document).readPairs,
	}
	for _, read := range formats {
		if d := (document{hasCredential: hasCredential}); read(&d, text) {
			return d, true
		}
	}
	return document{}, false
}

// bind judges a value and the name that it stands under, and reports whether either says what it is.
func (d *document) bind(name, value string) (isKnown bool) {
	if value = strings.TrimSpace(value); len(value) <= maxVeryShort || isReference(value) || isPublic(value) {
		return true
	}
	if reference := withDefault.FindStringSubmatch(value); reference != nil {
		return d.bind(name, reference[1])
	}
	meaning := names.Of(tellingPart(name))
	inner, isDocument := readDocument(value, d.hasCredential)
	switch kind := meaning.Kind; {
	case kind.IsCredential() && (kind <= names.Likely || kind == names.PIN) && !switchWords.Has([]byte(value)):
		d.secrets = append(d.secrets, value)
	case isDocument:
		d.secrets, d.lines = append(d.secrets, inner.secrets...), append(d.lines, inner.lines...)
	case strings.Contains(value, "-----BEGIN "), isSecretWord(name, value):
		d.secrets = append(d.secrets, value)
	case strings.ContainsAny(value, whitespace):
		return d.bindWords(value) || meaning.Is(settingRoles)
	default:
		return meaning.Is(settingRoles)
	}
	return true
}

var (
	// identifier is a constant, a class, a cloud resource's id, or a part of a log pattern.
	identifier = regexp.MustCompile(`^([A-Z\d]{1,10}(_[A-Z\d]{1,10}){2,}|([A-Z][a-z]{2,})+\d{0,2}|[a-z]{1,8}-[\da-f]{8}([\da-f]{9})?|%\w+\{.*)$`)
	// withDefault is a reference with the value that is used if the variable is not set.
	withDefault = regexp.MustCompile(`^\$\{[\w.]+:-?(.*)\}$`)
)

func isSecretWord(name, word string) bool {
	if len(word) < minStrong || strings.ContainsAny(word, whitespace) || identifier.MatchString(word) || isAddress(word) {
		return false
	}
	isMixed := strings.ContainsAny(word, "0123456789") && (hasBothCases(word) || !IsDigits(word) && ascii.Alnum.All([]byte(word)))
	return isMixed && names.Of(tellingPart(name)).Kind.IsCredential() || isHardToGuess(word) && !isSetting(name, word)
}

// bindWords looks in a command, a comment or Go's map[name:value], and reports whether it found a secret.
func (d *document) bindWords(text string) bool {
	before := len(d.secrets)
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(whitespace+`"'[],`, r) }) {
		if pair := boundWord.FindStringSubmatch(word); pair != nil && !strings.Contains(word, "://") {
			d.bind(pair[1], pair[2])
		} else {
			d.bind("", word)
		}
	}
	return len(d.secrets) > before
}

// isReference reports a value that a program fills in.
func isReference(value string) bool {
	return strings.HasSuffix(value, "}") && (strings.HasPrefix(value, "${") && !strings.Contains(value, ":") || strings.HasPrefix(value, "{{"))
}

// isPublic reports certificates and public keys, which are what the registry leaves out.
func isPublic(value string) bool {
	kept, err := registry.Normalize([]registry.Secret{{Name: "_", Value: value}})
	return err == nil && len(kept) == 0
}
