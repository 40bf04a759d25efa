package record

import (
	"cmp"
	"slices"
)

// edits are the changes to one record.
type edits struct {
	list  []edit
	patch []byte // the new bytes of all of them
}

// edit puts patch[from:to] in the place of data[start:end].
type edit struct{ start, end, from, to int }

func (e *edits) reset() { e.list, e.patch = e.list[:0], e.patch[:0] }

// replace takes e.patch with the new bytes appended to it.
func (e *edits) replace(start, end int, patch []byte) {
	e.list = append(e.list, edit{start, end, len(e.patch), len(patch)})
	e.patch = patch
}

// apply appends data[start:end] with the edits made. An edit inside a larger one is dropped.
func (e *edits) apply(dst, data []byte, start, end int) []byte {
	// An insertion goes before a replacement that starts at the same place.
	slices.SortFunc(e.list, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	dst = slices.Grow(dst, end-start+len(e.patch))
	for _, edit := range e.list {
		if edit.start >= start {
			dst = append(append(dst, data[start:edit.start]...), e.patch[edit.from:edit.to]...)
			start = edit.end
		}
	}
	return append(dst, data[start:end]...)
}
