package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/options"
)

const (
	tulip     = "tulip-9042"
	digestKey = "a key of thirty-two bytes or more"
)

// TestMain makes the test binary the program, when it is called by the program's name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "flb-redact" {
		main()
	}
	os.Exit(m.Run())
}

// install returns the path of the program.
func install(t *testing.T) string {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	program := filepath.Join(t.TempDir(), "flb-redact")
	require.NoError(t, os.Symlink(self, program))
	return program
}

type outcome struct {
	status         int
	stdout, stderr string
}

func runOn(stdin io.Reader, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := run(args, stdin, &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func cli(stdin string, args ...string) outcome { return runOn(strings.NewReader(stdin), args...) }

// inFolder moves to a new folder with s.env, digest.key and more files, given as name and content.
func inFolder(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	files = append([]string{"s.env", "S=" + tulip + "\n", "digest.key", digestKey + "\n"}, files...)
	for i := 0; i < len(files); i += 2 {
		require.NoError(t, os.WriteFile(files[i], []byte(files[i+1]), 0o600))
	}
}

func TestHelpAndVersion(t *testing.T) {
	assert.Equal(t, outcome{stdout: "flb-redact devel\n"}, cli("", "--version"))
	overview := cli("", "--help")
	assert.Equal(t, outcome{status: 2, stderr: overview.stdout}, cli(""))
	assert.Equal(t, overview, cli("", "help", "--help"))
	for _, cmd := range commands {
		assert.Contains(t, overview.stdout, cmd.name+" ")
		help := cli("", cmd.name, "--help")
		assert.Zero(t, help.status)
		assert.Contains(t, help.stdout, "Usage: flb-redact "+cmd.name)
		assert.Equal(t, help, cli("", "help", cmd.name))
	}
	for _, option := range options.Table(options.CommandLine) {
		assert.Contains(t, cli("", "scrub", "-h").stdout, "--"+option.Flag()+" ")
	}
}

func TestMistakesAreNamedAndNeverQuoted(t *testing.T) {
	inFolder(t, "bad.json", `{"A": "`+tulip+`" oops}`, "short.key", tulip, "bad.toml", "[[rules]]\nid = '"+"x'\nregex = '('")
	for line, want := range map[string]string{
		tulip:                                  "must be a command",
		"scrub --secret-file=" + tulip:         "the nearest known one is --secrets-file",
		"scrub --" + tulip:                     "unknown option",
		"scrub -" + tulip:                      "two dashes",
		"scrub ---" + tulip:                    "two dashes",
		"stats --" + tulip:                     "takes --json, --by, --help",
		"stats --by " + tulip:                  "--by: want a record accessor",
		"stats --json=" + tulip:                "--json: want bool",
		"scrub --format " + tulip:              "--format: want text|json",
		"scrub --format":                       "needs an argument",
		"scan --annotate " + tulip:             "--annotate: want changed",
		"scan --skip-fields " + tulip:          "want a record accessor",
		"scrub --secrets-file bad.json":        "bad.json",
		"check --secrets-file bad.json":        "bad.json",
		"scrub --secrets-file none.env":        "none.env",
		"scrub --digest-key-file short.key":    "32 bytes",
		"scrub --rules-file bad.toml":          "bad.toml",
		"scrub --secrets-file s.env " + tulip:  "[redacted S]: no such file",
		"scrub --dry-run=" + tulip:             "--dry-run: want on or off",
		"scrub --dry-run --output-dir o s.env": "copies that hold the secrets",
		"scan --redact-fields $a":              "needs --format json",
		"check --redact-fields $a['*']":        "write [*]",
		"check --metrics-by " + tulip:          "metrics_by, item 1: want a record accessor",
		"check --allow-values *":               "would allow every value",
		"check --sensitive-keys $" + tulip:     "sensitive_keys, item 1",
		"check s.env":                          "--secrets-file",
		"scrub --output-dir out":               "standard input has none",
		"scrub --output-dir= s.env":            "--output-dir is empty",
		"verify --field $log":                  "needs --digest-key-file",
		"verify --field $log --original s.env --digest-key-file short.key":    "32 bytes",
		"verify --field $log --original missing --digest-key-file digest.key": "--original: no such file",
		"verify --field $log --original s.env --digest-key-file digest.key":   "record 1 is no JSON object",
	} {
		got := cli(tulip+"\n", strings.Fields(line)...)
		assert.Equal(t, 2, got.status, line)
		assert.Empty(t, got.stdout, line)
		assert.Contains(t, got.stderr, want, line)
		assert.NotContains(t, got.stderr, tulip, line)
	}
}

func TestReadErrorWithholdsTheCutLine(t *testing.T) {
	inFolder(t)
	got := runOn(io.MultiReader(strings.NewReader("whole\ntulip-90"), iotest.ErrReader(errors.New("disk gone"))), "scrub", "--secrets-file", "s.env")
	assert.Equal(t, outcome{2, "whole\n", "flb-redact: (standard input): disk gone\n"}, got)
}

type panicReader struct{}

func (panicReader) Read([]byte) (int, error) { panic(tulip) }

func TestFaultQuotesNothing(t *testing.T) {
	assert.Equal(t, outcome{2, "", "flb-redact: internal fault; the rest of the input was withheld\n"}, runOn(panicReader{}, "scrub"))
}

type endless string

func (e endless) Read(into []byte) (int, error) { return copy(into, e), nil }

func TestClosedPipeEndsTheRunQuietly(t *testing.T) {
	program := install(t)
	for command, status := range map[string]int{"scrub": 0, "scan": 1, "no-labels": 1} {
		readEnd, writeEnd, err := os.Pipe()
		require.NoError(t, err)
		require.NoError(t, readEnd.Close())
		var stderr bytes.Buffer
		process := exec.CommandContext(t.Context(), program, command)
		process.Stdin, process.Stdout, process.Stderr = endless("token=abc123xyz [redacted S]\n"), writeEnd, &stderr
		_ = process.Run()
		assert.Equal(t, status, process.ProcessState.ExitCode(), command)
		assert.Empty(t, stderr.String(), command)
		require.NoError(t, writeEnd.Close())
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestWriteErrorFailsTheRun(t *testing.T) {
	for _, command := range []string{"scrub", "check", "stats"} {
		var stderr bytes.Buffer
		assert.Equal(t, 2, run([]string{command}, strings.NewReader("{}\n"), fullDisk{}, &stderr))
		assert.Equal(t, "flb-redact: disk full\n", stderr.String())
	}
}

func TestOutputIsNotReadBack(t *testing.T) {
	inFolder(t, "a.log", "line\n")
	log, err := os.OpenFile("a.log", os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(t, err)
	var stderr bytes.Buffer
	assert.Equal(t, 2, run([]string{"scrub", "a.log"}, nil, log, &stderr))
	assert.Contains(t, stderr.String(), "a.log: the output goes to this same file")
	require.NoError(t, log.Close())
}
