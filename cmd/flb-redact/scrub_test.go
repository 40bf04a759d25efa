package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/flb-redact/flb-redact/internal/cases"
	"github.com/flb-redact/flb-redact/internal/record"
)

var (
	scrubText = []string{"scrub", "--secrets-file", "s.env"}
	scrubJSON = []string{"scrub", "--secrets-file", "s.env", "--format", "json", "--annotate", "never"}
)

func compact(t *testing.T, text []byte) string {
	t.Helper()
	var line bytes.Buffer
	require.NoError(t, json.Compact(&line, text))
	return line.String() + "\n"
}

func decode(t *testing.T, text string) (value map[string]any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&value))
	return value
}

func TestWorkedCases(t *testing.T) {
	for _, c := range cases.All(t) {
		t.Run(c.Name, func(t *testing.T) {
			flags := caseFlags(t, c.Secrets, c.Rules)
			do := func(stdin string, args ...string) outcome { return cli(stdin, append(args, flags...)...) }
			in, want := compact(t, c.In), decode(t, string(c.Want))

			got := do(in, "scrub", "--format=json")
			require.Zero(t, got.status, got.stderr)
			audit, _ := record.ReadAudit([]byte(got.stdout))
			assert.EqualValues(t, c.Count, audit.Count)
			body := decode(t, got.stdout)
			delete(body, "redaction_count")
			delete(body, "redactions")
			assert.Equal(t, want, body)
			assert.Equal(t, got, do(got.stdout, "scrub", "--format=json"))
			assert.Equal(t, min(c.Count, 1), do(in, "scan", "--format=json").status)

			if line, ok := decode(t, in)["log"].(string); ok && !strings.ContainsAny(line, "\r\n") {
				got = do(line, "scrub")
				assert.Equal(t, want["log"], got.stdout)
				assert.Equal(t, got, do(got.stdout, "scrub"))
			}
		})
	}
}

func caseFlags(t *testing.T, secrets map[string]string, rules string) []string {
	flags := []string{"--rules=" + cmp.Or(rules, "credentials")}
	if len(secrets) > 0 {
		file, err := json.Marshal(secrets)
		require.NoError(t, err)
		inFolder(t, "case.json", string(file))
		flags = append(flags, "--secrets-file=case.json")
	}
	return flags
}

func TestShapesAndForms(t *testing.T) {
	for _, c := range append(cases.Shapes(t), cases.Forms(t)...) {
		t.Run(c.Name, func(t *testing.T) {
			flags, in := caseFlags(t, c.Secrets, c.Rules), ""
			for _, body := range c.In {
				in += string(body) + "\n"
			}
			for _, format := range []string{"--format=json", "--format=text"} {
				args := append([]string{"scrub", format, "--annotate=never"}, flags...)
				got := cli(in, args...)
				require.Zero(t, got.status, got.stderr)
				var bodies []json.RawMessage
				for line := range strings.Lines(got.stdout) {
					bodies = append(bodies, json.RawMessage(line))
				}
				c.Check(t, bodies)
				assert.Equal(t, got, cli(got.stdout, args...))
			}
		})
	}
}

func TestScrubKeepsEveryOtherByte(t *testing.T) {
	inFolder(t)
	long := strings.Repeat("~ ", 300_000)
	for name, layout := range map[string]string{
		"empty":               "",
		"line breaks":         "a @\r\n\r\n\n@\rb\r\r\n",
		"no final line break": "a\nb @",
		"invalid UTF-8":       "\xc0\xff@\x00\n\xe2\x82",
		"a byte order mark":   "\ufeff@\n" + long + "\n\ufeff@",
		"long lines":          long + "@" + long + "\n@\n" + long + "@",
		"many lines":          strings.Repeat(strings.Repeat("a clean line\n", 31)+"a @ here\n", 1000),
	} {
		in, want := strings.ReplaceAll(layout, "@", tulip), strings.ReplaceAll(layout, "@", "[redacted S]")
		assert.True(t, outcome{stdout: want} == cli(in, scrubText...), name) //nolint:testifylint // a diff of these would not end
		if len(in) < 100 {
			assert.Equal(t, outcome{stdout: want}, runOn(iotest.OneByteReader(strings.NewReader(in)), scrubText...), name)
		}
	}
	assert.Equal(t, "token=[redacted rule:assignment]\r\n", cli("token=abc123xyz\r\n", "scrub").stdout)
	assert.Equal(t, outcome{stdout: "ann@example.com\n"}, cli("ann@example.com\n", "scrub", "--rules_detect_only", "email"))
}

func TestScrubJSON(t *testing.T) {
	inFolder(t)
	in := "\ufeff{\"z\": 1.0, \"a\":123456789012345678901234567890}\r\n{\"b\":\"tulip-9042\"}\r\nplain tulip-9042\r\n\n{\"b\":\"\xff\"}"
	want := "{\"z\": 1.0, \"a\":123456789012345678901234567890}\r\n{\"b\":\"[redacted S]\"}\r\n{\"log\":\"plain [redacted S]\"}\r\n{\"log\":\"\"}\n{\"b\":\"\xff\"}"
	assert.Equal(t, outcome{stdout: want}, cli(in, scrubJSON...))
}

func TestLinesThatOnlyLookClean(t *testing.T) {
	inFolder(t, "pin.env", "PIN=48213377")
	for in, args := range map[string][]string{
		`{"n":4.8213377e7}`:             {"--secrets-file", "pin.env"},
		`{"a":"tulip\u002525252d9042"}`: {"--secrets-file", "s.env"},
		`{"a":"b"}`:                     {"--annotate", "always"},
	} {
		assert.Contains(t, cli(in, append([]string{"scrub", "--format", "json"}, args...)...).stdout, "redaction_count", in)
	}
}

func TestUTF16(t *testing.T) {
	inFolder(t)
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		in, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String("{\"é\":\"tulip-9042\"}\r\n")
		require.NoError(t, err)
		for _, args := range [][]string{scrubText, scrubJSON} {
			assert.Equal(t, outcome{stdout: "{\"é\":\"[redacted S]\"}\r\n"}, cli(in, args...))
		}
		assert.Equal(t, 1, cli(in, "scan", "--secrets-file", "s.env").status)
	}
}

func TestPrivateKeyOverSeveralLines(t *testing.T) {
	const body = "q7Rk2LmZx9Vb4NcT1yHs8WdE5uJo3PaG6fKi0XrQ7tYv2BnM9zLw4CeS1hDj8UgA"
	in := "-----BEGIN PRIVATE" + " KEY-----\n" + strings.Repeat(body+"\n", 200) + "-----END PRIVATE" + " KEY-----\nafter\n"
	records := `{"log":"` + strings.ReplaceAll(in, "\n", "\"}\n{\"log\":\"") + `"}`
	for format, in := range map[string]string{"text": in, "json": records} {
		got := cli(in, "scrub", "--format", format)
		assert.NotContains(t, got.stdout, body)
		assert.Contains(t, got.stdout, "after")
	}
}

func TestRulesDoNotSeeLineBreaks(t *testing.T) {
	inFolder(t, "rest.toml", "[[rules]]\nid = 'rest'\nregex = '(?s)motto (.+)'\nkeywords = ['motto']\n")
	assert.Equal(t, "motto [redacted rule:rest]\r\nnext\n", cli("motto so be it\r\nnext\n", "scrub", "--rules-file", "rest.toml").stdout)
}

func TestSeveralFiles(t *testing.T) {
	inFolder(t, "a.log", "tulip-", "b.log", "9042\n", "empty.log", "")
	got := cli(tulip, append(scrubText, "a.log", "empty.log", "missing.log", "b.log", "-")...)
	assert.Equal(t, outcome{2, "tulip-\n9042\n[redacted S]", "flb-redact: missing.log: no such file or directory\n"}, got)
}

// converse runs a command on a pipe that stays open, and returns a way to swap one line for another.
func converse(t *testing.T, args ...string) func(line string) string {
	t.Helper()
	stdin, feed := io.Pipe()
	output, stdout := io.Pipe()
	status := make(chan int)
	go func() { status <- run(args, stdin, stdout, io.Discard) }()
	t.Cleanup(func() {
		assert.NoError(t, feed.Close())
		assert.Zero(t, <-status)
	})
	replies := bufio.NewReader(output)
	return func(line string) string {
		_, err := fmt.Fprintln(feed, line)
		require.NoError(t, err)
		reply, err := replies.ReadString('\n')
		require.NoError(t, err)
		return strings.TrimSuffix(reply, "\n")
	}
}

func TestScrubDoesNotWaitForMoreInput(t *testing.T) {
	inFolder(t)
	for _, args := range [][]string{scrubText, scrubJSON} {
		swap := converse(t, args...)
		assert.JSONEq(t, `{"a":"[redacted S]"}`, swap(`{"a":"tulip-9042"}`))
		assert.Equal(t, `{}`, swap(`{}`))
	}
}

func TestScrubFollowsItsSources(t *testing.T) {
	inFolder(t)
	swap := converse(t, "scrub", "--secrets-file", "s.env", "--refresh-interval", "10ms")
	assert.Equal(t, "daisy-5517", swap("daisy-5517"))
	require.NoError(t, os.WriteFile("s.env", []byte("S=daisy-5517\n"), 0o600))
	for reply := ""; reply != "[redacted S]"; {
		reply = swap("daisy-5517")
	}
	assert.Equal(t, "[redacted S]", swap(tulip))
}
