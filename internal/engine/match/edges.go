package match

import (
	"slices"
	"sort"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/forms"
)

// isBoundary reports whether the value's scope lets it end at a place, or start there if backward.
func (m *Matcher) isBoundary(n *forms.Needle, scope forms.Scope, at int, backward bool) bool {
	if scope == forms.Anywhere || n.Kind == forms.Hex {
		return true
	}
	joins := escape.IsWord
	if scope == forms.BetweenNonDigits {
		joins = escape.IsDigit
	}
	own, neighbour := n.Text[len(n.Text)-1], at
	if backward {
		own, neighbour = n.Text[0], at-1
	}
	text := m.reader.Text
	if !joins(own) || neighbour < 0 || neighbour == len(text) {
		return true
	}
	// Were a label a boundary, a second pass would match what the first one rightly left.
	if i := sort.Search(len(m.Labels), func(i int) bool { return m.Labels[i].End > neighbour }); i < len(m.Labels) && m.Labels[i].Start <= neighbour {
		return false
	}
	return !joins(text[neighbour]) || backward && len(m.reader.Before(at)) > 1
}

// base64Edge moves a needle's edge over the character that it shares with its neighbour, and over padding.
// The character may be missing, where the text was cut, but not another.
func (m *Matcher) base64Edge(n *forms.Needle, at int, backward bool) (edge int, ok bool) {
	shared := n.After
	if backward {
		shared = n.Before
	}
	if !shared.Exists() {
		return at, true
	}
	edge, ok = m.over(shared.Fits, at, backward, true)
	if !ok {
		readings := m.reader.Step(at, backward)
		return at, len(readings) == 0 || slices.ContainsFunc(readings, func(r escape.Reading) bool { return !r.Is(forms.IsBase64) })
	}
	for i := uint8(0); i < n.Padding && !backward; i++ {
		edge, _ = m.over(func(c byte) bool { return c == '=' }, edge, false, true)
	}
	return edge, true
}

// over moves from a place over the longest reading of one character that passes a test, and over colour codes before it.
func (m *Matcher) over(test func(byte) bool, at int, backward, folds bool) (furthest int, ok bool) {
	furthest = at
	m.places = append(m.places[:0], at)
	for i := 0; i < len(m.places) && m.reader.Budget.Spend(1); i++ {
		isSpace := false
		for _, reading := range m.reader.Step(m.places[i], backward) {
			isSpace = isSpace || reading.Is(escape.IsSpace)
			if len(reading.Bytes()) == 0 {
				m.places = append(m.places, reading.End)
			} else if reading.Is(test) && (!ok || reading.End < furthest == backward) {
				furthest, ok = reading.End, true
			}
		}
		if folds && isSpace && i == 0 {
			m.places = m.reader.Gap(m.places, at, backward, true)
		}
	}
	return furthest, ok
}
