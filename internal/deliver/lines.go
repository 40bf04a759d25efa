package deliver

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/flb-redact/flb-redact/internal/record"
)

var errStalled = errors.New("the write timed out")

// lines delivers batches as JSON lines, one batch at a time.
type lines struct {
	write   func(text []byte) error
	owned   io.Closer     // may be nil
	turn    chan struct{} // held during a write
	timeout time.Duration
	closed  chan struct{}
	closing sync.Once
}

func newLines(turn chan struct{}, write func(text []byte) error) *lines {
	return &lines{write: write, turn: turn, timeout: sendTimeout, closed: make(chan struct{})}
}

// Send gives up on a stalled pipe or disk. Such a write cannot be cancelled,
// so it keeps its turn, and later batches do not cut into its lines.
func (l *lines) Send(_ string, batch []byte) error {
	text := record.AppendJSONLines(nil, batch)
	if len(text) == 0 {
		return nil
	}
	deadline := time.After(l.timeout)
	select {
	case l.turn <- struct{}{}:
	case <-deadline:
		return errStalled
	case <-l.closed:
		return errClosed
	}
	done := make(chan error, 1)
	go func() {
		defer func() { <-l.turn }()
		done <- l.write(text)
	}()
	select {
	case err := <-done:
		return err
	case <-deadline:
		return errStalled
	case <-l.closed:
		return errClosed
	}
}

func (l *lines) Close() (err error) {
	l.closing.Do(func() {
		if close(l.closed); l.owned != nil {
			err = l.owned.Close()
		}
	})
	return err
}

// openStdout writes to a copy of the descriptor: on a broken pipe at
// descriptor 1 itself, Go ends the process, which here is Fluent Bit.
func openStdout() (Destination, error) {
	fd, err := unix.FcntlInt(uintptr(unix.Stdout), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	if err != nil {
		return nil, fmt.Errorf("to: stdout: %w", err)
	}
	stdout := os.NewFile(uintptr(fd), "stdout")
	stream := newStream(stdout)
	stream.owned = stdout
	return stream, nil
}

// All instances share standard output, and a pipe mixes up long writes.
var stdoutTurn = make(chan struct{}, 1)

func newStream(w io.Writer) *lines {
	torn := false
	return newLines(stdoutTurn, func(text []byte) error {
		if torn { // a stream cannot take half a line back, only end it
			text = append([]byte{'\n'}, text...)
		}
		n, err := w.Write(text)
		if n > 0 {
			torn = text[n-1] != '\n'
		}
		return err
	})
}

func openFile(path string) (Destination, error) {
	if err := appendToFile(path, nil); err != nil {
		return nil, fmt.Errorf("to: %w", err)
	}
	write := func(text []byte) error { return appendToFile(path, text) }
	return newLines(make(chan struct{}, 1), write), nil
}

// appendToFile opens the path for each batch, and so follows any kind of log rotation.
func appendToFile(path string, text []byte) (err error) {
	// Without O_NONBLOCK, opening a named pipe waits for a reader.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NONBLOCK, 0o640)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	if info, err := f.Stat(); err != nil || len(text) == 0 {
		return err
	} else if !info.Mode().IsRegular() {
		_, err = f.Write(text)
		return err
	}
	// Another instance may write here too, and must not lose lines to the truncation below.
	_ = syscall.Flock(int(f.Fd()), syscall.LOCK_EX)
	if endsMidLine(path) {
		text = append([]byte{'\n'}, text...)
	}
	n, err := f.Write(text)
	if err == nil {
		// Some file systems cannot sync, and some tell of a full disk only now.
		if err = f.Sync(); err == nil || errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
			return nil
		}
	}
	if end, seekErr := f.Seek(0, io.SeekCurrent); seekErr == nil && n > 0 {
		err = errors.Join(err, f.Truncate(end-int64(n)))
	}
	return err
}

// endsMidLine finds what a crash left, which would spoil the next record.
func endsMidLine(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	if _, err := f.Seek(-1, io.SeekEnd); err != nil {
		return false
	}
	var last [1]byte
	_, err = f.Read(last[:])
	return err == nil && last[0] != '\n'
}
