package registry

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/label"
)

// ErrHoldsLabel is why a value that was copied from redacted text is refused.
var ErrHoldsLabel = errors.New("the value holds a redaction label: it was copied from a redacted log, and the real secret is missing")

var (
	errNoName    = errors.New("the value has no name")
	errCollision = errors.New("different names become the same once characters outside A-Za-z0-9_.- are replaced")
)

// Normalize returns secrets as they are matched and labelled, in their order.
//
// Values lose the whitespace and quotes around them. Empty values,
// certificates and public keys are left out. In a name, a character outside
// A-Za-z0-9_.- becomes _. It is an error if two names collide through that, if
// a limit is passed, or if a value holds a label ([ErrHoldsLabel]).
// Normalizing the result changes nothing.
func Normalize(secrets []Secret) (kept []Secret, err error) {
	if len(secrets) > MaxSecrets {
		return nil, errTooManySecrets
	}
	kept = make([]Secret, 0, len(secrets))
	written := make([]string, 0, len(secrets))
	for i, raw := range secrets {
		secret, err := normalize(raw)
		switch {
		case errors.Is(err, errNoName), errors.Is(err, errNameTooLong):
			return nil, fmt.Errorf("secret %d: %w", i+1, err)
		case err != nil:
			return nil, fmt.Errorf("secret %s: %w", secret.Name, err)
		case secret.Value != "":
			kept = append(kept, secret)
			written = append(written, raw.Name)
		}
	}
	if first, _, found := findCollision(written); found {
		return nil, fmt.Errorf("secret %s: %w", kept[first].Name, errCollision)
	}
	return kept, nil
}

// normalize returns an empty value for what is no secret.
func normalize(raw Secret) (Secret, error) {
	secret := Secret{Name: cleanName(raw.Name), Value: cleanValue(raw.Value), Unvetted: raw.Unvetted}
	switch {
	case secret.Value == "":
		return secret, nil
	case secret.Name == "":
		return secret, errNoName
	case len(secret.Name) > maxNameBytes:
		return secret, errNameTooLong
	case len(secret.Value) > maxValueBytes:
		return secret, errValueTooLong
	case strings.Contains(secret.Value, label.Prefix) && label.In([]byte(secret.Value)):
		return secret, ErrHoldsLabel
	}
	return secret, nil
}

// cleanValue only ever cuts from the ends, so the result matches wherever the whole would.
func cleanValue(value string) string {
	for {
		shorter := trimPublic(trimQuotes(strings.TrimFunc(value, isPadding)))
		if len(shorter) == len(value) {
			return value
		}
		value = shorter
	}
}

// isPadding also takes a C string's terminator and a pasted byte order mark.
func isPadding(c rune) bool { return unicode.IsSpace(c) || c == 0 || c == '\ufeff' }

func trimQuotes(value string) string {
	for len(value) >= 2 && value[0] == value[len(value)-1] && (value[0] == '"' || value[0] == '\'') {
		value = strings.TrimFunc(value[1:len(value)-1], isPadding)
	}
	return value
}

func cleanName(name string) string {
	return strings.Map(func(c rune) rune {
		if c < utf8.RuneSelf && label.IsNameByte(byte(c)) {
			return c
		}
		return '_'
	}, name)
}

// findCollision finds two names that differ as written and are equal once cleaned.
func findCollision(written []string) (first, second int, found bool) {
	changed := map[string]int{}
	for i, name := range written {
		if clean := cleanName(name); clean != name {
			changed[clean] = i
		}
	}
	if len(changed) == 0 {
		return 0, 0, false
	}
	for i, name := range written {
		if other, ok := changed[cleanName(name)]; ok && written[other] != name {
			return min(i, other), max(i, other), true
		}
	}
	return 0, 0, false
}
