// Package corpus makes the benchmark's secrets and logs from a seed.
package corpus

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/registry"
)

const (
	digits  = "0123456789"
	lower   = "abcdefghijklmnopqrstuvwxyz"
	upper   = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnum   = lower + upper + digits
	hexSet  = digits + "abcdef"
	symbols = "!@#$%^&*-_+="
)

// Source draws everything that is random.
type Source struct{ *rand.Rand }

// NewSource returns a Source. Streams of one seed are apart from each other.
func NewSource(seed, stream uint64) Source { return Source{rand.New(rand.NewPCG(seed, stream))} }

func (s Source) text(alphabet string, size int) string {
	text := make([]byte, size)
	for i := range text {
		text[i] = alphabet[s.IntN(len(alphabet))]
	}
	return string(text)
}

func (s Source) bytes(size int) []byte {
	raw := make([]byte, size)
	for i := range raw {
		raw[i] = byte(s.Uint32())
	}
	return raw
}

func (s Source) between(least, most int) int { return least + s.IntN(most-least+1) }

func (s Source) pick(words string) string {
	all := strings.Fields(words)
	return all[s.IntN(len(all))]
}

// Secrets returns n secrets. One in five is a password of 8 to 15 bytes, and the rest are tokens of 20 to 64.
func (s Source) Secrets(n int) []registry.Secret {
	secrets := make([]registry.Secret, n)
	for i := range secrets {
		var value string
		switch i % 5 {
		case 0:
			value = s.text(alnum+symbols, s.between(8, 15))
		case 1:
			value = s.text(hexSet, s.between(20, 64))
		default:
			value = s.text(alnum, s.between(20, 64))
		}
		secrets[i] = registry.Secret{Name: fmt.Sprint("SECRET_", i), Value: value}
	}
	return secrets
}

// AwkwardSecrets is Secrets with one in ten of a kind that costs more: 4 to 7 bytes, several lines, or with quotes and spaces.
func (s Source) AwkwardSecrets(n int) []registry.Secret {
	secrets := s.Secrets(n)
	for i := 0; i < n; i += 10 {
		switch i / 10 % 3 {
		case 0:
			secrets[i].Value = "Q" + s.text(alnum, s.between(3, 6))
		case 1:
			secrets[i].Value = s.text(alnum, 64) + "\n" + s.text(alnum, 64) + "\n" + s.text(alnum, 20)
		default:
			secrets[i].Value = s.text(alnum, 3) + s.text(`"'\ `, 1) + s.text(alnum, s.between(4, 9))
		}
	}
	return secrets
}

// Literals are what a matcher of plain literals has to be given: each value, its hex, its base64
// at three offsets, and its percent form. That leaves it blind to mixed escapes and to pieces.
func Literals(secrets []registry.Secret) (literals []string) {
	for _, secret := range secrets {
		value := secret.Value
		literals = append(literals, value, hex.EncodeToString([]byte(value)))
		for offset := range 3 {
			encoded := base64.RawStdEncoding.EncodeToString([]byte("xx"[:offset] + value))
			literals = append(literals, encoded[(offset*4+2)/3:(offset+len(value))*4/3])
		}
		if escaped := url.QueryEscape(value); escaped != value {
			literals = append(literals, escaped)
		}
	}
	return literals
}

// Plant returns the lines with a secret, as it is, in one of every so many. With 0 it plants none.
func (s Source) Plant(lines []string, secrets []registry.Secret, every int) []string {
	planted := slices.Clone(lines)
	for i := 0; every > 0 && i < len(planted); i += every {
		planted[i] = insert(planted[i], secrets[s.IntN(len(secrets))].Value)
	}
	return planted
}

// insert puts a value between two words of a line, or at the start of a string if the line is a JSON object.
func insert(line, value string) string {
	if !IsObject(line) {
		at := strings.LastIndexByte(line[:len(line)*3/4], ' ') + 1
		return line[:at] + value + " " + line[at:]
	}
	value = quoted(value)
	for _, opening := range slices.Backward(stringOpening.FindAllStringIndex(line[:len(line)*3/4], -1)) {
		if planted := line[:opening[1]] + value[1:len(value)-1] + " " + line[opening[1]:]; IsObject(planted) {
			return planted
		}
	}
	return `{"note":` + value + `,"event":` + line + "}"
}

var stringOpening = regexp.MustCompile(`": ?"`)

// IsObject reports whether a line is a JSON object.
func IsObject(line string) bool { return strings.HasPrefix(line, "{") && json.Valid([]byte(line)) }
