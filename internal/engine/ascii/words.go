package ascii

import "strings"

const longestWord = 32

// Words is a set of words that ignores letter case.
type Words struct {
	members map[string]struct{}
	// lengths has a bit for each member's length, under its first byte. It spares most other words the map.
	lengths [32]uint32
}

// WordsOf returns the set of the lower-case words in a list with spaces.
func WordsOf(list string) *Words {
	words := &Words{members: map[string]struct{}{}}
	for word := range strings.FieldsSeq(list) {
		words.members[word] = struct{}{}
		words.lengths[word[0]%32] |= 1 << (len(word) % 32)
	}
	return words
}

// Has reports whether word is a member. It does not allocate.
func (w *Words) Has(word []byte) bool {
	if len(word) == 0 || len(word) > longestWord || w.lengths[word[0]%32]>>(len(word)%32)&1 == 0 {
		return false
	}
	var folded [longestWord]byte
	_, ok := w.members[string(AppendFold(folded[:0], word))]
	return ok
}
