// Package ascii holds the sets of bytes that rules are written in.
package ascii

const (
	digits = "0123456789"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// Set says of each byte whether it is a member.
type Set [256]bool

// The sets that several rules share.
var (
	Digit     = Of(digits)
	Lower     = Of(lower)
	Upper     = Of(upper)
	Letter    = Of(lower + upper)
	Alnum     = Letter.With(digits)
	Hex       = Digit.With("abcdefABCDEF")
	Base64    = Alnum.With("+/")
	Base64URL = Alnum.With("-_")
	Space     = Of(" \t\n\v\f\r")
	Blank     = Of(" \t")
	Quote     = Of("\"'`")
)

// Of returns the set of the given bytes.
func Of(members string) *Set { return new(Set).With(members) }

// Where returns the set of the bytes that pass a test.
func Where(test func(byte) bool) *Set {
	set := new(Set)
	for c := range set {
		set[c] = test(byte(c))
	}
	return set
}

// With returns a copy with more members.
func (s *Set) With(members string) *Set {
	wider := *s
	for i := range len(members) {
		wider[members[i]] = true
	}
	return &wider
}

// At reports whether text has a member at i, which may be out of range.
func (s *Set) At(text []byte, i int) bool { return uint(i) < uint(len(text)) && s[text[i]] }

// Skip returns the end of the run of at most limit members that starts at i.
func (s *Set) Skip(text []byte, i, limit int) int {
	for end := i + min(limit, len(text)-i); i < end && s[text[i]]; {
		i++
	}
	return i
}

// SkipBack returns the start of the run of at most limit members that ends at i.
func (s *Set) SkipBack(text []byte, i, limit int) int {
	for start := max(0, i-limit); i > start && s[text[i-1]]; {
		i--
	}
	return i
}

// All reports whether text holds only members.
func (s *Set) All(text []byte) bool { return s.Skip(text, 0, len(text)) == len(text) }

// Count returns how many of text's bytes are members.
func (s *Set) Count(text []byte) (n int) {
	for _, c := range text {
		if s[c] {
			n++
		}
	}
	return n
}

// Fold returns c in lower case.
func Fold(c byte) byte {
	if c-'A' < 26 {
		return c | 0x20
	}
	return c
}

// AppendFold appends text in lower case. Unlike bytes.ToLower, it keeps every offset.
func AppendFold(dst, text []byte) []byte {
	for _, c := range text {
		dst = append(dst, Fold(c))
	}
	return dst
}

// Has reports whether text spells word at i, which may be out of range.
func Has(text []byte, i int, word string) bool {
	return i >= 0 && i <= len(text)-len(word) && string(text[i:i+len(word)]) == word
}

// HasFold is Has in any letter case, for a word in lower case.
func HasFold(text []byte, i int, word string) bool {
	if i < 0 || i > len(text)-len(word) {
		return false
	}
	for j, c := range text[i : i+len(word)] {
		if Fold(c) != word[j] {
			return false
		}
	}
	return true
}

// Byte returns text[i], or 0 if i is out of range.
func Byte(text []byte, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}
