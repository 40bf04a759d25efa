package engine_test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine"
)

const tooCostly = "[redacted rule:too-costly]"

// slowSecrets make every kind of escape, and every repeat, worth following.
var slowSecrets = named{
	"S": "tulip-9042", "SLASHES": `\\\\\\\\\\"x`, "PERCENT": "%%%%%%%%25x", "AMP": "&&&&&&&& 'x", "LINES": "ab\ncd", "CVV": "123",
	"PERIODIC": strings.Repeat("ab1", 400), "LONG": strings.Repeat(random, 100) + "x",
}

var slowUnits = map[string]string{
	"backslashes": `\`, "percent": "%25", "entities": "&amp;", "colours": "t\x1b[0m", "bare colours": "\x1b[0m", "quotes": `"`, "pluses": "ab+",
	"unclosed quotes": `password="x `, "false labels": "[redacted ", "labels": "[redacted S]acme", "keywords": "password", "bare ESC": "\x1b", "open values": `password='a\n`, "assignments": "pwd=a ", "short values": "cvv=123 ", "names": "cvv  ",
	"near misses": strings.Repeat(random, 100) + "y", "periodic": "ab1", "matches": "tulip-9042 ", "line breaks": "dHVs\n", "spaces": "ab" + strings.Repeat(" ", 4000),
}

func TestTooCostlyIsReplacedWhole(t *testing.T) {
	got, hits := checked(t, mustNew(t, slowSecrets, noRules), strings.Repeat(`\`, 100_000)+" tulip-9042")
	require.Equal(t, tooCostly, got)
	require.Equal(t, []engine.Hit{{Label: "rule:too-costly", End: len(got)}}, hits)
}

func TestNoSecretSurvivesSlowText(t *testing.T) {
	r := mustNew(t, slowSecrets, engine.Options{})
	for name, unit := range slowUnits {
		got, _ := checked(t, r, strings.Repeat(unit, 20_000/len(unit))+" tulip-9042")
		require.NotContains(t, got, "tulip-9042", name)
	}
}

func TestOrdinaryTextIsNeverTooCostly(t *testing.T) {
	heavy(t)
	r := mustNew(t, named{"S": "tulip-9042", "ODD": `a"b\c%d&e f'g+`, "SLASH": `\\srv\pw"9`}, engine.Options{})
	object := `{"path":"C:\\\\srv\\data","query":"a=%22b%22&c=d+e","html":"&lt;b&gt;","n":[""," "],"pw":"tulip-9042","token":"demo123"}`
	for depth := range 3 {
		got, hits := checked(t, r, strings.Repeat(object, 600_000/len(object)))
		require.NotContains(t, got, "too-costly", "JSON nested %d deep", depth+1)
		require.NotEmpty(t, hits)
		object = jsonForm(object)
	}
}

// BenchmarkSlowText shows that time and memory grow in proportion to the text.
func BenchmarkSlowText(b *testing.B) {
	r := mustNew(b, slowSecrets, engine.Options{})
	for name, unit := range slowUnits {
		for _, size := range []int{1_600_000, 16_000_000} {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				text := []byte(strings.Repeat(unit, size/len(unit)) + " tulip-9042")
				b.ReportAllocs()
				for b.Loop() {
					r.Redact(text)
				}
			})
		}
	}
}

func TestLongRowsOfOneThingAreOrdinary(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	secrets := named{"S": "tulip-9042", "LINES": "ab\ncd", "ODD": `a"b\c%d&e f'g+`}
	for i := range 1000 {
		secrets[fmt.Sprint("R", i)] = randomText(random, 8+i%30)
	}
	r := mustNew(t, secrets, engine.Options{})
	for _, unit := range []string{"\n", "\r\n", " ", "\t", "\x1b[1A\x1b[2K", "\x1b", "\x1b[", "=", "+", "-", "%", "&", "'", `"`, `\`, "0", "A", "é"} {
		for _, encode := range []func(string) string{strings.Clone, jsonForm, url.QueryEscape} {
			got, _ := checked(t, r, encode("dHVs ab"+strings.Repeat(unit, 1000)+"x tulip-9042"))
			require.True(t, strings.HasSuffix(got, label), "%q gave %.40q", encode(unit), got)
		}
	}
	got, _ := checked(t, r, "tu"+strings.Repeat("\x1b[1A\x1b[2K", 100)+"lip-9042")
	require.Equal(t, label, got)
}

func TestWhatProgramsRepeatIsNeverTooCostly(t *testing.T) {
	heavy(t)
	paths := jsonForm(jsonForm(jsonForm(`C:\Users\bob\2024\etc\x64\temp\101\$R\node_modules\a.exe "\\srv\a\b" `)))
	r := mustNew(t, named{"S": "zzzzzzzz", "SLASH": `ab\cd"ef9Xk2`, "TOKEN": strings.Repeat("A", 21) + random}, engine.Options{})
	runExamples(t, r, []example{
		{"Windows paths in JSON three deep", strings.Repeat(paths, 1000), same},
		{"zeros in base64", strings.Repeat("A", 400_000), same},
		{"a value that overlaps itself", strings.Repeat("z", 1<<20), label},
	})
}

func TestVeryManyMatches(t *testing.T) {
	heavy(t)
	r := mustNew(t, tulip, engine.Options{})
	_, hits := r.Redact([]byte(strings.Repeat("tulip-9042 pwd=a ", 20_000)))
	require.Len(t, hits, 40_000)
	got, _ := r.Redact([]byte(strings.Repeat("pwd=a ", 700_000)))
	require.Equal(t, tooCostly, string(got))
}
