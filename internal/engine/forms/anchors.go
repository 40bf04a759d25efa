package forms

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/scan"
)

const (
	anchorSize = scan.AnchorSize
	// sharedPiece is how many values may have a piece's anchor in common. Past that, it is what strangers share.
	sharedPiece = 64
)

// Anchor is a few bytes of a needle, for the scanner to hold.
type Anchor struct {
	Offset int
	// Primary marks the one anchor through which the whole needle is found. The others find pieces.
	Primary bool
}

// Window returns the bytes of the anchor at an offset, and the few after it that are on its line.
func (n *Needle) Window(offset int) string {
	text, _, _ := strings.Cut(n.Text[offset:min(len(n.Text), offset+scan.WindowSize)], string(LineBreak))
	return text
}

// AppendAnchors chooses a needle's anchors: one in every piece of its runs, and a primary one.
// uses says how many needles have an anchor already; one that many have would make each hit on it slow.
func (n *Needle) AppendAnchors(anchors []Anchor, uses func(string) int) []Anchor {
	hasPrimary := false
	for _, run := range n.Runs {
		spare := 0
		if n.Tail.Exists() && run.End == len(n.Text) {
			spare = 1 // a piece may end in the tail
		}
		for piece := run.Start; piece+MinPiece <= run.End+spare; {
			latest := min(piece+MinPiece, run.End) - scan.WindowSize
			offset, cost := n.cheapest(latest, latest-anchorSize, uses)
			if cost < sharedPiece*useCost {
				anchors = append(anchors, Anchor{offset, cost < useCost && !hasPrimary})
				hasPrimary = hasPrimary || cost < useCost
			}
			piece = offset + 1
		}
	}
	if hasPrimary {
		return anchors
	}
	offset, cost := n.cheapest(0, max(0, len(n.Text)-scan.WindowSize), uses)
	if cost >= useCost && len(n.Text) > anchorSize { // better a window that is not whole
		offset, cost = n.cheapest(0, len(n.Text)-anchorSize, uses)
	}
	if cost == math.MaxInt {
		offset = n.longestLine()
	}
	return append(anchors, Anchor{offset, true})
}

// cheapest returns the first of the best full anchors from one offset to another.
func (n *Needle) cheapest(from, to int, uses func(string) int) (best, lowest int) {
	best, lowest = from, math.MaxInt
	step := 1
	if to < from {
		step = -1
	}
	for offset := from; offset != to+step && lowest > 0; offset += step {
		text := n.Window(offset)
		if len(text) < anchorSize || offset > 0 && n.insideRune(offset) {
			continue
		}
		if cost := shapeCost(text); cost < lowest {
			if cost += useCost * uses(text); cost < lowest {
				best, lowest = offset, cost
			}
		}
	}
	return best, lowest
}

// insideRune matters because an escape stands for a whole character, and so an anchor cannot start in its middle.
func (n *Needle) insideRune(offset int) bool {
	for start := offset; start >= max(0, offset-utf8.UTFMax+1); start-- {
		if utf8.RuneStart(n.Text[start]) {
			_, size := utf8.DecodeRuneInString(n.Text[start:])
			return start < offset && start+size > offset
		}
	}
	return false
}

const useCost = 32

// shapeCost is how much an anchor would slow the scan of ordinary logs.
func shapeCost(text string) (cost int) {
	letters := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c >= 'a' && c <= 'z':
			letters++
		case c == '"' || c == '\\': // every quote of nested JSON would need a look
			cost += 3
		case c == ' ' || c == '\'':
			cost += 2
		}
	}
	// The scanner's probes all cover these two bytes, and logs are full of numbers.
	if letters == len(text) || escape.IsDigit(text[3]) && escape.IsDigit(text[4]) {
		cost++
	}
	return cost
}

// longestLine is for a needle that has no room for a full anchor.
func (n *Needle) longestLine() (offset int) {
	longest := 0
	for _, l := range split(n.Text, Range{0, len(n.Text)}, func(c byte) bool { return c == LineBreak }) {
		if l.End-l.Start > longest {
			offset, longest = l.Start, l.End-l.Start
		}
	}
	return offset
}
