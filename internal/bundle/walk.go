// Package bundle reads the text in files, folders and packed files, on all cores, and can write
// a copy of them with other text.
//
// A file is unpacked as a stream, layer by layer, until text is left. Folders and archives hold
// members. Each member is given its place in a container and is then read by itself, so the result
// is in order whichever is done first. The container is either one report for all, or a copy.
package bundle

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"runtime"
	"sync"
	"time"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// ErrFault stands for a panic, whose value may quote a secret.
var ErrFault = errors.New("internal fault; the rest of the input was withheld")

// Text is a file that is not packed, or no longer.
type Text struct {
	Place  string // a path, then the member of each archive after a "!"
	In     io.Reader
	Out    io.Writer // its part of the report, or its copy
	Packed bool      // it came out of a packed file
}

// Reader says what to do with the files. Its functions are called from several goroutines.
type Reader struct {
	Stdin io.Reader
	Read  func(Text) error
	// InTurn has Read called for one file after the other.
	InTurn bool
	// Named, if set, is shown the name and link target of each member, and may write to the report.
	Named func(place, name string, report io.Writer)
	// Opened, if set, is told of each archive.
	Opened func(place string)

	Fail func(place string, err error) // the other files are still read
	Warn func(place, message string)

	Begin   func(totalBytes int64) // 0 if that is not known
	Advance func(bytes int)
}

// A member is a file, folder or link in a folder or an archive.
type member struct {
	place, name string
	mode        fs.FileMode
	modified    time.Time
	target      string // of a link
	hardLink    bool
	inArchive   bool
	owner       owner
	stored      bool // in a zip, without compression
}

type owner struct {
	uid, gid    int
	user, group string
}

func (m member) hasContent() bool { return m.mode.IsRegular() && !m.hardLink }

// A container takes what comes of members.
type container interface {
	// add gives a member the next place. Its content goes to out, and then done is called once, from any goroutine.
	// After an error, nothing more is to be added.
	add(m member) (out io.Writer, done func(error), err error)
}

type walk struct {
	Reader
	ctx     context.Context
	stop    context.CancelCauseFunc
	workers chan struct{}       // holds one for each that is busy
	rename  func(string) string // nil unless a copy is written
}

func (r Reader) newWalk(ctx context.Context) *walk {
	w := &walk{Reader: r, workers: make(chan struct{}, runtime.GOMAXPROCS(0))}
	if r.InTurn {
		w.workers = make(chan struct{}, 1)
	}
	w.ctx, w.stop = context.WithCancelCause(ctx)
	return w
}

// Report reads the paths, and writes to out what Read writes, in their order.
// It returns an error only if the whole run had to stop.
func (r Reader) Report(paths []string, out io.Writer, outFile fs.FileInfo) error {
	w := r.newWalk(context.Background())
	defer w.stop(nil)
	list := listing{walk: w, output: outFile}
	for _, path := range paths {
		list.addOperand(path, "")
	}
	rest := newReport(out, w.stop)
	w.readAll(list.files, reporter{w, rest})
	rest.close()
	return context.Cause(w.ctx)
}

func (w *walk) readAll(files []diskFile, into container) {
	w.Begin(totalSize(files))
	var running sync.WaitGroup
	defer running.Wait()
	for _, f := range files {
		w.workers <- struct{}{}
		if w.ctx.Err() != nil {
			return
		}
		out, done, err := into.add(f.member)
		if err != nil {
			<-w.workers
			w.fail(f.place, err)
			continue
		}
		running.Go(func() {
			defer func() { <-w.workers }()
			done(w.guarded(func() error { return w.readFile(f, out) }))
		})
		if f.size < 0 { // a pipe may be named twice
			running.Wait()
		}
	}
}

// guarded stops the run on a panic.
func (w *walk) guarded(read func() error) (err error) {
	defer func() {
		if recover() != nil {
			w.stop(ErrFault)
			err = ErrFault
		}
	}()
	return read()
}

// A memberError is a failure deeper down than the file that is given up for it.
type memberError struct {
	place string
	err   error
}

func (e *memberError) Error() string { return e.err.Error() }
func (e *memberError) Unwrap() error { return e.err }

func inMember(place string, err error) error {
	if _, placed := errors.AsType[*memberError](err); placed || err == nil {
		return err
	}
	return &memberError{place, err}
}

// fail is silent once the run is stopping, for which there is one reason.
func (w *walk) fail(place string, err error) {
	if inner, ok := errors.AsType[*memberError](err); ok {
		place, err = inner.place, inner.err
	}
	if err != nil && w.ctx.Err() == nil {
		w.Fail(place, err)
	}
}
