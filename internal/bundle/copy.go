package bundle

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/flb-redact/flb-redact/internal/display"
)

// The originals' folders may have kept others out, and what is left in a log can still be private.
const folderMode = 0o700

var (
	errNoPaths    = errors.New("a copy needs the names of files or folders, and standard input has none")
	errOntoItself = errors.New("the copy would lie on its original; name another folder")
	errExists     = errors.New("its copy's name is taken, and nothing is replaced; remove that file, or name a new folder")
)

// Copy writes what Read writes to files under dir, with the layout and the formats of the paths.
// Names go through rename. A file's copy is whole or absent, and replaces nothing.
// It returns an error only if the whole run had to stop.
func (r Reader) Copy(ctx context.Context, paths []string, dir string, rename func(string) string) error {
	w := r.newWalk(ctx)
	defer w.stop(nil)
	w.rename = rename
	copyNames, err := namesUnderCommonFolder(paths)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, folderMode); err != nil {
		return fmt.Errorf("the folder for the copy: %w", display.WithoutPath(err))
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return fmt.Errorf("the folder for the copy: %w", display.WithoutPath(err))
	}
	defer func() { _ = root.Close() }()

	list := listing{walk: w}
	list.output, _ = root.Stat(".")
	for i, path := range paths {
		original, _ := os.Stat(path)
		if copied, _ := root.Stat(copyNames[i]); os.SameFile(original, copied) || os.SameFile(original, list.output) {
			w.fail(path, errOntoItself)
		} else if slices.Index(copyNames, copyNames[i]) == i {
			list.addOperand(path, copyNames[i])
		}
	}
	w.readAll(list.files, &folderCopy{walk: w, root: root, names: newNames(rename)})
	return context.Cause(w.ctx)
}

// namesUnderCommonFolder makes a/x.log and b/x.log of /logs/a/x.log and /logs/b/x.log. "." gives its members, as with cp.
func namesUnderCommonFolder(paths []string) ([]string, error) {
	if len(paths) == 0 || slices.Contains(paths, Stdin) {
		return nil, errNoPaths
	}
	names, common := make([]string, len(paths)), ""
	for i, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		holder := filepath.Dir(absolute)
		if base := filepath.Base(path); base == "." || base == ".." {
			holder = absolute
		}
		names[i], common = absolute, cmp.Or(common, holder)
		for inside, _ := filepath.Rel(common, holder); !filepath.IsLocal(inside); inside, _ = filepath.Rel(common, holder) {
			common = filepath.Dir(common)
		}
	}
	for i := range names {
		names[i], _ = filepath.Rel(common, names[i])
	}
	return names, nil
}

// A folderCopy is the container for files on the disk that are copied. One that fails holds up no other.
type folderCopy struct {
	*walk
	root  *os.Root
	names *names
}

func (c *folderCopy) add(m member) (io.Writer, func(error), error) {
	report := func(err error) { c.fail(m.place, err) }
	if m.mode == fs.ModeIrregular { // it could not be listed
		return io.Discard, report, nil
	}
	m, leftOut := c.names.assign(m)
	if leftOut != "" {
		c.Warn(m.place, leftOut)
		return io.Discard, report, nil
	}
	if m.mode.IsDir() {
		return io.Discard, report, inCopy(c.root.MkdirAll(m.name, folderMode))
	}
	if err := cmp.Or(inCopy(c.root.MkdirAll(path.Dir(m.name), folderMode)), c.checkFree(m.name)); err != nil {
		return nil, nil, err
	}
	if m.mode&fs.ModeSymlink != 0 {
		return io.Discard, report, inCopy(c.root.Symlink(m.target, m.name))
	}
	partial := path.Join(path.Dir(m.name), ".flb-redact-"+rand.Text()[:12]+".partial")
	file, err := c.root.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, m.mode.Perm())
	if err != nil {
		return nil, nil, inCopy(err)
	}
	out := bufio.NewWriterSize(copyWriter{file}, 32<<10)
	return out, func(err error) {
		if err == nil {
			err = cmp.Or(out.Flush(), inCopy(file.Sync()), inCopy(c.root.Chtimes(partial, m.modified, m.modified)))
		}
		if err = cmp.Or(err, inCopy(file.Close()), c.checkFree(m.name)); err == nil {
			err = inCopy(c.root.Rename(partial, m.name))
		}
		if err != nil {
			_ = c.root.Remove(partial)
			report(err)
		}
	}, nil
}

func (c *folderCopy) checkFree(name string) error {
	_, err := c.root.Lstat(name)
	switch {
	case err == nil:
		return errExists
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	return inCopy(err)
}

// inCopy keeps a full disk from being taken for a fault of the original.
func inCopy(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("writing its copy: %w", display.WithoutPath(err))
}

type copyWriter struct{ file *os.File }

func (w copyWriter) Write(data []byte) (int, error) {
	n, err := w.file.Write(data)
	return n, inCopy(err)
}
