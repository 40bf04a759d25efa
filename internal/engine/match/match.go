// Package match confirms an anchor: it compares the needle with the text on both sides of it.
//
// The text is never decoded. Each of its characters may be plain or escaped, all readings are
// followed side by side, and the longest one wins.
package match

import (
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/forms"
)

// Fit is how closely the text resembles the value. Of two values found at one place, the closer names it.
type Fit uint8

// The fits, closest first.
const (
	Verbatim Fit = iota
	Escaped
	Encoded
	Recased
	Piece
)

// Match is a value's place in the text.
type Match struct {
	forms.Range
	Fit Fit
}

// Matcher holds scratch space, for one goroutine at a time.
type Matcher struct {
	// Labels are the known labels in the text, in order. They are no boundary.
	Labels []forms.Range
	reader *escape.Reader
	walk   walk
	places []int
}

// Reset points the matcher at a reader's text.
func (m *Matcher) Reset(reader *escape.Reader) { m.reader, m.walk.reader = reader, reader }

// Confirm looks for a value round an anchor of one of its needles, which was found at a place.
func (m *Matcher) Confirm(row forms.Row, needles []forms.Needle, needle int, anchor forms.Anchor, at int) (Match, bool) {
	if row == forms.ByOwnName {
		return m.afterName(&needles[0], &needles[1], anchor.Offset, at)
	}
	n := &needles[needle]
	if anchor.Primary {
		if found, ok := m.whole(n, row, anchor.Offset, at); ok {
			return Match{found, m.fit(n, row, found, anchor.Offset, at)}, true
		}
	}
	if run, ok := n.RunAt(anchor.Offset); ok {
		return m.piece(n, run, anchor.Offset, at)
	}
	return Match{}, false
}

func (m *Matcher) whole(n *forms.Needle, row forms.Row, offset, at int) (forms.Range, bool) {
	m.walk.needle, m.walk.caseless = n, n.Kind != forms.Base64
	return m.bothWays(n, row, offset, at)
}

func (m *Matcher) bothWays(n *forms.Needle, row forms.Row, offset, at int) (found forms.Range, ok bool) {
	if found.End, ok = m.edge(n, row, offset, at, false); ok {
		found.Start, ok = m.edge(n, row, offset, at, true)
	}
	return found, ok
}

// edge returns the furthest place at which the needle may end, or start if backward.
func (m *Matcher) edge(n *forms.Needle, row forms.Row, offset, at int, backward bool) (furthest int, ok bool) {
	to := len(n.Text)
	if backward {
		to = 0
	}
	reached, places := m.walk.run(offset, to, at)
	if reached != to {
		return 0, false
	}
	for _, place := range places {
		var fits bool
		if n.Kind == forms.Base64 {
			place, fits = m.base64Edge(n, place, backward)
		} else {
			fits = m.isBoundary(n, row, place, backward)
		}
		if fits && (!ok || place < furthest == backward) {
			furthest, ok = place, true
		}
	}
	return furthest, ok
}

func (m *Matcher) fit(n *forms.Needle, row forms.Row, found forms.Range, offset, at int) Fit {
	switch {
	case n.Kind == forms.Hex || n.Kind == forms.Base64:
		return Encoded
	case n.Kind == forms.OtherCase:
		return Recased
	case string(m.reader.Text[found.Start:found.End]) == n.Text:
		return Verbatim
	}
	m.walk.caseless = false
	if _, ok := m.bothWays(n, row, offset, at); ok {
		return Escaped
	}
	return Recased
}

// piece looks for enough of a run, round an anchor in it.
func (m *Matcher) piece(n *forms.Needle, run forms.Range, offset, at int) (Match, bool) {
	m.walk.needle, m.walk.caseless = n, n.Kind != forms.Base64
	first, starts := m.walk.run(offset, run.Start, at)
	found := forms.Range{Start: at, End: at}
	for _, start := range starts {
		found.Start = min(found.Start, start)
	}
	last, ends := m.walk.run(offset, run.End, at)
	for _, end := range ends {
		found.End = max(found.End, end)
	}
	characters := utf8.RuneCountInString(n.Text[first:last])
	if n.Kind == forms.Base64 && last == len(n.Text) {
		if end, ok := m.base64Edge(n, found.End, false); ok && end > found.End {
			found.End = end
			characters++
		}
	}
	return Match{found, Piece}, characters >= forms.MinPiece
}
