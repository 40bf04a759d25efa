package cases

import (
	"embed"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

//go:embed examples/*.txt
var examples embed.FS

// Examples returns the examples of a rule, or of all rules for "*". They have «» round each value that the rule replaces.
func Examples(tb testing.TB, rule string) (all []string) {
	tb.Helper()
	files, err := examples.ReadDir("examples")
	require.NoError(tb, err)
	// The words of a key's first line are apart, so that secret scanners do not take the files for keys.
	spell := strings.NewReplacer("PRIV~KEY", "PRIVATE"+" KEY", "⏎", "\n", "␍", "\r", "␛", "\x1b")
	for _, file := range files {
		if rule != "*" && file.Name() != rule+".txt" {
			continue
		}
		content, err := examples.ReadFile("examples/" + file.Name())
		require.NoError(tb, err)
		for line := range strings.Lines(string(content)) {
			if line = strings.TrimSuffix(line, "\n"); line != "" && !strings.HasPrefix(line, "# ") {
				all = append(all, spell.Replace(Fill(line)))
			}
		}
	}
	require.NotEmpty(tb, all, rule)
	return all
}

// Unmark takes the «» out of an example.
func Unmark(example string) string { return strings.NewReplacer("«", "", "»", "").Replace(example) }

const (
	digits = "0123456789"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var (
	run       = regexp.MustCompile(`\{[abhlud]\d+\}`)
	alphabets = map[byte]string{
		'a': digits + lower + upper, 'b': digits + lower + upper + "+/", 'h': digits + "abcdef", 'l': digits + lower, 'u': digits + upper, 'd': digits,
	}
)

// Fill replaces each run, such as {a36}, with that many random characters, the same on every call.
func Fill(template string) string {
	random := rand.New(rand.NewPCG(1, 2))
	return run.ReplaceAllStringFunc(template, func(run string) string {
		length, _ := strconv.Atoi(run[2 : len(run)-1])
		var text []byte
		for len(text) < length {
			if c := byte(random.IntN(128)); strings.IndexByte(alphabets[run[1]], c) >= 0 {
				text = append(text, c)
			}
		}
		return string(text)
	})
}
