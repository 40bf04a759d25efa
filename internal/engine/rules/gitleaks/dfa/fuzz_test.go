package dfa

import (
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzAgreesWithPackageRegexp(f *testing.F) {
	f.Add(`(?i)\bkey[\w.]{0,5}?=(\d+|é)$`, []byte("a Key_x=12\n\u212aey=É"))
	f.Add(`(?m:^)[^a]\B\pL*|\x{fffd}`, []byte("ж€\xe2\x82 b\nbc"))
	f.Fuzz(func(t *testing.T, expr string, text []byte) {
		re, err := regexp.Compile(expr)
		if err != nil || len(expr) > 100 {
			t.Skip()
		}
		d := compile(t, new(Cache), expr)
		if matches, sure := d.Match(text); sure {
			require.Equal(t, re.Match(text), matches)
		}
		var windows [][2]int
		d.Windows(text, func(start, end int) { windows = append(windows, [2]int{start, end}) })
		for _, match := range re.FindAllIndex(text, -1) {
			holds := func(window [2]int) bool { return window[0] <= match[0] && match[1] <= window[1] }
			require.True(t, match[0] == match[1] || slices.ContainsFunc(windows, holds), "%v is in none of %v", match, windows)
		}
	})
}
