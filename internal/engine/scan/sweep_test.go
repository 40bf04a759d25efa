package scan

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/flb-redact/flb-redact/internal/engine/decode"
	"github.com/flb-redact/flb-redact/internal/engine/scan/kernel"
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

// sweepAll returns the blocks that a kernel finds.
func sweepAll(kind kernel.Kind, x *Index, text []byte) (all []block) {
	defer func() { kernel.Chosen = kernel.Best }()
	kernel.Chosen = kind
	var s sweep
	for s.start(&x.filter, WholeText, text); s.At < len(text); {
		all = append(all, s.next(text)...)
	}
	return all
}

// requireAlike holds each kernel that the processor has to the plain twin.
func requireAlike(t *testing.T, x *Index, text []byte) []block {
	want := sweepAll(kernel.Plain, x, text)
	for kind := kernel.AVX2; kind <= kernel.Best; kind++ {
		require.Equal(t, want, sweepAll(kind, x, text), "%s: %q", kind, text)
	}
	return want
}

func TestEveryKernelProbesAlikeUpToTheEndOfAPage(t *testing.T) {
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
		x, noisy := b.Build(), 0
		for size := range 400 {
			// The plain path takes the bytes after a text for zeros.
			clear(page)
			end := len(page) - random.IntN(2*kernel.Reach)
			text := draw(page[end-size:end], 5+size%10)
			noisy += len(requireAlike(t, x, text))
		}
		require.Positive(t, noisy)
	}
}

func TestEveryKernelFindsTheSameCluesUpToTheEndOfAPage(t *testing.T) {
	random, page, x := rand.New(rand.NewPCG(2, 2)), guarded(t), NewBuilder(0).Build()
	seen := map[decode.Clue]bool{}
	for round := range 4000 {
		alphabet := []string{"AAAQz", "2222221", "ab1, ", "A2 \x00\xc3xxx", "2x:"}[round%5]
		for i := range page[:600] {
			if page[len(page)-1-i] = alphabet[i%len(alphabet)]; random.IntN(1+round%16) == 0 {
				page[len(page)-1-i] = alphabet[random.IntN(len(alphabet))]
			}
		}
		end := len(page) - random.IntN(2*blockSize)
		text := page[end-random.IntN(400) : end]
		requireAlike(t, x, text)
		for clue := range x.Clues(text) {
			seen[clue.Kind] = true
		}
	}
	require.Len(t, seen, kernel.ClueKinds)
}

func TestEachClueIsFoundAtItsLastByte(t *testing.T) {
	x := NewBuilder(0).Build()
	for kind, clue := range map[decode.Clue]string{
		decode.Quads: "dG9rZW49YWJjZG", decode.Pairs: "7a6f6b6e6e3d6a6", decode.Triples: "7a:6f:6b:6e:6e:3d:6a:6", decode.Tokens: " 1, 1, 1, 1, 1, 1111,",
	} {
		for offset := range 2 * blockSize {
			text := strings.Repeat("~", offset+decode.TokenSize+1) + clue
			require.Equal(t, []Clue{{kind, len(text) - 1}}, slices.Collect(x.Clues([]byte(text))), text)
		}
	}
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
