package decode

import (
	"slices"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/escape"
)

// characters is a list of single characters: [h, V, 7], ['h', 'V', '7'], or what od -c prints.
// Any of them may be a separator too, so the usual one of the clue's gaps is what is expected between all.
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
	gap := usualGap(text, clue)
	if len(gap) == 0 {
		return at
	}
	it, ok := character(text, at, gap)
	for end = at; ok; {
		for _, c := range it.bytes[:it.size] {
			if !o.put(c, at, it.end) {
				return it.end
			}
		}
		if end, ok = it.end, false; startsWithGap(text[end:], gap) {
			at = end + len(gap)
			it, ok = character(text, at, gap)
		}
		// A space is an item only if the gap follows it too, and not more indentation.
		if !ok || characterGap[it.bytes[0]] && !startsWithGap(text[it.end:], gap) {
			var breaksLine bool
			if at, breaksLine = skipGap(text, end, characterGap); breaksLine {
				at = octals.pastOffset(o, text, at)
			}
			it, ok = character(text, at, gap)
			ok = ok && at > end
		}
	}
	return end
}

// usualGap is the shortest that comes twice, since a bracket has a shorter one after it, and an item that is a separator hides in a longer one.
func usualGap(text []byte, at int) []byte {
	gaps := make([][]byte, 0, TokenCount-1)
	for len(gaps) < cap(gaps) {
		it, ok := character(text, at, nil)
		if at, _ = skipGap(text, it.end, characterGap); !ok || at == it.end {
			break
		}
		gaps = append(gaps, text[it.end:at])
	}
	slices.SortFunc(gaps, func(a, b []byte) int { return len(a) - len(b) })
	for i := 1; i < len(gaps); i++ {
		if len(gaps[i]) == len(gaps[i-1]) {
			return gaps[i]
		}
	}
	return nil
}

// startsWithGap takes one quote for the other, as Python does round "'".
func startsWithGap(text, gap []byte) bool {
	return len(text) >= len(gap) && slices.EqualFunc(text[:len(gap)], gap, func(a, b byte) bool { return a == b || ascii.Quote[a] && ascii.Quote[b] })
}

// character reads one that no letter or digit follows. od -c gives a byte that is not ASCII in octal.
func character(text []byte, at int, gap []byte) (it item, ok bool) {
	if at >= len(text) {
		return item{end: at}, false
	}
	if it, ok = octalItem(text, at); ok && it.bytes[0] >= utf8.RuneSelf {
		return it, true
	}
	_, size := utf8.DecodeRune(text[at:])
	it = item{size: uint8(size), end: at + size}
	copy(it.bytes[:], text[at:it.end])
	// A backslash before a space or a comma is an item, and no escape. The one in "\\" escapes no quote.
	if c := ascii.Byte(text, at+1); text[at] == '\\' && c != ' ' && c != ',' {
		for depth := 1; depth <= escape.MaxDepth && (depth == 1 || gap == nil || !startsWithGap(text[it.end:], gap)); depth++ {
			reading := escape.Layered(text, at, depth)
			it.size, it.end = uint8(copy(it.bytes[:], reading.Bytes())), reading.End
		}
	}
	return it, it.size > 0 && !ascii.Alnum.At(text, it.end)
}
