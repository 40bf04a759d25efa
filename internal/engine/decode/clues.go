package decode

import "github.com/flb-redact/flb-redact/internal/engine/ascii"

// Clue is a pattern that encoded text has and other text seldom does. The prefilter finds clues, and
// a run is plainly encoded if it has one.
type Clue uint8

// The clues. The first four are found at their last byte, and the others at their first.
const (
	Quads     Clue = iota // QuadCount times QuadFirst and QuadSecond, four bytes apart: dG9rZW49YWJjZG
	Pairs                 // NibbleCount times HighNibble, two bytes apart: 746f6b656e3d616
	Triples               // the same, three bytes apart, and none right after another: 74:6f:6b:65:6e:3d:61:6
	Tokens                // TokenCount tokens of up to TokenSize bytes, each before a Separator: 111, 107, 101, 110, 61, 97,
	Nul                   // an escape that stands for NUL
	Signature             // one of Signatures
	clueKinds
)

// The sizes of the clues.
const (
	QuadCount   = 4
	NibbleCount = 8
	TokenCount  = 6
	TokenSize   = 4
)

// The bytes that clues are made of.
var (
	// QuadFirst and QuadSecond hold the top bits of a quad's first two bytes, which are clear in ASCII.
	QuadFirst  = sextetsWithout(0x20)
	QuadSecond = sextetsWithout(0x08)
	// HighNibble is the first hex digit of a byte of text.
	HighNibble = ascii.Of("0234567")
	Separator  = ascii.Space.With(",;\"'\\\x00")
)

var numberBytes = ascii.Hex.With("xX-")

// mayBeItem is false of nearly every short word.
func mayBeItem(text []byte, end int) bool {
	last, second, third := text[end-1], ascii.Byte(text, end-2), ascii.Byte(text, end-3)
	if Separator[second] {
		return ascii.Alnum[last] || text[end] == 0 // signs in a row are a table's frame, unless they are UTF-16
	}
	return ascii.Hex[last] && numberBytes[second] && (Separator[third] || numberBytes[third]) || last >= 0x80 && Separator[third]
}

// first returns the first byte of the clue that was found at a place, or -1 if no run can be there.
func (c Clue) first(text []byte, at int) int {
	switch c {
	case Quads:
		return at - 4*(QuadCount-1) - 1
	case Pairs:
		return at - 2*(NibbleCount-1)
	case Triples:
		return at - 3*(NibbleCount-1)
	case Tokens:
		if !mayBeItem(text, at) {
			return -1
		}
		for range TokenCount {
			for at = Separator.SkipBack(text, at, at); at > 0 && !Separator[text[at-1]]; {
				at--
			}
		}
	case Nul:
		return max(0, at-1)
	}
	return at
}
