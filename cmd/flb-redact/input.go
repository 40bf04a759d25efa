package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flb-redact/flb-redact/internal/bundle"
)

const (
	stdinName  = "(standard input)"
	readBuffer = 128 << 10
	utf8Mark   = "\ufeff"
	// A line is held whole up to this. Past it, scrub takes text in windows. Elsewhere a line goes on
	// growing, but not in a packed file, where a few bytes can stand for one of any length.
	maxLine = 128 << 20
)

var errLongLine = errors.New("a line of a packed file is over the limit of 128 MiB; if you trust the file, unpack it first")

// input is an open file, read as text. Several are read at once, each by one goroutine.
type input struct {
	*buffers
	console      *console
	place, shown string
	packed       bool
	file         io.Reader
	text         io.Reader // UTF-8, without a byte order mark
	head         []byte    // the file's first bytes
	sink         io.Writer // behind out
}

// buffers are used again, since a bundle may hold many small files.
type buffers struct {
	raw     *bufio.Reader
	out     *bufio.Writer // keeps its first error, so writes are checked when it is flushed
	pending []byte
}

var spareBuffers = sync.Pool{New: func() any {
	return &buffers{bufio.NewReaderSize(nil, readBuffer), bufio.NewWriterSize(nil, outputBuffer), make([]byte, 0, readBuffer)}
}}

// name is the place as it may be shown.
func (in *input) name() string {
	if in.shown == "" {
		in.shown = in.console.placeName(in.place)
	}
	return in.shown
}

func (in *input) write(data []byte) { _, _ = in.out.Write(data) }

func (in *input) printf(layout string, args ...any) { _, _ = fmt.Fprintf(in.out, layout, args...) }

// eachInput reads every file that it can. Those that it cannot make the run fail at its end.
// read is called from several goroutines, and what it writes comes out in the order of the files.
func (c *console) eachInput(paths []string, read func(in *input) error) error {
	r := c.inputs
	r.Stdin = c.stdin
	r.Read = func(text bundle.Text) error { return c.readText(text, read) }
	r.Fail = func(place string, err error) {
		if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // one that is wrapped has more to say
			err = pathErr.Err
		}
		// A library's error may quote a member's name.
		c.fail(errors.New(c.placeName(place) + ": " + c.fileName(err.Error())))
	}
	r.Warn = func(place, message string) { c.warn(c.placeName(place) + ": " + message) }
	r.Begin = func(total int64) { c.progress.start(total, time.Now()) }
	r.Advance = func(n int) { c.progress.advance(n, time.Now()) }
	if c.outputDir != "" {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM) // so that partial files are removed
		defer stop()
		context.AfterFunc(ctx, stop) // a second signal ends the run at once
		return r.Copy(ctx, paths, c.outputDir, c.redact)
	}
	if len(paths) == 0 {
		paths = []string{bundle.Stdin}
	}
	sink, _ := c.stdout.(*os.File)
	sinkInfo, _ := sink.Stat()
	return r.Report(paths, c.unbuffered, sinkInfo)
}

func (c *console) readText(text bundle.Text, read func(in *input) error) error {
	in := &input{buffers: spareBuffers.Get().(*buffers), console: c, place: text.Place, packed: text.Packed, file: text.In, sink: text.Out}
	defer spareBuffers.Put(in.buffers)
	in.raw.Reset(rawInput{in})
	in.out.Reset(text.Out)
	in.text = transform.NewReader(in.raw, unicode.BOMOverride(transform.Nop))
	return cmp.Or(read(in), in.out.Flush())
}

// rawInput is the one place where a run may wait for input. It flushes the output first,
// so a line that came in never waits for a later one.
type rawInput struct{ *input }

func (r rawInput) Read(into []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	n, err := r.file.Read(into)
	r.head = append(r.head, into[:min(n, len(utf8Mark)-len(r.head))]...)
	return n, err
}

// eachBlock visits the text in runs of whole lines. Only the last may lack its line break.
func (in *input) eachBlock(visit func(block []byte)) error {
	pending := in.pending
	for {
		if in.packed && len(pending) > maxLine {
			return errLongLine
		}
		if cap(pending)-len(pending) < readBuffer/2 {
			pending = slices.Grow(pending, max(readBuffer, len(pending)))
		}
		n, err := in.text.Read(pending[len(pending):cap(pending)])
		fresh := len(pending)
		pending = pending[:fresh+n]
		if last := bytes.LastIndexByte(pending[fresh:], '\n'); last >= 0 {
			visit(pending[:fresh+last+1])
			pending = pending[:copy(pending, pending[fresh+last+1:])]
		}
		if errors.Is(err, io.EOF) {
			if len(pending) > 0 {
				visit(pending)
			}
			return nil
		}
		if err != nil {
			return err // a line that was cut short may hold the start of a secret
		}
	}
}

// eachLine visits each line, without its line break, and its number.
func (in *input) eachLine(visit func(number int, line []byte)) error {
	number := 0
	return in.eachBlock(func(block []byte) {
		for line := range bytes.Lines(block) {
			number++
			visit(number, withoutBreak(line))
		}
	})
}

func withoutBreak(line []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
}
