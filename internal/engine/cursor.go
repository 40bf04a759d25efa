package engine

import (
	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/engine/scan"
	"github.com/flb-redact/flb-redact/internal/engine/scan/kernel"
)

const (
	// A sweep may stop this far before a literal, so asking again from there gains nothing.
	slack = kernel.BlockSize + scan.AnchorSize
	// The window follows the length of recent quiet stretches. That keeps the work linear
	// even though a sweep may read all that it is given before it answers.
	minWindow = 512
	maxWindow = 64 << 10
)

// Cursor lets a reader pass over the quiet stretches of a buffer in any format, such as a batch of MessagePack,
// with one sweep for many texts. It is fastest when asked from left to right. The zero value finds nothing quiet.
type Cursor struct {
	redactor *Redactor
	data     []byte
	mode     scan.Mode
	quiet    Span // the latest such stretch
	noisyTo  int  // a text that starts before this and ends after that stretch is not quiet
	window   int
}

// NewCursor returns a Cursor at the start of data.
func (r *Redactor) NewCursor(data []byte) Cursor {
	return Cursor{redactor: r, data: data, window: maxWindow}
}

// NewLineCursor is NewCursor for data whose texts are whole lines, or lie in lines of JSON. It passes over more.
func (r *Redactor) NewLineCursor(data []byte) Cursor {
	return Cursor{redactor: r, data: data, mode: scan.LineByLine, window: maxWindow}
}

// IsQuiet reports that no text in data[start:end] has a finding, or gives one to another, unless a Stream is open.
func (c *Cursor) IsQuiet(start, end int) bool {
	if !c.hasNoLiteral(start, end) {
		return false
	}
	// A format's own bytes may hide where a number starts.
	return !c.redactor.rules.Always() || c.mode == scan.LineByLine && !c.redactor.rules.MayMatchWithoutKeyword(c.data[start:end])
}

func (c *Cursor) hasNoLiteral(start, end int) bool {
	return start >= c.quiet.Start && end <= c.quiet.End && c.redactor != nil || c.advance(start, end)
}

func (c *Cursor) advance(start, end int) bool {
	if c.redactor == nil || start < c.noisyTo {
		return false
	}
	limit := min(len(c.data), max(end, start+c.window))
	c.quiet = Span{Start: start, End: start + c.redactor.firstLiteral(c.data[start:limit], c.mode)}
	c.window = min(max(minWindow, 2*(c.quiet.End-start)), maxWindow)
	if c.quiet.End < limit {
		c.noisyTo = c.quiet.End + slack
	}
	return end <= c.quiet.End
}

// MarkQuiet marks those of the buffer's strings that need no sweep of their own. One with JSON's escapes does,
// or those would use up one of the three levels that a sweep sees through.
func (c *Cursor) MarkQuiet(nodes []fields.Node) {
	for i := range nodes {
		if n := &nodes[i]; n.Kind == fields.Text && !n.Is(fields.Escaped) && c.hasNoLiteral(n.Start, n.End) {
			n.Flags |= fields.Quiet
		}
	}
}
