//go:build !amd64 || purego

package scan

// Vectorized is false where there is no vector path.
var Vectorized = false

func sweepVector(_ *filter, _ *pairFlags, _ *byte, _, from int, _ *Block, _ int) (found uint, next int) {
	return 0, from
}

func cluesVector(*Clues, *[clueSets][16]byte, *byte, int) {}
