package scan

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine/decode"
)

func allClues(text []byte) (found [][2]int) {
	var clues Clues
	for clue, at, ok := clues.Next(text); ok; clue, at, ok = clues.Next(text) {
		found = append(found, [2]int{int(clue), at})
	}
	return found
}

func TestBothPathsFindTheSameCluesUpToTheEndOfAPage(t *testing.T) {
	random, page := rand.New(rand.NewPCG(2, 2)), guarded(t)
	hasVectors, seen := Vectorized, map[int]bool{}
	defer func() { Vectorized = hasVectors }()
	for round := range 4000 {
		alphabet := []string{"AAAQz", "2222221", "ab1, ", "A2 \x00\xc3xxx", "2x:"}[round%5]
		for i := range page[:400] {
			if page[len(page)-1-i] = alphabet[i%len(alphabet)]; random.IntN(1+round%16) == 0 {
				page[len(page)-1-i] = alphabet[random.IntN(len(alphabet))]
			}
		}
		end := len(page) - random.IntN(2*blockSize)
		text := page[end-random.IntN(200) : end]
		Vectorized = false
		want := allClues(text)
		Vectorized = hasVectors
		require.Equal(t, want, allClues(text), "%q", text)
		for _, clue := range want {
			seen[clue[0]] = true
		}
	}
	require.Len(t, seen, len(Clues{}.found))
}

func TestEachClueIsFoundAtItsLastByte(t *testing.T) {
	for clue, text := range map[decode.Clue]string{
		decode.Quads: "dG9rZW49YWJjZG", decode.Pairs: "7a6f6b6e6e3d6a6", decode.Triples: "7a:6f:6b:6e:6e:3d:6a:6", decode.Tokens: " 1, 1, 1, 1, 1, 1111,",
	} {
		require.Equal(t, [][2]int{{int(clue), len(text) - 1}}, allClues([]byte(text)), text)
	}
}
