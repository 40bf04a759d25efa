package engine_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/flb-redact/flb-redact/internal/engine"
)

// awkward is small, so that escapes, halves of escapes and repeats come about by chance.
var awkward = []string{
	"a", "n", "u", "x", "Q", "0", "1", "2", "4", "5", "c", "%", "%", `\`, `\`, "&", "#", ";", "+", " ", "/", "?", ">", "~",
	"'", `"`, "amp;", "%25", "é", "密", "🔑", "-", "=",
}

func drawAwkward(t *rapid.T, least, most int) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(awkward), least, most).Draw(t, "awkward"), "")
}

// drawPlainSecrets draws secrets that the reference knows.
func drawPlainSecrets(t *rapid.T, cacheSize int) (named, *engine.Redactor) {
	secrets := named{}
	for i := range rapid.IntRange(1, 3).Draw(t, "secrets") {
		// Quotes and spaces round a value are not part of it. The last letter keeps two secrets apart.
		value := strings.TrimLeft(drawAwkward(t, 3, 9), ` '"`) + "ZYW"[i:i+1]
		value += strings.TrimRight(drawAwkward(t, 0, 2), ` '"`)
		for len(value) < 6 {
			value = "k" + value
		}
		if len(value) <= 17 {
			secrets[fmt.Sprint("S", i)] = value
		}
	}
	r := mustNew(t, secrets, engine.Options{Rules: noRules.Rules, CacheSize: cacheSize})
	for _, d := range r.Secrets() {
		if d.Derived > 0 {
			t.Skip("the reference does not look inside values")
		}
	}
	return secrets, r
}

func drawForm(t *rapid.T, value string) string {
	switch rapid.IntRange(0, 5).Draw(t, "form") {
	case 0:
		return drawDisguised(t, hex.EncodeToString([]byte(value)), true)
	case 1:
		encoding := rapid.SampledFrom([]*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding}).Draw(t, "alphabet")
		around := rapid.StringOfN(rapid.RuneFrom([]rune("u:~z")), 0, 4, -1)
		return drawDisguised(t, encoding.EncodeToString([]byte(around.Draw(t, "before")+value+around.Draw(t, "after"))), false)
	}
	return drawDisguised(t, value, true)
}

func matchesTheReference(t *rapid.T) {
	secrets, r := drawPlainSecrets(t, rapid.IntRange(0, 1).Draw(t, "cache size"))
	text := "x" + strings.Repeat(".", rapid.IntRange(0, 40).Draw(t, "offset"))
	for _, s := range listOf(secrets) {
		text += drawAwkward(t, 0, 3) + drawEscaped(t, drawForm(t, s.Value)) + drawAwkward(t, 0, 3)
	}
	got, hits := checked(t, r, text)
	if got == tooCostly && strings.Contains(fmt.Sprint(secrets), `\\\`) {
		t.Skip("a row of backslashes in both the secret and the text may use the budget up")
	}
	require.Equal(t, referenceRedact(secrets, text), got, "secrets %q in %q", secrets, text)
	for name := range secrets {
		require.Contains(t, got, "[redacted "+name+"]", "hits %v", hits)
	}
}

func TestMatchesTheReference(t *testing.T) {
	heavy(t)
	onEveryPath(t, func(t *testing.T) { rapid.Check(t, matchesTheReference) })
}

func FuzzMatchesTheReference(f *testing.F) {
	addRandomSeeds(f)
	f.Fuzz(rapid.MakeFuzz(matchesTheReference))
}

func addRandomSeeds(f *testing.F) {
	source := rand.NewChaCha8([32]byte{})
	for range 16 {
		seed := make([]byte, 1<<14)
		_, _ = source.Read(seed)
		f.Add(seed)
	}
}

func randomText(random *rand.Rand, size int) string {
	text := make([]byte, size)
	for i := range text {
		text[i] = base64Letters[random.IntN(len(base64Letters))]
	}
	return string(text)
}

func TestFindsASecretAtEveryOffset(t *testing.T) {
	heavy(t)
	random := rand.New(rand.NewPCG(1, 2))
	secrets := named{}
	for size := 4; size <= 70; size++ {
		secrets[fmt.Sprint("S", size)] = "q" + randomText(random, size-1)
	}
	onEveryPath(t, func(t *testing.T) {
		all := mustNew(t, secrets, engine.Options{Rules: noRules.Rules, CacheSize: 1})
		for name, value := range secrets {
			r := all
			if len(value) < 8 { // alone, a short one is indexed in another way
				r = mustNew(t, named{name: value}, noRules)
			}
			forms := []string{value, strings.ToUpper(value), value[:len(value)-1] + fmt.Sprintf("%%%X", value[len(value)-1]), "%71" + value[1:]}
			if len(value) >= 6 {
				forms = append(forms, hex.EncodeToString([]byte(value)), base64.StdEncoding.EncodeToString([]byte(value)))
			}
			for _, form := range forms {
				for offset := range 70 {
					before, after := strings.Repeat(".", offset), strings.Repeat(".", offset%3*(offset%35))
					if got, _ := r.Redact([]byte(before + form + after)); string(got) != before+"[redacted "+name+"]"+after {
						t.Fatalf("%q at %d gave %q", form, offset, got)
					}
				}
			}
		}
	})
}

func TestFindsEveryPieceAndNoShorterOne(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for size := 24; size < 100; size++ {
		value := randomText(random, size)
		r := mustNew(t, named{"S": value}, noRules)
		for _, form := range []string{value, base64.RawStdEncoding.EncodeToString([]byte(value))} {
			for start := 0; start+24 <= len(form); start++ {
				got, _ := r.Redact([]byte("<" + form[start:start+24] + ">"))
				require.Equal(t, "<[redacted S]>", string(got), "%s of %s", form[start:start+24], form)
				if form == value && start > 0 && start+23 < size { // a head, a tail and base64 need less
					_, hits := r.Redact([]byte("<" + form[start:start+23] + ">"))
					require.Empty(t, hits)
				}
			}
		}
	}
}

func findsFoldedBase64(t *rapid.T) {
	value := "k" + drawAwkward(t, 5, 30) + "Z"
	inner := value
	if i := rapid.IntRange(-2, 5).Draw(t, "inner encoder"); i == 0 || i == 1 || i == 5 {
		inner = encoders[i](value)
	}
	encoded := base64.StdEncoding.EncodeToString([]byte(rapid.StringMatching(`[a-z]{0,8}`).Draw(t, "before") + inner))
	width := rapid.IntRange(1, 76).Draw(t, "width")
	lineBreak := rapid.SampledFrom([]string{"\n", "\r\n", "\n    ", "\r\n\t"}).Draw(t, "break")
	var lines []string
	for ; len(encoded) > width; encoded = encoded[width:] {
		lines = append(lines, encoded[:width])
	}
	text := encoders[rapid.IntRange(0, 5).Draw(t, "outer encoder")](strings.Join(append(lines, encoded), lineBreak))
	if rapid.Bool().Draw(t, "as it is") {
		text = strings.Join(append(lines, encoded), lineBreak)
	}
	got, _ := checked(t, mustNew(t, named{"S": value}, noRules), text)
	require.True(t, strings.HasSuffix(got, "[redacted S]"), "%q gave %q", text, got)
	require.Equal(t, 1, strings.Count(got, "[redacted"), "%q gave %q", text, got)
}

func TestFindsFoldedBase64(t *testing.T) {
	onEveryPath(t, func(t *testing.T) { rapid.Check(t, findsFoldedBase64) })
}

func keepsJSONWhole(t *rapid.T) {
	secrets := named{"PIN": "482133", "S": "k" + drawAwkward(t, 4, 8) + "Z" + drawAwkward(t, 0, 1), "CROSSING": `zz","b":"yy`}
	pieces := rapid.SampledFrom([]string{secrets["S"], secrets["PIN"], "password=", "token: ", "Bearer ", "abc123def456ghi", "\n", `"`, `\`, " "})
	text := rapid.Custom(func(t *rapid.T) string {
		return drawEscaped(t, strings.Join(rapid.SliceOfN(pieces, 0, 5).Draw(t, "pieces"), ""))
	})
	line, err := json.Marshal(struct {
		A        string  `json:"a"`
		B        string  `json:"b"`
		Password int     `json:"password"`
		List     []int   `json:"list"`
		Ratio    float64 `json:"ratio"`
	}{text.Draw(t, "a") + "zz", "yy" + text.Draw(t, "b"), rapid.Int().Draw(t, "password"), []int{-482133, 482133}, 0.482133})
	require.NoError(t, err)
	got, _ := checked(t, mustNew(t, secrets, engine.Options{}), string(line))
	require.True(t, json.Valid([]byte(got)), "%s became %s", line, got)
	require.NotContains(t, got, `:0.482133`)
}

func TestKeepsJSONWhole(t *testing.T) { rapid.Check(t, keepsJSONWhole) }

// FuzzAnyText holds any bytes to what checked promises, with a secret of each scope and both packs of rules.
func FuzzAnyText(f *testing.F) {
	r := mustNew(f, named{
		"CVV": "123", "PIN": "482133", "user": "acme", "S": "tulip-9042", "QUOTED": `a"b\c%41&'d`, "LINES": "ab\ncd ef\nghi",
		"LONG": "Zr8Kq2Vn5Xw1Bt7Lm4Hc9Jd3Fs6Gp0YaUe2Ri8Ok5Nx", "WORD": "redacted",
	}, engine.Options{Rules: []string{"identity"}})
	for _, seed := range []string{
		`{"cvv":123,"password":482133,"a":"acme\ntulip-9042"}`, "[redacted [redacted S]]acme token=dHVsaXAtOTA0Mg==", `a\"b\\c%2541&amp;''d`,
		"ab cd ef\r\n ghi Zr8Kq2Vn5Xw1Bt7Lm4Hc9Jd3Fs6", "Authorization: Bearer [redacted rule:jwt#0123456789ab]x ann@example.com",
	} {
		f.Add(seed, uint16(7))
	}
	f.Fuzz(func(t *testing.T, text string, cut uint16) {
		got, _ := checked(t, r, text)
		if trimmed := strings.TrimSpace(text); json.Valid([]byte(text)) && strings.IndexAny(trimmed, "{[") == 0 && !strings.Contains(got, "too-costly") {
			require.True(t, json.Valid([]byte(got)), "%q became %q", text, got)
		}
		at := int(cut) % (len(text) + 1)
		got, _ = checked(t, r, text[:at]+"tulip-9042"+text[at:])
		require.NotContains(t, strings.ToLower(got), "tulip-9042")
	})
}
