package forms

import (
	"encoding/base64"
	"encoding/json"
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

// derive adds the values inside a secret, and counts them.
func (c *collector) derive(s registry.Secret) int {
	d := deriver{collector: c, secret: s}
	d.lookInside(s.Value, registered, 0)
	return len(d.seen)
}

type deriver struct {
	*collector
	secret registry.Secret
	seen   map[string]origin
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
	row := rowByShape(text)
	if from == decoded || from == line {
		row = rowOf(d.secret.Name, text)
	}
	d.add(Value{Spec{Text: text, Row: row, IsLine: from == line}, d.secret.Name, true})
	if from != line && depth < maxNesting {
		d.lookInside(text, from, depth+1)
	}
}

func (d *deriver) lookInside(text string, from origin, depth int) {
	if plain, ok := decodeText(text); ok && from == credential {
		d.found(plain, decodedCredential, depth)
	} else if ok && strings.TrimSpace(withoutPublicBlocks(plain)) != "" {
		d.found(plain, decoded, depth)
	}
	if _, password, ok := strings.Cut(text, ":"); ok && from == decodedCredential && !strings.ContainsAny(text, "\n{") {
		d.found(password, credential, depth) // user:password, from a Basic header or Docker's auth
	}
	for _, inside := range append(d.credentials(text), fileCredentials(text)...) {
		for range escape.MaxDepth + 1 {
			d.found(inside, credential, depth)
			inside = string(escape.Decode([]byte(inside)))
		}
	}
	if strings.ContainsAny(text, "\r\n") && !isJSON(text) {
		for l := range strings.FieldsFuncSeq(withoutPublicBlocks(text), isLineBreak) {
			if l = strings.TrimSpace(l); len(l) >= minLine && !isArmour(l) {
				d.found(l, line, depth)
			}
		}
	}
}

func isLineBreak(r rune) bool { return r == '\n' || r == '\r' }

func isJSON(text string) bool { return (text[0] == '{' || text[0] == '[') && json.Valid([]byte(text)) }

func isArmour(l string) bool {
	return strings.HasSuffix(l, "-----") && (strings.HasPrefix(l, "-----BEGIN ") || strings.HasPrefix(l, "-----END "))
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
