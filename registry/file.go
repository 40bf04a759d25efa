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
)

// A file is one version of a file's content, and the entries that it gives.
type file struct {
	path    string
	info    fs.FileInfo
	text    string
	entries []entry

	firstRead     time.Time // zero at start-up
	cutOfPrevious bool
	newTail       []Secret // what its last entry gives that the previous version did not
}

// An entry is a value that a parser found.
type entry struct {
	name, value string
	line        int
	otherWay    bool // how another common tool reads the entry before it

	written  string // the name before it was cleaned
	refused  bool
	unvetted bool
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

func (f format) parse(text string) ([]entry, error) {
	if f == wholeFormat {
		return []entry{{value: text}}, nil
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
		return "", nil, withoutPath(err)
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	switch {
	case err != nil:
		return "", nil, withoutPath(err)
	case info.IsDir():
		return "", nil, errFolder
	case !info.Mode().IsRegular():
		return "", nil, errNotRegular
	case info.Size() > limit:
		return "", nil, errSourceTooLarge
	}
	raw, err := io.ReadAll(io.LimitReader(f, limit+1))
	if err != nil {
		return "", nil, withoutPath(err)
	}
	if int64(len(raw)) > limit {
		return "", nil, errSourceTooLarge
	}
	text, err := decodeText(raw)
	return text, info, err
}

// decodeText follows a byte order mark, and leaves other bytes as they are.
func decodeText(raw []byte) (string, error) {
	text, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), raw)
	return string(text), err
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// admit names and checks what a parser found. base is the file's place in a folder source.
func (s *source) admit(found []entry, base string) ([]entry, error) {
	kept := found[:0]
	sameEntry := 0 // where the readings of the present entry start in kept
	for _, e := range found {
		if !e.otherWay {
			sameEntry = len(kept)
		}
		name := joinName(base, e.name)
		if s.ignores(name) {
			continue
		}
		e.written = joinName(s.prefix, name)
		secret, err := normalize(Secret{Name: e.written, Value: e.value})
		e.name, e.value, e.refused = secret.Name, secret.Value, errors.Is(err, ErrHoldsLabel)
		repeats := slices.ContainsFunc(kept[sameEntry:], func(other entry) bool { return other.value == e.value })
		switch {
		case e.value == "" || repeats || err != nil && e.otherWay:
		case err != nil && !e.refused:
			return nil, atLine(e.line, err)
		default:
			e.otherWay = len(kept) > sameEntry
			kept = append(kept, e)
		}
	}
	return kept, nil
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
