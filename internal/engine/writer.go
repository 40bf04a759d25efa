package engine

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

// A window keeps this fraction of itself on each side of a cut.
const marginsInWindow = 8

var errClosed = errors.New("the redacting writer is closed")

// Writer redacts a stream of text a line at a time, however it is split between writes. It is for one goroutine at a time.
//
// A line that is too long to hold, or is flushed before its end, goes out in parts. Each is searched with a margin of
// what went before it, so that a value still has its name. A long line is cut a margin before the last byte that
// is known, and never inside a finding.
type Writer struct {
	dst      io.Writer
	redactor func() *Redactor
	window   int
	lines    Lines
	err      error

	held     []byte // of the line that has not ended
	written  int    // how much of held has gone out
	inLabel  bool   // what has gone out ends with a label
	swallows bool   // that label stands for the rest of the line
	trial    Stream
	out      []byte
}

// NewWriter returns a Writer that holds up to window bytes of a line, and asks for its redactor at each write.
func NewWriter(dst io.Writer, redactor func() *Redactor, window int) *Writer {
	return &Writer{dst: dst, redactor: redactor, window: window}
}

// Write passes on every line that p ends. After a failure, each call returns that error.
func (w *Writer) Write(p []byte) (int, error) {
	r, rest := w.redactor(), p
	for len(rest) > 0 && w.err == nil {
		room := rest[:min(len(rest), w.window-len(w.held))]
		if len(w.held) > 0 || w.swallows {
			room = room[:lineEnd(room)]
		} else if whole := bytes.LastIndexByte(room, '\n') + 1; whole > 0 {
			w.writeLines(r, room[:whole])
			rest = rest[whole:]
			continue
		}
		w.hold(r, room)
		rest = rest[len(room):]
	}
	if w.err != nil {
		return 0, w.err
	}
	return len(p), nil
}

func lineEnd(text []byte) int {
	if i := bytes.IndexByte(text, '\n'); i >= 0 {
		return i + 1
	}
	return len(text)
}

// hold takes a part of one line.
func (w *Writer) hold(r *Redactor, part []byte) {
	ends := part[len(part)-1] == '\n'
	if w.held = append(w.held, part...); w.swallows {
		w.held = w.held[:copy(w.held, w.held[len(withoutBreak(w.held)):])]
	}
	switch {
	case ends:
		w.endLine(r)
	case len(w.held) == w.window:
		w.writePart(r, w.window-w.window/marginsInWindow)
	}
}

func withoutBreak(line []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
}

// writeLines makes one write, since some destinations take each for a message.
func (w *Writer) writeLines(r *Redactor, block []byte) {
	copied := 0
	w.out = w.out[:0]
	w.lines.Each(r, block, func(line Span, after []byte, _ []Hit) {
		w.out, copied = append(append(w.out, block[copied:line.Start]...), after...), line.End
	})
	if copied > 0 {
		w.out = append(w.out, block[copied:]...)
		block = w.out
	}
	w.send(block)
}

func (w *Writer) endLine(r *Redactor) {
	if w.written == 0 {
		w.writeLines(r, w.held)
	} else {
		text := withoutBreak(w.held)
		w.splice(r, text, len(text), &w.lines.stream)
		w.send(w.held[w.written:])
	}
	w.held, w.written, w.inLabel, w.swallows = w.held[:0], 0, false, false
}

// writePart passes on the held text up to about limit, and keeps a margin of it.
func (w *Writer) writePart(r *Redactor, limit int) {
	w.trial.Set(&w.lines.stream)
	w.splice(r, w.held, limit, &w.trial)
	if w.swallows {
		w.held, w.written = w.held[:0], 0
	} else if spare := w.written - w.window/marginsInWindow; spare > 0 {
		w.held, w.written = w.held[:copy(w.held, w.held[spare:])], w.written-spare
	} else {
		return
	}
	// What the forgotten text opened, such as a private key, stays open.
	w.lines.stream.Adopt(&w.trial)
}

// splice passes on a text from what is written to limit, or to the start of a finding that reaches past that.
func (w *Writer) splice(r *Redactor, text []byte, limit int, stream *Stream) {
	s := r.borrow()
	findings := slices.DeleteFunc(slices.Clone(s.runLone(text, r.first(text), &Field{Stream: stream})), Finding.detects)
	s.release()

	if i := slices.IndexFunc(findings, func(f Finding) bool { return f.End >= limit }); i >= 0 && limit < len(text) {
		if f := findings[i]; f.Start < w.window/2 { // to wait for its end would be to hold it whole
			limit, findings, w.swallows = f.End, findings[:i+1], true
		} else {
			limit = min(limit, f.Start)
			findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Start >= limit })
		}
	}
	findings = w.unwritten(findings)
	if limit <= w.written {
		return
	}
	w.out = Splice(w.out[:0], text[w.written:limit], findings)
	w.send(w.out)
	w.inLabel = len(findings) > 0 && findings[len(findings)-1].End == limit-w.written
	w.written = limit
}

// unwritten moves findings to their places in what has not gone out. Of one that began before, the rest gets
// a label, or is passed over if its start got one.
func (w *Writer) unwritten(findings []Finding) []Finding {
	for len(findings) > 0 && (findings[0].Start < w.written || findings[0].Action == Quote && findings[0].Start == w.written && w.inLabel) {
		if f := &findings[0]; f.End > w.written && !w.inLabel {
			f.Start = w.written
			break
		}
		w.written, findings = max(w.written, findings[0].End), findings[1:]
	}
	for i := range findings {
		findings[i].Start -= w.written
		findings[i].End -= w.written
	}
	return findings
}

func (w *Writer) send(text []byte) {
	if w.err != nil || len(text) == 0 {
		return
	}
	var n int
	if n, w.err = w.dst.Write(text); w.err == nil && n < len(text) {
		w.err = io.ErrShortWrite
	}
}

// Flush passes on the line that has not ended. What comes next still counts as that line.
func (w *Writer) Flush() error {
	if w.err == nil && len(w.held) > w.written && !w.swallows {
		w.writePart(w.redactor(), len(w.held))
	}
	return w.err
}

// Close passes on the last line. It does not close the destination.
func (w *Writer) Close() error {
	if errors.Is(w.err, errClosed) {
		return nil
	}
	if w.err == nil {
		w.endLine(w.redactor())
	}
	err := w.err
	if err == nil {
		w.err = errClosed
	}
	return err
}
