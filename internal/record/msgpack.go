package record

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/engine"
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
		return token{form: form{kind: kindString, head: 1}, start: at, end: at + 1 + int(lead&0x1f)}
	case lead&0xf0 == leadFixMap:
		return token{form: form{kind: kindMap, head: 1}, start: at, end: at + 1, size: int(lead & 0x0f)}
	case lead == leadStr8 && len(rest) > 1 && int(rest[1])+1 < len(rest):
		return token{form: form{kind: kindString, head: 2}, start: at, end: at + 2 + int(rest[1])}
	case lead == leadMap32 && len(rest) >= 5: // Fluent Bit's own encoder writes no other
		return token{form: form{kind: kindMap, head: 5}, start: at, end: at + 5, size: int(binary.BigEndian.Uint32(rest[1:]))}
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
	return token{form: form{kind: kindString, head: uint8(min(head, len(data)-at))}, start: at, end: len(data)}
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

// validate passes over count values and returns their end, or -1 if they are broken or nest
// deeper than depth. It is all that a clean record costs, so the common strings are read in line.
func validate(data []byte, at, count, depth int) (end int, numbers bool) {
	for ; count > 0; count-- {
		if at >= len(data) {
			return -1, false
		}
		switch lead := data[at]; {
		case lead&0xe0 == leadFixStr:
			at += 1 + int(lead&0x1f)
		case lead == leadStr8 && at+1 < len(data):
			at += 2 + int(data[at+1])
		default:
			t := messagePack{}.token(data, at)
			if t.kind == kindInvalid || t.isContainer() && depth == 0 {
				return -1, false
			}
			at, numbers = t.end, numbers || t.kind == kindNumber
			if t.size > 0 {
				var inside bool
				if at, inside = validate(data, at, t.values(), depth-1); at < 0 {
					return -1, false
				}
				numbers = numbers || inside
			}
		}
	}
	if at > len(data) {
		return -1, false
	}
	return at, numbers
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

func (messagePack) appendText(dst, data []byte, old token, _, after []byte, _ []engine.Hit) []byte {
	switch old.kind {
	case kindBinary:
		return msgp.AppendBytes(dst, after)
	case kindExtension:
		dst = binary.BigEndian.AppendUint32(append(dst, leadExt32), uint32(min(len(after), math.MaxUint32)))
		return append(append(dst, data[old.from()-1]), after...)
	default:
		return msgp.AppendStringFromBytes(dst, after)
	}
}

func (m messagePack) addMembers(edits *edits, _ []byte, to token, end int, packed []byte) {
	added := m.token(packed, 0)
	edits.replace(to.start, to.end, msgp.AppendMapHeader(edits.patch, uint32(to.size+added.size)))
	edits.replace(end, end, append(edits.patch, packed[added.end:]...))
}
