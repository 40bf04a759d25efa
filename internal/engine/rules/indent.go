package rules

import (
	"bytes"
	"math"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

// How a dump follows YAML's indentation. A bracket that a line leaves open is followed the same way
// in the stream's next lines, so that one which is never closed does no harm.

var (
	indentation = ascii.Blank.With("-")
	blockHeader = ascii.Of("-+123456789")
)

// layoutAt is for a container that opens at a place, or at its key if it has one.
func (d *dump) layoutAt(at int) layout {
	if last := &d.record.Nodes[len(d.record.Nodes)-1]; d.record.AwaitsValue() && last.Start >= d.line {
		at = ascii.Quote.SkipBack(d.Text, last.Start, 1)
	}
	column := min(max(0, at-d.line), math.MaxInt16)
	mark := min(gutter(d.Text, d.line), column)
	return layout{indent: int16(indentation.Skip(d.Text, d.line+mark, column-mark) - d.line), column: int16(column), prefixEnd: ascii.Byte(d.Text, at-1)}
}

// gutter is 1 if a line starts with a diff's mark, which counts as indentation.
func gutter(text []byte, line int) int {
	if c := ascii.Byte(text, line); c == '+' || (c == '<' || c == '>') && ascii.Byte(text, line+1) == ' ' || ascii.Has(text, line, "-  ") || ascii.Has(text, line, "-- ") {
		return 1
	}
	return 0
}

// contentIn returns where the content of the current line starts if it lies inside a container, or -1.
func (d *dump) contentIn(l layout) int {
	text := d.Text
	content := ascii.Blank.Skip(text, d.line+gutter(text, d.line), math.MaxInt16)
	if l.fence != 0 {
		if end := ascii.Upper.Skip(text, content, 16); l.fence == 1 || isTripleQuote(text, content) || end > content && endsLine(text, end) {
			return -1
		}
		return content
	}
	if content >= d.end || lineBreak[text[content]] || content-d.line > int(l.indent) && (l.indent == l.column || l.bracket != 0 || l.isBlock) {
		return content
	}
	column := d.line + int(l.column)
	if column < d.end && (column == d.line || ascii.Blank[text[column-1]] || l.prefixEnd == ':' && text[column-1] == ':') && bytes.IndexByte(text[d.line:column], '\n') < 0 {
		// A list may stand as far left as its key.
		if ascii.Blank[text[column]] || !l.isItem && !l.isBlock && ascii.Has(text, column, "- ") {
			return ascii.Blank.Skip(text, column, math.MaxInt16)
		}
	}
	return -1
}

// endLine opens a container for a key that ends its line.
func (d *dump) endLine(at int) {
	if d.record.AwaitsValue() && d.top().closer == 0 {
		d.open(at, frame{layout: d.layoutAt(at)})
	}
}

// startLine closes the containers that a line is not in, and reads what opens it.
func (d *dump) startLine(at int) int {
	d.line = at
	for len(d.frames) > 1 && d.top().closer == 0 {
		if content := d.contentIn(d.top().layout); content >= 0 {
			at = min(content, d.end)
			break
		}
		d.close(d.line)
	}
	if in := d.top(); in.fence > 0 {
		in.fence--
	}
	if at == d.line {
		at = min(at+gutter(d.Text, at), d.end)
	}
	if in := d.top(); in.isBlock {
		end := min(d.lineEnd(at, d.wrapAt(d.line-1)), d.end)
		d.add(fields.Text, fields.Exact, Span{Start: at, End: end})
		return end
	}
	if at = min(ascii.Blank.Skip(d.Text, at, math.MaxInt16), d.end); d.top().closer == 0 && startsItem(d.Text[:d.end], at) {
		item := d.layoutAt(at)
		item.isItem = true
		d.open(at, frame{layout: item})
		at += len("- ")
	}
	return at
}

// startsItem tells YAML's dash from the one with which Terraform marks what it removes: - name = "x".
func startsItem(text []byte, at int) bool {
	name := names.Bytes.Skip(text, min(at+len("- "), len(text)), names.MaxLength)
	return ascii.Has(text, at, "- ") && !ascii.Has(text, ascii.Blank.Skip(text, name, 32)-1, " = ")
}

func isTripleQuote(text []byte, at int) bool {
	return ascii.Has(text, at, `"""`) || ascii.Has(text, at, "'''")
}

// blockEnd returns the end of YAML's | or >, a here-document's <<EOT or a """, if one at a place ends its line, or else the place.
func (s *search) blockEnd(at int) int {
	text, end := s.Text, at
	switch {
	case text[at] == '|' || text[at] == '>':
		if end = blockHeader.Skip(text, at+1, 2); ascii.Has(text, end, " # ") {
			return s.lineEnd(end, s.Ambient(at).Max(s.Wrap(end)))
		}
	case ascii.Has(text, at, "<<"):
		if word := blockHeader.Skip(text, at+len("<<"), 1); ascii.Upper.At(text, word) {
			end = ascii.Upper.Skip(text, word, 16)
		}
	case isTripleQuote(text, at):
		end += len(`"""`)
	}
	if end == len(text) || lineBreak[text[end]] {
		return end
	}
	return at
}

const maxFencedLines = 64

// block opens a container whose lines are values if its key may make them so, and are read as usual if not.
func (d *dump) block(at int) int {
	key := d.set.names.Of(d.record.Nodes[len(d.record.Nodes)-1].Text)
	f := frame{layout: d.layoutAt(at)}
	f.isBlock = key.Kind.IsCredential() || key.Is(names.Value)
	if f.isBlock && d.Text[at] != '|' && d.Text[at] != '>' {
		f.fence = maxFencedLines
	}
	d.open(at, f)
	return min(d.blockEnd(at), d.end)
}
