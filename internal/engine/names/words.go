package names

import "github.com/flb-redact/flb-redact/internal/engine/ascii"

// MaxLength is how much of a name's end its meaning depends on.
const MaxLength = 96

// Bytes are those of which a name in a text is made.
var Bytes = ascii.Alnum.With("_-.")

// words is a name's letters in lower case, and where its words start.
type words struct {
	letters [MaxLength]byte
	starts  [MaxLength + 1]uint8
	// parted is set for a word that a separator or a digit comes before, and not just a change of case.
	parted [MaxLength]bool
	// walled is set if that is anything but what a name may hold, or one space.
	walled [MaxLength]bool
	count  int
}

func isLetter(c byte) bool { return ascii.Letter[c] || c >= 0x80 }

// startsWord is true after a separator or a digit, at a change of script, and at the A and the K of myAPIKey.
func startsWord(name []byte, i int) bool {
	c, before := name[i], ascii.Byte(name, i-1)
	return !isLetter(before) || c>>7 != before>>7 || ascii.Upper[c] && (ascii.Lower[before] || ascii.Lower.At(name, i+1))
}

func (w *words) split(name []byte) {
	var n uint8
	wall := false
	for i, c := range name {
		if !isLetter(c) {
			wall = wall || !Bytes[c] && (c != ' ' || !ascii.Letter.At(name, i-1) || !ascii.Letter.At(name, i+1))
			continue
		}
		if startsWord(name, i) {
			w.starts[w.count], w.parted[w.count] = n, !isLetter(ascii.Byte(name, i-1))
			w.walled[w.count], wall = wall, false
			w.count++
		}
		w.letters[n] = ascii.Fold(c)
		n++
	}
	w.starts[w.count] = n
}

func (w *words) join(from, to int) []byte { return w.letters[w.starts[from]:w.starts[to]] }
func (w *words) word(n int) []byte        { return w.join(n, n+1) }

// separators has a bit for each letter of some words that a separator stands before.
func (w *words) separators(from, to int) (places uint64) {
	for n := from + 1; n < to; n++ {
		if w.walled[n] {
			return 1 // none stands before a name's first letter
		}
		if w.parted[n] {
			places |= 1 << (w.starts[n] - w.starts[from])
		}
	}
	return places
}
