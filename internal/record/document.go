package record

import (
	"iter"
	"math"
	"strconv"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/jsonscan"
)

// maxDepth is how many maps and arrays may nest, counting the body.
const maxDepth = 128

type kind uint8

const (
	kindInvalid  kind = iota
	kindConstant      // null, true or false
	kindNumber
	kindString
	kindBinary
	kindExtension
	kindArray
	kindMap
	kindClose // JSON's ] and }
)

// token is a scalar, or the opening of a map or an array.
// It has four fields because the compiler keeps no larger struct in registers.
type token struct {
	form
	start, end int
	size       int // members or elements; -1 if a kindClose ends them
}

type form struct {
	kind       kind
	escaped    bool  // the payload must be decoded to give the text
	head, tail uint8 // the bytes before and after the payload
}

// from and to bound the payload of a string, a binary value or an extension.
func (t token) from() int { return t.start + int(t.head) }
func (t token) to() int   { return t.end - int(t.tail) }

func (t token) isContainer() bool { return t.kind == kindArray || t.kind == kindMap }

// syntax is what differs between MessagePack and JSON.
type syntax interface {
	token(data []byte, at int) token
	// cutText returns a text at at that data ends inside of, if raw text would not show where it starts.
	cutText(data []byte, at int) token
	// skip returns the end of a container that is known to be valid.
	skip(data []byte, container token) int
	// appendWhole appends a number's decimal digits and sign, or nothing if it is not whole.
	appendWhole(dst, number []byte) []byte
	// appendValue appends a value that is given as MessagePack.
	appendValue(dst, packed []byte) []byte
	// read adds the nodes of a valid map, and reports false if they are too many.
	read(into *fields.Record, data []byte, at int) bool
	appendString(dst, text []byte) []byte
	// appendSpliced appends a text with labels in the places of its findings, and a suffix. All else keeps its spelling.
	appendSpliced(dst, data []byte, old token, findings []engine.Finding, suffix []byte) []byte
	// appendList appends a list of numbers and labels that is given as JSON.
	appendList(dst, list []byte) []byte
	// addMembers puts the members of a packed map at the end of a map.
	addMembers(edits *edits, data []byte, to token, end int, packed []byte)
}

// document is bytes in some syntax, and room for texts that are made from them.
type document struct {
	syntax syntax
	data   []byte
	arena  []byte // only appended to within a record, so slices of it stay valid
}

func (d *document) token(at int) token { return d.syntax.token(d.data, at) }

// child returns a container's i-th key or element, which starts at at.
// Past the last, it returns false and a token that ends where the container does.
func (d *document) child(container token, i, at int) (token, bool) {
	if i == container.size {
		return token{end: at}, false
	}
	t := d.token(at)
	return t, t.kind != kindClose
}

// end returns where the value that starts with t ends.
func (d *document) end(t token) int {
	if t.isContainer() {
		return d.syntax.skip(d.data, t)
	}
	return t.end
}

func (d *document) members(m token) iter.Seq2[token, token] {
	return func(yield func(key, value token) bool) {
		for i, at := 0, m.end; ; i++ {
			key, ok := d.child(m, i, at)
			if !ok {
				return
			}
			value := d.token(d.end(key))
			if !yield(key, value) {
				return
			}
			at = d.end(value)
		}
	}
}

// member finds the first member of that name. Its tokens are kindInvalid if there is none.
func (d *document) member(m token, name string) (key, value token) {
	if m.kind == kindMap {
		for key, value := range d.members(m) {
			if key.kind == kindString && string(d.text(key)) == name {
				return key, value
			}
		}
	}
	return token{}, token{}
}

// text returns a payload or a whole number's digits. For other tokens of MessagePack it is empty.
func (d *document) text(t token) []byte {
	from := len(d.arena)
	switch {
	case t.kind == kindNumber:
		d.arena = d.syntax.appendWhole(d.arena, d.data[t.start:t.end])
	case t.escaped:
		d.arena = jsonscan.AppendUnescaped(d.arena, d.data[t.from():t.to()])
	default:
		return d.data[t.from():t.to()]
	}
	return d.arena[from:]
}

// keep copies text to where it stays until the next record.
func (d *document) keep(text []byte) []byte {
	from := len(d.arena)
	d.arena = append(d.arena, text...)
	return d.arena[from:]
}

// appendWholeFloat is there because Lua filters and some encoders turn every number into a float.
func appendWholeFloat(dst []byte, f float64) []byte {
	if f != math.Trunc(f) || math.Abs(f) >= math.MaxInt64 {
		return dst
	}
	return strconv.AppendInt(dst, int64(f), 10)
}
