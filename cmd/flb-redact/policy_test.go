package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestExceptionsAndOwnWords(t *testing.T) {
	inFolder(t)
	flags := []string{"--allow-values=demo*,tulip*", "--allow-keys=page_secret", "--sensitive-keys=unlock_word", "--rules=ip-address"}
	in := `{"password":"demo123","pageSecret":"x1","unlockWord":"x1","log":"pwd=demo4 page_secret=x1 UNLOCK_WORD=x1 to 10.1.2.3 tulip-9042"}` + "\n"
	want := `{"password":"demo123","pageSecret":"x1","unlockWord":"[redacted rule:sensitive-key]",` +
		`"log":"pwd=demo4 page_secret=x1 UNLOCK_WORD=[redacted rule:sensitive-key] to [redacted rule:ip-address] [redacted S]"}` + "\n"
	for _, command := range [][]string{scrubText, scrubJSON} {
		args := slices.Concat(command, flags)
		assert.Equal(t, outcome{stdout: want}, cli(in, args...))
		assert.Equal(t, outcome{stdout: want}, cli(want, args...))
	}
	assert.Equal(t, outcome{stdout: `{"a":"[redacted rule:field]"}`},
		cli(`{"a":"x"}`, "scrub", "--format=json", "--annotate=never", "--rules=none", "--redact-fields=$a"))
}

func TestDryRun(t *testing.T) {
	const (
		warning = "flb-redact: this is a dry run: nothing is redacted, and what is found stays in the output\n"
		in      = `{"log":"tulip-9042 ann@example.com"}` + "\n"
	)
	inFolder(t, tulip+".log", in)
	assert.Equal(t, outcome{0, in, warning}, withSecrets("scrub", "--dry-run", tulip+".log"))
	assert.Equal(t, outcome{0, in, warning}, withSecrets("scrub", "--dry_run", "on", tulip+".log"))
	assert.Equal(t, withSecrets("scrub", tulip+".log"), withSecrets("scrub", "--dry-run", "off", tulip+".log"))
	assert.Equal(t, warning+"flb-redact: [redacted S].gone: no such file or directory\n", withSecrets("scrub", "--dry-run", tulip+".gone").stderr)

	dry := []string{"scrub", "--format=json", "--dry-run", "--secrets-file=s.env"}
	listed := cli(in, dry...)
	assert.JSONEq(t, strings.Replace(in, "}", `,"redaction_detections":[{"field":"$log","label":"S","count":1}]}`, 1), listed.stdout)
	assert.Equal(t, listed, cli(listed.stdout, dry...))
	assert.Regexp(t, `(?s)^0 of 1 record rewritten.*DETECTED ONLY\n.* S\n$`, cli(listed.stdout, "stats").stdout)

	for _, flag := range []string{"--format=text", "--format=json", "--format=json --annotate=never"} {
		args := append([]string{"--dry-run", "--rules-detect-only=email", tulip + ".log"}, strings.Fields(flag)...)
		assert.Equal(t, outcome{1, "[redacted S].log:1: S\n[redacted S].log:1: rule:email\n", warning}, withSecrets("scan", args...), flag)
	}
}

func TestStatsByShowsNothingThatADryRunFound(t *testing.T) {
	inFolder(t)
	var many strings.Builder
	for i := range 100 {
		fmt.Fprintf(&many, `"f%d":"tulip-9042",`, i)
	}
	for in, by := range map[string]string{
		`{"k":{"tulip-9042":"tulip-9042"}}`:       "$k[*]",
		`{"a-tulip-9042":"tulip-9042"}`:           "$[*]",
		`{` + many.String() + `"k":"tulip-9042"}`: "$k",
	} {
		got := cli(cli(in, "scrub", "--format=json", "--dry-run", "--secrets-file=s.env").stdout, "stats", "--by", by).stdout
		assert.Regexp(t, `(\[redacted S]|\(unknown\)) > S\n`, got)
		assert.NotContains(t, got, tulip)
	}
}

func TestCheckConfigFindsABadAccessorWithoutSources(t *testing.T) {
	inFolder(t, "a.yaml", `pipeline: {filters: [{name: redact, match: "*", secrets_dir: gone, redact_fields: "$a['*']"}]}`)
	got := cli("", "check", "--config", "a.yaml", "--no-sources")
	assert.Equal(t, 2, got.status)
	assert.Contains(t, got.stdout, "redact_fields, item 1")
}
