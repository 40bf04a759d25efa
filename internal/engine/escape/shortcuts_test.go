package escape

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine/work"
)

func TestShortCutsReadAsTheMachineDoes(t *testing.T) {
	const alphabet = "%\\&\"'+\x1b;#=025Cbcelnt\xc3"
	texts := []string{"%", `\`, "&", "+", "\x1b[", "\x1b("}
	for i := 0; len(texts[i]) < 4 || i < 6; i++ {
		for _, c := range []byte(alphabet) {
			texts = append(texts, texts[i]+string([]byte{c}))
		}
	}
	taken := 0
	for _, start := range append(texts, "&UnderBar", "&UnderBars", `\\\\\\\\\`, `\\\\\\\\`, `\\\\\\\\e`, `\\\\x`, `\\\\u00`) {
		for _, rest := range []string{"", ";", "%3B", `"`, "41", "tc", `2\\61`} {
			text := []byte(start + rest)
			quick, slow := Reader{Text: text, Budget: work.For(0)}, Reader{Text: text, Budget: work.For(0)}
			if slow.push(0, MaxDepth); quick.pushCommon(0) {
				taken++
				require.ElementsMatch(t, slow.stack, quick.stack, "%q", text)
			}
			if only, ok := Simple(text, 0); ok {
				for _, reading := range slow.stack[1:] {
					isBackslash := bytes.HasPrefix(text, []byte(`\\`)) && string(reading.Bytes()) == `\`
					require.True(t, isBackslash || reading.End == only.End && bytes.Equal(reading.Bytes(), only.Bytes()), "%q", text)
				}
			}
			got, gotOK := One(text, 0)
			want, wantOK := oneByMachine(text, 0)
			require.True(t, got == want && gotOK == wantOK, "%q", text)
		}
	}
	require.Greater(t, taken, len(texts))
}
