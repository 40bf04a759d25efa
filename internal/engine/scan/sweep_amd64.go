//go:build !purego

package scan

import "golang.org/x/sys/cpu"

// Vectorized says whether the first pass uses AVX2. Tests turn it off to run the plain path.
var Vectorized = cpu.X86.HasAVX2 && cpu.X86.HasBMI2

// sweepVector is sweep, except that it may stop short of the text's last blocks. It reads past
// the text's end, but never into another page of memory, and stops where it would have to.
//
//go:noescape
func sweepVector(f *filter, flags *pairFlags, text *byte, size, from int, out *Block, room int) (found uint, next int)

// cluesVector is Clues.readBlock, up to the first block that has a clue. It stops short as sweepVector does.
//
//go:noescape
func cluesVector(c *Clues, tables *[clueSets][16]byte, text *byte, size int)
