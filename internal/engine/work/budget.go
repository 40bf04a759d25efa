// Package work bounds the effort spent on one text.
package work

// A step is a few nanoseconds: one reading of an escape, or a handful of bytes compared.
const (
	stepsPerByte = 24
	stepsPerText = 1 << 19
)

// Budget counts down the steps that a text may still cost.
type Budget struct{ left int64 }

// For returns the budget of a text of n bytes.
func For(n int) Budget { return Budget{stepsPerText + stepsPerByte*int64(n)} }

// Spend takes steps, and reports whether the work may go on.
func (b *Budget) Spend(steps int) bool {
	b.left -= int64(steps)
	return b.left >= 0
}

// Exhausted reports whether some work was left undone.
func (b *Budget) Exhausted() bool { return b.left < 0 }

// MaxMatches is how many matches a text of n bytes may have, if it is to be read again with their labels in it.
// Each costs some hundred bytes of memory then.
func MaxMatches(n int) int { return 1<<19 + n/32 }

// Extend adds what so many more bytes of text may cost, as when a run is decoded.
func (b *Budget) Extend(n int) {
	if !b.Exhausted() {
		b.left += stepsPerByte * int64(n)
	}
}
