package deliver

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/options"
	"github.com/flb-redact/flb-redact/internal/record"
)

func entry(text string) []byte {
	return msgp.AppendString([]byte("\x92\x92\xd7\x00\x65\x00\x00\x00\x00\x00\x00\x01\x81\xa1m\x01\x81\xa3log"), text)
}

func line(text string) string { return string(record.AppendJSONLines(nil, entry(text))) }

func open(t *testing.T, settings options.Settings) Destination {
	t.Helper()
	d, err := Open(settings, Config{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, d.Close()) })
	return d
}

func toFile(path string) options.Settings {
	return options.Settings{To: options.Target{Kind: options.ToFile, Address: path}}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func TestFileFollowsRotationAndEndsATornLine(t *testing.T) {
	path := t.TempDir() + "/out.log"
	require.NoError(t, os.WriteFile(path, []byte(`{"torn`), 0o600))
	d := open(t, toFile(path))
	require.NoError(t, d.Send("t", entry("one")))
	require.NoError(t, os.Rename(path, path+".1"))
	var workers sync.WaitGroup
	for range 8 {
		workers.Go(func() { assert.NoError(t, d.Send("t", entry("two"))) })
	}
	workers.Wait()
	require.Equal(t, "{\"torn\n"+line("one"), read(t, path+".1"))
	require.Equal(t, strings.Repeat(line("two"), 8), read(t, path))

	_, err := Open(toFile(path+".d/out.log"), Config{})
	require.ErrorIs(t, err, os.ErrNotExist)
}

func TestAFullDiskLeavesNoTornLine(t *testing.T) {
	path := t.TempDir() + "/out.log"
	d := open(t, toFile(path))
	require.NoError(t, d.Send("t", entry("one")))

	var limit syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := d.Send("t", entry(strings.Repeat("x", 1<<20)))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	require.ErrorIs(t, err, syscall.EFBIG)

	require.NoError(t, d.Send("t", entry("two")))
	require.Equal(t, line("one")+line("two"), read(t, path))
}

type failsOnce struct{ strings.Builder }

func (w *failsOnce) Write(text []byte) (int, error) {
	if w.Len() == 0 {
		n, _ := w.Builder.Write(text[:3])
		return n, io.ErrShortWrite
	}
	return w.Builder.Write(text)
}

func TestStreamStartsANewLineAfterAShortWrite(t *testing.T) {
	var out failsOnce
	d := newStream(&out)
	require.Error(t, d.Send("t", entry("one")))
	require.NoError(t, d.Send("t", entry("one")))
	require.NoError(t, d.Send("t", entry("two")))
	require.Equal(t, line("one")[:3]+"\n"+line("one")+line("two"), out.String())
}

func TestAStalledStreamTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := io.Pipe()
		d := newStream(w)
		d.turn = make(chan struct{}, 1)
		require.ErrorIs(t, d.Send("t", entry("one")), errStalled)
		require.ErrorIs(t, d.Send("t", entry("two")), errStalled)
		require.NoError(t, r.Close())
	})
}

func TestAClosedStdoutIsAnErrorAndNotTheEnd(t *testing.T) {
	const inChild, survived = "DELIVER_TEST_CHILD", 7
	if os.Getenv(inChild) != "" {
		require.ErrorIs(t, open(t, options.Settings{}).Send("t", entry("one")), syscall.EPIPE)
		os.Exit(survived)
	}
	r, w, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, r.Close())
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env, child.Stdout = append(os.Environ(), inChild+"=1"), w
	require.Error(t, child.Run())
	require.NoError(t, w.Close())
	require.Equal(t, survived, child.ProcessState.ExitCode())
}
