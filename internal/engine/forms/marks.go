package forms

import (
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// A mark is what a shell or a template puts before a sign to take it literally: ^& and %% in a batch file, `$ in PowerShell,
// $$ in make and Compose. Logs are too full of doubled signs for the scanner to stop at each, so an anchor that
// holds a sign is added with its marks too.

// markedSigns leaves out those that no such language gives a meaning, and backslash, which has escapes of its own.
var markedSigns = ascii.Of("!\"#$%&'()*,:;<=>?@[]^`{|}~")

// TakesMark reports whether a mark may stand before the needle's byte at an offset.
func (n *Needle) TakesMark(offset int) bool {
	return offset > 0 && n.Kind <= OtherCase && markedSigns[n.Text[offset]]
}

// IsMark reports whether c is a mark for the byte at an offset that takes one. The twin of the last byte is
// no mark, since it may be the text's own, and that of a quote is an escape.
func (n *Needle) IsMark(c byte, offset int) bool {
	return c == '^' || c == '`' || c == n.Text[offset] && c != '"' && c != '\'' && offset < len(n.Text)-1
}

// appendMarked appends the first size bytes from an offset on, with marks in each way that one language may put them.
func (n *Needle) appendMarked(all []string, offset, size int) []string {
	first := len(all)
	// Each is the mark for % and that for other signs, with 0 for the sign's twin.
	for _, marks := range [...][2]byte{{'^', '^'}, {0, '^'}, {'`', '`'}, {0, 0}} {
		var spell func(written []byte, at int)
		spell = func(written []byte, at int) {
			if len(written) >= size || at == len(n.Text) || n.Text[at] == LineBreak {
				if text := string(written[:min(size, len(written))]); len(written) > at-offset && !slices.Contains(all[first:], text) {
					all = append(all, text)
				}
				return
			}
			c, mark := n.Text[at], marks[1]
			if c == '%' {
				mark = marks[0]
			}
			if mark == 0 {
				mark = c
			}
			if spell(append(written, c), at+1); n.TakesMark(at) && n.IsMark(mark, at) {
				spell(append(written, mark, c), at+1)
			}
		}
		spell(make([]byte, 0, size+1), offset)
	}
	return all
}
