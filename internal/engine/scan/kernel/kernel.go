// Package kernel holds the sweep in vector instructions, and the layout of what it reads and writes.
// The program in generate writes the AVX2 and the AVX-512 code from one source. Package scan has the plain twin.
package kernel

//go:generate go -C generate run -tags purego . -out ../sweep_amd64.s

const (
	// BlockSize is how many bytes a sweep tests at a time.
	BlockSize = 64
	// Reach is how many bytes the probes of one block read.
	Reach = BlockSize + 4
	// Window is how many bytes the clues are found in at a time, with as many before them in view.
	Window = 32
)

// Kind is a kernel.
type Kind uint8

// The kernels. A processor that runs one runs those before it too.
const (
	Plain Kind = iota
	AVX2
	AVX512
)

func (k Kind) String() string { return [...]string{"plain Go", "AVX2", "AVX-512"}[k] }

// Chosen is the kernel that runs. Tests lower it.
var Chosen = Best

// The sets of bytes that the clues to encoded text are made of.
const (
	QuadFirst = iota
	QuadSecond
	HighNibble
	Separator
	ClueSets
)

// ClueKinds is how many of decode's clues are patterns of bytes.
const ClueKinds = 4

// Row is a vector's worth of one constant, or of one table of 16 bytes.
type Row [BlockSize]byte

// Repeat returns a Row that is full of a pattern.
func Repeat(pattern ...byte) (row Row) {
	for i := range row {
		row[i] = pattern[i%len(pattern)]
	}
	return row
}

// Quads returns a Row that is full of one number.
func Quads(n uint32) Row { return Repeat(byte(n), byte(n>>8), byte(n>>16), byte(n>>24)) }

// Rows are a filter's constants. They hold no pointer, so that the allocator aligns them.
type Rows struct {
	Fold, WordMultiplier, MaskMultipliers, NarrowShift Row
	WideMultiplier, WideShift, LastPunctuation         Row
	Sevens, Bits, Nibble                               Row
	FirstLow, FirstHigh, SecondLow, SecondHigh         Row
	// Sets holds each set by a byte's low half, as a bit for each high half.
	Sets [ClueSets]Row
}

// Filter is what a sweep looks for.
type Filter struct {
	Rows         *Rows
	Narrow, Wide *uint32
	Dense        bool
}

// Block is a block of text that is not quiet. Bit i of each mask is about the byte At+i.
type Block struct {
	At              int
	Escapes, Probes uint64
	Clues           [ClueKinds]uint64
}

// Sweep is one pass over a text.
type Sweep struct {
	Filter
	// At is where the next block starts.
	At int
	// FlagsEnd is where flagged pairs stop counting.
	FlagsEnd int
	// Members has a bit for each member of a set in the last window, the last one highest.
	Members [ClueSets]uint32
	// Short has a bit for each of the last few tokens that was short, the last one highest.
	Short  uint64
	Blocks [4]Block
}
