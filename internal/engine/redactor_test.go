package engine_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/registry"
)

var tulip = named{"S": "tulip-9042"}

func TestNewRefuses(t *testing.T) {
	for want, o := range map[string]engine.Options{
		"cache size":    {CacheSize: -1},
		"pseudonym key": {PseudonymKey: make([]byte, 31)},
		"no-such-rule":  {Rules: []string{"no-such-rule"}},
	} {
		_, err := engine.New(nil, o)
		require.ErrorContains(t, err, want)
	}
	_, err := engine.New(listOf(named{"S": "x[redacted OTHER]"}), noRules)
	require.ErrorIs(t, err, registry.ErrHoldsLabel)
}

func TestPrintsNoSecret(t *testing.T) {
	r := mustNew(t, tulip, noRules)
	require.Equal(t, "Redactor(1 secrets) Redactor(1 secrets)", fmt.Sprintf("%+v %#v", r, *r))
}

func TestLabels(t *testing.T) {
	r := mustNew(t, named{"S": "tulip-9042", "WORD": "assignment", "HEX": "0123456789ab", "TAIL": "S]ab", "LONG": "]maple-river"}, engine.Options{})
	runExamples(t, r, []example{
		{"a rule's label is known", "[redacted rule:assignment] assignment", "[redacted rule:assignment] [redacted WORD]"},
		{"with a pseudonym too", "[redacted rule:assignment#ffffffffffff]", same},
		{"a false rule hides nothing", "[redacted rule:tulip-9042]", "[redacted rule:[redacted S]]"},
		{"a false pseudonym hides nothing", "[redacted rule:jwt#0123456789ab]", "[redacted rule:jwt#[redacted HEX]]"},
		{"chance beside a label", "[redacted S]ab", same},
		{"more than chance beside a label", "[redacted S]maple-river", "[redacted S][redacted LONG]"},
		{"rules pass over a false label", "password=[redacted tulip-9042]", "password=[redacted [redacted S]]"},
		{"and over a nested one", "password=[redacted a[redacted b[redacted X]]c]", same},
		{"but not over an open one", "token=[redacted X]ab12cd", "token=[redacted X][redacted rule:assignment]"},
	})
	require.True(t, r.Knows([]byte("S")) && r.Knows([]byte("WORD")) && r.Knows([]byte("rule:jwt")) && r.Knows([]byte("rule:too-costly")))
	require.False(t, r.Knows([]byte("T")) || r.Knows([]byte("rule:email")))
}

func TestIndexLabel(t *testing.T) {
	for text, want := range map[string]int{
		"a [redacted DB_PASSWORD]":                 2,
		"[redacted rule:email#3fa1c09b77e2]":       0,
		"[redacted [redacted S]]":                  10,
		"q=%5Bredacted+rule%3Ajwt%5D":              2,
		`\[redacted\ S\]`:                          1,
		"&#91;redacted S&#93;":                     0,
		"redacted [redacted] [redacted two words]": -1,
		"[redacted S":                              -1,
		"(redacted S]":                             -1,
	} {
		require.Equal(t, want, engine.IndexLabel([]byte(text)), text)
	}
}

func TestPseudonyms(t *testing.T) {
	key := []byte(strings.Repeat("k", 32))
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte("de!mo123"))
	want := fmt.Sprintf("[redacted rule:assignment#%x]", mac.Sum(nil)[:6])
	got, hits := checked(t, mustNew(t, tulip, engine.Options{PseudonymKey: key}), "token=de!mo123 token=de%21mo123 token=tulip-9042")
	require.Equal(t, "token="+want+" token="+want+" token=[redacted S]", got)
	require.Equal(t, "rule:assignment", hits[0].Label)

	got, _ = checked(t, mustNew(t, nil, engine.Options{PseudonymKey: append(key, 'x')}), "token=de!mo123")
	require.NotEqual(t, "token="+want, got)
}

func TestDetectOnly(t *testing.T) {
	r := mustNew(t, tulip, engine.Options{DetectOnly: []string{"assignment"}})
	got, hits := checked(t, r, "tulip-9042 token=demo123 tulip-9042")
	require.Equal(t, "[redacted S] token=demo123 [redacted S]", got)
	require.Equal(t, []engine.Hit{
		{Label: "S", End: 12}, {Label: "rule:assignment", Start: 19, End: 26, DetectOnly: true}, {Label: "S", Start: 27, End: 39},
	}, hits)
}

func TestAppend(t *testing.T) {
	r := mustNew(t, named{"PIN": "482133"}, engine.Options{})
	for _, c := range []struct {
		text  string
		field engine.Field
		want  string
	}{
		{"clean", engine.Field{}, ""},
		{"a 482133 token=demo123", engine.Field{SkipRules: true}, "a [redacted PIN] token=demo123"},
		{"demo123", engine.Field{Key: []byte("password")}, "[redacted rule:assignment]"},
		{"demo123", engine.Field{Key: []byte("password"), SkipRules: true}, ""},
		{"-482133", engine.Field{Number: true}, "[redacted PIN]"},
	} {
		got, hits := r.Append([]byte("kept "), []engine.Hit{{Label: "kept"}}, []byte(c.text), c.field)
		require.Equal(t, "kept "+c.want, string(got))
		require.Equal(t, "kept", hits[0].Label)
		for _, hit := range hits[1:] {
			require.Equal(t, "[redacted "+hit.Label+"]", c.want[hit.Start:hit.End])
		}
	}
	require.True(t, r.MatchesNumbers())
	require.False(t, mustNew(t, tulip, noRules).MatchesNumbers())
}

func TestJSONStaysJSON(t *testing.T) {
	r := mustNew(t, named{"PIN": "482133", "N": "north-gate7", "DOC": `{"seed":"ab12cd34"}`, "Q": `tulip77"`}, engine.Options{})
	runExamples(t, r, []example{
		{"a number", `{"a":482133,"password":77881}`, `{"a":"[redacted PIN]","password":"[redacted rule:assignment]"}`},
		{"part of a number", `[-0.482133]`, `["-0.[redacted PIN]"]`},
		{"half of an escape", `{"a":"x\north-gate7"}`, `{"a":"x[redacted N]"}`},
		{"a closing quote", `{"a":"tulip77"}`, `{"a":"[redacted Q]"}`},
		{"an object", `{"a":{"seed":"ab12cd34"},"b":1}`, `{"a":"[redacted DOC]","b":1}`},
		{"the whole line", `{"seed":"ab12cd34"}`, `[redacted DOC]`},
		{"no JSON", `{a:482133}`, `{a:[redacted PIN]}`},
	})
}

func TestACursorStopsAtARuleFilesKeyword(t *testing.T) {
	out, _ := checked(t, mustNew(t, nil, engine.Options{RuleFiles: everyRule.RuleFiles}), "in with badge=a1")
	require.Equal(t, "in with badge=[redacted rule:badge]", out)
}

func TestACursorPassesOverAllButTheLinesWithALiteral(t *testing.T) {
	const line = "GET /a%20b docker_id=7 ready on port 9042, and more to come\n"
	r, quiet := mustNew(t, tulip, engine.Options{}), strings.Repeat(line, 100)
	for _, literal := range []string{"tulip-9042", "tulip%2D9042", "\xa8password\xa2xx", "dHVsaXA\ntOTA0Mg=="} {
		cursor := r.NewCursor([]byte(quiet + literal + quiet))
		require.True(t, cursor.IsQuiet(0, len(quiet)-len(line)), literal)
		require.False(t, cursor.IsQuiet(len(quiet), len(quiet)+len(literal)), literal)
		require.True(t, cursor.IsQuiet(len(quiet)+len(literal)+len(line), 2*len(quiet)+len(literal)), literal)
	}
	require.False(t, new(engine.Cursor).IsQuiet(0, 0))
}

func TestDeriveKeepsTheLRU(t *testing.T) {
	first := mustNew(t, tulip, noRules)
	first.Redact([]byte("tulip-9042"))
	second, err := first.Derive(listOf(named{"RENAMED": "tulip-9042", "T": "maple-77"}))
	require.NoError(t, err)
	got, _ := second.Redact([]byte("tulip-9042 maple-77 token=demo123"))
	require.Equal(t, "[redacted RENAMED] [redacted T] token=demo123", string(got))
	hits, misses := second.CacheStats()
	require.Equal(t, [2]uint64{1, 2}, [2]uint64{hits, misses})
	got, _ = first.Redact([]byte("maple-77"))
	require.Equal(t, "maple-77", string(got))
}

// Secrets that differ in a few bytes share most of their anchors.
func TestManySecretsAtOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	secrets, count := named{}, 6000 // enough for a large index
	if raceDetector {
		count = 300
	}
	for i := range count {
		secrets[fmt.Sprint("S", i)] = []string{
			randomText(random, 8+i%50), fmt.Sprintf("pg://service-%04d@db.example.com", i), fmt.Sprintf("Zr8Kq2Vn5Xw1Bt7Lm4Hc9Jd3Fs6Gp0Ya%04d", i),
		}[i%3]
	}
	r := mustNew(t, secrets, engine.Options{Rules: noRules.Rules, CacheSize: 64})
	var group sync.WaitGroup
	for _, encode := range []func(string) string{strings.ToUpper, b64, encoders[0]} {
		group.Go(func() {
			for name, value := range secrets {
				got, _ := r.Redact([]byte("<" + encode(value) + ">"))
				assert.Equal(t, "<[redacted "+name+"]>", string(got))
			}
		})
	}
	group.Wait()
}

func TestAHugeSecret(t *testing.T) {
	heavy(t)
	value := randomText(rand.New(rand.NewPCG(7, 8)), 1<<20)
	runExamples(t, mustNew(t, named{"S": value}, noRules), []example{
		{"whole", value, label},
		{"as base64", b64(value), label},
		{"a piece", value[500_000:500_024], label},
		{"with one byte wrong", value[:1000] + " " + value[1001:], label + " " + label},
	})
}

func TestADetectionShieldsNothing(t *testing.T) {
	got, _ := checked(t, mustNew(t, nil, engine.Options{DetectOnly: []string{"authorization"}}), "token: 'Bearer abc123def456ghi'")
	require.Equal(t, "token: '[redacted rule:assignment]'", got)
}

func TestALabelThatCutsBase64ShortGetsAnotherRound(t *testing.T) {
	got, _ := checked(t, mustNew(t, named{"S": "tulip-9042", "Z": "zebra-7788"}, noRules), "dHVsaXAtOTA0Mzebra-7788")
	require.Equal(t, "[redacted S][redacted Z]", got)
}

func TestAnotherRoundDoesNotMoveTheStreamOn(t *testing.T) {
	var stream engine.Stream
	blob := random + random
	text := blob + "\ntoken=demo123\n-----BEGIN PRIVATE" + " KEY-----"
	got, _ := mustNew(t, nil, engine.Options{}).Append(nil, nil, []byte(text), engine.Field{Stream: &stream})
	require.Equal(t, strings.Replace(text, "demo123", "[redacted rule:assignment]", 1), string(got))
	require.False(t, stream.Idle())
}
