package match

import (
	"slices"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/forms"
)

// walk compares a needle with the text, from one offset towards another, under every reading at once.
type walk struct {
	reader   *escape.Reader
	needle   *forms.Needle
	caseless bool
	backward bool
	// ahead[d%len(ahead)] holds the places in the text at which d bytes of the needle are used up.
	ahead [utf8.UTFMax + 1][]int
	// reached holds those places for the greatest d.
	reached []int
	gaps    []int
	// marked holds where the first character of a sign and its mark may end.
	marked []int
}

// run returns how far in the needle some reading got, and where in the text those readings stop.
func (w *walk) run(from, to, at int) (offset int, places []int) {
	w.backward = to < from
	distance := max(to-from, from-to)
	for i := range w.ahead {
		w.ahead[i] = w.ahead[i][:0]
	}
	w.ahead[0] = append(w.ahead[0], at)
	for d := 0; ; d++ {
		pending := 0
		for i := range w.ahead {
			pending += len(w.ahead[i])
		}
		now := &w.ahead[d%len(w.ahead)]
		if pending == 0 {
			return offset, w.reached
		}
		if pending == 1 && len(*now) == 1 {
			at := (*now)[0]
			plain := w.plainRun(w.move(from, d), at, distance-d)
			*now = (*now)[:0]
			d += plain
			now = &w.ahead[d%len(w.ahead)]
			*now = append(*now, w.move(at, plain))
		}
		if len(*now) > 0 {
			offset, w.reached = w.move(from, d), append(w.reached[:0], *now...)
		}
		if d == distance || w.reader.Budget.Exhausted() {
			return offset, w.reached
		}
		for i := 0; i < len(*now); i++ { //nolint:intrange // a step may add to it
			w.step((*now)[i], w.move(from, d), d, distance-d)
		}
		*now = (*now)[:0]
	}
}

func (w *walk) move(place, by int) int {
	if w.backward {
		return place - by
	}
	return place + by
}

// plainRun counts the bytes, up to most, that match and have no other reading.
func (w *walk) plainRun(offset, at, most int) (n int) {
	text, needle := w.reader.Text, w.needle.Text
	if w.backward {
		const stride = 64 // so that a mismatch is not paid for with a long look back
		for n < most {
			plain := n + w.reader.PlainBefore(at-n, min(most-n, stride))
			start := n
			for n < plain && w.same(text[at-n-1], needle[offset-n-1]) && !w.needle.TakesMark(offset-n-1) {
				n++
			}
			if n-start < stride {
				break
			}
		}
	} else {
		for most = min(most, len(text)-at); n < most && w.same(text[at+n], needle[offset+n]) && !escape.Opens(text[at+n]) &&
			text[at+n] != '=' && !w.needle.TakesMark(offset+n); {
			n++
		}
	}
	w.reader.Budget.Spend(1 + n/2)
	return n
}

// same is never true of a needle's line break, which step deals with.
func (w *walk) same(c, want byte) bool {
	return want != forms.LineBreak && (c == want || w.caseless && c^want == 0x20 && want|0x20 >= 'a' && want|0x20 <= 'z')
}

// step takes each reading at a place that is the needle's next character, or no character at all.
func (w *walk) step(at, offset, d, left int) {
	if w.next(offset, 1)[0] == forms.LineBreak {
		w.addGap(d+1, at, false)
		return
	}
	mayFold, sign := false, offset
	if w.backward {
		sign--
	}
	takesMark := w.needle.TakesMark(sign)
	w.marked = w.marked[:0]
	for _, reading := range w.reader.Step(at, w.backward) {
		char := reading.Bytes()
		mayFold = mayFold || reading.Is(escape.MayFold)
		if len(char) <= left && w.fits(char, w.next(offset, len(char))) && (!reading.Doubled() || w.inside(offset)) {
			w.add(d+len(char), reading.End)
		}
		if takesMark && w.isMarkedSign(reading, sign, !w.backward) {
			w.marked = append(w.marked, reading.End)
		}
	}
	for _, at := range w.marked {
		for _, reading := range w.reader.Step(at, w.backward) {
			if w.isMarkedSign(reading, sign, w.backward) {
				w.add(d+1, reading.End)
			}
		}
	}
	if mayFold && w.needle.Folds {
		if w.addGap(d, at, true); w.next(offset, 1) == " " {
			w.addGap(d+1, at, true)
		}
	}
}

// isMarkedSign reports whether a reading is the needle's sign at an offset or, if wantsMark, a mark for it.
func (w *walk) isMarkedSign(reading escape.Reading, sign int, wantsMark bool) bool {
	c, ok := reading.Byte()
	if wantsMark {
		return ok && w.needle.IsMark(c, sign)
	}
	return ok && c == w.needle.Text[sign] && (!reading.Doubled() || sign < len(w.needle.Text)-1)
}

func (w *walk) next(offset, size int) string {
	if w.backward {
		offset -= size
	}
	return w.needle.Text[offset : offset+size]
}

func (w *walk) fits(char []byte, want string) bool {
	for i, c := range char {
		if !w.same(c, want[i]) {
			return false
		}
	}
	return true
}

// inside reports whether the next character is neither the needle's first nor its last.
// There, the twin of a quote may be the one that opens or closes the quotation.
func (w *walk) inside(offset int) bool {
	if w.backward {
		offset--
	}
	return offset > 0 && offset < len(w.needle.Text)-1
}

func (w *walk) addGap(d, at int, isFold bool) {
	w.gaps = w.reader.Gap(w.gaps[:0], at, w.backward, isFold)
	for _, end := range w.gaps {
		w.add(d, end)
	}
}

func (w *walk) add(d, at int) {
	places := &w.ahead[d%len(w.ahead)]
	if w.reader.Budget.Spend(2+len(*places)/8) && !slices.Contains(*places, at) {
		*places = append(*places, at)
	}
}
