package scan

import (
	"bytes"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// guarded returns a page of memory after which any read faults.
func guarded(t *testing.T) []byte {
	size := os.Getpagesize()
	pages, err := unix.Mmap(-1, 0, 2*size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, unix.Munmap(pages)) })
	require.NoError(t, unix.Mprotect(pages[size:], unix.PROT_NONE))
	return pages[:size]
}

func sweepAll(f *filter, sweep func(*pairFlags, []byte, int, []Block) (uint, int), text []byte, room int) (all []Block) {
	out := make([]Block, room)
	for at := 0; at < f.limit(text); {
		var found uint
		found, at = sweep(&f.flags, text, at, out)
		for i, b := range out {
			if found>>i&1 != 0 {
				all = append(all, b)
			}
		}
	}
	return all
}

func TestBothPathsSweepAlikeUpToTheEndOfAPage(t *testing.T) {
	const alphabet = "abAB01%\\\"&\n +\x1b\xc3"
	random, page := rand.New(rand.NewPCG(1, 1)), guarded(t)
	draw := func(text []byte, kinds int) []byte {
		for i := range text {
			text[i] = alphabet[random.IntN(kinds)]
		}
		return text
	}
	defer func(usual int) { LargeIndex = usual }(LargeIndex)
	for round := range 40 {
		LargeIndex = round % 2 * 1000
		b := NewBuilder(100)
		for range 100 {
			b.Add(Anchor{Window: string(draw(make([]byte, WindowSize-random.IntN(1+round%WindowSize)), 6+round%4*3)), Folds: true})
		}
		f, noisy := &b.Build().filter, 0
		for size := range 200 {
			// The plain path takes the bytes after a text for zeros.
			clear(page)
			end := len(page) - random.IntN(2*blockReach)
			text := draw(page[end-size:end], 5+size%10)
			want := sweepAll(f, f.sweepPlain, text, 1)
			require.Equal(t, want, sweepAll(f, f.sweep, text, 1+size%3), "%q", text)
			noisy += len(want)
		}
		require.Positive(t, noisy)
	}
}

func TestASweepFillsAllOfAFindersRoom(t *testing.T) {
	b := NewBuilder(1)
	b.Add(Anchor{Window: "abababab"})
	f, room := &b.Build().filter, len(Finder{}.blocks)
	text := bytes.Repeat([]byte("ab"), blockSize*room)
	require.Len(t, sweepAll(f, f.sweep, text, room), 2*room)
	require.Len(t, sweepAll(f, f.sweepPlain, text, room), 2*room)
}

func TestAKeywordOfTwoBytesIsFoundAtEveryOffsetAndFillsNoTable(t *testing.T) {
	b := NewBuilder(1)
	b.AddKeyword("pw", 7)
	x := b.Build()
	require.Empty(t, x.entries)
	for offset := range 70 {
		var found []Candidate
		x.First([]byte(strings.Repeat("p", offset)+"PW"), WholeText, func(_ []byte, c Candidate) bool {
			found = append(found, c)
			return false
		})
		require.Equal(t, []Candidate{{offset, 7}}, found)
	}
}
