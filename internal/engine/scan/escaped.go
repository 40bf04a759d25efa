package scan

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
)

// path is a reading of text[start:end] that spells the start of some anchor.
type path struct {
	spelled    gram
	start, end int
}

// findAcross finds the anchors whose first escape, colour code or line break is at a flagged place.
// Up to seven plain bytes come before it.
func (f *Finder) findAcross(at int) {
	x, text := f.index, f.reader.Text
	f.candidates = x.appendTwoBytes(f.candidates, text, at)
	if x.folds && at+1 < len(text) && escape.IsBreak(text[at+1]) {
		f.findCutWindows(at + 1)
		f.startAtFold(at+1, at+1)
	}
	if escape.Opens(text[at]) && !x.onlyQuotesAQuote(text, at) {
		f.findCutWindows(at)
		f.startAtEscape(at)
	}
	if len(f.paths) > 0 {
		f.follow()
	}
}

// findCutWindows finds the plain anchors that a wide probe missed because the rest of their window is not plain.
func (f *Finder) findCutWindows(cut int) {
	if f.index.filter.wide.words != nil {
		f.candidates = f.index.appendCut(f.candidates, math.MaxInt, f.reader.Text, cut)
	}
}

func (x *Index) appendCut(candidates []Candidate, limit int, text []byte, cut int) []Candidate {
	for at := max(0, cut-WindowSize+1); at <= cut-AnchorSize; at++ {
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
	afterBreak := 0
	for _, reading := range f.reader.At(at)[1:] {
		if reading.Is(escape.IsBreak) {
			afterBreak = max(afterBreak, reading.End)
		}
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
	if afterBreak > 0 && x.folds {
		f.startAtFold(at, afterBreak)
	}
}

func isNul(c byte) bool { return c == 0 }

// onlyQuotesAQuote is the short cut for nested JSON: backslashes before a quote read as nothing but those two,
// which few anchors hold.
func (x *Index) onlyQuotesAQuote(text []byte, at int) bool {
	if text[at] != '\\' {
		return false
	}
	if at > 0 && at+2 < len(text) && text[at+1] == '"' && !interrupts[text[at+2]] {
		return !x.hasPair(text[at-1], '"') && x.shortest > 1 && !x.prefixes.has(load(text, at+1).prefix(2))
	}
	if x.inner['\\'] || x.inner['"'] {
		return false
	}
	for _, c := range text[at:min(len(text), at+1+1<<escape.MaxDepth)] {
		if c != '\\' {
			return c == '"'
		}
	}
	return true
}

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

// startAtFold starts paths across the whitespace at a place, which holds a line break and reaches at least to end.
func (f *Finder) startAtFold(at, end int) {
	text := f.reader.Text
	if at > 0 && text[at-1] == '=' {
		f.findCutWindows(at - 1)
		f.startAcross(at-1, end)
	}
	f.startAcross(at, end)
}

func (f *Finder) startAcross(at, end int) {
	if at == 0 || !f.index.alphabet[f.reader.Text[at-1]] || f.index.cannotJoin(f.reader.Text, at, end) {
		return
	}
	f.ends = f.reader.Gap(f.ends[:0], at, false, true)
	for _, end := range f.ends {
		f.startBefore(at, end, space)
	}
}

// foldGramSize is how many bytes round a line break tell whether an anchor may be folded there.
const foldGramSize = 5

// cannotJoin is the short cut for stack traces. Any anchor that is folded here holds either the last four bytes
// before the break and the first after, or the last one and the first four; or a space and either four.
func (x *Index) cannotJoin(text []byte, at, end int) bool {
	for end < len(text) && escape.IsSpace(text[end]) {
		end++
	}
	if at < 4 || end+4 > len(text) {
		return end == len(text)
	}
	after := text[end : end+4]
	if interrupts[after[0]] || interrupts[after[1]] || interrupts[after[2]] || interrupts[after[3]] {
		return after[0] == '"' && !x.inner['"']
	}
	joined := gram(binary.LittleEndian.Uint32(text[at-4:])) | gram(binary.LittleEndian.Uint32(after))<<32 | caseBits
	if x.inner[' '] && x.prefixes.bit(joined.prefix(4)|' '<<32)|x.prefixes.bit(joined>>32<<8|' ') != 0 {
		return false
	}
	return x.prefixes.bit(joined.prefix(foldGramSize))|x.prefixes.bit(joined>>24) == 0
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
