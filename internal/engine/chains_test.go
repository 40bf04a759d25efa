package engine_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/flb-redact/flb-redact/internal/engine"
)

// traced is a text that knows which of its bytes hold a bit of the secret. It is the reference for decoding:
// the encoders carry that knowledge along, and share no code with the decoders.
type traced struct {
	text   string
	secret []bool
}

func (t *traced) add(text string, isSecret bool) {
	t.text, t.secret = t.text+text, append(t.secret, slices.Repeat([]bool{isSecret}, len(text))...)
}

func surround(before string, inner traced, after string) (out traced) {
	out.add(before, false)
	out.text, out.secret = out.text+inner.text, append(out.secret, inner.secret...)
	out.add(after, false)
	return out
}

type tracedEncoder func(traced) traced

func listed(open, format, separator, end string) tracedEncoder {
	return func(in traced) (out traced) {
		for i, c := range []byte(in.text) {
			if i > 0 {
				out.add(separator, false)
			}
			for _, digit := range []byte(fmt.Sprintf(format, c)) {
				out.add(string([]byte{digit}), in.secret[i] && digit > ' ')
			}
		}
		return surround(open, out, end)
	}
}

func inBase64(encoding *base64.Encoding, width int) tracedEncoder {
	return func(in traced) (out traced) {
		for i, c := range []byte(encoding.EncodeToString([]byte(in.text))) {
			if i > 0 && i%width == 0 {
				out.add("\n", false)
			}
			last := len(in.text) - 1
			out.add(string(c), c != '=' && (in.secret[min(last, i*6/8)] || in.secret[min(last, (i*6+5)/8)]))
		}
		return out
	}
}

func dumped(offset string, group int, open, end string) tracedEncoder {
	return func(in traced) (out traced) {
		for row := 0; row < len(in.text); row += 16 {
			out.add(fmt.Sprintf(offset, row), false)
			for i := row; i < row+16; i++ {
				if i%group == 0 {
					out.add(" ", false)
				}
				if i < len(in.text) {
					out.add(fmt.Sprintf("%02x", in.text[i]), in.secret[i])
				} else {
					out.add("  ", false)
				}
			}
			out.add(open, false)
			for i := row; i < min(row+16, len(in.text)); i++ {
				if c := in.text[i]; c >= ' ' && c < 0x7f {
					out.add(string(c), in.secret[i])
				} else {
					out.add(".", false)
				}
			}
			out.add(end, false)
		}
		return out
	}
}

func gzipOf(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text)) // a Buffer cannot fail
	_ = w.Close()
	return packed.String()
}

func escaped(escape func(string) string) tracedEncoder {
	return func(in traced) (out traced) {
		for i := range len(in.text) {
			out.add(escape(in.text[i:i+1]), in.secret[i])
		}
		return out
	}
}

var tracedEncoders = []tracedEncoder{
	inBase64(base64.StdEncoding, 1<<30), inBase64(base64.RawURLEncoding, 1<<30), inBase64(base64.StdEncoding, 76),
	listed("", "%02x", "", ""), listed("0x", "%02X", "", ""),
	listed("[", "%d", " ", "]"), listed("b=[", "%d", ", ", "]"), listed("", "%d", ",", ""), listed("[\n  ", "%3d", ",\n  ", "\n]"),
	listed("<Buffer ", "%02x", " ", ">"), listed("", "%02X", ":", ""), listed("", "%02X", "-", ""), listed("{", "%#x", ", ", "}"),
	listed("", "%03o", " ", ""), listed("", "%c\x00", "", ""), listed("", "\x00%c", "", ""),
	dumped("%08x:", 2, "  ", "\n"), dumped("%08x ", 1, "  |", "|\n"), dumped("%04x:", 1, " ", "\n"),
	func(in traced) (out traced) {
		out.add(b64(gzipOf(in.text)), true)
		return out
	},
}

var anyLabel = regexp.MustCompile(`\[redacted [^\]]*\]`)

// requireGone checks that what is left between the labels stands, in order, in the parts of the input that hold no bit of the secret.
func requireGone(t require.TestingT, in traced, got string) {
	public := []byte(in.text)
	for i, isSecret := range in.secret {
		if isSecret {
			public[i] = 0xff
		}
	}
	left := anyLabel.Split(got, -1)
	rest, ok := bytes.CutPrefix(public, []byte(left[0]))
	require.True(t, ok, "%q gave %q", in.text, got)
	rest, ok = bytes.CutSuffix(rest, []byte(left[len(left)-1]))
	require.True(t, ok, "%q gave %q", in.text, got)
	for _, part := range left[1 : len(left)-1] {
		_, rest, ok = bytes.Cut(rest, []byte(part))
		require.True(t, ok, "%q gave %q", in.text, got)
	}
}

func findsThroughAChain(t *rapid.T) {
	value := rapid.StringMatching(`q[a-zA-Z0-9][a-zA-Z0-9!#$%&*+/=?@^_~-]{6,38}[a-zA-Z0-9]Z`).Draw(t, "secret")
	filler := rapid.StringMatching(`[a-z=:{} ]{0,20}`)
	var in traced
	in.add(value, true)
	encodings := rapid.IntRange(1, 3).Draw(t, "encodings")
	for i := 0; i < encodings && len(in.text) < 2000 && !strings.Contains(in.text, "\x00\x00"); i++ {
		if outer := rapid.IntRange(0, 7).Draw(t, "escape"); outer < 2 && i == 0 {
			in = escaped([]func(string) string{jsonForm, url.QueryEscape}[outer])(in)
		}
		in = surround(filler.Draw(t, "before")+" ", in, " "+filler.Draw(t, "after"))
		encoder := rapid.IntRange(0, len(tracedEncoders)-1).Draw(t, "encoder")
		if in = tracedEncoders[encoder](in); rapid.IntRange(0, 3).Draw(t, "in JSON") == 0 {
			in = escaped(jsonForm)(in)
		}
	}
	before := "got" + strings.Repeat(".", rapid.IntRange(0, 70).Draw(t, "offset")) + " "
	in = surround(before, in, " (done)")
	got, _ := checked(t, mustNew(t, named{"S": value}, noRules), in.text)
	requireGone(t, in, got)
	require.True(t, strings.HasPrefix(got, before) && strings.HasSuffix(got, "(done)") && strings.Contains(got, label), "%q gave %q", in.text, got)
}

func TestFindsThroughChainsOfEncoders(t *testing.T) {
	heavy(t)
	onEveryPath(t, func(t *testing.T) { rapid.Check(t, findsThroughAChain) })
}

func FuzzFindsThroughChainsOfEncoders(f *testing.F) {
	addRandomSeeds(f)
	f.Fuzz(rapid.MakeFuzz(findsThroughAChain))
}

func TestRulesSeeThroughEachEncodingAtEveryOffset(t *testing.T) {
	r := mustNew(t, nil, engine.Options{})
	for _, encode := range tracedEncoders {
		for offset := range 40 {
			var value traced
			value.add("Vq7mTz41kLp", true)
			in := surround(strings.Repeat(".", offset)+" ", encode(surround(strings.Repeat("z", offset%17)+" password=", value, " ok")), " (done)")
			got, _ := checked(t, r, in.text)
			requireGone(t, in, got)
		}
	}
}
