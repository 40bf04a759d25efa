package record

import (
	"encoding/binary"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/jsonscan"
)

// The lead bytes that msgp has no names for outside itself.
const (
	leadFixMap   = 0x80
	leadFixArray = 0x90
	leadPair     = leadFixArray | 2
	leadFixStr   = 0xa0
	leadNil      = 0xc0
	leadBin8     = 0xc4
	leadExt8     = 0xc7
	leadExt16    = 0xc8
	leadExt32    = 0xc9
	leadUint32   = 0xce
	leadFixExt1  = 0xd4
	leadFixExt8  = 0xd7
	leadFixExt16 = 0xd8
	leadStr8     = 0xd9
	leadMap32    = 0xdf
)

type messagePack struct{}

func (messagePack) token(data []byte, at int) token {
	if at >= len(data) {
		return token{}
	}
	var (
		t       = token{start: at}
		rest    = data[at:]
		lead    = rest[0]
		payload []byte
		size    uint32
		err     error
	)
	switch {
	case lead&0xe0 == leadFixStr && int(lead&0x1f) < len(rest):
		return token{kind: kindString, head: 1, start: at, end: at + 1 + int(lead&0x1f)}
	case lead&0xf0 == leadFixMap:
		return token{kind: kindMap, head: 1, start: at, end: at + 1, size: int(lead & 0x0f)}
	case lead == leadStr8 && len(rest) > 1 && int(rest[1])+1 < len(rest):
		return token{kind: kindString, head: 2, start: at, end: at + 2 + int(rest[1])}
	case lead == leadMap32 && len(rest) >= 5: // Fluent Bit's own encoder writes no other
		return token{kind: kindMap, head: 5, start: at, end: at + 5, size: int(binary.BigEndian.Uint32(rest[1:]))}
	case lead >= leadExt8 && lead <= leadExt32, lead >= leadFixExt1 && lead <= leadFixExt16:
		t.kind = kindExtension
		if rest, err = msgp.Skip(rest); err == nil {
			payload = data[at+extensionHeader(lead) : len(data)-len(rest)]
		}
	default:
		switch msgp.NextType(rest) {
		case msgp.StrType:
			t.kind = kindString
			payload, rest, err = msgp.ReadStringZC(rest)
		case msgp.BinType:
			t.kind = kindBinary
			payload, rest, err = msgp.ReadBytesZC(rest)
		case msgp.MapType:
			t.kind = kindMap
			size, rest, err = msgp.ReadMapHeaderBytes(rest)
		case msgp.ArrayType:
			t.kind = kindArray
			size, rest, err = msgp.ReadArrayHeaderBytes(rest)
		case msgp.NilType, msgp.BoolType:
			t.kind, rest = kindConstant, rest[1:]
		case msgp.IntType, msgp.UintType, msgp.Float32Type, msgp.Float64Type:
			t.kind = kindNumber
			rest, err = msgp.Skip(rest)
		default:
			return token{}
		}
	}
	if err != nil {
		return token{}
	}
	t.end, t.size = len(data)-len(rest), int(size)
	t.head = uint8(t.end - at - len(payload))
	return t
}

func (messagePack) cutText(data []byte, at int) token {
	head := 1
	switch rest := data[at:]; msgp.NextType(rest) {
	case msgp.BinType:
		head += 1 << (rest[0] - leadBin8)
	case msgp.StrType:
		if rest[0] >= leadStr8 {
			head += 1 << (rest[0] - leadStr8)
		}
	default:
		return token{}
	}
	return token{kind: kindString, head: uint8(min(head, len(data)-at)), start: at, end: len(data)}
}

// extensionHeader is the number of bytes before an extension's payload. The last is its type.
func extensionHeader(lead byte) int {
	if lead >= leadFixExt1 {
		return 2
	}
	return 2 + 1<<(lead-leadExt8)
}

// values is how many values follow a token as its children.
func (t token) values() int {
	if t.kind == kindMap {
		return 2 * t.size
	}
	return t.size
}

// packed says what a record holds that its bytes do not show as text.
type packed uint8

const (
	number packed = 1 << iota
	byteList
)

// validate passes over count values and returns their end, or -1 if they are broken or nest
// deeper than depth. It is all that a clean record costs, so the common strings are read in line.
func validate(data []byte, at, count, depth int) (end int, holds packed) {
	for ; count > 0; count-- {
		if at >= len(data) {
			return -1, 0
		}
		switch lead := data[at]; {
		case lead&0xe0 == leadFixStr:
			at += 1 + int(lead&0x1f)
		case lead == leadStr8 && at+1 < len(data):
			at += 2 + int(data[at+1])
		default:
			t := messagePack{}.token(data, at)
			if t.kind == kindInvalid || t.isContainer() && depth == 0 {
				return -1, 0
			}
			if at = t.end; t.kind == kindNumber {
				holds |= number
			}
			if t.size > 0 {
				var inside packed
				if at, inside = validate(data, at, t.values(), depth-1); at < 0 {
					return -1, 0
				}
				if holds |= inside; t.kind == kindArray && mayBeBytes(t.size, at-t.end, inside) {
					holds |= byteList
				}
			}
		}
	}
	if at > len(data) {
		return -1, 0
	}
	return at, holds
}

// mayBeBytes judges an array by its count of items, their size and what they hold.
func mayBeBytes(count, size int, inside packed) bool {
	const longestCharacter = 5 + utf8.UTFMax
	return inside == number && count >= fields.MinBytes || inside == 0 && count >= fields.MinCharacters && size <= count*longestCharacter
}

func (messagePack) skip(data []byte, container token) int {
	end, _ := validate(data, container.end, container.values(), maxDepth)
	return end
}

func (messagePack) appendWhole(dst, number []byte) []byte {
	switch msgp.NextType(number) {
	case msgp.IntType:
		n, _, _ := msgp.ReadInt64Bytes(number)
		return strconv.AppendInt(dst, n, 10)
	case msgp.UintType:
		n, _, _ := msgp.ReadUint64Bytes(number)
		return strconv.AppendUint(dst, n, 10)
	default:
		f, _, _ := msgp.ReadFloat64Bytes(number)
		return appendWholeFloat(dst, f)
	}
}

func (messagePack) appendValue(dst, packed []byte) []byte { return append(dst, packed...) }

func (m messagePack) read(into *fields.Record, data []byte, at int) bool {
	m.readValue(into, data, m.token(data, at), 0)
	return !into.IsFull()
}

// readValue returns the value's end.
func (m messagePack) readValue(into *fields.Record, data []byte, t token, flags fields.Flags) int {
	place, from := engine.Span{Start: t.start, End: t.end}, len(into.Room)
	switch t.kind {
	case kindMap, kindArray:
		return m.readContainer(into, data, t)
	case kindNumber:
		kind := fields.Number
		if into.Room = m.appendWhole(into.Room, data[t.start:t.end]); len(into.Room) == from {
			f, _, _ := msgp.ReadFloat64Bytes(data[t.start:])
			kind, into.Room = fields.Fraction, strconv.AppendFloat(into.Room, f, 'g', -1, 64)
		}
		into.Add(kind, flags, into.Room[from:], place)
	case kindConstant:
		if value, _, err := msgp.ReadBoolBytes(data[t.start:]); data[t.start] != leadNil && err == nil {
			into.Room = strconv.AppendBool(into.Room, value)
		}
		into.Add(fields.Constant, flags, into.Room[from:], place)
	case kindExtension:
		into.Add(fields.Text, flags|fields.Nameless, data[t.from():t.to()], place)
	default:
		into.Add(fields.Text, flags, data[t.from():t.to()], place)
	}
	return t.end
}

// readContainer gives a key that is itself a container no value, and its value no key.
func (m messagePack) readContainer(into *fields.Record, data []byte, t token) int {
	kind, at := fields.Map, t.end
	if t.kind == kindArray {
		if end := readBytes(into, data, t); end > 0 {
			return end
		}
		kind = fields.List
	}
	into.Add(kind, 0, nil, engine.Span{Start: t.start})
	for i := 0; i < t.values() && !into.IsFull(); i++ {
		var flags fields.Flags
		if kind == fields.Map && i%2 == 0 {
			flags = fields.IsKey
		}
		at = m.readValue(into, data, m.token(data, at), flags)
	}
	into.Close(at)
	return at
}

// readBytes returns the end of an array if it is one of bytes or of characters, or else 0.
func readBytes(into *fields.Record, data []byte, array token) int {
	text, rest := into.Room, data[array.end:]
	appendItem, fewest := appendByte, fields.MinBytes
	if msgp.NextType(rest) == msgp.StrType {
		appendItem, fewest = appendCharacter, fields.MinCharacters
	}
	if array.size < fewest {
		return 0
	}
	for range array.size {
		if text, rest = appendItem(append(text, ','), rest); text == nil {
			return 0
		}
	}
	from := len(into.Room)
	text = append(text, ']')
	text[from], into.Room = '[', text
	into.Add(fields.Bytes, 0, into.Room[from:], engine.Span{Start: array.start, End: len(data) - len(rest)})
	return len(data) - len(rest)
}

// appendByte appends the item that data starts with, as JSON. It returns nil if that is no byte.
func appendByte(dst, data []byte) (_, rest []byte) {
	if kind := msgp.NextType(data); kind != msgp.IntType && kind != msgp.UintType {
		return nil, nil
	}
	n, rest, err := msgp.ReadInt64Bytes(data)
	if err != nil || !fields.IsByte(n) {
		return nil, nil
	}
	return strconv.AppendInt(dst, n, 10), rest
}

func appendCharacter(dst, data []byte) (_, rest []byte) {
	char, rest, err := msgp.ReadStringZC(data)
	if err != nil || !fields.IsCharacter(char) {
		return nil, nil
	}
	return jsonscan.AppendQuoted(dst, char, jsonscan.KeepInvalid), rest
}

func (messagePack) appendString(dst, text []byte) []byte {
	return msgp.AppendStringFromBytes(dst, text)
}

func (messagePack) appendSpliced(dst, data []byte, old token, findings []engine.Finding, suffix []byte) []byte {
	text := data[old.from():old.to()]
	size := uint32(min(engine.SplicedSize(text, findings)+len(suffix), math.MaxUint32))
	switch old.kind {
	case kindBinary:
		dst = msgp.AppendBytesHeader(dst, size)
	case kindExtension:
		dst = append(binary.BigEndian.AppendUint32(append(dst, leadExt32), size), data[old.from()-1])
	default:
		dst = appendStringHeader(dst, size)
	}
	return append(engine.Splice(dst, text, findings), suffix...)
}

// appendStringHeader is there because msgp writes a string only whole.
func appendStringHeader(dst []byte, size uint32) []byte {
	if size < 32 {
		return append(dst, leadFixStr|byte(size))
	}
	header := len(dst)
	dst = msgp.AppendBytesHeader(dst, size)
	dst[header] += leadStr8 - leadBin8
	return dst
}

func (messagePack) appendList(dst, list []byte) []byte {
	var items []byte
	count := uint32(0)
	for start, end := range jsonscan.Items(list) {
		if count++; list[start] == '"' {
			items = msgp.AppendStringFromBytes(items, jsonscan.AppendUnescaped(nil, list[start+1:end-1]))
		} else {
			n, _ := strconv.Atoi(string(list[start:end]))
			items = msgp.AppendInt(items, n)
		}
	}
	return append(msgp.AppendArrayHeader(dst, count), items...)
}

func (m messagePack) addMembers(edits *edits, _ []byte, to token, end int, packed []byte) {
	added := m.token(packed, 0)
	edits.replace(to.start, to.end, msgp.AppendMapHeader(edits.patch, uint32(to.size+added.size)))
	edits.replace(end, end, append(edits.patch, packed[added.end:]...))
}
