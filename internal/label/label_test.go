package label

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEnd(t *testing.T) {
	for _, label := range []string{"[redacted a.B-1_]", "[redacted rule:jwt]", "[redacted rule:email#3fa1c09b77e2]"} {
		require.Equal(t, 1+len(label), End([]byte("x"+label+"]"), 1))
		for cut := range label {
			require.Equal(t, -1, End([]byte(label[:cut]), 0))
		}
	}
	for _, text := range []string{"[redacted ]", "[redacted a b]", "[redacted rule:]", "[redacted a#3fa1c09b77e2]",
		"[redacted rule:a#3fa1c09b77eg]", "[redacted " + strings.Repeat("n", 257) + "]"} {
		require.Equal(t, -1, End([]byte(text), 0), text)
	}
}

func TestAppend(t *testing.T) {
	for want, pseudonym := range map[string][]byte{"[redacted rule:a]": nil, "[redacted rule:a#010203040506]": {1, 2, 3, 4, 5, 6}} {
		got := Append(nil, "rule:a", pseudonym)
		require.Equal(t, want, string(got))
		require.Len(t, got, Size("rule:a", pseudonym != nil))
		require.Equal(t, "rule:a", string(Name(got)))
	}
}

func TestAfter(t *testing.T) {
	require.Equal(t, "_pass [redacted ", string(After([]byte("[redacted A]x[redacted [redacted B]_pass [redacted "))))
	require.False(t, In([]byte("[redacted a b]")))
}
