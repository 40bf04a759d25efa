package bundle

import (
	"io"
	"io/fs"
	"sync"
)

// What files that are ahead of their turn may hold back in all, before they wait.
const maxHeldBack = 64 << 20

// A report is one output that many write at once, each to a section. The first open section
// goes straight out, so a live stream is not delayed, and the later ones are held back.
type report struct {
	out    io.Writer
	failed func(error)

	mu       sync.Mutex
	turn     sync.Cond
	first    *section
	heldBack int
	lineOpen *section // the one that wrote last, if its line has no break
	err      error
}

type section struct {
	*report
	before, next *section
	held         []byte
	closed       bool
}

func newReport(out io.Writer, failed func(error)) *section {
	r := &report{out: out, failed: failed}
	r.turn.L = &r.mu
	r.first = &section{report: r}
	return r.first
}

// insertBefore returns a new section, which comes after those inserted earlier. s itself must be unwritten.
func (s *section) insertBefore() *section {
	s.mu.Lock()
	defer s.mu.Unlock()
	inserted := &section{report: s.report, before: s.before, next: s}
	if s == s.first {
		s.first = inserted
	} else {
		s.before.next = inserted
	}
	s.before = inserted
	return inserted
}

func (s *section) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s != s.first && s.heldBack+len(data) > maxHeldBack {
		s.turn.Wait()
	}
	if s == s.first {
		s.emit(data)
	} else {
		s.held, s.heldBack = append(s.held, data...), s.heldBack+len(data)
	}
	if s.err != nil {
		return 0, s.err
	}
	return len(data), nil
}

// emit ends the last section's open line first, so that the ends of two files never make one secret.
func (s *section) emit(data []byte) {
	if len(data) == 0 || s.err != nil {
		return
	}
	if s.lineOpen != nil && s.lineOpen != s {
		_, s.err = io.WriteString(s.out, "\n")
	}
	if s.err == nil {
		_, s.err = s.out.Write(data)
	}
	if s.lineOpen = s; data[len(data)-1] == '\n' {
		s.lineOpen = nil
	}
	if s.err != nil {
		s.failed(s.err)
	}
}

func (s *section) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for s.first.closed && s.first.next != nil {
		next := s.first.next
		s.first, next.before = next, nil
		next.emit(next.held)
		s.heldBack, next.held = s.heldBack-len(next.held), nil
	}
	s.turn.Broadcast()
}

// A reporter is the container for members that are only read. One that fails holds up no other.
type reporter struct {
	*walk
	rest *section
}

func (r reporter) add(m member) (io.Writer, func(error), error) {
	if r.Named != nil && m.name != "" {
		names := r.rest.insertBefore()
		r.Named(m.place, m.name, names)
		if m.mode&fs.ModeSymlink != 0 {
			r.Named(m.place, m.target, names)
		}
		names.close()
	}
	s := r.rest.insertBefore()
	return s, func(err error) {
		s.close()
		if !m.inArchive || !isRefusal(err) { // which the file on the disk reports, once
			r.fail(m.place, err)
		}
	}, nil
}
