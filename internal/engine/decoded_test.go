package engine_test

import (
	"encoding/hex"
	"encoding/json"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/cases"
	"github.com/flb-redact/flb-redact/internal/engine"
)

func TestTheCasesOfForms(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, c := range cases.Forms(t) {
			r, out := mustNew(t, c.Secrets, engine.Options{Rules: []string{c.Rules}}), []json.RawMessage(nil)
			for _, record := range c.In {
				var in named
				if json.Unmarshal(record, &in) != nil {
					break // it runs through the record walker's tests
				}
				got, _ := checked(t, r, in["log"])
				record, err := json.Marshal(named{"log": got})
				require.NoError(t, err)
				out = append(out, record)
			}
			if len(out) > 0 {
				c.Check(t, out)
			}
		}
	})
}

// What the programs named print, for the most part.
// packed pads a text, or gzip would store it as it is, and one decoding would be spared.
func packed(text string) string { return b64(gzipOf(text + strings.Repeat(" ", 500))) }

func TestDecoding(t *testing.T) {
	const value = "hV7qLm2Xc9RtB4nZ"
	runExamples(t, mustNew(t, named{"S": value, "LONG": random + "Ue2Ri8Ok5Nx1Mz7Q"}, noRules), []example{
		{"hexdump", "0000000 5668 7137 6d4c 5832 3963 7452 3442 5a6e\n0000010", "0000000 " + label + "\n0000010"},
		{
			"od -c", "0000000   p   w   =   h   V   7   q   L   m   2   X   c   9   R   t   B\n0000020   4   n   Z  \\n",
			"0000000   p   w   =   " + label + "\n0000020   " + label + "  \\n",
		},
		{
			"curl --trace", "0040: 58 2d 4b 3a 20 68 56 37 71 4c 6d 32 58 63 39 52 X-K: hV7qLm2Xc9R\n0050: 74 42 34 6e 5a 0d 0a                            tB4nZ..",
			"0040: 58 2d 4b 3a 20 " + label + " X-K: " + label + "\n0050: " + label + " 0d 0a                            " + label + "..",
		},
		{
			"a row from the middle of a value", "00000010: 4c6d 3448 6339 4a64 3346 7336 4770 3059  Lm4Hc9Jd3Fs6Gp0Y",
			"00000010: [redacted LONG]  [redacted LONG]",
		},
		{"Python's list", "l=['h', 'V', '7', 'q', 'L', 'm', '2', 'X', 'c', '9', 'R', 't', 'B', '4', 'n', 'Z']", "l=['" + label + "']"},
		{"Go's %o", "[150 126 67 161 114 155 62 130 143 71 122 164 102 64 156 132]", "[" + label + "]"},
		{"UTF-32", strings.Join(strings.Split(value, ""), "\x00\x00\x00") + "\x00\x00\x00", label},
		{"gzip in hex", "z=" + hex.EncodeToString([]byte(gzipOf("pw "+value))), "z=" + label},
		{"gzip, cut short", b64(gzipOf("pw " + value + random + random))[:80] + "...", label + "..."},
		{"base64 after a path", "GET /api/v1/" + b64(b64(value)) + " 200", "GET /api/v1/" + label + " 200"},
		{"four deep is too deep", packed(packed(packed(packed(value)))), same},
		{"three deep is not", packed(packed(packed(value))), label},
		{"a head among other numbers", "104 86 55 113 76 109 50 88 99 57 0 0 0 1 2", label + " 0 0 0 1 2"},
	})
}

func TestATokenKeepsItsOneLabel(t *testing.T) {
	part := func(text string) string { return strings.TrimRight(b64(text), "=") }
	jwt := part(`{"alg":"HS256","typ":"JWT"}`) + "." + part(`{"sub":"ann","password":"Vq7mTz41kLp"}`) + "." + random
	runExamples(t, mustNew(t, nil, engine.Options{}), []example{
		{"a JWT", "with " + jwt, "with [redacted rule:jwt]"},
		{"a header", "Authorization: Basic " + b64("password=Vq7mTz41kLp&x=1"), "Authorization: Basic [redacted rule:authorization]"},
	})
}

func TestAFilesRuleSeesInsideBase64(t *testing.T) {
	_, hits := checked(t, mustNew(t, nil, engine.Options{RuleFiles: everyRule.RuleFiles}), "v "+b64("in with badge=a1 at the door"))
	require.Len(t, hits, 1)
	require.Equal(t, "rule:badge", hits[0].Label)
}

func allocatedBy(run func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestDecodingIsBounded(t *testing.T) {
	heavy(t)
	r := mustNew(t, tulip, engine.Options{})
	bomb := b64(gzipOf(strings.Repeat("0", 256<<20)))
	nested := "tulip-9042"
	for range 50 {
		nested = b64(nested)
	}
	for name, c := range map[string]struct{ in, want string }{
		"a bomb":            {"a " + bomb + " b", "a " + tooCostly + " b"},
		"bombs in a bomb":   {"a " + b64(gzipOf(strings.Repeat(bomb+" ", 4))) + " b", "a " + tooCostly + " b"},
		"base64, 50 deep":   {nested, nested},
		"a release of Helm": {b64(b64(gzipOf(strings.Repeat(`{"kind":"Pod"},`, 10_000) + "tulip-9042"))), label},
	} {
		var got []byte
		in := []byte(c.in)
		require.Less(t, allocatedBy(func() { got, _ = r.Redact(in) }), 80<<20+4*len(in), name)
		require.True(t, strings.HasPrefix(string(got), c.want), "%s gave %.80q", name, got)
	}
}

func TestAListOfCharactersMayHoldItsOwnSeparators(t *testing.T) {
	const plain = "hV7qLm2Xc9RtB4nZ"
	inPython := strings.NewReplacer(`"'"`, `"'"`, `"\""`, `'"'`, `"`, `'`)
	for _, sign := range `,;"'\ ]` {
		for at := 1; at < len(plain); at++ {
			value := plain[:at] + string(sign) + plain[at:]
			r, items := mustNew(t, named{"S": value}, engine.Options{}), strings.Split(value, "")
			inJSON, err := json.Marshal(items)
			require.NoError(t, err)
			var quoted []string
			for _, item := range items {
				one, _ := json.Marshal(item)
				quoted = append(quoted, inPython.Replace(string(one)))
			}
			for text, want := range map[string]string{
				string(inJSON):                             `["[redacted S]"]`,
				"got " + string(inJSON):                    `got ["[redacted S]"]`,
				"got [" + strings.Join(quoted, ", ") + "]": `got ['[redacted S]']`,
				"got [" + strings.Join(items, ", ") + "]":  `got [[redacted S]]`,
			} {
				got, _ := checked(t, r, text)
				require.Equal(t, want, got, text)
			}
		}
	}
}
