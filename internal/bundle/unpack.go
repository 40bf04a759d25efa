package bundle

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/klauspost/compress/zip"
	"github.com/mholt/archives"

	"github.com/flb-redact/flb-redact/internal/display"
)

const (
	// A member of a stream is handed to another core if it is no larger than this.
	maxHandedOver = 8 << 20
	// From this size on, a file is worth the buffers of parallel compression.
	largeFile = 1 << 20
)

var errEncrypted = errors.New("it is encrypted, so it cannot be read")

// A layer is a file's content at one depth of packing.
type layer struct {
	*meter
	place, name string
	depth       int
	size        int64 // as packed, or -1
	in          io.Reader
	whole       *io.SectionReader // the same bytes, if they are on the disk
}

// unpack reads a layer and all that is in it. Whatever the result, nothing reads l.in afterwards.
func (w *walk) unpack(l layer, out io.Writer) error {
	head, err := readHead(l.in, l.size < 0)
	var rest io.Reader = failedReader{err}
	if err == nil {
		rest = l.in
	}
	l.in = io.MultiReader(bytes.NewReader(head), rest)
	switch f := identify(head, l.name); {
	case f == nil:
		return w.Read(Text{Place: l.place, In: l.in, Out: out, Packed: l.depth > 0})
	case l.depth == maxDepth:
		return l.refuse(errTooDeep)
	case f.compression != nil:
		return w.decompress(l, f, out)
	case f.extractor == nil:
		return fmt.Errorf("it is packed as %s, which cannot be read; unpack it first", f.name)
	case f.packer == nil && w.rename != nil:
		return fmt.Errorf("no copy can be written as %s; unpack it first", f.name)
	default:
		return w.extract(l, f, out)
	}
}

// readHead does not wait for more of a live stream than a line of text.
func readHead(in io.Reader, live bool) (head []byte, err error) {
	head = make([]byte, 0, headBytes)
	for len(head) < headBytes && err == nil && (!live || bytes.IndexByte(head, '\n') < 0) {
		var n int
		n, err = in.Read(head[len(head):headBytes])
		head = head[:len(head)+n]
	}
	return head, err
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// A damageError comes from the bytes of a packed file, and says of which format.
type damageError struct {
	format *format
	err    error
}

func (e *damageError) Error() string {
	return fmt.Sprintf("cannot be read as %s: %v", e.format.name, display.WithoutPath(e.err))
}
func (e *damageError) Unwrap() error { return e.err }

func (f *format) damaged(err error) error {
	if _, named := errors.AsType[*damageError](err); named || err == nil || isRefusal(err) {
		return err
	}
	return &damageError{f, err}
}

type unpackedReader struct {
	format *format
	in     io.Reader
}

func (r unpackedReader) Read(into []byte) (int, error) {
	n, err := r.in.Read(into)
	if err != io.EOF { //nolint:errorlint // only the bare error is a clean end
		err = r.format.damaged(err)
	}
	return n, err
}

func (l layer) inner(f *format, in io.Reader) layer {
	l.depth++
	l.in, l.whole = meteredReader{l.meter, l.depth, unpackedReader{f, in}}, nil
	return l
}

func (w *walk) decompress(l layer, f *format, out io.Writer) error {
	compression := f.compression
	if f.parallel != nil && l.size >= largeFile {
		compression = f.parallel
	}
	in, err := compression.OpenReader(l.in)
	if err != nil {
		return f.damaged(err)
	}
	defer func() { _ = in.Close() }()
	l = l.inner(f, in)
	l.name = strings.TrimSuffix(l.name, path.Ext(l.name))
	if w.rename == nil {
		return w.unpack(l, out)
	}
	compressed, err := compression.OpenWriter(out)
	if err != nil {
		return err
	}
	return cmp.Or(w.unpack(l, compressed), compressed.Close())
}

func (w *walk) extract(l layer, f *format, out io.Writer) error {
	if w.Opened != nil {
		w.Opened(l.place)
	}
	switch {
	case f.seeks && l.whole != nil:
		l.in = l.whole
	case f.seeks:
		var whole spool
		defer whole.close()
		if _, err := io.Copy(&whole, l.in); err != nil {
			return err
		}
		l.in = whole.reader()
	}
	if w.rename == nil {
		return w.readMembers(l, f, reporter{w, out.(*section)})
	}
	copied := w.newArchiveCopy(f.packer(out))
	return copied.close(w.readMembers(l, f, copied))
}

func (w *walk) readMembers(l layer, f *format, into container) error {
	var running sync.WaitGroup
	var halt error // kept apart, since the library would add the member's name to it
	err := f.extractor.Extract(w.ctx, l.in, func(_ context.Context, file archives.FileInfo) error {
		halt = w.readMember(l, f, file, into, &running)
		return halt
	})
	running.Wait()
	return cmp.Or(l.err(), halt, f.damaged(err))
}

func (w *walk) readMember(l layer, f *format, file archives.FileInfo, into container, running *sync.WaitGroup) error {
	switch {
	case l.members.Add(1) > maxMembers:
		return l.refuse(errTooManyMembers)
	case max(len(file.NameInArchive), len(file.LinkTarget)) > maxNameBytes:
		return l.refuse(errNameTooLong)
	}
	m, encrypted := describe(l.place, file)
	out, done, err := into.add(m)
	switch {
	case err != nil:
		return err
	case encrypted:
		done(errEncrypted)
		return nil
	case !m.hasContent():
		done(nil)
		return nil
	}
	content, err := file.Open()
	if err != nil {
		done(f.damaged(err))
		return l.err()
	}
	l = l.inner(f, content)
	l.place, l.name, l.size = m.place, m.name, file.Size()
	read := func() {
		defer func() { _ = content.Close() }()
		done(w.guarded(func() error { return w.unpack(l, out) }))
	}
	if (f.parallelMembers || l.size >= 0 && l.size <= maxHandedOver) && w.tryWorker() {
		if !f.parallelMembers {
			l.in = buffered(l.in, l.size)
		}
		running.Go(func() {
			defer func() { <-w.workers }()
			read()
		})
	} else {
		read()
	}
	return l.err()
}

func (w *walk) tryWorker() bool {
	select {
	case w.workers <- struct{}{}:
		return true
	default:
		return false
	}
}

// buffered returns a reader that gives what in gave, its error too.
func buffered(in io.Reader, size int64) io.Reader {
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := content.ReadFrom(in)
	return io.MultiReader(content, failedReader{cmp.Or(err, io.EOF)})
}

func describe(archive string, file archives.FileInfo) (m member, encrypted bool) {
	m = member{place: archive + "!" + file.NameInArchive, name: file.NameInArchive, mode: file.Mode(), modified: file.ModTime(), target: file.LinkTarget, inArchive: true}
	switch header := file.Header.(type) {
	case *tar.Header:
		m.hardLink, m.owner = header.Typeflag == tar.TypeLink, owner{header.Uid, header.Gid, header.Uname, header.Gname}
	case zip.FileHeader:
		m.stored, encrypted = header.Method == zip.Store, header.Flags&1 != 0
		// zip marks what it read from a pipe as one.
		if m.mode&fs.ModeSymlink == 0 && header.UncompressedSize64 > 0 {
			m.mode, m.name = m.mode.Perm(), strings.TrimRight(m.name, "/")
		}
	}
	return m, encrypted
}
