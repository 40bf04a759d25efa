package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")

func TestEachFormsExample(t *testing.T) {
	page, err := os.ReadFile("../../docs/matching.md")
	require.NoError(t, err)
	rows := regexp.MustCompile("(?m)^\\| ([^|]+) \\| `([^`]+)` as `([^`]+)` \\|").FindAllStringSubmatch(string(page), -1)
	require.NotEmpty(t, rows)
	for _, row := range rows {
		t.Setenv("S", strings.ReplaceAll(row[2], "⏎", "\n"))
		assert.Equal(t, "got [redacted S] here", cli("got "+row[3]+" here", "scrub", "--rules=none", "--secrets-env=S").stdout, row[1])
	}
}

// TestManualExamples runs each page's console blocks in one folder, from top to bottom.
func TestManualExamples(t *testing.T) {
	t.Setenv("PATH", filepath.Dir(install(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, page := range []string{"audit.md", "command-line.md", "recipes.md"} {
		text, err := os.ReadFile(filepath.Join("..", "..", "docs", page))
		require.NoError(t, err)
		blocks, folder := consoleBlock.FindAllStringSubmatch(string(text), -1), t.TempDir()
		require.NotEmpty(t, blocks)
		for _, block := range blocks {
			for _, example := range strings.Split("\n"+strings.TrimSuffix(block[1], "\n"), "\n$ ")[1:] {
				command, want, _ := strings.Cut(example, "\n")
				if _, err := exec.LookPath("openssl"); err != nil && strings.HasPrefix(command, "openssl") {
					t.Logf("not run, for want of openssl: %s", command)
					continue
				}
				shell := exec.CommandContext(t.Context(), "sh", "-c", command)
				shell.Dir = folder
				got, _ := shell.CombinedOutput()
				assert.Equal(t, want, strings.TrimSuffix(string(got), "\n"), "%s: %s", page, command)
			}
		}
	}
}
