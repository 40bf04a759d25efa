package registry

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flb-redact/flb-redact/internal/display"
)

var (
	errNoEntries  = errors.New("holds no secrets (empty values, certificates and public keys are none)")
	errNoVariable = errors.New("no variable of that name is set, or it is empty (write NAME, not ${NAME} or a value)")
	errBrokenLink = errors.New("the link leads nowhere")
)

// A reading is one pass over a source. A file that fails keeps its previous
// version, so that one bad file in a folder does not hold up its siblings.
type reading struct {
	*source
	now      time.Time
	previous map[string]*file
	budget   int64 // bytes left of the source's limit

	found   []*file
	visited []string
	ignored bool  // so the source is not empty by mistake
	fault   error // the first file that failed
}

// read returns an error if the whole reading is of no use. room is how many entries the other sources leave.
func (s *source) read(now time.Time, room int) (*reading, error) {
	r := &reading{source: s, now: now, previous: make(map[string]*file, len(s.files)), budget: maxSourceBytes}
	for _, f := range s.files {
		r.previous[f.path] = f
	}
	var err error
	switch s.kind {
	case fileSource:
		err = r.readFile(s.location, "", formatOf(s.location))
	case dirSource:
		err = r.readDir(s.location, "", nil)
	case envSource:
		r.readEnv()
	case clusterSource:
		if s.cluster == nil {
			return r, inFile(s.name, errNoCluster)
		}
		r.readCluster(room)
		return r, nil
	}
	empty := !r.ignored && !slices.ContainsFunc(r.found, func(f *file) bool { return len(f.entries) > 0 })
	switch {
	case s.optional && (err == nil || errors.Is(err, fs.ErrNotExist)):
		return r, nil
	case err == nil && !empty:
		return r, nil
	case err == nil && r.fault != nil:
		return r, r.fault
	case err == nil && s.kind == envSource:
		err = errNoVariable
	case err == nil:
		err = errNoEntries
	case !errors.Is(err, fs.ErrNotExist):
		return r, inFile(s.name, err)
	}
	return r, fmt.Errorf("%w; list it in secrets_optional if that is expected", inFile(s.name, err))
}

func (r *reading) readFile(path, base string, format format) error {
	limit := r.budget
	if format == wholeFormat {
		limit = min(limit, 2*maxValueBytes+16) // UTF-16 takes twice the room
	}
	text, info, err := readText(path, limit)
	if errors.Is(err, errSourceTooLarge) && limit < r.budget {
		return errValueTooLong
	} else if err != nil {
		return err
	}
	r.budget -= info.Size()

	previous := r.previous[path]
	if previous != nil && previous.text == text && len(previous.entries) > 0 {
		previous.info = info
		r.found = append(r.found, previous)
		return nil
	}
	f := &file{path: path, info: info, text: text, firstRead: r.now}
	f.cutOfPrevious = f.isCutOf(previous)
	found, err := format.parse(text)
	if err != nil {
		return err
	}
	for i := range found {
		if found[i].fromEnvironment {
			found[i].value = os.Getenv(found[i].name)
		}
	}
	if err := r.add(f, found, base); err != nil {
		return err
	}
	f.detach(previous)
	f.newTail = f.tailWithout(previous)
	return nil
}

func (r *reading) add(f *file, found []parsed, base string) (err error) {
	r.ignored = r.ignored || slices.ContainsFunc(found, func(e parsed) bool { return r.ignores(joinName(base, e.name)) })
	if f.entries, err = r.admit(found, base); err == nil {
		r.found = append(r.found, f)
	}
	return err
}

// readDir follows links, as a kubelet's mount is made of them; parents stops it at a loop.
func (r *reading) readDir(dir, base string, parents []fs.FileInfo) error {
	info, err := os.Stat(dir)
	switch {
	case err != nil:
		return display.WithoutPath(err)
	case !info.IsDir():
		return errors.New("this is not a folder: use secrets_file, or name the folder that holds it")
	case slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }):
		return nil
	}
	r.visited = append(r.visited, dir)
	children, err := os.ReadDir(dir)
	if err != nil {
		return display.WithoutPath(err)
	}
	for _, child := range children {
		if isClutter(child.Name()) {
			continue
		}
		path := filepath.Join(dir, child.Name())
		err := r.readChild(path, base, child, append(parents, info))
		switch {
		case errors.Is(err, errSourceTooLarge), errors.Is(err, errTooManySecrets):
			return err
		case len(r.found) > MaxSecrets:
			return errTooManySecrets
		case err != nil && !errors.Is(err, fs.ErrNotExist): // else it was removed just now
			r.keepPrevious(path, err)
		}
	}
	return nil
}

func (r *reading) readChild(path, base string, child fs.DirEntry, parents []fs.FileInfo) error {
	name, mode := joinName(base, child.Name()), child.Type()
	if mode&fs.ModeSymlink != 0 {
		r.visited = append(r.visited, path)
		info, err := os.Stat(path)
		switch {
		case err != nil && r.ignores(name):
			return nil
		case err != nil:
			return linkError(path, err)
		}
		mode = info.Mode()
	}
	switch {
	case mode.IsDir() && r.ignores(name+"."), !mode.IsDir() && r.ignores(name):
		r.ignored = true
		return nil
	case mode.IsDir():
		return r.readDir(path, name, parents)
	case !mode.IsRegular():
		return nil
	case formatOf(path) == envFormat:
		return r.readFile(path, base, envFormat)
	}
	return r.readFile(path, name, wholeFormat)
}

// linkError passes over the link of a removed key, which the kubelet deletes only after its swap.
func linkError(path string, err error) error {
	target, readErr := os.Readlink(path)
	if errors.Is(err, fs.ErrNotExist) && readErr == nil && !strings.HasPrefix(target, "..data/") {
		return errBrokenLink
	}
	return display.WithoutPath(err)
}

// isClutter recognises the kubelet's own entries, and what file systems and editors leave.
func isClutter(name string) bool {
	swapFile, _ := path.Match(".*.sw[a-px]", name)
	return swapFile || strings.HasPrefix(name, "..") || strings.HasPrefix(name, ".#") ||
		name == ".git" || name == ".gitignore" || name == ".DS_Store" || name == "lost+found"
}

func (r *reading) keepPrevious(path string, err error) {
	if r.fault == nil {
		r.fault = inFile(path, err)
	}
	for _, f := range r.files {
		if f.path == path || strings.HasPrefix(f.path, path+string(filepath.Separator)) {
			r.found = append(r.found, f)
		}
	}
}

// readEnv takes each variable as a file of its own.
func (r *reading) readEnv() {
	for _, name := range matchingVariables(r.location) {
		f := &file{path: "$" + name, text: os.Getenv(name), firstRead: r.now}
		if previous := r.previous[f.path]; previous != nil && previous.text == f.text && len(previous.entries) > 0 {
			r.found = append(r.found, previous)
		} else if err := r.add(f, []parsed{{name: name, value: f.text}}, ""); err != nil {
			r.keepPrevious(f.path, err)
		}
	}
}

func matchingVariables(pattern string) []string {
	var names []string
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if matched, _ := path.Match(pattern, name); matched {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// isVariableValue also finds a piece between commas, since they split an option's value.
func isVariableValue(text string) bool {
	return slices.ContainsFunc(os.Environ(), func(variable string) bool {
		_, value, _ := strings.Cut(variable, "=")
		return slices.Contains(strings.Split(strings.TrimSpace(value), ","), text)
	})
}
