package decode

import (
	"bytes"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/escape"
)

// characters is a list of single characters: [h, V, 7], ['h', 'V', '7'], or what od -c prints.
// Any of them may be a separator too, so the gap after the clue's first is what is expected between all.
type characters struct{}

var characterGap = ascii.Space.With(`,;"'`)

func (c characters) fits(text []byte, clue int) bool {
	if ascii.Alnum.At(text, clue+1) {
		return false
	}
	o := sample(TokenCount)
	c.read(&o, text, clue, clue)
	return o.reached
}

func (c characters) start(text []byte, clue, floor int) int {
	for start := floor; start < clue; start++ {
		o := output{mode: reaching, goal: clue}
		if startsWord(text, start) {
			if c.read(&o, text, start, clue); o.reached {
				return start
			}
		}
	}
	return clue
}

func (characters) read(o *output, text []byte, at, clue int) (end int) {
	first, ok := character(text, clue)
	second, _ := skipGap(text, first.end, characterGap)
	if !ok || second == first.end {
		return at
	}
	gap := text[first.end:second]
	it, ok := character(text, at)
	for end = at; ok; {
		for _, c := range it.bytes[:it.size] {
			if !o.put(c, at, it.end) {
				return it.end
			}
		}
		if end, ok = it.end, false; bytes.HasPrefix(text[end:], gap) {
			at = end + len(gap)
			it, ok = character(text, at)
		}
		// A space is an item only if the gap follows it too, and not more indentation.
		if !ok || characterGap[it.bytes[0]] && !bytes.HasPrefix(text[it.end:], gap) {
			at, it, ok = characterAfterAnyGap(o, text, end)
		}
	}
	return end
}

// characterAfterAnyGap is for a list that goes on in another line, or that quotes one item in another way.
func characterAfterAnyGap(o *output, text []byte, end int) (at int, it item, ok bool) {
	at, breaksLine := skipGap(text, end, characterGap)
	if breaksLine {
		at = octals.pastOffset(o, text, at)
	} else if quoted := text[end:at]; bytes.Contains(quoted, []byte(`"'"`)) { // Python's
		at = end + bytes.Index(quoted, []byte(`"'"`)) + 1
	}
	it, ok = character(text, at)
	return at, it, ok && at > end
}

// character reads one that no letter or digit follows. od -c gives a byte that is not ASCII in octal.
func character(text []byte, at int) (it item, ok bool) {
	if at >= len(text) {
		return item{end: at}, false
	}
	if it, ok = octalItem(text, at); ok && it.bytes[0] >= utf8.RuneSelf {
		return it, true
	}
	_, size := utf8.DecodeRune(text[at:])
	it = item{size: uint8(size), end: at + size}
	copy(it.bytes[:], text[at:it.end])
	// A backslash before a space or a comma is an item, and no escape.
	if c := ascii.Byte(text, at+1); text[at] == '\\' && c != ' ' && c != ',' {
		reading := escape.Layered(text, at, escape.MaxDepth)
		it.size, it.end = uint8(copy(it.bytes[:], reading.Bytes())), reading.End
	}
	return it, it.size > 0 && !ascii.Alnum.At(text, it.end)
}
