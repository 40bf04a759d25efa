package telemetry

import (
	"iter"

	"github.com/tinylib/msgp/msgp"
)

// A tree is an index of one MessagePack value, so that passing over a part of it costs nothing.
type tree struct {
	data  []byte
	nodes []node // in the order of the data
}

type node struct {
	kind     msgp.Type
	from, to int // in the data
	next     int // the node after this one and all inside it
	size     int // a map's members, or an array's elements
}

// A value is a place in a tree. The zero value is one that is absent.
type value struct {
	tree  *tree
	index int
}

// read indexes the value at the start of data.
func (t *tree) read(data []byte) (value, error) {
	t.data, t.nodes = data, t.nodes[:0]
	_, err := t.add(0)
	return value{tree: t}, err
}

func (t *tree) add(at int) (end int, err error) {
	rest, kind := t.data[at:], msgp.NextType(t.data[at:])
	var size, children uint32
	switch kind {
	case msgp.MapType:
		size, rest, err = msgp.ReadMapHeaderBytes(rest)
		children = 2 * size
	case msgp.ArrayType:
		size, rest, err = msgp.ReadArrayHeaderBytes(rest)
		children = size
	case msgp.StrType:
		_, rest, err = msgp.ReadStringZC(rest)
	default:
		rest, err = msgp.Skip(rest)
	}
	index := len(t.nodes)
	t.nodes = append(t.nodes, node{kind: kind, from: at, size: int(size)})
	for end = len(t.data) - len(rest); err == nil && children > 0; children-- {
		end, err = t.add(end)
	}
	if err != nil {
		return 0, errUnknownShape
	}
	t.nodes[index].to, t.nodes[index].next = end, len(t.nodes)
	return end, nil
}

func (v value) node() node {
	if v.tree == nil {
		return node{}
	}
	return v.tree.nodes[v.index]
}

func (v value) kind() msgp.Type { return v.node().kind }

func (v value) isText() bool { return v.kind() == msgp.StrType || v.kind() == msgp.BinType }

// packed is the value's own MessagePack.
func (v value) packed() []byte {
	if v.tree == nil {
		return nil
	}
	return v.tree.data[v.node().from:v.node().to]
}

// text is empty for what is no string or binary value.
func (v value) text() []byte { return unpackText(v.packed()) }

func unpackText(packed []byte) []byte {
	text, _, _ := msgp.ReadMapKeyZC(packed)
	return text
}

// first is the first value inside a container, and sibling the value after this one.
func (v value) first() value   { return value{v.tree, v.index + 1} }
func (v value) sibling() value { return value{v.tree, v.node().next} }

// elements is empty for what is no array.
func (v value) elements() iter.Seq[value] {
	return func(yield func(value) bool) {
		if v.kind() != msgp.ArrayType {
			return
		}
		for element, end := v.first(), v.node().next; element.index < end && yield(element); {
			element = element.sibling()
		}
	}
}

// members is empty for what is no map.
func (v value) members() iter.Seq2[value, value] {
	return func(yield func(key, member value) bool) {
		if v.kind() != msgp.MapType {
			return
		}
		for key, end := v.first(), v.node().next; key.index < end && yield(key, key.sibling()); {
			key = key.sibling().sibling()
		}
	}
}

func (v value) get(name string) value {
	for key, member := range v.members() {
		if string(key.text()) == name {
			return member
		}
	}
	return value{}
}
