package engine

import (
	"bytes"
)

// Lines redacts one stream of text, a line at a time. The zero value is ready. It is for one goroutine at a time.
type Lines struct {
	stream Stream
	after  []byte
	hits   []Hit
}

// Each visits the lines of a block that have a hit: their places without the line break, and what they become.
// The slices last until the next visit. Blocks must come in order, and end where a line does.
func (l *Lines) Each(r *Redactor, block []byte, visit func(line Span, after []byte, hits []Hit)) {
	cursor := r.NewLineCursor(block)
	for end := 0; end < len(block); {
		start := end
		end += lineEnd(block[start:])
		if l.stream.Idle() && cursor.IsQuiet(start, end) {
			if !r.rules.Always() {
				end += bytes.LastIndexByte(block[end:cursor.swept.End], '\n') + 1
			}
			continue
		}
		line := withoutBreak(block[start:end])
		if l.after, l.hits = r.Append(l.after[:0], l.hits[:0], line, Field{Stream: &l.stream}); len(l.hits) == 0 {
			continue
		}
		after := l.after
		if len(after) == 0 { // it has only detections
			after = line
		}
		visit(Span{Start: start, End: start + len(line)}, after, l.hits)
	}
}
