package decode

import (
	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/escape"
)

// wideDump has items too long to leave a clue. The offset of its first row is its signature.
type wideDump struct{ *numbers }

func (wideDump) signatures() []string { return []string{"0000000 ", "0000000:"} }

// fits asks for a whole group, and for no text: a dump may start with a binary header.
func (w wideDump) fits(text []byte, clue int) bool {
	at := w.start(text, clue, 0)
	it, ok := w.item(text, at)
	return ok && it.end-at >= 6 && ascii.Has(text, clue, "0000000")
}

func (wideDump) start(text []byte, clue, _ int) int {
	return ascii.Blank.Skip(text, min(clue+len("0000000:"), len(text)), 1)
}

// row is the bytes on one line of a list. A dump shows them again, as a column of text:
//
//	00000010  58 63 39 52 74 42 34 6e  5a 0a  |Xc9RtB4nZ.|
type row struct {
	first int // the index of its first byte in the run
	bytes [64]byte
	size  int
}

func (r *row) add(c byte) {
	if r.size < len(r.bytes) {
		r.bytes[r.size] = c
	}
	r.size++
}

// mayEnd is true where a full row does, and before a gap that may be padding. A column may start with what looks like one more item.
func (r *row) mayEnd(gap int) bool { return r.size%8 == 0 || gap > 2 }

// column returns the end of the row's column, which follows its last item, or 0 if there is none.
// The first few bytes may be left out, since a log's own numbers may have been taken for items.
func (r *row) column(o *output, text []byte, at, leftOut int) int {
	if r.size <= leftOut || r.size > len(r.bytes) {
		return 0
	}
	for range maxGap {
		c, after := next(text, at)
		if c != ' ' && c != '|' && c != '>' && c != '\t' {
			break
		}
		at = after
		for depth := range escape.MaxDepth {
			if end := r.mirror(nil, text, at, leftOut, depth); end > 0 && !ascii.Alnum.At(text, end) {
				return r.mirror(o, text, at, leftOut, depth)
			}
		}
	}
	return 0
}

// mirror compares the row with the text at a place, whose backslashes are escaped to a depth, and marks it in o.
func (r *row) mirror(o *output, text []byte, at, leftOut, depth int) int {
	for i := leftOut; i < r.size; i++ {
		want, end := r.bytes[i], at+1
		c := ascii.Byte(text, at)
		if at < len(text) && (c != want || c == '\\') {
			reading := escape.Layered(text, at, depth)
			c, _ = reading.Byte()
			end = reading.End
		}
		switch isShown := want > ' ' && want < 0x7f; {
		case i == 8 && c == ' ' && want != ' ' && ascii.Byte(text, end) == want: // Wireshark parts its column in two
			at, end = end, end+1
		case want == ' ' && (at == len(text) || escape.IsBreak(c) || c == '"'): // trimmed from the line's end
			continue
		case at == len(text) || c != want && (isShown || c != '.'):
			return 0
		}
		if o != nil {
			o.mark(r.first+i, at, end)
		}
		at = end
	}
	return at
}

var columnFrame = ascii.Space.With("|<")

// nextRow passes from a row's last item over its column, and returns where the next row's items start.
func (n *numbers) nextRow(o *output, text []byte, at int, r *row) (int, bool) {
	const mostLeftOut = 3
	end := 0
	o.skip()
	for leftOut := 0; end == 0 && leftOut <= min(mostLeftOut, r.size/4); leftOut++ {
		end = r.column(o, text, at, leftOut)
	}
	o.skip()
	*r = row{first: o.count}
	if end == 0 {
		return 0, false
	}
	o.columnEnd = end
	at, breaksLine := skipGap(text, end, columnFrame)
	return n.pastOffset(o, text, at), breaksLine
}

var afterOffset = ascii.Blank.With(":|")

// pastOffset passes over the offset at the start of a row, if there is one: 00000010, 0x0010: or 0010 -.
func (n *numbers) pastOffset(o *output, text []byte, at int) int {
	start := at
	if ascii.Has(text, at, "0x") {
		start += 2
	}
	end := ascii.Hex.Skip(text, start, 16)
	if size := end - start; size < n.offsetDigits && (size < 4 || ascii.Byte(text, end) != ':') {
		return at
	}
	o.skip()
	if ascii.Has(text, end, " - ") {
		end += 2
	}
	end, _ = skipGap(text, end, afterOffset)
	return end
}
