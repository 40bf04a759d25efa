package record

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/label"
)

const (
	maxFieldBytes  = 256
	metadataPrefix = "metadata:"
)

// path is the way from the top of the body or the metadata to a value.
type path struct {
	place Place
	steps []step
}

// step is an array's index or, if that is -1, a map's key.
type step struct {
	key   []byte
	index int
}

func (p *path) start(place Place) { p.place, p.steps = place, p.steps[:0] }
func (p *path) push(s step)       { p.steps = append(p.steps, s) }
func (p *path) pop()              { p.steps = p.steps[:len(p.steps)-1] }

// accessor writes the path into room as a record accessor. It reads no more of a key than fits,
// so that one long key over many matches costs nothing.
func (p *path) accessor(room []byte) []byte {
	field := room[:0]
	if p.place == InMetadata {
		field = append(field, metadataPrefix...)
	}
	field = append(field, '$')
	for i, s := range p.steps {
		if len(field) > maxFieldBytes {
			break
		}
		key := s.key[:min(len(s.key), maxFieldBytes)]
		switch {
		case s.index >= 0:
			field = append(strconv.AppendInt(append(field, '['), int64(s.index), 10), ']')
		case i == 0 && isIdentifier(key):
			field = append(field, key...)
		default:
			field = append(field, "['"...)
			for _, c := range key {
				if field = append(field, c); c == '\'' {
					field = append(field, c)
				}
			}
			field = append(field, "']"...)
		}
	}
	return cutField(field)
}

// isIdentifier reports whether Fluent Bit's accessors take key straight after the $.
func isIdentifier(key []byte) bool {
	for i, c := range key {
		letter := c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_'
		if !letter && (i == 0 || c < '-' || c > '9') {
			return false
		}
	}
	return len(key) > 0
}

// cutField cuts a field to its limit, and never inside a character or a label.
func cutField(field []byte) []byte {
	if len(field) <= maxFieldBytes {
		return field
	}
	end := maxFieldBytes
	for end > maxFieldBytes-utf8.UTFMax && !utf8.RuneStart(field[end]) {
		end--
	}
	// Contains is far quicker than LastIndex.
	if head := field[:min(len(field), end+len(label.Prefix)-1)]; bytes.Contains(head, []byte(label.Prefix)) {
		if start := bytes.LastIndex(head, []byte(label.Prefix)); start > 0 && bytes.IndexByte(field[start:end], ']') < 0 {
			end = start
		}
	}
	return field[:end]
}

var accessorStep = regexp.MustCompile(`^(?:\$([^\s\[\]'"$*]+)|\$?\['((?:[^']|'')*)'\]|\[(\d{1,9})\]|(\$?\[\*\]))`)

// These do not quote the text, where a slip could have put a secret.
var (
	errAccessor = errors.New("want a record accessor, such as $kubernetes['labels'], $items[0], $items[*]['id'] or metadata:$otlp")
	errWildcard = errors.New("['*'] is a key that is a star; for any key or element write [*]")
	errGlob     = errors.New("a key is matched as it is written, and is no glob; for any key write [*], and for names like *_word use sensitive_keys")
	errTag      = errors.New("$TAG is the tag, which is no field of a record; for a key of that name write $['TAG']")
	errSkipped  = errors.New("it can never match, since skip_fields leaves that field alone")
)

// ParseAccessor returns the fields that a record accessor names. Its Root is a Place.
func ParseAccessor(accessor string) (selector fields.Selector, err error) {
	rest, inMetadata := strings.CutPrefix(accessor, metadataPrefix)
	if inMetadata {
		selector.Root = int(InMetadata)
	}
	for first := true; first || rest != ""; first = false {
		match := accessorStep.FindStringSubmatch(rest)
		if match == nil || first != (rest[0] == '$') {
			return selector, errAccessor
		}
		next := fields.Step{Key: match[1] + strings.ReplaceAll(match[2], "''", "'"), Index: fields.ByKey}
		if index, err := strconv.Atoi(match[3]); err == nil {
			next.Index = index
		} else if match[4] != "" {
			next.Index = fields.Any
		} else if next.Key == "*" {
			return selector, errWildcard
		}
		selector.Path, rest = append(selector.Path, next), rest[len(match[0]):]
	}
	return selector, nil
}

// checkSlips refuses what could name a key, but far more likely does not mean to. It is for options where a miss is a leak, or goes unnoticed.
func checkSlips(accessor string, selector fields.Selector) error {
	if accessor == "$TAG" || strings.HasPrefix(accessor, "$TAG[") {
		return errTag
	}
	for _, s := range selector.Path {
		if strings.Contains(s.Key, "*") {
			return errGlob
		}
	}
	return nil
}

// skips reports whether outer leaves alone every field that inner names.
func skips(outer, inner fields.Selector) bool {
	return outer.Flags == fields.Skipped && outer.Root == inner.Root && len(outer.Path) <= len(inner.Path) &&
		slices.EqualFunc(outer.Path, inner.Path[:len(outer.Path)], func(a, b fields.Step) bool { return a == b || a.Index == fields.Any })
}
