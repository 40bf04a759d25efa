package redact_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/redact"
	"github.com/flb-redact/flb-redact/registry"
)

func ExampleNewWriter() {
	r, err := redact.New([]registry.Secret{{Name: "API_KEY", Value: "tulip-9042"}}, redact.Options{})
	if err != nil {
		log.Fatal(err)
	}
	w := redact.NewWriter(os.Stdout, r) // as the Stdout of an exec.Cmd, or under a logger
	_, _ = fmt.Fprint(w, "calling with tul")
	_, _ = fmt.Fprint(w, "ip-9042\nretry with token=9f8e")
	_, _ = fmt.Fprint(w, "7d6c5b4a")
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// calling with [redacted API_KEY]
	// retry with token=[redacted rule:assignment]
}

func newWriter(t *testing.T, out io.Writer) *redact.Writer {
	r, err := redact.New([]registry.Secret{{Name: "S", Value: "tulip-9042"}}, redact.Options{})
	require.NoError(t, err)
	return redact.NewWriter(out, r)
}

func TestAnEndlessLineFlowsAndLeaksNothing(t *testing.T) {
	var out strings.Builder
	w := newWriter(t, &out)
	piece := strings.Repeat("~ ", 499) + "tulip-9042 "
	const pieces = 10_000
	for range pieces {
		_, err := io.WriteString(w, piece)
		require.NoError(t, err)
	}
	assert.Greater(t, out.Len(), pieces*len(piece)-4<<20)
	assert.NotContains(t, fmt.Sprintf("%v %#v", w, w), "tulip")
	require.NoError(t, w.Close())
	assert.Empty(t, strings.ReplaceAll(out.String(), strings.Repeat("~ ", 499)+"[redacted S] ", ""))
	assert.Equal(t, pieces, strings.Count(out.String(), "[redacted S]"))
}

func TestAWriterKeepsItsFirstError(t *testing.T) {
	reader, pipe := io.Pipe()
	gone := errors.New("gone")
	require.NoError(t, reader.CloseWithError(gone))
	w := newWriter(t, pipe)
	_, err := io.WriteString(w, "a\n")
	require.ErrorIs(t, err, gone)
	require.ErrorIs(t, w.Flush(), gone)
	require.ErrorIs(t, w.Close(), gone)

	w = newWriter(t, io.Discard)
	require.NoError(t, w.Close())
	require.NoError(t, w.Close())
	_, err = io.WriteString(w, "a\n")
	require.ErrorContains(t, err, "closed")
}
