package record

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"

	"encoding/json/jsontext"
	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/jsonscan"
)

// The keys that Fluent Bit's json_lines format gives to what is not in a record's body.
const (
	dateKey     = "date"
	internalKey = "__internal__"
	groupKey    = "group_attributes"
	metadataKey = "log_metadata"
)

// AppendJSONLines renders a batch in the shape of Fluent Bit's json_lines, but loses nothing:
// the date keeps its nanoseconds, and a byte that is not UTF-8 becomes \udc80 to \udcff.
// It does not redact.
func AppendJSONLines(dst, batch []byte) []byte {
	events := eventReader{batch: batch}
	var e event
	group := 0 // the place of the open group's attributes
	for at := 0; at < len(batch); at = e.end {
		switch problem := events.next(&e, at); {
		case problem != "":
			dst = jsonscan.AppendQuoted(appendKey(append(dst, '{'), string(logKey)), batch[e.start:e.end], jsonscan.EscapeInvalid)
			dst = jsonscan.AppendQuoted(appendKey(dst, auditError.String()), []byte(problem), jsonscan.EscapeInvalid)
			dst = append(dst, "}\n"...)
		case e.seconds == GroupStart:
			group = e.body
		case e.seconds == GroupEnd:
			group = 0
		default:
			dst = append(appendEvent(dst, batch, &e, group), '\n')
		}
	}
	return dst
}

func appendEvent(dst, batch []byte, e *event, group int) []byte {
	d := document{syntax: messagePack{}, data: batch}
	body := d.token(e.body)
	// Most parsers keep one of two equal keys, so the time steps aside for a date in the body.
	ownDate, _ := d.member(body, dateKey)
	hasDate := ownDate.kind != kindInvalid
	hasMetadata := e.metadata > 0 && d.token(e.metadata).size > 0

	dst = append(dst, '{')
	if !hasDate {
		dst = appendTime(appendKey(dst, dateKey), batch, e.timeAt)
	}
	if hasDate || hasMetadata || group > 0 {
		dst = append(appendKey(dst, internalKey), '{')
		if hasDate {
			dst = appendTime(appendKey(dst, dateKey), batch, e.timeAt)
		}
		if group > 0 {
			dst, _ = appendJSON(appendKey(dst, groupKey), batch, group)
		}
		if hasMetadata {
			dst, _ = appendJSON(appendKey(dst, metadataKey), batch, e.metadata)
		}
		dst = append(dst, '}')
	}
	dst, _ = appendMembers(dst, batch, body)
	return append(dst, '}')
}

func appendKey(dst []byte, key string) []byte {
	return append(append(append(appendComma(dst), '"'), key...), `":`...)
}

func appendComma(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '{' || last == '[' {
		return dst
	}
	return append(dst, ',')
}

func appendTime(dst, batch []byte, at int) []byte {
	t := messagePack{}.token(batch, at)
	if t.kind == kindNumber {
		return appendNumber(dst, batch[t.start:t.end])
	}
	const billion = 1e9
	seconds, nanos := uint64(binary.BigEndian.Uint32(batch[t.from():])), uint64(binary.BigEndian.Uint32(batch[t.from()+4:]))
	dst = strconv.AppendUint(dst, seconds+nanos/billion, 10)
	point := len(dst)
	dst = strconv.AppendUint(dst, billion+nanos%billion, 10) // the leading 1 holds the point's place
	dst[point] = '.'
	return dst[:max(point+2, len(bytes.TrimRight(dst, "0")))]
}

// appendJSON renders the valid MessagePack value at at, and returns its end.
func appendJSON(dst, data []byte, at int) (_ []byte, end int) {
	t := messagePack{}.token(data, at)
	end = t.end
	switch t.kind {
	case kindMap:
		dst, end = appendMembers(append(dst, '{'), data, t)
		dst = append(dst, '}')
	case kindArray:
		dst = append(dst, '[')
		for range t.size {
			dst, end = appendJSON(appendComma(dst), data, end)
		}
		dst = append(dst, ']')
	case kindNumber:
		dst = appendNumber(dst, data[t.start:t.end])
	case kindExtension:
		dst = strconv.AppendInt(append(dst, `{"extension":`...), int64(int8(data[t.from()-1])), 10)
		dst = append(jsonscan.AppendQuoted(appendKey(dst, "data"), data[t.from():t.to()], jsonscan.EscapeInvalid), '}')
	case kindConstant:
		if truth, _, err := msgp.ReadBoolBytes(data[at:]); err == nil {
			return strconv.AppendBool(dst, truth), end
		}
		dst = append(dst, "null"...)
	default:
		dst = jsonscan.AppendQuoted(dst, data[t.from():t.to()], jsonscan.EscapeInvalid)
	}
	return dst, end
}

func appendMembers(dst, data []byte, m token) (_ []byte, end int) {
	end = m.end
	for range m.size {
		dst = appendComma(dst)
		switch key := (messagePack{}).token(data, end); key.kind {
		case kindString, kindBinary:
			dst, end = appendJSON(dst, data, end)
		case kindNumber, kindConstant:
			var room [32]byte
			var text []byte
			text, end = appendJSON(room[:0], data, end)
			dst = jsonscan.AppendQuoted(dst, bytes.Trim(text, `"`), jsonscan.EscapeInvalid)
		default:
			// As JSON in a string, keys inside keys would double their backslashes at each level.
			end = messagePack{}.skip(data, key)
			dst = jsonscan.AppendQuoted(dst, data[key.start:end], jsonscan.EscapeInvalid)
		}
		dst, end = appendJSON(append(dst, ':'), data, end)
	}
	return dst, end
}

func appendNumber(dst, number []byte) []byte {
	bits := 64
	switch msgp.NextType(number) {
	case msgp.IntType, msgp.UintType:
		return messagePack{}.appendWhole(dst, number)
	case msgp.Float32Type:
		bits = 32
	}
	f, _, _ := msgp.ReadFloat64Bytes(number)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return append(strconv.AppendFloat(append(dst, '"'), f, 'g', -1, bits), '"')
	}
	from := len(dst)
	if dst = jsontext.AppendFloat(dst, f, bits); !bytes.ContainsAny(dst[from:], ".e") {
		dst = append(dst, ".0"...)
	}
	return dst
}
