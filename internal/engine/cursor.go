package engine

import (
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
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
	swept    Span // the latest stretch with no candidate but the keywords below
	noisyTo  int  // a text that starts before this and ends after that stretch is not quiet
	window   int

	// The bytes round a keyword may be the format's and not its text's, so its guard waits until the text's ends are known.
	keywords      [128]rules.Hit
	count, passed int // how many there are, and how many lie before the last place asked for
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
	if !c.reaches(start, end) || len(c.keywordsIn(start, end)) > 0 {
		return false
	}
	// A format's own bytes may also hide where a number starts.
	return !c.redactor.rules.Always() || c.mode == scan.LineByLine && !c.redactor.rules.MayMatchWithoutKeyword(c.data[start:end])
}

// reaches reports whether a stretch has no candidate but keywords.
func (c *Cursor) reaches(start, end int) bool {
	return start >= c.swept.Start && end <= c.swept.End && c.redactor != nil || c.advance(start, end)
}

func (c *Cursor) advance(start, end int) bool {
	if c.redactor == nil || c.redactor.thorough || start < c.noisyTo {
		return false
	}
	limit := min(len(c.data), max(end, start+c.window))
	c.swept, c.count, c.passed = Span{Start: start, End: limit}, 0, 0
	if first := c.redactor.index.First(c.data[start:limit], c.mode, c.stopsAt); first.Found() {
		c.swept.End = start + first.At()
		c.noisyTo = c.swept.End + slack
	}
	slices.SortFunc(c.keywords[:c.count], func(a, b rules.Hit) int { return a.At - b.At })
	c.window = min(max(minWindow, 2*(c.swept.End-start)), maxWindow)
	return end <= c.swept.End
}

func (c *Cursor) stopsAt(data []byte, candidate scan.Candidate) bool {
	if c.mode == scan.LineByLine {
		return c.redactor.isCandidate(data, candidate)
	}
	to := unpack(candidate.Ref)
	if to.owner != aKeyword || c.count == len(c.keywords) {
		return true
	}
	c.keywords[c.count] = rules.Hit{Keyword: to.value, At: c.swept.Start + candidate.At}
	c.count++
	return false
}

func (c *Cursor) keywordsIn(start, end int) []rules.Hit {
	for c.passed > 0 && c.keywords[c.passed-1].At >= start {
		c.passed--
	}
	for c.passed < c.count && c.keywords[c.passed].At < start {
		c.passed++
	}
	after := c.passed
	for after < c.count && c.keywords[after].At < end {
		after++
	}
	return c.keywords[c.passed:after]
}

// MarkQuiet marks those of the buffer's strings that need no sweep of their own. One with JSON's escapes does,
// or those would use up one of the three levels that a sweep sees through.
func (c *Cursor) MarkQuiet(nodes []fields.Node) {
	for i := range nodes {
		if n := &nodes[i]; n.Kind == fields.Text && !n.Is(fields.Escaped) && c.reaches(n.Start, n.End) && !c.holdsKeyword(n) {
			n.Flags |= fields.Quiet
		}
	}
}

func (c *Cursor) holdsKeyword(n *fields.Node) bool {
	keywords := c.keywordsIn(n.Start, n.End)
	if len(keywords) == 0 {
		return false
	}
	start := cap(c.data) - cap(n.Text)
	if len(n.Text) == 0 || start < n.Start || start >= n.End || &c.data[start] != &n.Text[0] { // it is a copy
		return true
	}
	return slices.ContainsFunc(keywords, func(hit rules.Hit) bool {
		return hit.At >= start && c.redactor.rules.IsCandidate(n.Text, rules.Hit{Keyword: hit.Keyword, At: hit.At - start})
	})
}
