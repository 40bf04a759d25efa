//go:build !race

// The race detector makes sync.Pool drop what it is given.

package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine"
)

const raceDetector = false

func TestCleanTextComesBackWithNoAllocation(t *testing.T) {
	r := mustNew(t, named{"S": "tulip-9042", "W": "acme"}, engine.Options{})
	for _, line := range []string{"", "ready on port 9042", `{\"q\":\"a%20b&amp;c&eacute;\"}` + "\nx", "Failed password for acmeology, tulip-904", "pin pin pin key key key otp otp"} {
		text := []byte(line)
		var out []byte
		require.Zero(t, testing.AllocsPerRun(100, func() { out, _ = r.Redact(text) }), line)
		require.True(t, len(out) == len(text) && (len(out) == 0 || &out[0] == &text[0]))
	}
}

func TestAppendNeedsNoAllocation(t *testing.T) {
	r := mustNew(t, tulip, engine.Options{})
	text, field := []byte("tulip%2D9042 and token=demo123"), engine.Field{Key: []byte("log"), Stream: &engine.Stream{}}
	out, hits := r.Append(nil, nil, text, field)
	require.Zero(t, testing.AllocsPerRun(100, func() { out, hits = r.Append(out[:0], hits[:0], text, field) }))
	require.Len(t, hits, 2)
}
