// Package fields is a record with no format: a tree of keys and values, each with its text and its place.
//
// MessagePack, JSON, and the dumps that programs print into their messages are all read into it,
// so what a value's surroundings say of it is decided once.
package fields

import (
	"hash/maphash"
	"iter"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/span"
)

// Kind is what a node holds.
type Kind uint8

// The kinds. Those from Number to Text are searched.
const (
	Constant Kind = iota // true or false; null has no text
	Fraction             // a number that is not whole, which only its name can give away
	Number
	Bytes // a list of numbers that are each a byte, or of strings that are each a character, with a JSON list as its text
	Text
	List
	Map
)

// The shortest lists that are read as Bytes.
const (
	MinBytes      = 4
	MinCharacters = 8
)

// MaxNodes bounds a record's memory. Readers stop past it.
const MaxNodes = 1 << 21

// Flags say more of a node.
type Flags uint16

// The flags.
const (
	IsKey    Flags = 1 << iota
	Quiet          // the prefilter has passed over its text
	Ignored        // it is not the record's own content, or is dealt with
	Nameless       // it is no text that its key could speak of, such as a packed time
	Escaped        // its source has JSON's escapes
	Hosts          // its text is JSON, whose nodes have it as their root's parent
	Embedded       // it is part of such a text
	Bare           // a dump has it without quotes
	Doubtful       // a dump has it as an argument that is more often a name or a setting
	Exact          // a dump has it without quotes, but between brackets or tags, or as a whole line
	Repeated       // a dump has it once, as the key of both sides of a change
	Entered        // a Selector's path goes on into its text

	// A Selector gives these, and they hold for all that is below.
	Skipped    // it is left wholly alone
	SkipsRules // only registered secrets apply
	Whole      // it is replaced whole
)

// Node is a key or a value. A key comes just before its value, and a container before what is in it.
type Node struct {
	Text []byte
	// Span is its place in what it was read from, with its quotes or its header.
	span.Span
	// Parent is a node's index or, for a root, -1 less the root's number.
	Parent int32
	// Key is the index of a value's key or, if it has none, -1 less its place among its siblings.
	Key int32
	// Next is the index after all that is in it.
	Next  int32
	Kind  Kind
	Flags Flags
}

// Is reports whether the node has any of the flags.
func (n *Node) Is(flags Flags) bool { return n.Flags&flags != 0 }

// IsContainer reports whether the node is a list or a map.
func (n *Node) IsContainer() bool { return n.Kind >= List }

// Record holds the nodes of one record, and keeps its memory for the next. The zero value is empty.
type Record struct {
	Nodes []Node
	// Selectors stay through Reset.
	Selectors []Selector
	// Room is for texts that are in no source. It is only appended to, so slices of it stay valid.
	Room []byte

	open   []frame
	onward map[int][][]Step // what is left of the paths that reach an Entered node
}

// frame is a container that is being read.
type frame struct{ node, key, count int32 }

// Reset empties the record, and lets go of its texts.
func (r *Record) Reset() {
	clear(r.Nodes)
	r.Nodes, r.Room, r.open = r.Nodes[:0], r.Room[:0], r.open[:0]
}

// Begin makes the next value a root, with a number, or the content of the node that Hosts it.
func (r *Record) Begin(parent int) { r.open = append(r.open[:0], frame{node: int32(parent), key: -1}) }

// Root is the parent of the root with that number.
func Root(number int) int { return -1 - number }

// Add adds a key or a value to the innermost open container, and returns its index. A container stays open until Close.
func (r *Record) Add(kind Kind, flags Flags, text []byte, place span.Span) int {
	in, i := &r.open[len(r.open)-1], len(r.Nodes)
	if i == cap(r.Nodes) {
		r.Nodes = slices.Grow(r.Nodes, i+16)
	}
	r.Nodes = r.Nodes[:i+1]
	n := &r.Nodes[i]
	n.Text, n.Span, n.Parent, n.Key, n.Next, n.Kind, n.Flags = text, place, in.node, in.key, int32(i+1), kind, flags
	if flags&IsKey != 0 {
		n.Key, in.key = int32(i), int32(i)
		return i
	}
	if in.key < 0 {
		n.Key = -1 - in.count
	}
	in.key, in.count = -1, in.count+1
	if kind >= List {
		r.open = append(r.open, frame{node: int32(i), key: -1})
	}
	return i
}

// Close ends the innermost open container at a place.
func (r *Record) Close(end int) {
	n := &r.Nodes[r.Innermost()]
	n.End, n.Next, r.open = end, int32(len(r.Nodes)), r.open[:len(r.open)-1]
}

// Innermost returns the container that is being read.
func (r *Record) Innermost() int { return int(r.open[len(r.open)-1].node) }

// Depth is how many containers are open.
func (r *Record) Depth() int { return len(r.open) - 1 }

// AwaitsValue reports whether a key was the last to be added to the innermost container.
func (r *Record) AwaitsValue() bool { return r.open[len(r.open)-1].key >= 0 }

// DropKey leaves the last key without a value.
func (r *Record) DropKey() { r.open[len(r.open)-1].key = -1 }

// IsFull reports whether the record has more than MaxNodes.
func (r *Record) IsFull() bool { return len(r.Nodes) > MaxNodes }

// Values yields the indexes of a container's values.
func (r *Record) Values(container int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, end := container+1, int(r.Nodes[container].Next); i < end; i = int(r.Nodes[i].Next) {
			if !r.Nodes[i].Is(IsKey) && !yield(i) {
				return
			}
		}
	}
}

// KeyOf returns the text of a value's key, or nil.
func (r *Record) KeyOf(value int) []byte {
	if key := r.Nodes[value].Key; key >= 0 {
		return r.Nodes[key].Text
	}
	return nil
}

// Mark gives flags to a node and all that is in it.
func (r *Record) Mark(node int, flags Flags) {
	for i := node; i < int(r.Nodes[node].Next); i++ {
		r.Nodes[i].Flags |= flags
	}
}

var pathSeed = maphash.MakeSeed()

// PathID tells one field from another within a process. It leaves out indexes, so that the elements of a list of lines are one field.
func (r *Record) PathID(node int) (id uint64) {
	const enough = 256
	for ; r.Nodes[node].Parent >= 0; node = int(r.Nodes[node].Parent) {
		if key := r.KeyOf(node); key != nil {
			id = id*31 + maphash.Bytes(pathSeed, key[:min(len(key), enough)])
		}
	}
	return id*31 + uint64(-r.Nodes[node].Parent)
}
