package escape_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/work"
)

var escapes = map[string]string{
	"%2f": "/", `\"`: `"`, `\n`: "\n", `\e`: "\x1b", `\x41`: "A", `\101`: "A", `\0`: "\x00", `\u00e9`: "é", `\U0001F511`: "🔑",
	`\ud83d\udd11`: "🔑", `\u{1f511}`: "🔑", "&amp;": "&", "&eacute;": "é", "&commat;": "@", "&#65;": "A", "&#X41;": "A",
	"\x1b[38;5;196m": "", "\x1b(B": "",
}

func TestDecode(t *testing.T) {
	for in, want := range escapes {
		require.Equal(t, "<"+want+">", string(escape.Decode([]byte("<"+in+">"))), in)
	}
	for _, plain := range []string{
		"%2", "%g1", `\q`, `\8`, `\x4`, `\u12`, `\ud83d`, `\udd11`, `\ud83dx`, `\U00110000`, `\U0000{41}`, `\u{}`,
		"&amp", "&nothing;", "&#;", "&#123456789;", "&a#1;", "\x1b[1", "a+b", `""`,
	} {
		require.Equal(t, plain, string(escape.Decode([]byte(plain))))
	}
	require.Equal(t, " 0", string(escape.Decode([]byte(`\400`))))
}

func readerOf(text string) *escape.Reader {
	r := &escape.Reader{Budget: work.For(1 << 30)}
	r.Reset([]byte(text))
	return r
}

func percentEncoded(text string) (out string) {
	for _, c := range []byte(text) {
		out += fmt.Sprintf("%%%02X", c)
	}
	return out
}

func TestReadsEachEscapeInsideTwoMore(t *testing.T) {
	for in, want := range escapes {
		text := percentEncoded(percentEncoded(in))
		var whole []string
		for _, reading := range readerOf(text).At(0) {
			if reading.End == len(text) {
				whole = append(whole, string(reading.Bytes()))
			}
		}
		require.Contains(t, whole, want, in)
	}
}

// FuzzReader holds the three ways of reading to each other: forwards, backwards, and one layer at a time.
func FuzzReader(f *testing.F) {
	for in := range escapes {
		f.Add("a" + in + percentEncoded(in) + `\\\"'\''+%2526amp;`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = text[:min(len(text), 200)]
		type edge struct {
			start, end int
			char       string
		}
		r, forwards, backwards := readerOf(text), map[edge]bool{}, map[edge]bool{}
		for at := range len(text) {
			for _, reading := range r.At(at) {
				forwards[edge{at, reading.End, string(reading.Bytes())}] = true
			}
			before := r.Before(at + 1)
			for _, reading := range before {
				backwards[edge{reading.End, at + 1, string(reading.Bytes())}] = true
			}
			if len(before) > 1 {
				for end := at + 1; end <= len(text); end++ {
					require.LessOrEqual(t, r.PlainBefore(end, end-at), end-at-1)
				}
			}
			if one, ok := escape.One([]byte(text), at); ok {
				require.True(t, forwards[edge{at, one.End, string(one.Bytes())}])
			}
		}
		require.Equal(t, forwards, backwards)
	})
}
