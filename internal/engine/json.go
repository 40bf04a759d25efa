package engine

import (
	"bytes"
	"encoding/json"

	"github.com/flb-redact/flb-redact/internal/engine/forms"
)

// keepJSONWhole adjusts the spans in a JSON object or array so that it still parses afterwards.
// A span grows to whole escapes, leaves the punctuation between values, and has quotes put round a number that it is in.
func (p *pass) keepJSONWhole() {
	text := p.reader.Text
	trimmed := bytes.TrimSpace(text)
	if !isBracketed(trimmed) || p.allInPlainStrings() || !json.Valid(text) {
		return
	}
	if only := p.spans[0]; len(trimmed) == only.End-only.Start {
		return // the document itself is the secret
	}
	w := jsonSpans{text: text, in: p.spans, out: p.spare[:0]}
	w.walk()
	p.spans, p.spare, p.unsettled = w.out, p.spans, true
}

func isBracketed(text []byte) bool {
	last := len(text) - 1
	return last > 0 && (text[0] == '{' && text[last] == '}' || text[0] == '[' && text[last] == ']')
}

// allInPlainStrings is the quick look that nearly every line passes: each span is in a string, away from any escape.
func (p *pass) allInPlainStrings() bool {
	const longestEscape = len(`\u0000`)
	text, at, inString := p.reader.Text, 0, false
	for _, s := range p.spans {
		for ; at < s.Start; at++ {
			if c := text[at]; c == '\\' {
				at++
			} else if c == '"' {
				inString = !inString
			}
		}
		if !inString || bytes.IndexByte(text[s.Start:s.End], '"') >= 0 ||
			bytes.IndexByte(text[max(0, s.Start-longestEscape+1):s.End], '\\') >= 0 {
			return false
		}
		at = s.End
	}
	return true
}

// jsonSpans walks valid JSON and its spans side by side.
type jsonSpans struct {
	text    []byte
	in, out []span
}

func (w *jsonSpans) walk() {
	for at := 0; at < len(w.text) && w.skipTo(at); {
		switch s := w.in[0]; w.text[at] {
		case '"':
			at = w.inString(at + 1)
		case '{', '[':
			if s.Start == at && json.Valid(w.text[s.Start:s.End]) {
				w.out = append(w.out, quoteAt(at), s, quoteAt(s.End))
				at = s.End - 1
			}
			at++
		case '}', ']', ',', ':', ' ', '\t', '\r', '\n':
			at++
		default:
			at = w.inLiteral(at)
		}
	}
}

func quoteAt(at int) span { return span{Range: forms.Range{Start: at, End: at}} }

// skipTo drops the spans that end before a place, and reports whether any is left.
func (w *jsonSpans) skipTo(at int) bool {
	for len(w.in) > 0 && w.in[0].End <= at {
		w.in = w.in[1:]
	}
	return len(w.in) > 0
}

// cover takes the unit from start to end whole, for the first span that touches it.
func (w *jsonSpans) cover(start, end int) {
	if !w.skipTo(start) || w.in[0].Start >= end {
		return
	}
	s := w.in[0]
	if n := len(w.out); n > 0 && s.Start < start && w.out[n-1].End == start && w.out[n-1].value == s.value && w.out[n-1].rule == s.rule {
		w.out[n-1].End = end
		return
	}
	s.Range = forms.Range{Start: start, End: end}
	w.out = append(w.out, s)
}

func (w *jsonSpans) inString(at int) int {
	for w.text[at] != '"' {
		size := 1
		if w.text[at] == '\\' {
			if size = len(`\n`); w.text[at+1] == 'u' {
				size = len(`\u0000`)
			}
		}
		w.cover(at, at+size)
		at += size
	}
	return at + 1
}

func (w *jsonSpans) inLiteral(start int) int {
	end := start + bytes.IndexAny(w.text[start:], "}], \t\r\n")
	if w.in[0].Start < end {
		w.out = append(w.out, quoteAt(start))
		for at := start; at < end; at++ {
			w.cover(at, at+1)
		}
		w.out = append(w.out, quoteAt(end))
	}
	return end
}
