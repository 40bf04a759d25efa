package hostconfig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// fuzzFormat reads text as a whole file, and then as the value of match in a file that write makes.
func fuzzFormat(f *testing.F, name string, write func(value string) (file string, ok bool), seeds ...string) {
	const secret = "Zr8Kq2Vn5Xw1"
	for _, seed := range seeds {
		f.Add(seed)
	}
	path := filepath.Join(f.TempDir(), name)
	readText := func(t *testing.T, text string) (*Config, error) {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return Read(path)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(strings.ToLower(text), "include") {
			t.Skip("it could name any file")
		}
		if config, err := readText(t, strings.ReplaceAll(text, "SECRET", secret)); err != nil {
			require.ErrorContains(t, err, path)
			require.NotContains(t, err.Error(), secret)
		} else {
			for _, instance := range config.Instances() {
				require.Contains(t, instance.Place, path+":")
			}
		}
		if file, ok := write(text); ok && !strings.Contains(text, "${") {
			config, err := readText(t, file)
			require.NoError(t, err)
			require.Len(t, config.Filters, 1)
			require.Equal(t, text, config.Filters[0].Get("match"))
			require.True(t, config.Filters[0].IsRedactor())
		}
	})
}

func FuzzClassic(f *testing.F) {
	fuzzFormat(f, "main.conf", func(value string) (string, bool) {
		return "[FILTER]\n  Match " + value + "\n  Name redact\n", value != "" && value == strings.TrimSpace(value) && !strings.Contains(value, "\n")
	}, "@SET A=SECRET\n[SERVICE]\n  flush 1\n[Filter]\n\t# SECRET\n\tname redact\n\tmatch ${A}.${B:-SECRET}\n", "[OUTPUT\nSECRET\n", "@SECRET x")
}

func FuzzYAML(f *testing.F) {
	fuzzFormat(f, "main.yaml", func(value string) (string, bool) {
		return fmt.Sprintf("pipeline:\n  filters:\n    - match: %+q\n      name: redact\n", value), utf8.ValidString(value)
	}, `env: [{name: A, value: SECRET}]
service: {flush: 1}
pipeline:
  inputs:
    - name: tail
      processors: {logs: [{name: redact, rules: [SECRET], condition: {op: and}}]}
      routes: {any: [{name: r, condition: {}, to: {outputs: [a, {name: b}]}}]}
---
pipeline: {outputs: [{name: redact, matchRegex: "${A}"}]}
`, "config:\n  filters: |\n    [FILTER]\n      name redact\n      match SECRET\n", "a: &SECRET b\nc: *SECRET\n")
}
