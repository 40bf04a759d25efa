// Package view shows a text with its escapes undone, and maps places back to the text as it came.
//
// Decoding alone would lose the text's structure: the quote that ends a JSON string would look
// like an escaped one inside it. So each decoded byte keeps its Wrap, the escapes it was under,
// and a rule lets a byte end a value only if it is wrapped no deeper than the value's key.
package view

import (
	"math"
	"slices"
	"sort"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/span"
	"github.com/flb-redact/flb-redact/internal/engine/work"
)

// MaxLength is the longest text that Decode takes.
const MaxLength = math.MaxInt32

// passes has one to spare for a colour code that is itself escaped.
const passes = escape.MaxDepth + 1

// Span is text[Start:End].
type Span = span.Span

// edit is one escape: source[from:to] became result[at:end].
type edit struct{ at, end, from, to int32 }

// View is a reading of one text. The zero value is ready, and its buffers are reused.
type View struct {
	Text []byte
	// SparesWords makes Decode leave an escape that may as well be a word's first letters, as in C:\token.
	SparesWords bool

	wraps   []Wrap // empty if every byte is plain
	opaque  []Span
	layers  [passes][]edit
	depth   int
	buffers [2]buffer
	quoting quoting
}

type buffer struct {
	text  []byte
	wraps []Wrap
}

// Show makes v show text as it stands.
func (v *View) Show(text []byte) {
	v.Text, v.wraps, v.opaque, v.depth, v.quoting.known = text, nil, v.opaque[:0], 0, false
}

// Decode makes v show text without its escapes and colour codes.
func (v *View) Decode(text []byte) {
	v.Show(text)
	for v.depth < passes && v.peel() {
		v.depth++
	}
}

// Decoded reports whether the view differs from the text.
func (v *View) Decoded() bool { return v.depth > 0 }

// peel undoes one layer, and reports whether there was one.
func (v *View) peel() bool {
	out, edits, copied := &v.buffers[v.depth%2], v.layers[v.depth][:0], 0
	for at := 0; at < len(v.Text); {
		skip := escape.Index(v.Text[at:])
		if skip < 0 {
			break
		}
		at += skip
		reading, ok := escape.One(v.Text, at)
		if !ok || v.swallowsQuote(at) || v.SparesWords && ascii.Letter.All(v.Text[at+1:reading.End]) && ascii.Letter.At(v.Text, reading.End) {
			at++
			continue
		}
		if len(edits) == 0 {
			out.text, out.wraps = slices.Grow(out.text[:0], len(v.Text)), slices.Grow(out.wraps[:0], len(v.Text))
		}
		v.copyTo(out, copied, at)
		start, wrap := len(out.text), v.wrapOfEscape(at, reading.End)
		for _, c := range reading.Bytes() {
			out.text, out.wraps = append(out.text, c), append(out.wraps, wrap)
		}
		edits = append(work.Grow(edits), edit{int32(start), int32(len(out.text)), int32(at), int32(reading.End)})
		at, copied = reading.End, reading.End
	}
	v.layers[v.depth] = edits
	if len(edits) == 0 {
		return false
	}
	v.copyTo(out, copied, len(v.Text))
	v.Text, v.wraps = out.text, out.wraps
	return true
}

// swallowsQuote reports a backslash that is the last byte of a string's content, as in "C:\\".
func (v *View) swallowsQuote(at int) bool {
	return ascii.Has(v.Text, at, `\"`) && !v.Wrap(at).Within(v.Wrap(at+1))
}

func (v *View) wrapOfEscape(start, end int) Wrap {
	var wrap Wrap
	if v.depth > 0 {
		for _, inner := range v.wraps[start:end] {
			wrap = wrap.Max(inner)
		}
	}
	if v.Text[start] == '\\' && v.Text[start+1] == ' ' {
		return glued
	}
	return wrap.deeper(families[v.Text[start]])
}

func (v *View) copyTo(out *buffer, from, to int) {
	start := len(out.text)
	out.text = append(out.text, v.Text[from:to]...)
	out.wraps = out.wraps[:len(out.text)]
	if v.depth == 0 {
		clear(out.wraps[start:])
	} else {
		copy(out.wraps[start:], v.wraps[from:to])
	}
}

// Wrap returns the escapes that the byte at i was under. A place out of range is plain.
func (v *View) Wrap(i int) Wrap {
	if uint(i) < uint(len(v.wraps)) {
		return v.wraps[i] &^ opaqueMark
	}
	return Plain
}

// ToRaw returns the place in the text of a span of the view: whole escapes, with no colour code at either end.
func (v *View) ToRaw(s Span) Span {
	for _, edits := range slices.Backward(v.layers[:v.depth]) {
		if i := sort.Search(len(edits), func(i int) bool { return int(edits[i].at) > s.Start }); i > 0 {
			e := edits[i-1]
			s.Start = translate(s.Start, s.Start < int(e.end), e.from, e.to-e.end)
		}
		if i := sort.Search(len(edits), func(i int) bool { return int(edits[i].at) >= s.End }); i > 0 {
			e := edits[i-1]
			s.End = translate(s.End, s.End <= int(e.end), e.to, e.to-e.end)
		}
	}
	return s
}

// FromRaw returns the smallest span of the view that holds a span of the text.
func (v *View) FromRaw(s Span) Span {
	for _, edits := range v.layers[:v.depth] {
		if i := sort.Search(len(edits), func(i int) bool { return int(edits[i].from) > s.Start }); i > 0 {
			e := edits[i-1]
			s.Start = translate(s.Start, s.Start < int(e.to), e.at, e.end-e.to)
		}
		if i := sort.Search(len(edits), func(i int) bool { return int(edits[i].from) >= s.End }); i > 0 {
			e := edits[i-1]
			s.End = translate(s.End, s.End <= int(e.to), e.end, e.end-e.to)
		}
	}
	return s
}

func translate(place int, inside bool, edge, shift int32) int {
	if inside {
		return int(edge)
	}
	return place + int(shift)
}

// Snap moves the ends of a span of the text out of the middle of escapes.
// It leaves out an escaped quote or space of which the span holds only the start.
func (v *View) Snap(raw Span) Span {
	s := v.FromRaw(raw)
	if s.End > s.Start && v.ToRaw(s).End > raw.End && (ascii.Quote[v.Text[s.End-1]] || ascii.Space[v.Text[s.End-1]]) {
		s.End--
	}
	if s.End <= s.Start {
		return Span{}
	}
	return v.ToRaw(s)
}
