// Package match verifies a candidate: it compares the needle with the text on both sides of an anchor.
//
// The text is never decoded. Each of its characters may be plain or escaped, all readings are
// followed side by side, and the longest one wins.
package match

import (
	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/forms"
	"github.com/flb-redact/flb-redact/internal/engine/span"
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
	span.Span
	Fit Fit
}

// Matcher holds scratch space, for one goroutine at a time.
type Matcher struct {
	// Labels are the known labels in the text, in order. They are no boundary.
	Labels []span.Span
	// Decoded says that the text is what a run stands for, and so may be one row of a dump.
	Decoded bool
	reader  *escape.Reader
	walk    walk
	places  []int
}

// Reset points the matcher at a reader's text.
func (m *Matcher) Reset(reader *escape.Reader) { m.reader, m.walk.reader = reader, reader }

// Verify looks for a value round a candidate: an anchor of one of its needles, which was found at a place.
func (m *Matcher) Verify(scope forms.Scope, needles []forms.Needle, needle int, anchor forms.Anchor, at int) (Match, bool) {
	if scope == forms.ByOwnName && needle == 0 {
		return m.afterName(&needles[0], &needles[1], anchor.Offset, at)
	}
	n := &needles[needle]
	if anchor.Finds&forms.Whole != 0 {
		if found, ok := m.whole(n, scope, anchor.Offset, at); ok {
			fit := m.fit(n, scope, found, anchor.Offset, at)
			return Match{found, fit}, scope != forms.ByOwnName || m.followsName(&needles[0], found.Start)
		}
	}
	m.walk.needle, m.walk.caseless = n, true
	var found span.Span
	var ok bool
	switch {
	case anchor.Finds&forms.Piece != 0:
		found, ok = m.piece(n, anchor.Offset, at)
	case anchor.Finds&forms.Head != 0:
		found.Start, found.End, ok = m.end(n, scope, anchor.Offset, at, false)
	case anchor.Finds&forms.Tail != 0:
		found.End, found.Start, ok = m.end(n, scope, anchor.Offset, at, true)
	}
	return Match{found, Piece}, ok
}

func (m *Matcher) whole(n *forms.Needle, scope forms.Scope, offset, at int) (span.Span, bool) {
	m.walk.needle, m.walk.caseless = n, n.Kind != forms.Base64
	return m.bothWays(n, scope, offset, at)
}

func (m *Matcher) bothWays(n *forms.Needle, scope forms.Scope, offset, at int) (found span.Span, ok bool) {
	if found.End, ok = m.edge(n, scope, offset, at, false); ok {
		found.Start, ok = m.edge(n, scope, offset, at, true)
	}
	return found, ok
}

// edge returns the furthest place at which the needle may end, or start if backward.
func (m *Matcher) edge(n *forms.Needle, scope forms.Scope, offset, at int, backward bool) (furthest int, ok bool) {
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
			fits = m.isBoundary(n, scope, place, backward)
		}
		if fits && (!ok || place < furthest == backward) {
			furthest, ok = place, true
		}
	}
	return furthest, ok
}

func (m *Matcher) fit(n *forms.Needle, scope forms.Scope, found span.Span, offset, at int) Fit {
	switch {
	case n.Kind >= forms.Recoded:
		return Encoded
	case n.Kind == forms.OtherCase:
		return Recased
	case string(m.reader.Text[found.Start:found.End]) == n.Text:
		return Verbatim
	}
	m.walk.caseless = false
	if _, ok := m.bothWays(n, scope, offset, at); ok {
		return Escaped
	}
	return Recased
}
