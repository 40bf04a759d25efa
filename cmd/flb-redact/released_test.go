package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// inRelease moves to the files that the release made, and returns a way to read them.
func inRelease(t *testing.T) (read func(name string) string) {
	t.Chdir("../../testdata/released")
	return func(name string) string {
		content, err := os.ReadFile(name)
		require.NoError(t, err)
		return string(content)
	}
}

func TestReleasedFilesGiveTheSameLabelsDigestsAndPseudonyms(t *testing.T) {
	read := inRelease(t)
	for command, want := range map[string]string{
		"scrub --format=json input.jsonl": "stored.jsonl",
		"scrub input.jsonl":               "stored.log",
		"scan input.jsonl":                "scan.txt",

		"scrub --format=json stored.jsonl": "stored.jsonl",
		"scrub --format=json plugin.jsonl": "plugin.jsonl",
		"scrub stored.log":                 "stored.log",
	} {
		assert.Equal(t, read(want), cli("", strings.Fields(command+" "+read("flags"))...).stdout, command)
	}
}

func TestReleasedRecordsOpen(t *testing.T) {
	read := inRelease(t)
	assert.Equal(t, outcome{stdout: read("stats.json")}, cli("", "stats", "--json", "stored.jsonl"))
	assert.Contains(t, cli("", "stats", "plugin.jsonl").stdout, "1 of 1 record rewritten (100.0%), with 3 replacements")

	original := filepath.Join(t.TempDir(), "original")
	for field, text := range map[string]string{
		"$log":                        "retry with token=9f8e7d6c5b4a",
		"$n":                          "48213377",
		"$a['it''s'][1]":              "tulip-9042 é",
		"$['[redacted COMMENTED]_2']": "dHVsaXAtOTA0Mg==",
		"metadata:$url":               "/a?pw=p%40ss%2Fw%3Ard%219",
	} {
		for status, text := range []string{text, text + "x"} {
			require.NoError(t, os.WriteFile(original, []byte(text), 0o600))
			got := cli("", "verify", "--digest-key-file=digest.key", "--field", field, "--original", original, "stored.jsonl", "plugin.jsonl")
			assert.Equal(t, status, got.status, "%s: %v", field, got)
		}
	}
}

func TestReleasedConfigurationsKeepTheirOptions(t *testing.T) {
	inRelease(t)
	for name := range strings.FieldsSeq("aggregator.yaml classic.conf helm-values.yaml node-agent.yaml otlp.yaml output.yaml") {
		got := cli("", "check", "--no-sources", "--config", "conf/"+name)
		assert.NotEqual(t, exitError, got.status, "%s: %v", name, got)
		assert.Contains(t, got.stdout, "the options are in order", name)
	}
}

func TestAProgramForTheReleasedPackages(t *testing.T) {
	read := inRelease(t)
	read("program/main.go") // go test keeps a result until a file that the test read changes
	out, err := exec.CommandContext(t.Context(), "go", "run", "./program").CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, read("program.txt"), string(out))
}
