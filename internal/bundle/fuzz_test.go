package bundle

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

// A copy is absent after a failure, and otherwise reads as its original does.
func FuzzCopy(f *testing.F) {
	var tarred, zipped, gzipped bytes.Buffer
	zipWriter, tarWriter, gzipWriter := zip.NewWriter(&zipped), tar.NewWriter(&tarred), gzip.NewWriter(&gzipped)
	require.NoError(f, zipWriter.AddFS(fstest.MapFS{"a.log": {Data: []byte("one\n")}, "d/b.log": {Data: []byte("two")}}))
	require.NoError(f, zipWriter.Close())
	require.NoError(f, tarWriter.AddFS(fstest.MapFS{"c.log": {Data: []byte("three\n")}, "inner.zip": {Data: zipped.Bytes()}}))
	require.NoError(f, tarWriter.Close())
	_, err := gzipWriter.Write(tarred.Bytes())
	require.NoError(f, err)
	require.NoError(f, gzipWriter.Close())
	for _, seed := range []bytes.Buffer{tarred, zipped, gzipped} {
		f.Add(seed.Bytes())
	}

	f.Fuzz(func(t *testing.T, packed []byte) {
		var failed, leftOut atomic.Bool
		r := Reader{
			Begin: func(int64) {}, Advance: func(int) {},
			Fail: func(string, error) { failed.Store(true) }, Warn: func(string, string) { leftOut.Store(true) },
			Read: func(text Text) error {
				_, err := io.Copy(text.Out, text.In)
				return err
			},
		}
		original, copied := filepath.Join(folder(t, map[string]string{"file": string(packed)}), "file"), filepath.Join(t.TempDir(), "file")
		require.NoError(t, r.Copy(t.Context(), []string{original}, filepath.Dir(copied), func(name string) string { return name }))
		if failed.Load() {
			require.NoFileExists(t, copied)
			return
		}
		var before, after strings.Builder
		require.NoError(t, r.Report([]string{original}, &before, nil))
		require.NoError(t, r.Report([]string{copied}, &after, nil))
		require.False(t, failed.Load())
		if !leftOut.Load() {
			require.Equal(t, before.String(), after.String())
		}
	})
}
