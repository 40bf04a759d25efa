package names

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"
)

// Classifier is the built-in table with a user's own names. It is safe for concurrent use.
type Classifier struct {
	sensitive, allowed []pattern
	seed               maphash.Seed
	// memo holds a name's meaning in its two low bytes and the rest of its hash above them. Logs repeat few names.
	memo [1 << 14]atomic.Uint64
}

// NewClassifier takes the names or globs of the options sensitive_keys and allow_keys.
func NewClassifier(sensitive, allowed []string) (c *Classifier, err error) {
	c = &Classifier{seed: maphash.MakeSeed()}
	if c.sensitive, err = parsePatterns("sensitive_keys", sensitive); err == nil {
		c.allowed, err = parsePatterns("allow_keys", allowed)
	}
	return c, err
}

// Of returns what a name means.
func (c *Classifier) Of(name []byte) Meaning { return c.recall(name, false) }

// recall works out what a name means once. Asked of the whole name, it has the role Partial unless the table has just that.
func (c *Classifier) recall(name []byte, whole bool) Meaning {
	hash := maphash.Bytes(c.seed, name)
	if whole {
		hash = ^hash
	}
	slot := &c.memo[hash%uint64(len(c.memo))]
	if known := slot.Load(); known>>16 == hash>>16 {
		return Meaning{Kind(known >> 8), Role(known)}
	}
	m := Meaning{Role: Partial}
	if !whole {
		m = c.classify(name)
	} else if kind, ok := c.classifyWhole(name); ok {
		m = Meaning{Kind: kind}
	}
	slot.Store(hash>>16<<16 | uint64(m.Kind)<<8 | uint64(m.Role))
	return m
}

func (c *Classifier) classify(name []byte) Meaning {
	m := Of(name)
	name = name[max(0, len(name)-MaxLength):]
	if slices.ContainsFunc(c.allowed, func(p pattern) bool { return p.matchesWhole(name) }) {
		return Meaning{Role: m.Role | Allowed}
	}
	if slices.ContainsFunc(c.sensitive, func(p pattern) bool { return p.matchesEnd(name) }) {
		m.Kind = Sensitive
	}
	if slices.ContainsFunc(c.sensitive, func(p pattern) bool { return p.hasKeywordIn(name) || p.mayHold(name) }) || slices.ContainsFunc(c.allowed, func(p pattern) bool { return p.mayHold(name) }) {
		m.Role |= Partial
	}
	return m
}

// OfWords returns the kind of a name of several words, such as "API key", if it is known with nothing before it.
func (c *Classifier) OfWords(name []byte) (Kind, bool) {
	m := c.recall(name, true)
	return m.Kind, !m.Is(Partial)
}

func (c *Classifier) classifyWhole(name []byte) (Kind, bool) {
	m := c.Of(name)
	if m.Is(Allowed) || m.Kind == Sensitive {
		own := slices.ContainsFunc(c.sensitive, func(p pattern) bool { return p.matches(name) })
		return m.Kind, own || m.Is(Allowed)
	}
	return ofWhole(name)
}

// HasAllowed reports whether any name can be Allowed.
func (c *Classifier) HasAllowed() bool { return len(c.allowed) > 0 }

// Keywords returns texts in lower case, one of which is in every name of the wanted kinds.
func (c *Classifier) Keywords(wanted func(Kind) bool) (keywords []string) {
	var list []string
	for kind, names := range table {
		if kind != Unknown && wanted(kind) {
			list = append(list, strings.Fields(names)...)
		}
	}
	// Short names come first, so that key serves for api_key too.
	slices.SortFunc(list, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	for _, name := range list {
		if !slices.ContainsFunc(keywords, func(keyword string) bool { return strings.Contains(name, keyword) }) {
			words := strings.Split(name, "_")
			rare := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return len(word) < 3 || commonWords.Has([]byte(word)) })
			if len(rare) == 0 {
				rare = words
			}
			keywords = append(keywords, longest(rare))
		}
	}
	for _, p := range c.sensitive {
		keywords = append(keywords, p.keywords...)
	}
	return keywords
}

func longest(words []string) string {
	return slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
}
