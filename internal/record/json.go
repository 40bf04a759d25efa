package record

import (
	"bytes"
	"strconv"

	"github.com/flb-redact/flb-redact/internal/engine"
)

// jsonSyntax finds tokens at any offset, which a streaming decoder cannot. It checks nothing:
// lines are validated first, and on other bytes it only promises to move forward.
type jsonSyntax struct{}

func isJSONSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

func (jsonSyntax) token(data []byte, at int) token {
	for at < len(data) && isJSONSeparator(data[at]) {
		at++
	}
	if at == len(data) {
		return token{}
	}
	t := token{form: form{kind: kindNumber, head: 1}, start: at, end: at + 1}
	switch data[at] {
	case '"':
		return jsonString(data, at)
	case '{':
		t.kind, t.size = kindMap, -1
	case '[':
		t.kind, t.size = kindArray, -1
	case '}', ']':
		t.kind = kindClose
	case 't', 'f', 'n':
		t.kind = kindConstant
		fallthrough
	default:
		for t.end < len(data) && !isJSONSeparator(data[t.end]) && data[t.end] != '}' && data[t.end] != ']' {
			t.end++
		}
	}
	return t
}

func jsonString(data []byte, start int) token {
	for at := start + 1; ; at++ {
		next := bytes.IndexByte(data[at:], '"')
		if next < 0 {
			return token{}
		}
		at += next
		backslashes := 0
		for data[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			escaped := bytes.IndexByte(data[start:at], '\\') >= 0
			return token{form: form{kindString, escaped, 1, 1}, start: start, end: at + 1}
		}
	}
}

func (jsonSyntax) cutText([]byte, int) token { return token{} }

func (j jsonSyntax) skip(data []byte, container token) int {
	end, _ := j.measure(data, container)
	return end
}

// measure returns a container's end and the deepest nesting in it.
func (j jsonSyntax) measure(data []byte, container token) (end, deepest int) {
	end, deepest = container.end, 1
	for depth := 1; depth > 0; {
		t := j.token(data, end)
		switch t.kind {
		case kindInvalid:
			return len(data), deepest
		case kindMap, kindArray:
			depth++
			deepest = max(deepest, depth)
		case kindClose:
			depth--
		}
		end = t.end
	}
	return end, deepest
}

func (jsonSyntax) appendWhole(dst, number []byte) []byte {
	if !bytes.ContainsAny(number, ".eE") {
		return append(dst, number...)
	}
	f, err := strconv.ParseFloat(string(number), 64)
	if err != nil {
		return dst
	}
	return appendWholeFloat(dst, f)
}

func (jsonSyntax) appendValue(dst, packed []byte) []byte {
	dst, _ = appendJSON(dst, packed, 0)
	return dst
}

// appendText keeps the old spelling of what lies between the labels: "\/" stays "\/".
// A hit does not say where it was in the input, so each stretch is looked up there.
func (jsonSyntax) appendText(dst, data []byte, old token, before, after []byte, hits []engine.Hit) []byte {
	dst = append(dst, '"')
	if !old.escaped {
		return append(appendEscaped(dst, after, keepInvalid), '"')
	}
	source := spelling{raw: data[old.from():old.to()], text: before}
	at := 0
	for _, hit := range hits {
		if !hit.DetectOnly {
			stretch := after[at:hit.Start]
			dst = source.appendAt(dst, stretch, bytes.Index(source.text, stretch))
			dst = appendEscaped(dst, after[hit.Start:hit.End], keepInvalid)
			at = hit.End
		}
	}
	last, place := after[at:], -1
	if bytes.HasSuffix(source.text, last) {
		place = len(source.text) - len(last)
	}
	return append(source.appendAt(dst, last, place), '"')
}

// spelling is what is left of a JSON string, as written and as decoded.
type spelling struct{ raw, text []byte }

// appendAt appends stretch as it was written at that place in the text, or afresh if place is -1.
func (s *spelling) appendAt(dst, stretch []byte, place int) []byte {
	if place < 0 {
		s.raw, s.text = nil, nil
		return appendEscaped(dst, stretch, keepInvalid)
	}
	_, startsWhole := s.advance(place)
	if !startsWhole {
		return appendEscaped(dst, stretch, keepInvalid)
	}
	if raw, endsWhole := s.advance(len(stretch)); endsWhole {
		return append(dst, raw...)
	}
	return appendEscaped(dst, stretch, keepInvalid)
}

// advance moves over n bytes of text and returns their spelling, unless they end inside an escape.
func (s *spelling) advance(n int) (raw []byte, whole bool) {
	var room [4]byte
	read, decoded := 0, 0
	for decoded < n {
		if s.raw[read] != '\\' {
			read, decoded = read+1, decoded+1
			continue
		}
		char, width := appendEscapeValue(room[:0], s.raw[read:])
		read, decoded = read+width, decoded+len(char)
	}
	raw, s.raw, s.text = s.raw[:read], s.raw[read:], s.text[decoded:]
	return raw, decoded == n
}

func (j jsonSyntax) addMembers(edits *edits, data []byte, to token, end int, packed []byte) {
	from := len(edits.patch)
	patch := j.appendValue(edits.patch, packed)
	patch[from] = ','
	if j.token(data, to.end).kind == kindClose {
		patch = append(patch[:from], patch[from+1:]...)
	}
	edits.replace(end-1, end, patch)
}
