package engine_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/engine/scan"
	"github.com/flb-redact/flb-redact/internal/engine/scan/kernel"
	"github.com/flb-redact/flb-redact/registry"
)

type named = map[string]string

var noRules = engine.Options{Rules: []string{"none"}}

// TestMain seeds the property tests, so that a run can be repeated. -rapid.seed=0 draws a new seed, as the fuzzers do.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "250"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

// heavy leaves a long test of one goroutine to the run without the race detector, which would make it ten times as long.
func heavy(t *testing.T) {
	t.Helper()
	if raceDetector {
		t.Skip("runs without the race detector")
	}
}

func listOf(secrets named) (list []registry.Secret) {
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		list = append(list, registry.Secret{Name: name, Value: secrets[name]})
	}
	return list
}

func mustNew(t require.TestingT, secrets named, o engine.Options) *engine.Redactor {
	r, err := engine.New(listOf(secrets), o)
	require.NoError(t, err)
	return r
}

// onEveryPath runs a test on each kernel that the processor has, each with a small and a large index.
func onEveryPath(t *testing.T, test func(*testing.T)) {
	t.Helper()
	usual := scan.LargeIndex
	defer func() { kernel.Chosen, scan.LargeIndex = kernel.Best, usual }()
	for kernel.Chosen = range kernel.Best + 1 {
		for _, scan.LargeIndex = range []int{usual, 0} {
			t.Run(fmt.Sprintf("%s,large=%t", kernel.Chosen, scan.LargeIndex == 0), test)
		}
	}
}

// checked redacts text, and holds the result to what is promised of every text.
func checked(t require.TestingT, r *engine.Redactor, text string) (string, []engine.Hit) {
	in := []byte(text)
	out, hits := r.Redact(in)
	require.Equal(t, text, string(in), "the input was written to")
	from, rewrites := 0, 0
	for _, hit := range hits {
		if hit.DetectOnly {
			continue
		}
		require.GreaterOrEqual(t, hit.Start, from)
		label, _, _ := strings.Cut(string(out[hit.Start:hit.End-1]), "#")
		require.Equal(t, "[redacted "+hit.Label, label)
		from, rewrites = hit.End, rewrites+1
	}
	require.Equal(t, rewrites == 0, string(out) == text, "hits and changes go together")
	again, _ := r.Redact(out)
	require.Equal(t, string(out), string(again), "a second pass changed it; the input was %q", text)
	if len(hits) > 0 {
		cursor := r.NewCursor([]byte("\x92\xa3" + text + "\x01"))
		require.False(t, cursor.IsQuiet(0, len(text)+3), "a Cursor passed over a hit")
	}
	return string(out), hits
}

type example struct{ name, in, want string }

// same is the want of an example that stays as it is.
const same = "(same)"

func runExamples(t *testing.T, r *engine.Redactor, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			got, _ := checked(t, r, e.in)
			require.Equal(t, strings.Replace(e.want, same, e.in, 1), got)
		})
	}
}
