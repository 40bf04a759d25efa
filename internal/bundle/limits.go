package bundle

import (
	"errors"
	"io"
	"sync/atomic"
)

const (
	maxDepth     = 8
	freeBytes    = 256 << 20 // any file may expand to this
	maxExpansion = 500
	maxMembers   = 1_000_000
	maxNameBytes = 4096
)

// A limitError gives up a whole file on the disk, and not only one of its members.
type limitError string

func (e limitError) Error() string { return string(e) + "; if you trust the file, unpack it first" }

const (
	errTooDeep        limitError = "packed more than 8 layers deep"
	errExpandsTooFar  limitError = "it expands past the limit of 256 MiB and 500 times its size"
	errTooManyMembers limitError = "it holds more than 1,000,000 members"
	errNameTooLong    limitError = "a member's name is over 4,096 bytes"
)

// A meter holds one file on the disk to the limits. Expansion is set against the bytes
// that were read so far, so a bomb is refused at its start, however large it is.
type meter struct {
	walk    *walk
	bytes   [maxDepth + 1]atomic.Int64 // at each depth; 0 is the disk
	members atomic.Int64
	refusal atomic.Pointer[limitError]
}

func (m *meter) refuse(reason limitError) error {
	m.refusal.CompareAndSwap(nil, &reason)
	return m.err()
}

func (m *meter) err() error {
	if reason := m.refusal.Load(); reason != nil {
		return *reason
	}
	return m.walk.ctx.Err()
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[limitError](err)
	return refused
}

func (m *meter) count(depth, n int, err error) (int, error) {
	if depth == 0 {
		m.walk.Advance(n)
	}
	if m.bytes[depth].Add(int64(n)) > freeBytes+maxExpansion*m.bytes[0].Load() {
		return 0, m.refuse(errExpandsTooFar)
	}
	if stopped := m.err(); stopped != nil {
		return 0, stopped
	}
	return n, err
}

type meteredReader struct {
	*meter
	depth int
	in    io.Reader
}

func (r meteredReader) Read(into []byte) (int, error) {
	n, err := r.in.Read(into)
	return r.count(r.depth, n, err)
}

type meteredFile struct {
	*meter
	file io.ReaderAt
}

func (f meteredFile) ReadAt(into []byte, offset int64) (int, error) {
	n, err := f.file.ReadAt(into, offset)
	return f.count(0, n, err)
}
