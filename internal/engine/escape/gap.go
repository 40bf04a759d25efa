package escape

import "slices"

// Step returns the readings next to a place, on its left if backward.
func (r *Reader) Step(at int, backward bool) []Reading {
	if backward {
		return r.Before(at)
	}
	return r.At(at)
}

// IsBreak reports whether c ends a line.
func IsBreak(c byte) bool { return c == '\n' || c == '\r' }

// MayFold reports whether a fold may start with c.
func MayFold(c byte) bool { return IsSpace(c) || c == '=' }

// Gap appends the places at which a run of whitespace that starts at a place may end.
// If it is a fold, the run must hold a line break, and not a whole row of empty lines, and = may stand right before it,
// as in quoted-printable. Colour codes may be part of it.
func (r *Reader) Gap(ends []int, at int, backward, isFold bool) []int {
	const maxFoldBreaks = 4 // CR and LF, and each of them doubled on the way
	given := ends
	if isFold && !backward && r.isSoftBreak(at) {
		at++
	}
	for crossed, breaks := false, 0; r.Budget.Spend(1); {
		furthest, isBreak := at, false
		for _, reading := range r.Step(at, backward) {
			if reading.size != 0 && !reading.Is(IsSpace) {
				continue
			}
			isBreak = isBreak || reading.Is(IsBreak)
			crossed = crossed || isBreak || reading.size != 0 && !isFold
			if crossed && !r.plainSpaceNextTo(reading.End, backward) {
				ends = append(ends, reading.End)
				if isFold && backward && r.isSoftBreak(reading.End-1) {
					ends = append(ends, reading.End-1)
				}
			}
			if furthest == at || reading.End < furthest == backward {
				furthest = reading.End
			}
		}
		if furthest == at {
			break
		}
		if isBreak {
			breaks++
		}
		if isFold && breaks > maxFoldBreaks {
			return given
		}
		at = furthest
	}
	return ends
}

func (r *Reader) isSoftBreak(at int) bool {
	return at >= 0 && at+1 < len(r.Text) && r.Text[at] == '=' && Layered(r.Text, at+1, MaxDepth).Is(IsBreak)
}

func (r *Reader) plainSpaceNextTo(at int, backward bool) bool {
	if backward {
		at--
	}
	return at >= 0 && at < len(r.Text) && IsSpace(r.Text[at])
}

// PastColours returns the end of the row of colour codes that starts at a place, and how many there are.
// It remembers the last row, since a terminal's output has rows of hundreds, and is asked about each code.
func (r *Reader) PastColours(at int) (end, codes int) {
	if r.colourEnd(at) == at {
		return at, 0
	}
	i, known := slices.BinarySearch(r.colours, at)
	if !known {
		r.colours, i = r.colours[:0], 0
		for last := -1; at != last; last, at = at, r.colourEnd(at) {
			r.colours = append(r.colours, at)
		}
	}
	return r.colours[len(r.colours)-1], len(r.colours) - 1 - i
}

func (r *Reader) colourEnd(at int) int {
	for _, reading := range r.At(at) {
		if reading.size == 0 {
			return reading.End
		}
	}
	return at
}
