package registry

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/flb-redact/flb-redact/internal/label"
)

// Every parser error is one of these, so none can hold a file's text.
var parserErrors = []error{
	errNotText, errNotAssignment, errExpandsTooFar, errUnclosedQuote, errBadJSON, errBadYAML, errLostValue, errComplexKey, errAliasLoop,
	errNotMapping, errTooDeep, errNotBase64, errTooManySecrets, errSourceTooLarge,
}

// fuzzFormat parses text as a file, and then as the value in a file that write makes.
func fuzzFormat(f *testing.F, format format, write func(value string) (string, bool), seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := format.parse(text); err != nil {
			at, ok := errors.AsType[*lineError](err)
			require.True(t, ok)
			require.Contains(t, parserErrors, at.err)
			require.Positive(t, at.line)
		}
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\r") || cleanValue(text) == "" {
			return
		}
		if file, ok := write(text); ok {
			entries, err := format.parse(file)
			require.NoError(t, err)
			require.True(t, slices.ContainsFunc(entries, func(e parsed) bool { return e.name == "A" && e.value == text }), "lost from %q", file)
			require.Equal(t, "B", entries[len(entries)-1].name)
		}
	})
}

func FuzzDotenv(f *testing.F) {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	fuzzFormat(f, envFormat, func(value string) (string, bool) { return `A="` + escape.Replace(value) + "\"\nB=1\n", true },
		"export A=1 B='x y'\n", "A=\"x\ny\" # z\n", "A='it'\\''s'\nB: a#b\n", "A=`x`\nB=\"C:\\d\\\"\n")
}

func FuzzJSON(f *testing.F) {
	fuzzFormat(f, jsonFormat, func(value string) (string, bool) {
		file, err := json.Marshal(map[string]string{"A": value, "B": "1"})
		return string(file), err == nil
	}, `{"a":{"b":[1,null,"x"]},"a":true} {}`, `{"kind":"SecretList","items":[{"metadata":{"name":"n"},"data":{".env":"QT1i"}}]}`)
}

func FuzzYAML(f *testing.F) {
	fuzzFormat(f, yamlFormat, func(value string) (string, bool) {
		file, err := yaml.Marshal(&yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: value})
		return "A: " + string(file) + "B: 1\n", err == nil
	}, "a: &x {b: [1, ~]}\nc:\n  <<: [*x]\n---\nd: |\n  e\n", "kind: Secret\nmetadata: {name: n}\ndata: {k: eA==}\n", "a: !b\n? [c]\n")
}

func FuzzNormalize(f *testing.F) {
	f.Add("a b", ` "'x' " `)
	f.Add("k", "-----BEGIN CERTIFICATE-----\nAA==\n-----END CERTIFICATE-----\n'x'")
	f.Add("k", "[redacted rule:a#0123456789ab]")
	f.Fuzz(func(t *testing.T, name, value string) {
		once, err := Normalize([]Secret{{Name: name, Value: value}})
		if err != nil || len(once) == 0 {
			return
		}
		require.Contains(t, value, once[0].Value)
		written := []byte(label.Prefix + once[0].Name + "]")
		require.Equal(t, len(written), label.End(written, 0))
		twice, err := Normalize(once)
		require.NoError(t, err)
		require.Equal(t, once, twice)
	})
}
