package scan

import (
	"math"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
)

// path is a reading of text[start:end] that spells the start of some anchor.
type path struct {
	spelled    gram
	start, end int
}

// liveness says what at a flagged place is not inert.
type liveness uint8

const (
	liveEscape liveness = 1 << iota
	liveBreak           // after the flagged byte
)

// appendAtFlag does what needs no scratch space at a flagged place. It appends the plain anchors that no probe sees, up to a limit.
func (x *Index) appendAtFlag(candidates []Candidate, limit int, text []byte, at int) (_ []Candidate, live liveness) {
	atBreak := x.folds && at+1 < len(text) && escape.IsBreak(text[at+1])
	if escape.Opens(text[at]) && (!atBreak || x.filter.lineFlags.flagged(text[at:at+2]) != 0) {
		if candidates = x.appendCut(candidates, limit, text, at); !x.escapeIsInert(text, at) {
			live = liveEscape
		}
	}
	if at+1 == len(text) {
		return candidates, live
	}
	if atBreak {
		if candidates = x.appendCut(candidates, limit, text, at+1); !x.foldIsInert(text, at+1, at+1) {
			live |= liveBreak
		}
		return candidates, live
	}
	for _, e := range x.twoBytes {
		if e.anchor == gram(text[at]|0x20)|gram(text[at+1]|0x20)<<8 && len(candidates) < limit {
			candidates = append(candidates, Candidate{at, e.ref})
		}
	}
	return candidates, live
}

// findAcross finds the anchors whose first escape, colour code or line break is at a flagged place.
// Up to seven plain bytes come before it.
func (f *Finder) findAcross(at int, live liveness) {
	if live&liveBreak != 0 {
		f.startAtFold(at + 1)
	}
	if live&liveEscape != 0 {
		f.startAtEscape(at)
	}
	f.follow()
}

// appendCut appends the plain anchors that a wide probe missed because the rest of their window is not plain.
func (x *Index) appendCut(candidates []Candidate, limit int, text []byte, cut int) []Candidate {
	for at := max(0, cut-WindowSize+1); x.filter.wide.words != nil && at <= cut-AnchorSize; at++ {
		if g := load(text, at); g.isUnbroken() && x.prefixes.has(g) {
			candidates = x.appendCandidates(candidates, limit, g, at)
		}
	}
	return candidates
}

// backslashWeight is how many more bytes a backslash counts as in the budget.
const backslashWeight = 4

func (f *Finder) startAtEscape(at int) {
	x, text := f.index, f.reader.Text
	if text[at] == '\\' { // each of a row has a dozen readings, and a Windows path in nested JSON is half such rows
		f.reader.Budget.Extend(backslashWeight)
	}
	folded := false
	for _, reading := range f.reader.At(at)[1:] {
		folded = folded || reading.Is(escape.IsBreak)
		if reading.Is(isNul) {
			f.candidates = append(f.candidates, Candidate{at, EscapedNul})
		}
		switch char := reading.Bytes(); {
		case len(char) == 0:
			f.startBefore(at, reading.End, nil)
		case x.alphabet[char[0]]:
			// A keyword may as well start at the last byte of \" or '', where a probe finds it.
			if x.exactStarts[char[0]|0x20] || len(char) > 1 || text[reading.End-1] != char[0] {
				f.extend(path{0, at, reading.End}, char)
			}
			if at > 0 && x.hasPair(text[at-1], char[0]) {
				for start := at - 1; start >= max(0, at-AnchorSize+1); start-- {
					f.extend(path{load(text, start).prefix(at - start), start, reading.End}, char)
				}
			}
		}
	}
	if folded && x.folds {
		f.startAtFold(at)
	}
}

func isNul(c byte) bool { return c == 0 }

// startBefore starts a path at each of the plain bytes before a gap, which may stand for a character.
func (f *Finder) startBefore(gap, end int, char []byte) {
	text := f.reader.Text
	for start := gap - 1; start >= max(0, gap-AnchorSize+1); start-- {
		if g := load(text, start).prefix(gap - start); f.index.prefixes.has(g) {
			if f.push(path{g, start, end}); char != nil {
				f.extend(path{g, start, end}, char)
			}
		}
	}
}

var space = []byte{' '}

// startAtFold starts paths across the whitespace at a place, which holds a line break.
func (f *Finder) startAtFold(at int) {
	text := f.reader.Text
	if at > 0 && text[at-1] == '=' {
		f.candidates = f.index.appendCut(f.candidates, math.MaxInt, text, at-1)
		f.startAcross(at - 1)
	}
	f.startAcross(at)
}

func (f *Finder) startAcross(at int) {
	if at == 0 || !f.index.alphabet[f.reader.Text[at-1]] {
		return
	}
	f.ends = f.reader.Gap(f.ends[:0], at, false, true)
	for _, end := range f.ends {
		f.startBefore(at, end, space)
	}
}

// interrupts marks the bytes at which a path may do other than take the byte as it is.
var interrupts = func() (marks [256]bool) {
	for c := range marks {
		marks[c] = escape.Opens(byte(c)) || escape.IsBreak(byte(c))
	}
	return marks
}()

// extend adds a character to a path, and then the plain bytes after it. It reports the anchors
// that the path completes, and keeps it if it comes to an escape and may go on.
func (f *Finder) extend(p path, char []byte) {
	x, text, size := f.index, f.reader.Text, p.spelled.size()
	for i := 0; ; i++ {
		var c byte
		switch {
		case i < len(char):
			c = char[i]
		case p.end == len(text):
			return
		case interrupts[text[p.end]]:
			f.push(p)
			return
		case text[p.end] == '=' && p.end+1 < len(text) && interrupts[text[p.end+1]]: // a soft line break, maybe
			f.push(p)
			return
		default:
			c = text[p.end]
			p.end++
		}
		p.spelled |= gram(c|0x20) << (8 * uint(size) & 63)
		if size++; !x.alphabet[c] || !x.prefixes.has(p.spelled) {
			return
		}
		if x.sizes>>(size&63)&1 != 0 {
			f.candidates = x.appendCandidates(f.candidates, math.MaxInt, p.spelled, p.start)
		}
		if size == AnchorSize {
			return
		}
	}
}

func (f *Finder) push(p path) {
	if f.reader.Budget.Spend(1+len(f.paths)/8) && !slices.Contains(f.paths, p) {
		f.paths = append(f.paths, p)
	}
}

// follow extends the paths under every reading, until none is left.
func (f *Finder) follow() {
	const longRow = 4
	for i := 0; i < len(f.paths); i++ { //nolint:intrange // it grows on the way
		p := f.paths[i]
		folded := f.reader.Text[min(p.end, len(f.reader.Text)-1)] == '='
		// A code at a time, each of a long row would be followed to the row's end.
		if end, codes := f.reader.PastColours(p.end); codes > longRow {
			f.extend(path{p.spelled, p.start, end}, nil)
			continue
		}
		for _, reading := range f.reader.At(p.end) {
			folded = folded || reading.Is(escape.IsBreak)
			f.extend(path{p.spelled, p.start, reading.End}, reading.Bytes())
		}
		if folded && f.index.folds {
			f.ends = f.reader.Gap(f.ends[:0], p.end, false, true)
			for _, end := range f.ends {
				f.push(path{p.spelled, p.start, end})
				f.extend(path{p.spelled, p.start, end}, space)
			}
		}
	}
	f.paths = f.paths[:0]
}
