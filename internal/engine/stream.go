package engine

import (
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/rules"
)

// Past these, the field that has waited longest is forgotten.
const (
	maxOpenFields = 32
	maxWait       = 10_000_000 // records that lack the field
)

// Stream is what the lines so far have left open for the next: a private key, or a value that is yet to come.
// It holds none of their text. The zero value is ready. It is for one goroutine at a time.
type Stream struct{ fields []openField }

type openField struct {
	id     uint64
	carry  rules.Carry
	waited int
}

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

func (s *Stream) get(id uint64) rules.Carry {
	if i := s.index(id); i >= 0 {
		return s.fields[i].carry
	}
	return rules.Carry{}
}

func (s *Stream) put(id uint64, carry rules.Carry) {
	if i := s.index(id); i >= 0 {
		s.fields = slices.Delete(s.fields, i, i+1)
	}
	if !carry.Idle() {
		s.fields = append(slices.Delete(s.fields, 0, max(0, len(s.fields)+1-maxOpenFields)), openField{id: id, carry: carry})
	}
}

// age ends a record.
func (s *Stream) age() {
	for i := range s.fields {
		s.fields[i].waited++
	}
	s.fields = slices.DeleteFunc(s.fields, func(f openField) bool { return f.waited > maxWait })
}
