package view

import (
	"slices"
	"sort"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/label"
)

// SetOpaque notes the secrets and labels in the text, given in order by their places in the text as it came.
func (v *View) SetOpaque(raw []Span) {
	if len(raw) == 0 {
		return
	}
	if v.depth == 0 {
		plain := &v.buffers[0]
		plain.wraps = slices.Grow(plain.wraps[:0], len(v.Text))[:len(v.Text)]
		clear(plain.wraps)
		v.wraps = plain.wraps
	}
	v.opaque = slices.Grow(v.opaque, len(raw))
	for _, s := range raw {
		if s = v.FromRaw(s); s.Start < s.End {
			v.opaque = append(v.opaque, s)
			v.wraps[s.Start] |= opaqueMark
		}
	}
}

// StartsOpaque reports whether a secret or a label starts at i.
func (v *View) StartsOpaque(i int) bool {
	return uint(i) < uint(len(v.wraps)) && v.wraps[i]&opaqueMark != 0
}

// OpaqueAt returns the secret or label that holds the byte at i.
func (v *View) OpaqueAt(i int) (Span, bool) {
	if len(v.opaque) == 0 {
		return Span{}, false
	}
	n := sort.Search(len(v.opaque), func(n int) bool { return v.opaque[n].End > i })
	if n == len(v.opaque) || v.opaque[n].Start > i {
		return Span{}, false
	}
	return v.opaque[n], true
}

// Next returns the place after the byte at i, or after the whole secret or label that starts there.
func (v *View) Next(i int) int {
	if !v.StartsOpaque(i) {
		return i + 1
	}
	s, _ := v.OpaqueAt(i)
	return s.End
}

// InLabel reports whether the byte at i is part of a label.
func (v *View) InLabel(i int) bool {
	s, ok := v.OpaqueAt(i)
	return ok && ascii.Has(v.Text, s.Start, label.Prefix) && v.Text[s.End-1] == ']'
}

// Skip returns the end of the run of members, secrets and labels that starts at i.
func (v *View) Skip(members *ascii.Set, i int) int {
	for i < len(v.Text) && (members[v.Text[i]] || v.StartsOpaque(i)) {
		i = v.Next(i)
	}
	return i
}
