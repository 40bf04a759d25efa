package bundle

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

var errReadsOutput = errors.New("the output goes to this same file")

// A diskFile is a member that is on the disk. Its place is its path.
type diskFile struct {
	member
	size int64 // -1 for a stream
	err  error // to be reported in its turn
}

// A listing finds the files first, so that their size is known and a copy is never read back.
type listing struct {
	*walk
	output fs.FileInfo // the report's file, or the copy's folder
	files  []diskFile
}

// addOperand follows a link, since the user named it. name is that of its copy.
func (l *listing) addOperand(path, name string) {
	info, err := os.Stat(path)
	if path == Stdin {
		stdin, _ := l.Stdin.(*os.File)
		if info, err = stdin.Stat(); err != nil {
			l.files = append(l.files, diskFile{place: path, size: -1})
			return
		}
	}
	switch {
	case err != nil:
	case info.IsDir() && path != Stdin:
		if resolved, err := filepath.EvalSymlinks(path); err != nil {
			l.addFailure(path, err)
		} else if resolved, err = filepath.Abs(resolved); err != nil {
			l.addFailure(path, err)
		} else {
			l.addFolder(root{resolved, name}, path, name, info)
		}
		return
	case info.Mode().IsRegular() && os.SameFile(info, l.output):
		err = errReadsOutput
	default:
		l.addFile(path, name, info)
		return
	}
	l.addFailure(path, err)
}

func (l *listing) addFailure(path string, err error) {
	l.files = append(l.files, diskFile{place: path, mode: fs.ModeIrregular, err: err})
}

func (l *listing) addFile(path, name string, info fs.FileInfo) {
	f := diskFile{place: path, name: name, mode: info.Mode().Perm(), modified: info.ModTime(), size: -1}
	if info.Mode().IsRegular() {
		f.size = info.Size()
	}
	l.files = append(l.files, f)
}

// A root is a folder that the user named: where it really is, and the name of its copy.
type root struct{ resolved, name string }

func (l *listing) addFolder(top root, path, name string, info fs.FileInfo) {
	children, err := os.ReadDir(path)
	if err != nil {
		l.addFailure(path, err)
	} else if len(children) == 0 && name != "" { // else its members make it, and show its name
		l.files = append(l.files, diskFile{place: path, name: name, mode: info.Mode()})
	}
	for _, child := range children {
		// Not filepath.Join, which would take a ".." after a link for the link's own folder.
		path, name := strings.TrimSuffix(path, "/")+"/"+child.Name(), filepath.Join(name, child.Name())
		switch info, err := child.Info(); {
		case err != nil:
			l.addFailure(path, err)
		case os.SameFile(info, l.output):
		case info.IsDir():
			l.addFolder(top, path, name, info)
		case info.Mode().IsRegular():
			l.addFile(path, name, info)
		case info.Mode()&fs.ModeSymlink != 0:
			l.addLink(top, path, name)
		default:
			l.Warn(path, "left out: it is a pipe, a socket or a device")
		}
	}
}

// addLink reads nothing twice. It follows a link out of the folder only to a file, as in /var/log/containers,
// and never into a copy: that is to be shared, and an unpacked bundle's links could name any file of this machine.
func (l *listing) addLink(top root, path, name string) {
	info, err := os.Stat(path)
	var target string
	if err == nil {
		target, err = filepath.EvalSymlinks(path)
	}
	if err == nil {
		target, err = filepath.Abs(target)
	}
	inside, _ := filepath.Rel(top.resolved, target)
	switch {
	case errors.Is(err, fs.ErrPermission):
		l.addFailure(path, err)
	case err != nil:
		l.Warn(path, "left out: the link leads nowhere")
	case filepath.IsLocal(inside):
		target, _ = filepath.Rel(filepath.Dir(name), filepath.Join(top.name, inside))
		l.files = append(l.files, diskFile{place: path, name: name, mode: fs.ModeSymlink, target: target})
	case l.rename == nil && info.Mode().IsRegular() && !os.SameFile(info, l.output):
		l.addFile(path, name, info)
	default:
		l.Warn(path, "left out: the link leads out of the folder; name it to have it read")
	}
}

func totalSize(files []diskFile) (total int64) {
	for _, f := range files {
		if f.size < 0 {
			return 0
		}
		total += f.size
	}
	return total
}

func (w *walk) readFile(f diskFile, out io.Writer) error {
	if f.err != nil || !f.hasContent() {
		return f.err
	}
	m := &meter{walk: w}
	l := layer{meter: m, place: f.place, name: f.place, size: f.size, in: meteredReader{m, 0, w.Stdin}}
	if f.place != Stdin {
		file, err := os.Open(f.place)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		if l.in = (meteredReader{m, 0, file}); f.size >= 0 {
			l.whole = io.NewSectionReader(meteredFile{m, file}, 0, f.size)
		}
	}
	return w.unpack(l, out)
}
