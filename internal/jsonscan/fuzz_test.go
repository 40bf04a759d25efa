package jsonscan

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzAgreesWithEncodingJSON(f *testing.F) {
	f.Add([]byte(`{"a":"x\"y\u00e9","n":[1,true]} `), []byte(`{"b":"","n":[1,true]} `), uint8(1), uint8(3))
	f.Add([]byte(`a\ud83d\ude00\n\/\udcff\\`), []byte("\xff\x00é"), uint8(2), uint8(9))
	f.Fuzz(func(t *testing.T, a, b []byte, from, size uint8) {
		var validator Validator
		for _, text := range [][]byte{a, b, a} {
			trimmed := strings.TrimSpace(string(text))
			require.Equal(t, json.Valid(text) && (trimmed[0] == '{' || trimmed[0] == '['), validator.IsContainer(text), "%q", text)
			checkQuoting(t, text)
			checkSpelling(t, text, int(from), int(size))
		}
	})
}

func checkQuoting(t *testing.T, text []byte) {
	for _, invalid := range []InvalidBytes{KeepInvalid, EscapeInvalid} {
		quoted := AppendQuoted(nil, text, invalid)
		require.True(t, json.Valid(quoted))
		require.True(t, invalid == KeepInvalid || utf8.Valid(quoted))
		require.Equal(t, string(text), string(AppendUnescaped(nil, quoted[1:len(quoted)-1])))
		end, _ := StringEnd(append(quoted, `,"next"`...), 0)
		require.Equal(t, len(quoted), end)
	}
}

// checkSpelling takes raw for a string's content, and a stretch of what that decodes to.
func checkSpelling(t *testing.T, raw []byte, from, size int) {
	text := string(AppendUnescaped(nil, raw))
	var want string
	if json.Unmarshal([]byte(`"`+string(raw)+`"`), &want) == nil && !strings.ContainsRune(want, utf8.RuneError) {
		require.Equal(t, want, text)
	}
	from = min(from, len(text))
	to := min(from+size, len(text))
	forth, back := Spell(raw), Spell(raw)
	start, end := forth.Written(from, to)
	readFrom, readTo := back.Read(start, end)
	require.True(t, readFrom <= from && from-readFrom < utf8.UTFMax && to <= readTo && readTo-to < utf8.UTFMax)
	require.Equal(t, text[readFrom:readTo], string(AppendUnescaped(nil, raw[start:end])))
}
