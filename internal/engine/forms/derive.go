package forms

import (
	"encoding/base64"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/registry"
)

const (
	minLine = 8
	// maxNesting reaches the password in the base64 in the JSON in a value stored as base64.
	maxNesting = 4
)

type origin uint8

const (
	registered origin = iota
	decoded
	credential
	decodedCredential
	line
)

// deriver finds the values inside a secret.
type deriver struct {
	secret      registry.Secret
	credentials func(string) []string
	values      []Value
	seen        map[string]origin
}

func (d *deriver) found(text string, from origin, depth int) {
	text = strings.TrimSpace(text)
	if before, seen := d.seen[text]; text == "" || text == d.secret.Value || seen && (before == from || from == line) {
		return
	}
	if d.seen == nil {
		d.seen = map[string]origin{}
	}
	d.seen[text] = from
	scope := scopeByShape(text)
	if from == decoded || from == line {
		scope = scopeOf(d.secret.Name, text)
	}
	i := len(d.values)
	d.values = append(d.values, Value{Spec{Text: text, Scope: scope, WholeOnly: from == line}, d.secret.Name, true})
	if from != line && depth < maxNesting {
		wholeOnly := d.lookInside(text, from, depth+1)
		d.values[i].WholeOnly = wholeOnly
	}
}

// lookInside reports whether what it found stands for all the parts of text that are secret.
func (d *deriver) lookInside(text string, from origin, depth int) (isDocument bool) {
	plain, isEncoded := decodeText(text)
	if isEncoded && from == credential {
		d.found(plain, decodedCredential, depth)
	} else if isEncoded && strings.TrimSpace(withoutPublicBlocks(plain)) != "" {
		d.found(plain, decoded, depth)
	}
	if _, password, ok := strings.Cut(text, ":"); ok && from == decodedCredential && !strings.ContainsAny(text, "\n{") {
		d.found(password, credential, depth) // user:password, from a Basic header or Docker's auth
	}
	inside := append(d.credentials(text), fileCredentials(text)...)
	doc, isDocument := readDocument(text, len(inside) > 0)
	for _, secret := range append(inside, doc.secrets...) {
		d.found(secret, credential, depth)
		for n := 0; n < escape.MaxDepth && escape.Index([]byte(secret)) >= 0; n++ {
			secret = string(escape.Decode([]byte(secret)))
			d.found(secret, credential, depth)
		}
	}
	if !isDocument && strings.ContainsAny(text, "\r\n") {
		doc.lines = strings.FieldsFunc(withoutPublicBlocks(text), isLineBreak)
	}
	for _, l := range doc.lines {
		if l = strings.TrimSpace(l); len(l) >= minLine && !isArmour(l) && sharedStart(l) < len(l) {
			d.found(l, line, depth)
		}
	}
	// Whatever holds a part of a file's base64 is decoded, and the file's own parts are found there.
	return isDocument || isEncoded && strings.ContainsAny(strings.TrimSpace(plain), "\n{")
}

func isLineBreak(r rune) bool { return r == '\n' || r == '\r' }

// isArmour reports the lines that every PEM block of a kind has.
func isArmour(l string) bool {
	return strings.HasPrefix(l, "Proc-Type: ") || strings.HasSuffix(l, "-----") && (strings.HasPrefix(l, "-----BEGIN ") || strings.HasPrefix(l, "-----END "))
}

var publicBlock = regexp.MustCompile(`(?s)-----BEGIN [A-Z0-9 ]*(CERTIFICATE|PUBLIC KEY)[A-Z ]*-----[^-]*-----END [A-Z0-9 ]*-----`)

// withoutPublicBlocks blanks the certificates and public keys that come in one file with a private key.
func withoutPublicBlocks(text string) string {
	if !strings.Contains(text, "-----BEGIN ") {
		return text
	}
	return publicBlock.ReplaceAllStringFunc(text, func(block string) string { return strings.Repeat(" ", len(block)) })
}

var toStandardAlphabet = strings.NewReplacer("-", "+", "_", "/")

// decodeText reads a value that was stored as base64, if that gives text.
func decodeText(text string) (string, bool) {
	plain, err := base64.RawStdEncoding.Strict().DecodeString(toStandardAlphabet.Replace(strings.TrimRight(text, "=")))
	if err != nil || !utf8.Valid(plain) {
		return "", false
	}
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) && r != '\t' && !isLineBreak(r) }
	return string(plain), !strings.ContainsFunc(string(plain), unprintable)
}
