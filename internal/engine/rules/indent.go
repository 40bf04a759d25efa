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
	blockHeader = ascii.Of("-+")
)

// layoutAt is for a container that opens at a place, or at its key if it has one.
func (d *dump) layoutAt(at int) layout {
	if last := &d.record.Nodes[len(d.record.Nodes)-1]; d.record.AwaitsValue() && last.Start >= d.line {
		at = ascii.Quote.SkipBack(d.Text, last.Start, 1)
	}
	column := min(max(0, at-d.line), math.MaxInt16)
	return layout{indent: int16(indentation.Skip(d.Text, d.line, column) - d.line), column: int16(column)}
}

// contentIn returns where the content of the current line starts if it lies inside a container, or -1.
func (d *dump) contentIn(l layout) int {
	text := d.Text
	content := ascii.Blank.Skip(text, d.line, math.MaxInt16)
	if content >= d.end || lineBreak[text[content]] || content-d.line > int(l.indent) && (l.indent == l.column || l.inBrackets || l.isBlock) {
		return content
	}
	column := d.line + int(l.column)
	if column < d.end && (column == d.line || ascii.Blank[text[column-1]]) && bytes.IndexByte(text[d.line:column], '\n') < 0 {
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
	if in := d.top(); in.isBlock {
		end := min(d.lineEnd(at, d.wrapAt(d.line-1)), d.end)
		d.add(fields.Text, fields.Exact, Span{Start: at, End: end})
		return end
	}
	if at = min(ascii.Blank.Skip(d.Text, at, math.MaxInt16), d.end); d.top().closer == 0 && ascii.Has(d.Text[:d.end], at, "- ") {
		item := d.layoutAt(at)
		item.isItem = true
		d.open(at, frame{layout: item})
		at += len("- ")
	}
	return at
}

// startsBlock reports YAML's | or > at the end of a line.
func (s *search) startsBlock(at int) bool {
	end := blockHeader.Skip(s.Text, at+1, 1)
	return (s.Text[at] == '|' || s.Text[at] == '>') && (end == len(s.Text) || lineBreak[s.Text[end]])
}

// block opens a container whose lines are values if its key may make them so, and are read as usual if not.
func (d *dump) block(at int) int {
	key := d.set.names.Of(d.record.Nodes[len(d.record.Nodes)-1].Text)
	f := frame{layout: d.layoutAt(at)}
	f.isBlock = key.Kind.IsCredential() || key.Is(names.Value)
	d.open(at, f)
	return blockHeader.Skip(d.Text, at+1, 1)
}
