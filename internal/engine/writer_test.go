package engine_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/registry"
)

const smallWindow = 1024

func windowedWriter(t *testing.T, dryRun bool) func(*bytes.Buffer, int) *engine.Writer {
	r, err := engine.New([]registry.Secret{{Name: "S", Value: "tulip-9042"}}, engine.Options{DryRun: dryRun})
	require.NoError(t, err)
	return func(out *bytes.Buffer, window int) *engine.Writer {
		return engine.NewWriter(out, func() *engine.Redactor { return r }, window)
	}
}

func TestAWriterGivesOneResultWhereverItsInputIsCut(t *testing.T) {
	pieces := map[string]string{
		"tulip-9042 ": "[redacted S] ", "dHVsaXAtOTA0Mg== ": "[redacted S] ", "tulip%2D9042 ": "[redacted S] ",
		"password=demo123 ": "password=[redacted rule:assignment] ", `{"pwd":"a b"} `: `{"pwd":"[redacted rule:assignment]"} `,
	}
	choices := append([]string{"~", "~ ~ ~ ", "é ", strings.Repeat("~ ", 90), "~\r\n"}, slices.Sorted(maps.Keys(pieces))...)
	newWriter, newDryWriter := windowedWriter(t, false), windowedWriter(t, true)
	rapid.Check(t, func(t *rapid.T) {
		var in, want string
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(choices), 20, 300).Draw(t, "pieces") {
			if piece == "~\r\n" && rapid.IntRange(0, 9).Draw(t, "break") < 9 {
				continue
			}
			in += "; " + piece
			if after, ok := pieces[piece]; ok {
				piece = after
			}
			want += "; " + piece
		}
		var got, dry bytes.Buffer
		size := rapid.IntRange(1, 3*smallWindow).Draw(t, "size")
		for _, w := range []*engine.Writer{newWriter(&got, smallWindow), newDryWriter(&dry, smallWindow)} {
			for rest := in; rest != ""; rest = rest[min(size, len(rest)):] {
				_, err := w.Write([]byte(rest[:min(size, len(rest))]))
				require.NoError(t, err)
			}
			require.NoError(t, w.Close())
		}
		require.Equal(t, want, got.String())
		require.Equal(t, in, dry.String())
	})
}

func TestAWriterHoldsNoMoreThanItsWindow(t *testing.T) {
	newWriter := windowedWriter(t, false)
	var out bytes.Buffer
	w := newWriter(&out, smallWindow)
	for total := 2; total < 20*smallWindow; total += 2 {
		_, err := w.Write([]byte("~ "))
		require.NoError(t, err)
		require.Less(t, total-out.Len(), smallWindow)
	}

	for lead := 0; lead < 2*smallWindow; lead += 37 {
		out.Reset()
		before := strings.Repeat("~ ", lead/2) + "password="
		w = newWriter(&out, smallWindow)
		_, err := w.Write([]byte(before + strings.Repeat("x7", 5*smallWindow) + " rest\r\ntulip-9042"))
		require.NoError(t, err)
		require.NoError(t, w.Close())
		assert.Equal(t, before+"[redacted rule:assignment]\r\n[redacted S]", out.String(), "a value with no end in sight")
	}
}

func TestAFlushedLineGoesOn(t *testing.T) {
	newWriter := windowedWriter(t, false)
	for in, want := range map[string]string{
		"a |b\r|\nc":                     "a b\r\nc",
		"password=|demo123\n":            "password=[redacted rule:assignment]\n",
		"password=demo|1|23 ok|\n":       "password=[redacted rule:assignment] ok\n",
		"tulip-9042|tulip-9042":          "[redacted S][redacted S]",
		"tul|ip-9042 and tulip-9042| ok": "tul[redacted S] and [redacted S] ok",
		`{"pwd":1234}| |ok`:              `{"pwd":"[redacted rule:assignment]"} ok`,
	} {
		var out bytes.Buffer
		w := newWriter(&out, smallWindow)
		for part := range strings.SplitSeq(in, "|") {
			_, err := w.Write([]byte(part))
			require.NoError(t, err)
			require.NoError(t, w.Flush())
		}
		assert.Equal(t, want, out.String())
		require.NoError(t, w.Close())
		assert.Equal(t, want, out.String())
	}
}
