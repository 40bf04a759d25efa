package engine

import (
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/decode"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
)

// Past these, the field that has waited longest is forgotten.
const (
	maxOpenFields = 32
	maxWait       = 10_000_000 // records that lack the field
	maxRowWait    = 8          // the same, for a dump's next row
)

// Stream is what the lines so far have left open for the next: a private key, a value that is yet to come, or a dump.
// Of their text it holds only that dump's last bytes. The zero value is ready. It is for one goroutine at a time.
type Stream struct{ fields []openField }

type openField struct {
	id     uint64
	carry  carry
	waited int
}

type carry struct {
	rules.Carry
	rows decode.Rows
}

func (c *carry) isIdle() bool { return c.rows == nil && c.Idle() }

// Idle reports whether the stream carries nothing, and so need not be kept.
func (s *Stream) Idle() bool { return s == nil || len(s.fields) == 0 }

// Set makes s a copy of another stream.
func (s *Stream) Set(other *Stream) { s.fields = append(s.fields[:0], other.fields...) }

// Adopt adds the open fields of another stream that s lacks.
func (s *Stream) Adopt(other *Stream) {
	for _, f := range other.fields {
		if s.index(f.id) < 0 {
			s.put(f.id, f.carry)
		}
	}
}

func (s *Stream) index(id uint64) int {
	return slices.IndexFunc(s.fields, func(f openField) bool { return f.id == id })
}

func (s *Stream) get(id uint64) carry {
	if i := s.index(id); i >= 0 {
		return s.fields[i].carry
	}
	return carry{}
}

func (s *Stream) put(id uint64, c carry) {
	if i := s.index(id); i >= 0 {
		s.fields = slices.Delete(s.fields, i, i+1)
	}
	if !c.isIdle() {
		s.fields = append(slices.Delete(s.fields, 0, max(0, len(s.fields)+1-maxOpenFields)), openField{id: id, carry: c})
	}
}

// age ends a record.
func (s *Stream) age() {
	for i := range s.fields {
		f := &s.fields[i]
		if f.waited++; f.waited > maxRowWait {
			f.carry.rows = nil
		}
	}
	s.fields = slices.DeleteFunc(s.fields, func(f openField) bool { return f.waited > maxWait || f.carry.isIdle() })
}
