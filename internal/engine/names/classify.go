package names

import (
	"bytes"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// entry is a name of the table.
type entry struct {
	kind Kind
	// separators has a bit for each letter that one may stand before. So no word of a name is ever
	// broken in a text, which is what lets the prefilter look for it.
	separators uint64
}

var (
	entries     = map[string]entry{}
	rolesByWord = map[string]Role{}
	askingWords = ascii.WordsOf(asking)
	commonWords = ascii.WordsOf(inAnyLog)
)

func init() {
	for kind, list := range table {
		for name := range strings.FieldsSeq(list) {
			var w words
			w.split([]byte(name))
			letters := string(w.join(0, w.count))
			entries[letters] = entry{kind, entries[letters].separators | w.separators(0, w.count)}
		}
	}
	for _, list := range table {
		for name := range strings.FieldsSeq(list) {
			if parts := strings.Split(name, "_"); len(parts) > 1 {
				for _, part := range parts {
					rolesByWord[part] |= Partial
				}
			}
		}
	}
	for role, list := range roles {
		for word := range strings.FieldsSeq(list) {
			rolesByWord[word] |= role
		}
	}
}

// Of returns what a name means by the built-in table alone.
func Of(name []byte) Meaning {
	if ascii.HasFold(name, 0, "checksum/") { // Helm's annotations
		return Meaning{Role: Describing}
	}
	name = name[max(0, len(name)-MaxLength):]
	var w words
	if w.split(name); w.count == 0 {
		return Meaning{}
	}
	m := Meaning{w.kind(), rolesByWord[string(w.word(w.count-1))] | rolesByWord[string(w.word(0))]&Partial}
	if m.Is(Value) && m.Kind == Unknown {
		if _, _, isKnown := w.ending(w.count); isKnown { // keyValues are pairs, and no neighbour's value
			m.Role &^= Value
		}
	}
	// That a name is a variable's is evidence: ids are not handed round in the environment, and credentials are.
	switch isVariable := bytes.IndexByte(name, '_') > 0 && ascii.Lower.Count(name) == 0; {
	case isVariable && m.Kind == Likely:
		m.Kind = Secret
	case isVariable && (m.Kind == VagueKey || m.Kind == BareKey):
		m.Kind = Random
	}
	return m
}

func ofWhole(name []byte) (Kind, bool) {
	var w words
	w.split(name[max(0, len(name)-MaxLength):])
	return w.lookUp(0, w.count)
}

// Counts reports whether any word of a name says that its value is a plain number, as in PORT_HTTP.
func Counts(name []byte) bool {
	var w words
	w.split(name[max(0, len(name)-MaxLength):])
	for n := range w.count {
		if rolesByWord[string(w.word(n))]&Counting != 0 {
			return true
		}
	}
	return false
}

// kind looks for a name of the table among the last words.
func (w *words) kind() Kind {
	const maxAfter = 3
	qualified := false // by a word of unknown sense, as in PASSWORD_ORDERS
	for end := w.count; end > 0 && end >= w.count-maxAfter; end-- {
		kind, start, ok := w.ending(end)
		switch role := rolesByWord[string(w.word(end-1))]; {
		case !ok && role&(Value|Holding) != 0:
			continue
		case !ok && role&(Describing|Counting) != 0:
			return Unknown
		case !ok:
			qualified = true
			continue
		case kind == Password || kind == Secret:
			return w.weigh(kind, start, end, qualified)
		case qualified:
			return Unknown
		case kind == VagueKey && start == 0:
			return BareKey
		}
		return kind
	}
	return Unknown
}

// weigh lets the words round a credential's name cast doubt on it.
func (w *words) weigh(kind Kind, start, end int, qualified bool) Kind {
	switch name := string(w.join(start, end)); {
	case qualified || w.count > 1 && askingWords.Has(w.word(0)):
		return Token
	case start > 0 && (name == "token" || name == "pass"):
		return Likely
	}
	return kind
}

// ending looks up the words before the nth, and returns where the name that it found starts.
func (w *words) ending(n int) (kind Kind, start int, ok bool) {
	const maxWords = 4
	for start = max(0, n-maxWords); start < n; start++ {
		if kind, ok = w.lookUp(start, n); ok {
			return kind, start, true
		}
	}
	last := w.word(n - 1)
	for _, name := range glued {
		if ascii.Has(last, len(last)-len(name), name) {
			return entries[name].kind, n - 1, true
		}
	}
	// Scripts without spaces put no boundary before the word for password.
	for from := 1; last[0] >= 0x80 && from < len(last); from++ {
		if e, ok := entries[string(last[from:])]; ok {
			return e.kind, n - 1, true
		}
	}
	return Unknown, 0, false
}

func (w *words) lookUp(from, to int) (Kind, bool) {
	e, ok := entries[string(w.join(from, to))]
	if !ok || w.separators(from, to)&^e.separators != 0 {
		return Unknown, false
	}
	return e.kind, true
}
