package names

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// pattern is a user's name or glob.
type pattern struct {
	glob     string // in lower case, without separators
	keywords []string
}

func parsePatterns(option string, globs []string) (patterns []pattern, err error) {
	for i, glob := range globs {
		var w words
		w.split([]byte(glob[max(0, len(glob)-MaxLength):]))
		if w.count == 0 || len(glob) > MaxLength || strings.ContainsAny(glob, "[]$") {
			// The text is not quoted, since a slip could have put a secret there.
			return nil, fmt.Errorf("%s, item %d: want a name with a letter in it, such as unlock_word or *_word, of up to %d bytes", option, i+1, MaxLength)
		}
		patterns = append(patterns, pattern{squeeze([]byte(glob), "*?"), keywordsOf(&w)})
	}
	return patterns, nil
}

// keywordsOf gives both ends of the longest word, since a log may part what the user wrote as one word.
func keywordsOf(w *words) []string {
	const part = 4
	var all []string
	for n := range w.count {
		all = append(all, string(w.word(n)))
	}
	word := longest(all)
	if len(word) < 2*part-2 || word[0] >= 0x80 {
		return []string{word}
	}
	size := min(part, len(word)/2)
	return []string{word[:size], word[len(word)-size:]}
}

// squeeze keeps a name's letters and digits, in lower case, and some signs.
func squeeze(name []byte, signs string) string {
	var kept []byte
	for _, c := range name {
		if isLetter(c) || ascii.Digit[c] || strings.IndexByte(signs, c) >= 0 {
			kept = append(kept, ascii.Fold(c))
		}
	}
	return string(kept)
}

func (p pattern) matches(name []byte) bool {
	matched, _ := path.Match(p.glob, squeeze(name, "")) // only a bracket or a backslash makes a bad glob
	return matched
}

// matchesWhole takes all of a name, or all after its last dot: to allow token is not to allow access_token.
func (p pattern) matchesWhole(name []byte) bool {
	return p.matches(name) || p.matches(name[bytes.LastIndexByte(name, '.')+1:])
}

// matchesEnd takes any of a name's last words, as the built-in table does.
func (p pattern) matchesEnd(name []byte) bool {
	for start := range name {
		if startsWord(name, start) && p.matches(name[start:]) {
			return p.hasKeywordIn(name)
		}
	}
	return false
}

func (p pattern) hasKeywordIn(name []byte) bool {
	folded := string(ascii.AppendFold(nil, name))
	return slices.ContainsFunc(p.keywords, func(keyword string) bool { return strings.Contains(folded, keyword) })
}

// mayHold reports whether a word may be one of those of a name that matches.
func (p pattern) mayHold(word []byte) bool {
	return strings.ContainsAny(p.glob, "*?") || strings.Contains(p.glob, squeeze(word, ""))
}
