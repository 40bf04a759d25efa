package engine_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
)

func findInDocs(t *testing.T, path, pattern string) [][]string {
	t.Helper()
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	found := regexp.MustCompile(pattern).FindAllStringSubmatch(string(page), -1)
	require.NotEmpty(t, found)
	return found
}

func TestTheManualsExamples(t *testing.T) {
	for _, row := range findInDocs(t, "../../docs/matching.md", "(?m)^\\| `([^`]+)` \\| `([^`]+)` \\| `([^`]+)` \\|$") {
		got, _ := checked(t, mustNew(t, named{"S": row[1]}, noRules), row[2])
		require.Equal(t, row[3], got)
	}
}

func TestTheReadmesExample(t *testing.T) {
	shown := findInDocs(t, "../../README.md", "(?s)With `(\\w+)=(\\S+)` registered.*?in +(.*?)\nout +(.*?)```")[0]
	walker, err := record.NewWalker(record.Config{})
	require.NoError(t, err)
	got := walker.JSONLines().Redact(mustNew(t, named{shown[1]: shown[2]}, engine.Options{}), []byte(shown[3]))
	require.JSONEq(t, shown[4], string(got.Out))
}

func TestTheArchitecturesPathsExist(t *testing.T) {
	for _, path := range findInDocs(t, "../../docs/architecture.md", "`((?:redact|internal|cmd|docs)/[^`]+)`") {
		_, err := os.Stat("../../" + path[1])
		require.NoError(t, err)
	}
}
