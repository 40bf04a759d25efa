package main

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestScan(t *testing.T) {
	filler := strings.Repeat("a clean line\n", 2000)
	inFolder(t, "a.log", "tulip-9042 token=abc123xyz tulip-9042\r\n"+filler+tulip+"\n"+filler+tulip, "clean.log", filler+"ann@example.com", "\x1b[2J"+tulip, tulip)
	for _, format := range []string{"text", "json"} {
		scan := []string{"scan", "--secrets-file", "s.env", "--format", format, "--rules-detect-only", "email", "--annotate", "always", "clean.log"}
		assert.Equal(t, outcome{}, cli("", scan...))
		assert.Equal(t, outcome{status: 1, stdout: "a.log:1: S\na.log:1: rule:assignment\na.log:2002: S\na.log:4003: S\n\\x1b[2J[redacted S]:1: S\n"},
			cli("", append(scan, "a.log", "\x1b[2J"+tulip)...))
		assert.Equal(t, 2, cli("", append(scan, "missing.log", "a.log")...).status)
	}
	deep := `{"a":` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + `}`
	assert.Equal(t, outcome{status: 1, stdout: "(standard input):1: redaction_error\n"}, cli(deep, "scan", "--format", "json"))
}

func TestCheck(t *testing.T) {
	inFolder(t, "more.env", "S=daisy-5517\nURL=postgres://app:orchid-7733@db/x\nPASTED='[redacted OLD]'\n")
	flags := []string{"--secrets-file", "s.env,more.env", "--rules-detect-only", "email"}
	got := cli("", append([]string{"check"}, flags...)...)
	assert.Equal(t, 1, got.status)
	for _, want := range []string{
		`(?m)^  S +(s.env, more.env|more.env, s.env) +anywhere`, `URL +more.env +anywhere.*found inside it`, `PASTED +more.env:3 +refused`,
		`credentials: .*\n    \w`, `identity, detect only: email\n`,
	} {
		assert.Regexp(t, want, got.stdout)
	}
	assert.Contains(t, got.stderr, "PASTED is refused")
	assert.Contains(t, got.stderr, "prefix")
	assert.NotRegexp(t, "tulip|daisy|orchid", got.stdout+got.stderr)
	assert.Equal(t, outcome{0, "[redacted S]", got.stderr}, cli(tulip, append([]string{"scrub"}, flags...)...))
	assert.Zero(t, cli("", "check", "--secrets-file", "s.env").status)
}

func TestCheckCountsNames(t *testing.T) {
	inFolder(t, "c.env", "S=tulip-9042 # rotated in May\n")
	assert.Equal(t, "1 secret\n  S  c.env  anywhere, in every form\n0 rules\n", cli("", "check", "--secrets-file", "c.env", "--rules", "none").stdout)
}

func TestNoLabels(t *testing.T) {
	assert.Equal(t, outcome{}, cli("a [bracket] and the word redacted\n", "no-labels"))
	assert.Equal(t, outcome{status: 1, stdout: "(standard input):2:4: a redaction label\n(standard input):3:3: a redaction label\n"},
		cli("ok\né: [redacted tulip-9042]\r\nu=%5Bredacted%20rule%3Ajwt%5D", "no-labels"))
}

func TestVerify(t *testing.T) {
	inFolder(t, "exact", "a tulip-9042", "echoed", "a tulip-9042\r\n", "other", "a tulip-9043", "other.key", digestKey+"!")
	scrub := func(line string) string {
		return cli(line, "scrub", "--format", "json", "--secrets-file", "s.env", "--digest-key-file", "digest.key").stdout
	}
	verify := func(records, key, field, original string) outcome {
		return cli(records, "verify", "--digest-key-file", key, "--field", field, "--original", original)
	}
	record := scrub(`{"log":"a tulip-9042"}`)
	no := "no: $log did not have that text"

	assert.Equal(t, outcome{stdout: "yes: $log of record 2 in (standard input) had that text\n"},
		verify(scrub(tulip)+"\n"+strings.ReplaceAll(record, ",", ",\n  ")+scrub(tulip), "digest.key", "$log", "exact"))
	assert.Equal(t, outcome{status: 1, stdout: no + ", or the key is another\n"}, verify(record, "digest.key", "$log", "other"))
	assert.Equal(t, outcome{status: 1, stdout: no + ", or the key is another\n"}, verify(record, "other.key", "$log", "exact"))
	assert.Equal(t, outcome{status: 1, stdout: no + "; it had that text without the file's final line break or byte order mark\n"},
		verify(record, "digest.key", "$log", "echoed"))
	assert.Equal(t, outcome{status: 1, stdout: no + "; it had that text with \\n alone at its end\n"},
		verify(scrub(`{"log":"a tulip-9042\n"}`), "digest.key", "$log", "exact"))
	assert.Equal(t, outcome{status: 2, stderr: "flb-redact: no record has a digest of that field; there are digests of $log\n"},
		verify(record+record, "digest.key", "log", "exact"))
	assert.Contains(t, verify(`{}`, "digest.key", "$log", "exact").stderr, "no record has redaction_digests")
}

func TestStats(t *testing.T) {
	in := `{"redaction_count":4,"redactions":[{"field":"$a","label":"X","count":3},{"field":"$b","label":"X","count":1}]}
{"redaction_count":1,"redactions":[{"field":"$b","label":"A","count":1}],"redaction_error":"why"}

a banner
{"redaction_count":0,"redaction_detections":[{"field":"$c","label":"rule:email","count":2}]}
{"redaction_count":"2"}`
	assert.JSONEq(t, `{
		"records": 4, "redacted_records": 2, "share": 0.5, "replacements": 5, "record_errors": 1, "misshapen_records": 1, "other_lines": 1,
		"labels": [{"name": "X", "records": 1, "share": 0.25, "count": 4}, {"name": "A", "records": 1, "share": 0.25, "count": 1}],
		"fields": [{"name": "$b", "records": 2, "share": 0.5, "count": 2}, {"name": "$a", "records": 1, "share": 0.25, "count": 3}],
		"detections": [{"name": "rule:email", "records": 1, "share": 0.25, "count": 2}]
	}`, cli(in, "stats", "--json").stdout)
	assert.Contains(t, cli(in, "stats").stdout, "2 of 4 records rewritten (50.0%), with 5 replacements\n1 record with redaction_error\n"+
		"1 record with audit fields of another shape, which are not counted\n1 line left out")
	assert.Equal(t, outcome{stdout: "0 of 0 records rewritten (0.0%), with 0 replacements\n"}, cli("", "stats"))
	assert.Equal(t, 2, cli("plain text\n", "stats").status)
}

func TestStatsBoundsItsRows(t *testing.T) {
	var in strings.Builder
	for i := range maxRows + 2 {
		fmt.Fprintf(&in, `{"redactions":[{"field":"$f%d","label":"S","count":1}]}`+"\n", i)
	}
	got := cli(in.String(), "stats").stdout
	assert.Contains(t, got, "<0.1%         2  ████████████████████  (other)\n")
	assert.Contains(t, got, fmt.Sprintf("and %d more", maxRows+1-tableRows))
}

func TestHostileNamesStayText(t *testing.T) {
	inFolder(t)
	const hostile = `\u001b[2J\u009b\u202e\u007f\udb40\udc01\n`
	in := `{"redactions":[{"field":"` + hostile + `\udcff","label":"` + hostile + `","count":1}],"redaction_digests":[{"field":"` + hostile + `","hmac_sha256":""}]}`
	for _, args := range [][]string{{"stats"}, {"stats", "--json"}, {"verify", "--digest-key-file", "digest.key", "--field", "$a", "--original", "s.env"}} {
		got := cli(in, args...)
		shown := got.stdout + got.stderr
		assert.Contains(t, shown, `[2J\u009b\u202e`, args)
		assert.False(t, strings.ContainsAny(shown, "\x1b\u009b\u202e\x7f\U000e0001"), args)
		assert.NotContains(t, []byte(shown), byte(0xff), args)
	}
	assert.Contains(t, cli(in, "stats", "--json").stdout, `"name": "`+hostile+`"`)
}

func TestProgress(t *testing.T) {
	var terminal bytes.Buffer
	p, start := &progress{terminal: &terminal}, time.Unix(0, 0)
	p.start(400e6, start)
	p.advance(100e6, start.Add(progressDelay/2))
	p.erase()
	assert.Empty(t, terminal.String(), "a short run")

	p.advance(100e6, start.Add(2*time.Second))
	p.advance(1, start.Add(2*time.Second+progressInterval/2))
	_, err := p.above(&terminal).Write([]byte("output"))
	require.NoError(t, err)
	assert.Equal(t, eraseLine+"[############            ]  50% of 400 MB, 100 MB/s"+eraseLine+"output", terminal.String())
}
