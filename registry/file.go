package registry

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flb-redact/flb-redact/internal/display"
)

// A file is one version of a file's content, and the entries that it gives.
type file struct {
	path    string
	info    fs.FileInfo
	text    string
	secret  *KubernetesSecret // in place of info and text, in a cluster
	entries []entry

	firstRead     time.Time // zero at start-up
	cutOfPrevious bool
	newTail       []Secret // what its last entry gives that the previous version did not
}

// parsed is a value that a parser found.
type parsed struct {
	name, value     string
	namespace       string // of the Kubernetes Secret in a file that holds it
	line            int
	otherWay        bool // how another common tool reads the entry before it
	fromEnvironment bool // Docker's bare NAME
}

// An entry is a value that was admitted.
type entry struct {
	name, value string
	written     string // the name before it was cleaned
	line        int32
	otherWay    bool
	refused     bool
	unvetted    bool
}

type format uint8

const (
	unknownFormat format = iota
	wholeFormat
	envFormat
	jsonFormat
	yamlFormat
)

var (
	errUnknownFormat = errors.New("the format goes by the name, which must end in .env, .json, .yaml or .yml, " +
		"or start with .env.; for files that hold one secret each, use secrets_dir")
	errNotText    = errors.New("this is not UTF-8 text: save the file as UTF-8")
	errFolder     = errors.New("this is a folder: use secrets_dir")
	errNotRegular = errors.New("this is not a regular file, so it cannot be read again")
)

func formatOf(path string) format {
	name := strings.ToLower(filepath.Base(path))
	switch ext := filepath.Ext(name); {
	case ext == ".json":
		return jsonFormat
	case ext == ".yaml" || ext == ".yml":
		return yamlFormat
	case ext == ".env" || strings.HasPrefix(name, ".env."):
		return envFormat
	}
	return unknownFormat
}

func (f format) parse(text string) ([]parsed, error) {
	if f == wholeFormat {
		return []parsed{{value: text}}, nil
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return nil, atLine(firstLineWith(text, func(line string) bool {
			return !utf8.ValidString(line) || strings.Contains(line, "\x00")
		}), errNotText)
	}
	switch f {
	case jsonFormat:
		return parseJSON(text)
	case yamlFormat:
		return parseYAML(text)
	default:
		return parseDotenv(text)
	}
}

// readText reads at most limit bytes, and returns errSourceTooLarge if there are more.
func readText(path string, limit int64) (string, fs.FileInfo, error) {
	// Without O_NONBLOCK, opening a named pipe waits for a writer.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", nil, display.WithoutPath(err)
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	switch {
	case err != nil:
		return "", nil, display.WithoutPath(err)
	case info.IsDir():
		return "", nil, errFolder
	case !info.Mode().IsRegular():
		return "", nil, errNotRegular
	case info.Size() > limit:
		return "", nil, errSourceTooLarge
	}
	var raw strings.Builder
	raw.Grow(int(info.Size()))
	if _, err := io.CopyBuffer(&raw, io.LimitReader(f, limit+1), make([]byte, min(info.Size()+1, 32<<10))); err != nil {
		return "", nil, display.WithoutPath(err)
	}
	if int64(raw.Len()) > limit {
		return "", nil, errSourceTooLarge
	}
	text, err := decodeText(raw.String())
	return text, info, err
}

// decodeText follows a byte order mark, and leaves other bytes as they are.
func decodeText(raw string) (string, error) {
	text, _, err := transform.String(textunicode.BOMOverride(transform.Nop), raw)
	return text, err
}

// admit names and checks what a parser found. base is the file's place in a folder source.
func (s *source) admit(found []parsed, base string) ([]entry, error) {
	kept := make([]entry, 0, len(found))
	sameEntry := 0 // where the readings of the present entry start in kept
	for _, p := range found {
		if !p.otherWay {
			sameEntry = len(kept)
		}
		name := joinName(base, joinName(p.namespace, p.name))
		if s.ignores(name) || p.namespace != "" && s.ignores(joinName(base, p.name)) {
			continue
		}
		written := joinName(s.prefix, name)
		secret, err := normalize(Secret{Name: written, Value: p.value})
		e := entry{name: secret.Name, value: secret.Value, written: written, line: int32(p.line), refused: errors.Is(err, ErrHoldsLabel)}
		repeats := slices.ContainsFunc(kept[sameEntry:min(len(kept), sameEntry+usualReadings)], func(other entry) bool { return other.value == e.value })
		switch {
		case e.value == "" || repeats || err != nil && p.otherWay:
		case err != nil && !e.refused:
			return nil, atLine(p.line, err)
		default:
			e.otherWay = len(kept) > sameEntry
			kept = append(kept, e)
		}
	}
	return kept, nil
}

// An entry has no more readings than this, unless it goes on for many lines.
const usualReadings = 32

// detach gives the entries text of their own. A value outlives its file, as an old value
// or in a cache, and a piece of the file's text would keep all of it, expired secrets included.
// What the previous version had is shared with it, so that a rotation costs only what changed.
func (f *file) detach(previous *file) {
	known := previous.positions()
	for i := range f.entries {
		e := &f.entries[i]
		renamed := e.written != e.name
		if at, ok := known[e.secret()]; ok {
			e.name, e.value = previous.entries[at].name, previous.entries[at].value
		} else if e.name = strings.Clone(e.name); len(f.text) > len(e.value)+2 { // else the file is this value and a line break
			e.value = strings.Clone(e.value)
		}
		if renamed {
			e.written = strings.Clone(e.written)
		} else {
			e.written = e.name
		}
	}
}

// positions says where each secret is among the entries. A nil file has none.
func (f *file) positions() map[Secret]int32 {
	if f == nil {
		return nil
	}
	positions := make(map[Secret]int32, len(f.entries))
	for i, e := range f.entries {
		positions[e.secret()] = int32(i)
	}
	return positions
}

// A lineError is a fault at a line of a file that is yet to be named.
type lineError struct {
	line int
	err  error
}

func atLine(line int, err error) error { return &lineError{line, err} }

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.err) }
func (e *lineError) Unwrap() error { return e.err }

func inFile(path string, err error) error {
	line := 0
	if at, ok := errors.AsType[*lineError](err); ok {
		line, err = at.line, at.err
	}
	return fmt.Errorf("%s: %w", place(path, line), err)
}

// place is path:line, quoted if a terminal would act on the path.
func place(path string, line int) string {
	if !utf8.ValidString(path) || strings.ContainsFunc(path, func(c rune) bool { return !unicode.IsPrint(c) }) {
		path = strconv.Quote(path)
	}
	if line == 0 {
		return path
	}
	return path + ":" + strconv.Itoa(line)
}

// firstLineWith returns 0 if no line matches.
func firstLineWith(text string, match func(line string) bool) int {
	n := 0
	for line := range strings.Lines(text) {
		if n++; match(line) {
			return n
		}
	}
	return 0
}
