package bundle

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/flb-redact/flb-redact/internal/display"
)

const spoolInMemory = 8 << 20

// A spool holds what must be whole before it is used: a tar's member, whose size goes before it,
// and a zip that came as a stream. Past a size it moves to a temporary file that has no name.
type spool struct {
	memory []byte
	file   *os.File
	size   int64
}

func (s *spool) Write(data []byte) (int, error) {
	s.size += int64(len(data))
	if s.size <= spoolInMemory {
		s.memory = append(s.memory, data...)
		return len(data), nil
	}
	err := s.spill()
	if err == nil {
		_, err = s.file.Write(data)
	}
	if err != nil {
		return 0, fmt.Errorf("a temporary file (TMPDIR says where): %w", display.WithoutPath(err))
	}
	return len(data), nil
}

func (s *spool) spill() (err error) {
	if s.file != nil {
		return nil
	}
	if s.file, err = os.CreateTemp("", "flb-redact"); err != nil {
		return err
	}
	if err = os.Remove(s.file.Name()); err == nil {
		_, err = s.file.Write(s.memory)
	}
	s.memory = nil
	return err
}

func (s *spool) reader() *io.SectionReader {
	if s.file != nil {
		return io.NewSectionReader(s.file, 0, s.size)
	}
	return io.NewSectionReader(bytes.NewReader(s.memory), 0, s.size)
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
	}
}
