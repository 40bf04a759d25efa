package record

import (
	"bytes"
	"strconv"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/jsonscan"
)

// jsonSyntax checks nothing: lines are validated first, and on other bytes it only promises to move forward.
type jsonSyntax struct{}

func (jsonSyntax) token(data []byte, at int) token {
	at = jsonscan.SkipSeparators(data, at)
	if at == len(data) {
		return token{}
	}
	t := token{kind: kindNumber, head: 1, start: at, end: at + 1}
	switch data[at] {
	case '"':
		end, escaped := jsonscan.StringEnd(data, at)
		if end < 0 {
			return token{}
		}
		return token{form: form{kindString, escaped, 1, 1}, start: at, end: end}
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
		t.end = jsonscan.LiteralEnd(data, at)
	}
	return t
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

// read gives each number the text that it would have in MessagePack.
func (j jsonSyntax) read(into *fields.Record, data []byte, _ int) bool {
	ok := into.ReadJSON(data, 0)
	for i := range into.Nodes {
		if n, from := &into.Nodes[i], len(into.Room); n.Kind == fields.Number {
			if into.Room = j.appendWhole(into.Room, n.Text); len(into.Room) > from {
				n.Text = into.Room[from:]
			} else {
				n.Kind = fields.Fraction
			}
		}
	}
	return ok
}

func (jsonSyntax) appendString(dst, text []byte) []byte {
	return jsonscan.AppendQuoted(dst, text, jsonscan.KeepInvalid)
}

func (jsonSyntax) appendSpliced(dst, data []byte, old token, findings []engine.Finding, suffix []byte) []byte {
	content := data[old.from():old.to()]
	engine.Respell(findings, content)
	return append(append(engine.Splice(append(dst, '"'), content, findings), suffix...), '"')
}

func (jsonSyntax) appendList(dst, list []byte) []byte { return append(dst, list...) }

func (j jsonSyntax) addMembers(edits *edits, data []byte, to token, end int, packed []byte) {
	from := len(edits.patch)
	patch := j.appendValue(edits.patch, packed)
	patch[from] = ','
	if j.token(data, to.end).kind == kindClose {
		patch = append(patch[:from], patch[from+1:]...)
	}
	edits.replace(end-1, end, patch)
}
