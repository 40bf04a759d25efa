package gitleaks_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
	"github.com/flb-redact/flb-redact/redact"
)

var acme = redact.Options{Rules: []string{"none", "files"}, RuleFiles: []redact.RuleFile{{Name: "acme.toml", Content: []byte(`
[[rules]]
id = "a"
regex = '''\w{0,9}?acme=(\d{4})(?:\s|$)'''
keywords = ["acme"]
[rules.allowlist]
regexTarget = "match"
regexes = ['^test_']

[[rules]]
id = "b"
regex = '''zeta%3D(\d{4})'''

[[rules]]
id = "c"
regex = '''\b\d{7}\b'''
keywords = ["omega"]
`)}}}

// What follows a keyword is first read as it stands. That must not dismiss a match that another reading has.
func TestRulesRunWhereverAReadingMatches(t *testing.T) {
	r, err := redact.New(nil, acme)
	require.NoError(t, err)
	for text, want := range map[string]string{
		"acme=x acme=12345 acme=1234":   "acme=x acme=12345 acme=[redacted rule:a]",
		"test_acme=1234 my_acme=1234":   "test_acme=1234 my_acme=[redacted rule:a]",
		"%20%20%20 acme%3D1234%20x":     "%20%20%20 acme%3D[redacted rule:a]%20x",
		`\t\t\t acme=1234\n acme=5678`:  `\t\t\t acme=[redacted rule:a]\n acme=[redacted rule:a]`,
		"ac\x1b[1mme=\x1b[0m1234":       "ac\x1b[1mme=\x1b[0m[redacted rule:a]",
		"%61cme=1234":                   "%61cme=[redacted rule:a]",
		`C:\acme=1234`:                  `C:\acme=[redacted rule:a]`,
		"%20 zeta%3D1234":               "%20 zeta%3D[redacted rule:b]",
		"1234567 comes before an omega": "[redacted rule:c] comes before an omega",
	} {
		got, _ := r.Redact([]byte(text))
		assert.Equal(t, want, string(got))
	}
}

func TestAMatchMayEndWithItsField(t *testing.T) {
	r, err := engine.New(nil, acme)
	require.NoError(t, err)
	walker, err := record.NewWalker(record.Config{})
	require.NoError(t, err)
	// The body is {"a": ["acme=1234", 53]}, and 53 is packed as the digit 5.
	batch := []byte("\x92\x92\x01\x80\x81\xa1a\x92\xa9acme=12345")
	var out []byte
	walker.Batch(r, []byte("app"), batch, func(result record.Result) { out = append(out, result.Out...) })
	assert.Contains(t, string(out), "acme=[redacted rule:a]5")
}
