package match

import (
	"slices"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/forms"
	"github.com/flb-redact/flb-redact/internal/engine/span"
)

// piece looks for enough of a run, round an anchor in it.
func (m *Matcher) piece(n *forms.Needle, offset, at int) (found span.Span, ok bool) {
	run, _ := n.RunAt(offset)
	first, starts := m.walk.run(offset, run.Start, at)
	found.Start = slices.Min(starts)
	last, ends := m.walk.run(offset, run.End, at)
	found.End = slices.Max(ends)
	characters := utf8.RuneCountInString(n.Text[first:last])
	return found, characters >= forms.MinPiece ||
		m.Decoded && characters >= forms.MinRow && m.stops(found.Start, true) && m.stops(found.End, false)
}

// end looks for a needle's head, or its tail if backward. It returns where that end of the value is in the text, and where the text stops short of the other.
func (m *Matcher) end(n *forms.Needle, scope forms.Scope, offset, at int, backward bool) (edge, cut int, ok bool) {
	if ascii.Has(m.reader.Text, at-offset, n.Text) { // as below, without the walk
		return 0, 0, false
	}
	if edge, ok = m.edge(n, scope, offset, at, !backward); !ok {
		return 0, 0, false
	}
	other, shortest, back := len(n.Text), n.Head, -1
	if backward {
		other, shortest, back = 0, len(n.Text)-n.Tail, 1
	}
	reached, places := m.walk.run(offset, other, at)
	if reached == other { // the whole has an anchor of its own
		return 0, 0, false
	}
	// What follows the cut, such as a space and the next word, may agree with the value for a few bytes by chance.
	const chance = 8
	for i := 0; i <= chance && (reached-shortest)*back <= 0; i, reached = i+1, reached+back {
		if i > 0 {
			_, places = m.walk.run(offset, reached, at)
		}
		for _, cut := range places {
			if utf8.RuneStart(n.Text[reached]) && m.stops(cut, backward) && (i == 0 || m.isClearStop(cut, backward)) {
				return edge, cut, true
			}
		}
	}
	return 0, 0, false
}

// stops reports whether the text's word ends at a place, or starts there if backward. A dash or an underscore joins two words.
func (m *Matcher) stops(at int, backward bool) bool {
	readings := m.reader.Step(at, backward)
	if len(readings) != 1 {
		return len(readings) == 0 || slices.ContainsFunc(readings, func(r escape.Reading) bool { return !r.Is(escape.IsWord) })
	}
	c, _ := readings[0].Byte()
	if beyond := readings[0].End; c == '-' || c == '_' {
		if backward {
			beyond--
		}
		return !ascii.Alnum.At(m.reader.Text, beyond)
	}
	return !ascii.Alnum[c]
}

var clearStop = ascii.Space.With("\"'\xe2") // … starts with \xe2

func (m *Matcher) isClearStop(at int, backward bool) bool {
	dots := at
	if backward {
		dots -= len("...")
	}
	return ascii.Has(m.reader.Text, dots, "...") ||
		slices.ContainsFunc(m.reader.Step(at, backward), func(r escape.Reading) bool { c, _ := r.Byte(); return clearStop[c] })
}
