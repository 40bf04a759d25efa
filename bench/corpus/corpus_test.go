package corpus_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/bench/corpus"
	"github.com/flb-redact/flb-redact/redact"
)

// A benchmark of clean or dirty lines means nothing unless they are so.
func TestOnlyPlantedLinesAreDirty(t *testing.T) {
	s := corpus.NewSource(1, 0)
	secrets := s.AwkwardSecrets(100)
	r, err := redact.New(secrets, redact.Options{})
	require.NoError(t, err)
	for _, kind := range s.GeneratedKinds(100_000) {
		for i, line := range s.Plant(kind.Lines, secrets, 10) {
			_, hits := r.Redact([]byte(line))
			require.Equal(t, i%10 == 0, len(hits) > 0, line)
			require.Equal(t, strings.HasPrefix(kind.Lines[i], "{"), corpus.IsObject(line), line)
		}
	}
	for _, draw := range []func() string{s.JSONInJSON, s.AccessLine, s.StackTrace, s.Blob} {
		for _, text := range corpus.Repeat(draw, 50_000) {
			_, hits := r.Redact([]byte(text))
			require.Empty(t, hits, text)
		}
	}
}

func TestPeersAreGivenBase64AtEveryOffset(t *testing.T) {
	secrets := corpus.NewSource(1, 0).Secrets(1)
	for _, before := range []string{"", "a", "ab"} {
		text := base64.StdEncoding.EncodeToString([]byte(before + secrets[0].Value + "~"))
		require.True(t, slices.ContainsFunc(corpus.Literals(secrets), func(literal string) bool { return strings.Contains(text, literal) }))
	}
}

func TestGeneratedKindsHaveTheTraitsOfRealOnes(t *testing.T) {
	measured := map[string][]float64{ // in the order of corpus.Traits
		"build":   {10.3, 15.9, 0.7, 0, 3.6, 1.2, 1.1},
		"cloud":   {2, 0, 13.1, 0.5, 5, 3.3, 0.3},
		"cluster": {4.8, 0, 2.3, 0, 5.3, 0.2, 0},
		"system":  {7.1, 0, 0, 0, 5.8, 2.7, 0},
		"web":     {4.3, 0, 0, 1.5, 4.2, 0.1, 3.7},
	}
	for _, kind := range corpus.NewSource(1, 0).GeneratedKinds(300_000) {
		for i, trait := range corpus.Traits {
			want := measured[kind.Name][i]
			assert.InDelta(t, want, trait.PerKilobyte(kind), 0.1+want/4, "%s: %s", kind.Name, trait.Name)
		}
	}
}

func TestEachFolderOfLogsIsAKind(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, fstest.MapFS{
		"a/1.log": {Data: []byte("one\r\n\ntwo\rthree\n")}, "a/2.log": {Data: []byte("four")}, "a/LICENSE": {Data: []byte("no log")},
		"b/1.log": {Data: []byte("five\n")}, "c/notes": {},
	}))
	kinds, err := corpus.ReadKinds(folder)
	require.NoError(t, err)
	assert.Equal(t, []corpus.Kind{{Name: "a", Lines: []string{"one", "two\rthree", "four"}}, {Name: "b", Lines: []string{"five"}}}, kinds)
	_, err = corpus.ReadKinds(filepath.Join(folder, "c"))
	assert.ErrorContains(t, err, "no *.log file")
}
