package registry

import (
	"errors"
	"strconv"
)

// A node is a JSON or YAML value. Scalars are text, as they were typed.
type node struct {
	kind   nodeKind
	line   int
	text   string
	fields []field // a list's keys are 0, 1, 2
}

type field struct {
	key   string // empty for a YAML merge
	value *node
}

type nodeKind uint8

const (
	nullNode nodeKind = iota
	scalarNode
	mapNode
	listNode
)

// Each level adds to the name, so more than this could never fit.
const maxDepth = maxNameBytes

var (
	errNotMapping = errors.New("want names and their values, not a value alone")
	errTooDeep    = errors.New("nested so deep that the name is over the limit of 256 bytes")
)

func (n *node) appendItem(item *node) {
	n.fields = append(n.fields, field{strconv.Itoa(len(n.fields)), item})
}

// get returns the last value of a key, or a null.
func (n *node) get(key string) *node {
	found := &node{}
	for _, f := range n.fields {
		if f.key == key {
			found = f.value
		}
	}
	return found
}

// A flattener turns documents into entries.
type flattener struct {
	entries []parsed
	// YAML aliases let a small file stand for a huge tree.
	visited, bytes int
}

func (f *flattener) document(root *node) error {
	switch {
	case root.kind == scalarNode:
		return atLine(root.line, errNotMapping)
	case isManifest(root):
		return f.manifest(root, root.get("kind").text)
	}
	return f.walk(root, "", 0)
}

func (f *flattener) walk(n *node, name string, depth int) error {
	if err := f.count(n, depth); err != nil {
		return err
	}
	if n.kind == scalarNode {
		f.entries = append(f.entries, parsed{name: name, value: n.text, line: n.line})
	}
	for _, child := range n.fields {
		// Cut, so that a huge key is not copied for each value under it; admit refuses the name.
		inner := joinName(name, child.key[:min(len(child.key), 4*maxNameBytes+1)])
		if err := f.walk(child.value, inner[:min(len(inner), 4*maxNameBytes+1)], depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) count(n *node, depth int) error {
	f.visited++
	f.bytes += len(n.text)
	switch {
	case depth > maxDepth:
		return atLine(n.line, errTooDeep)
	case f.bytes > maxSourceBytes:
		return atLine(n.line, errSourceTooLarge)
	case f.visited > 4*MaxSecrets, n.kind == scalarNode && len(f.entries) >= MaxSecrets:
		return atLine(n.line, errTooManySecrets)
	}
	return nil
}
