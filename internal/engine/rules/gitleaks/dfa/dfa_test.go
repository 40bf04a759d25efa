package dfa

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func compile(t require.TestingT, c *Cache, expr string) *DFA {
	tree, err := syntax.Parse(expr, syntax.Perl)
	require.NoError(t, err)
	d, err := c.Compile(tree)
	require.NoError(t, err)
	return d
}

func TestMatchIsThatOfPackageRegexp(t *testing.T) {
	pieces := []string{`a`, `(?i:k)`, `(?i:é)`, `[^a]`, `\pL`, `\x{fffd}`, `.`, `(?s:.)`, `\b`, `\B`, `^`, `$`, `(?m:^)`, `(?m:$)`, `a*`, `(k|\s){2,3}`, `|`, `[^\s\S]`}
	words := []string{"a", "k", "K", "\u212a", "é", "É", "ж", "€", " ", "\n", "\xff", "\xe2\x82"}
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			expr := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4).Draw(t, "expr"), "")
			d, re := compile(t, new(Cache), expr), regexp.MustCompile(expr)
			for range 20 {
				text := []byte(strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 6).Draw(t, "text"), ""))
				matches, sure := d.Match(text)
				require.True(t, sure)
				require.Equal(t, re.Match(text), matches, "%s in %q", expr, text)
			}
		}
	})
}

func TestWindowsAreNoWiderThanWhatMayMatch(t *testing.T) {
	const text = "key=x my key=12, keys key=3"
	var windows []string
	compile(t, new(Cache), `key=\d+`).Windows([]byte(text), func(start, end int) { windows = append(windows, text[start:end]) })
	assert.Equal(t, []string{"key=12,", "key=3"}, windows)
}

// crowded has two to the power of 20 states.
const crowded = `a[ab]{20}c`

func randomText(size int) []byte {
	text := make([]byte, size)
	for i := range text {
		text[i] = "ab"[rand.IntN(2)]
	}
	return text
}

func TestATextThatNeedsManyStatesIsLeftToPackageRegexp(t *testing.T) {
	var cache Cache
	d, text := compile(t, &cache, crowded), append([]byte("-- a"), randomText(100_000)...)
	_, sure := d.Match(text)
	assert.False(t, sure)
	assert.Less(t, len(cache.states), len(text)/20)
	var windows [][2]int
	d.Windows(text, func(start, end int) { windows = append(windows, [2]int{start, end}) })
	assert.Equal(t, [][2]int{{3, len(text)}}, windows)
}

func TestThreadsShareACacheThatIsEmptiedWhenFull(t *testing.T) {
	defer func(size int) { maxCacheSize = size }(maxCacheSize)
	maxCacheSize = 50_000
	var cache Cache
	d, re := compile(t, &cache, crowded), regexp.MustCompile(crowded)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 200 {
				text := append(randomText(40), 'c')
				matches, sure := d.Match(text)
				assert.True(t, sure)
				assert.Equal(t, re.Match(text), matches)
			}
		})
	}
	group.Wait()
	assert.Less(t, len(cache.states), 50)
}
