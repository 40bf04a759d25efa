package bundle

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func TestProgressNeedsEverySize(t *testing.T) {
	dir := folder(t, map[string]string{"a": "12345", "b": "678"})
	var total int64
	var done atomic.Int64
	r := Reader{Stdin: strings.NewReader(""), Begin: func(n int64) { total = n }, Advance: func(n int) { done.Add(int64(n)) },
		Read: func(text Text) error {
			_, err := io.Copy(io.Discard, text.In)
			return err
		}}
	require.NoError(t, r.Report([]string{dir, dir + "/a"}, io.Discard, nil))
	require.EqualValues(t, 13, total)
	require.Equal(t, total, done.Load())
	require.NoError(t, r.Report([]string{dir, Stdin}, io.Discard, nil))
	require.Zero(t, total)
}

func TestFilesAreReadAtOnceAndReportedInOrder(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	var second sync.WaitGroup
	second.Add(1)
	r := Reader{Begin: func(int64) {}, Advance: func(int) {}, Read: func(text Text) error {
		if filepath.Base(text.Place) == "a" {
			second.Wait()
		} else {
			defer second.Done()
		}
		_, err := io.Copy(text.Out, text.In)
		return err
	}}
	var out bytes.Buffer
	require.NoError(t, r.Report([]string{folder(t, map[string]string{"a": "first", "b": "second"})}, &out, nil))
	require.Equal(t, "first\nsecond", out.String())
}

func FuzzConfine(f *testing.F) {
	for _, name := range []string{"../a", "/a", `C:\..\a`, "a/../../b", `./C:../x`, "C:D:/x", "./"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		confined := confine(name)
		require.False(t, escapes(confined), confined)
		require.True(t, filepath.IsLocal(confined), confined)
	})
}
