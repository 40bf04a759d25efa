package deliver

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"

	"github.com/tinylib/msgp/msgp"
)

// The keys under which to_metadata: body puts what Fluentd's form has no place for.
const (
	metadataKey = "flb_metadata"
	groupKey    = "flb_group"
)

// parts is an entry, [[time, metadata], body] or [time, body], taken apart.
type parts struct {
	time, body []byte
	metadata   []byte // nil if there is none, or it is empty
}

// cutValue takes what cannot be read for one last value.
func cutValue(packed []byte) (value, rest []byte) {
	rest, err := msgp.Skip(packed)
	if err != nil {
		return packed, nil
	}
	return packed[:len(packed)-len(rest)], rest
}

func readEntry(entry []byte) (p parts, ok bool) {
	size, rest, err := msgp.ReadArrayHeaderBytes(entry)
	if err != nil || size != 2 {
		return p, false
	}
	p.time, p.body = cutValue(rest)
	if msgp.NextType(p.time) == msgp.ArrayType {
		_, header, _ := msgp.ReadArrayHeaderBytes(p.time)
		p.time, p.metadata = cutValue(header)
		if size, _, _ := msgp.ReadMapHeaderBytes(p.metadata); size == 0 {
			p.metadata = nil
		}
	}
	return p, msgp.NextType(p.body) == msgp.MapType
}

// simplify writes each entry that can be as [time, body], the one form that every receiver takes.
// With fold, all can: metadata and groups move into the body.
func simplify(batch []byte, fold bool) []byte {
	out := make([]byte, 0, len(batch))
	var group []byte
	for len(batch) > 0 {
		var entry []byte
		entry, batch = cutValue(batch)
		p, ok := readEntry(entry)
		starts, ends := bytes.HasPrefix(entry, groupStart), bytes.HasPrefix(entry, groupEnd)
		switch {
		case !ok, !fold && (starts || ends || p.metadata != nil):
			out = append(out, entry...)
		case starts:
			group = p.body
		case ends:
			group = nil
		default:
			out = appendTime(msgp.AppendArrayHeader(out, 2), p.time)
			out = append(out, withMember(withMember(p.body, metadataKey, p.metadata), groupKey, group)...)
		}
	}
	return out
}

// appendTime turns a fraction, which Fluentd drops too, into the protocol's own time.
func appendTime(dst, packed []byte) []byte {
	if kind := msgp.NextType(packed); kind != msgp.Float64Type && kind != msgp.Float32Type {
		return append(dst, packed...)
	}
	time, _, _ := msgp.ReadFloat64Bytes(packed)
	seconds, fraction := math.Modf(time)
	dst = binary.BigEndian.AppendUint32(append(dst, "\xd7\x00"...), uint32(seconds))
	return binary.BigEndian.AppendUint32(dst, uint32(fraction*1e9))
}

// withMember numbers a key that the map already has. It adds nothing for a nil value.
func withMember(packedMap []byte, key string, value []byte) []byte {
	if value == nil {
		return packedMap
	}
	free := key
	for n := 2; hasKey(packedMap, free); n++ {
		free = key + "_" + strconv.Itoa(n)
	}
	size, members, _ := msgp.ReadMapHeaderBytes(packedMap)
	return append(msgp.AppendString(append(msgp.AppendMapHeader(nil, size+1), members...), free), value...)
}

func hasKey(packedMap []byte, key string) bool { return len(msgp.Locate(key, packedMap)) > 0 }
