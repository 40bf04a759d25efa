package forms

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/scan"
	"github.com/flb-redact/flb-redact/internal/engine/span"
)

const anchorSize = scan.AnchorSize

// Part is the set of a needle's parts that an anchor finds.
type Part uint8

// The parts.
const (
	Whole Part = 1 << iota
	Piece
	Head
	Tail
	// PartBits is how many there are.
	PartBits = iota
)

// Anchor is a place in a needle, a few bytes from which the scanner holds.
type Anchor struct {
	Offset int
	Finds  Part
}

// Anchors chooses the anchors of values.
type Anchors struct {
	// Uses says how many needles have an anchor already. One that many have would make each of its candidates slow.
	Uses func(anchor string) int
	// Add takes an anchor with what always follows it, up to scan.WindowSize bytes.
	Add func(value, needle int, n *Needle, a Anchor, window string)

	value, needle int
	*Needle
	marked []string
	// inParts leaves out documents, which repeat the secrets in them.
	inParts gramCounts
}

// ExpectedAnchors is about how many anchors the values have.
func ExpectedAnchors(values []Value) (count int) {
	for i := range values {
		if count += 7; !values[i].WholeOnly && len(values[i].Text) >= MinRow {
			count += len(values[i].Text)/pieceStride - 1
		}
	}
	return count
}

// Choose adds the anchors of all needles of the values.
func (a *Anchors) Choose(values []Value) {
	grams := countGrams(values, func(*Value) bool { return true })
	a.inParts = countGrams(values, func(v *Value) bool { return !v.WholeOnly })
	for i := range values {
		v := &values[i]
		needles, own := v.Needles(), grams.leastShared(v.Text)
		for j := range needles {
			// Of a name and its value, the one that logs hold less often is looked for.
			if v.Scope == ByOwnName && (j == 0) != (len(v.Text) <= maxVeryShort) {
				continue
			}
			a.value, a.needle, a.Needle = i, j, &needles[j]
			if a.Kind <= OtherCase {
				a.chooseFor(len(joinLines(v.Text[:own])))
			} else {
				a.chooseFor(own * len(a.Text) / len(v.Text))
			}
		}
	}
}

// pieceStride puts an anchor in every MinRow bytes of a run.
const pieceStride = MinRow - anchorSize + 1

// chooseFor looks for the anchor of the whole needle from an offset on, where it differs from its kin.
func (a *Anchors) chooseFor(own int) {
	whole := a.chooseWhole(own)
	for _, run := range a.Runs {
		for from := run.Start; from+MinRow <= run.End; {
			// A piece in the middle of a text is found by a whole window. Only a row ends with the text.
			latest := from + pieceStride - 1
			offset, cost := a.cheapest(latest, from, nil)
			if whole.Offset >= from && whole.Offset <= latest && cost < unusable && a.isOwn(whole.Offset) {
				offset, whole.Finds = whole.Offset, whole.Finds|Piece
			} else if cost < unusable && a.isOwn(offset) {
				a.add(Anchor{offset, Piece}, run.End)
			}
			from = offset + 1
		}
	}
	if a.Head > 0 && a.Head < len(a.Text) {
		a.addEnd(Head, span.Span{End: a.Head}, max(0, a.Head-scan.WindowSize), 0)
	}
	if start := len(a.Text) - a.Tail; a.Tail > 0 && start > 0 {
		a.addEnd(Tail, span.Span{Start: start, End: len(a.Text)}, start, max(start, len(a.Text)-scan.WindowSize))
	}
	a.addWhole(whole)
}

// isOwn is false where a long value is like the rest of its family, in any byte of the anchor: a stranger may
// have the other few by chance. The scanner's builder does much the same for short values.
func (a *Anchors) isOwn(offset int) bool {
	isShared := func(at int) bool {
		return *a.inParts.of(a.Text[min(max(0, at), len(a.Text)-anchorSize):]) >= scan.Family
	}
	return len(a.Text) <= maxWithoutKin || !isShared(offset-anchorSize+1) && !isShared(offset) && !isShared(offset+anchorSize-1)
}

func (a *Anchors) addEnd(part Part, end span.Span, from, to int) {
	offset, cost := a.cheapest(from, to, nil)
	if cost == math.MaxInt {
		offset, cost = a.cheapest(end.Start, end.End-anchorSize, nil)
	}
	if cost < unusable && a.isOwn(offset) {
		a.add(Anchor{offset, part}, end.End)
	}
}

func (a *Anchors) chooseWhole(own int) Anchor {
	last := max(0, len(a.Text)-scan.WindowSize)
	from, to := min(own, last), last
	if own > 0 {
		to = min(last, own+2*anchorSize)
	} else if len(a.Runs) > 0 {
		from = min(last, a.Runs[0].Start+pieceStride-1) // it can then serve for a piece too
	}
	offset, cost := a.cheapest(from, to, a.Uses)
	if cost > 1 && own == 0 || cost >= unusable {
		if other, lower := a.cheapest(0, last, a.Uses); lower < cost {
			offset, cost = other, lower
		}
	}
	if cost >= useCost && len(a.Text) > anchorSize { // better a window that is not whole
		if other, lower := a.cheapest(last, len(a.Text)-anchorSize, a.Uses); lower < cost {
			offset, cost = other, lower
		}
	}
	if cost == math.MaxInt {
		offset = a.longestLine()
	}
	return Anchor{offset, Whole}
}

func (a *Anchors) addWhole(whole Anchor) {
	end, isMarked := whole.Offset, false
	for ; end < min(len(a.Text), whole.Offset+scan.WindowSize); end++ {
		if a.TakesMark(end) && end >= whole.Offset+anchorSize {
			break
		}
		isMarked = isMarked || a.TakesMark(end)
	}
	if a.add(whole, end); isMarked {
		a.marked = a.appendMarked(a.marked[:0], whole.Offset, anchorSize)
		for _, window := range a.marked {
			a.Add(a.value, a.needle, a.Needle, Anchor{whole.Offset, Whole}, window)
		}
	}
}

// add adds an anchor whose window may reach to end.
func (a *Anchors) add(anchor Anchor, end int) {
	window := a.window(anchor.Offset)
	a.Add(a.value, a.needle, a.Needle, anchor, window[:min(len(window), end-anchor.Offset)])
}

// window returns the bytes of the anchor at an offset, and the few after it that are on its line.
func (n *Needle) window(offset int) string {
	text, _, _ := strings.Cut(n.Text[offset:min(len(n.Text), offset+scan.WindowSize)], string(LineBreak))
	return text
}

// cheapest returns the first of the best full anchors from one offset to another.
func (n *Needle) cheapest(from, to int, uses func(string) int) (best, lowest int) {
	best, lowest = from, math.MaxInt
	step := 1
	if to < from {
		step = -1
	}
	for offset := from; offset != to+step && lowest > 0; offset += step {
		text := n.window(offset)
		if len(text) < anchorSize || offset > 0 && n.insideRune(offset) {
			continue
		}
		cost := shapeCost(text)
		if uses != nil && cost < lowest {
			cost += useCost * uses(text)
		}
		if cost < lowest {
			best, lowest = offset, cost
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

const (
	useCost = 64
	// unusable is the cost of an anchor that a row of zeros or of padding would have at every byte.
	unusable = 256 * useCost
)

// signCost is what each sign in an anchor adds: its escapes need a look, and its marks more anchors.
var signCost = func() (costs [256]uint8) {
	for c := range costs {
		switch {
		case c == '"' || c == '\\': // every quote of nested JSON would need a look
			costs[c] = 5
		case c == ' ' || c == '\'':
			costs[c] = 4
		case markedSigns[c]:
			costs[c] = 2
		}
	}
	return costs
}()

// shapeCost is how much an anchor would slow the scan of ordinary logs.
func shapeCost(text string) (cost int) {
	if text[:4] == text[4:anchorSize] || text[:5] == text[3:anchorSize] {
		return unusable
	}
	letters := 0
	for i := range len(text) {
		if cost += int(signCost[text[i]]); ascii.Lower[text[i]] {
			letters++
		}
	}
	if text[0] == ' ' { // a fold may stand for it, and then the anchor has no start
		cost += useCost / 2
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
	for _, l := range split(n.Text, span.Span{End: len(n.Text)}, func(c byte) bool { return c == LineBreak }) {
		if l.End-l.Start > longest {
			offset, longest = l.Start, l.End-l.Start
		}
	}
	return offset
}
