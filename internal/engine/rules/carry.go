package rules

import (
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

// Carry is what one line of a field leaves open for the next. It holds no text. The zero value is idle.
type Carry struct {
	keys     openKeys
	nest     openNest
	dangling dangling
}

// Idle reports whether nothing is carried. If something is, Find sees the next line even without a hit.
func (c *Carry) Idle() bool {
	return c.keys.isIdle() && c.nest.count == 0 && c.dangling.kind == names.Unknown
}

// openNest is the containers that a line has left open, from the outermost that says something of its values.
type openNest struct {
	// The first is the root, which has no indentation to end it, and so lasts for so many lines.
	levels   [6]openLevel
	count    int8
	patience int8
}

type openLevel struct {
	layout
	binding Binding
}

// A "value" comes within a few lines of its "name", and a Secret's data after its metadata.
const (
	valuePatience    = 8
	manifestPatience = 40
)

// resume opens the carried containers in a dump that has only its root.
func (n *openNest) resume(d *dump, b *Binder) {
	for i, level := range n.levels[:n.count] {
		if i == 0 {
			b.bindings[0] = level.binding
		} else {
			d.open(0, frame{layout: level.layout})
			b.bindings = append(b.bindings, level.binding)
		}
	}
}

// suspend keeps the containers that were open at the end of the text.
func (n *openNest) suspend(d *dump, open []frame, b *Binder) {
	was, root := n.levels[0].binding, b.Of(0)
	if d.leftRoot == len(d.record.Nodes) { // the object that held the name has ended
		root.awaits = names.Unknown
	}
	if ascii.Byte(d.Text, 0) == '-' && gutter(d.Text, 0) > 0 && len(open) == int(n.count) && n.count > 0 { // a diff's new value is yet to come
		if last := open[n.count-1].node; b.Of(last).awaits == names.Unknown {
			b.bindings[last].awaits = n.levels[n.count-1].binding.awaits
			root.awaits = b.Of(0).awaits
		}
	}
	switch n.patience--; {
	case root.isManifest && (n.count == 0 || !was.isManifest):
		n.patience = manifestPatience
	case root.awaits != names.Unknown && (n.count == 0 || was.awaits != root.awaits):
		n.patience = max(n.patience, valuePatience)
	}
	if n.patience <= 0 {
		root, n.patience = Binding{}, 0
	}
	says := func(b Binding) bool {
		return b.kind.IsCredential() || b.kind.IsHeader() || b.awaits != names.Unknown || b.isManifest
	}
	first := 1
	if !says(root) {
		if first = 1 + slices.IndexFunc(open[1:], func(f frame) bool { return says(b.Of(f.node)) }); first == 0 {
			*n = openNest{}
			return
		}
	}
	root.Name = -1
	n.levels[0], n.count = openLevel{binding: root}, 1
	for _, f := range open[first:min(len(open), first+len(n.levels)-1)] {
		level := openLevel{f.layout, b.Of(f.node)}
		level.binding.Name = -1
		n.levels[n.count] = level
		n.count++
	}
}
