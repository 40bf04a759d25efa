package decode

import (
	"bytes"
	"iter"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// Rows is what a line leaves open of a dump, a list or a folded run that comes a line a record.
// It is never written to, so copies may share it.
type Rows []openRow

// openRow is a run that ended with its line. The next line is read at the same column, so it needs no clue of its own.
type openRow struct {
	encoding, column int
	data             string
}

const (
	minRow = 8
	// maxCarried reaches back to the name of a long token.
	maxCarried = 256
)

var afterRow = columnFrame.With(",;)]}")

// Continue yields the runs that go on from the line before, each with that line's last bytes before its own.
func (d *Decoder) Continue(before Rows) iter.Seq[*Run] {
	return func(yield func(*Run) bool) {
		for _, open := range before {
			// Numbers may be aligned to the right.
			start := ascii.Alnum.SkipBack(d.text, ascii.Blank.Skip(d.text, min(open.column, len(d.text)), 2), 2)
			if start == len(d.text) {
				continue
			}
			run := d.read(open.encoding, start, start, open.data)
			if len(run.Data) > run.Carried && d.endsLine(open.encoding) && !yield(run) {
				return
			}
		}
	}
}

// endsLine reports whether the last run is a row, and keeps it for the next line if it is a full one.
func (d *Decoder) endsLine(encoding int) bool {
	run := &d.run
	if end, _ := skipGap(d.text, max(run.End, d.out.columnEnd), afterRow); end < len(d.text) || bytes.IndexByte(d.text[:run.End], '\n') >= 0 {
		return false
	}
	switch run.encoding.(type) {
	case gzipped, utf16:
		return false
	case base64, hex: // as a word of a message, it is whole
		if d.out.noise > 0 || !ascii.Blank.All(d.text[:run.Start]) {
			return false
		}
	}
	isKept := slices.ContainsFunc(d.open, func(open openRow) bool { return open.encoding == encoding })
	if !isKept && len(run.Data)-run.Carried >= minRow && d.text[run.End-1] != '=' {
		d.open = append(d.open, openRow{encoding, run.Start, string(run.Data[max(0, len(run.Data)-maxCarried):])})
	}
	return true
}

// TakeRows returns the rows that the runs so far leave open.
func (d *Decoder) TakeRows() (open Rows) {
	open, d.open = d.open, nil
	return open
}
