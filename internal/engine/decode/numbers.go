package decode

import (
	"slices"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// numbers is a list of numbers that stand for bytes. It may be laid out as a dump.
type numbers struct {
	// item reads one, which no letter or digit follows.
	item func(text []byte, at int) (item item, ok bool)
	gap  *ascii.Set
	// offsetDigits is the fewest digits that tell the offset at the start of a dump's row from an item.
	offsetDigits int
}

// item is the bytes that a number stands for.
type item struct {
	bytes [utf8.UTFMax]byte
	size  uint8
	// apart is set if each byte has its own two digits, in order.
	apart bool
	end   int
}

var (
	decimalGap = ascii.Space.With(`,;"'|`)
	hexGap     = decimalGap.With(":-")

	decimals  = numbers{decimalItem, decimalGap, 6} // [104 86], [71, -61]
	octals    = numbers{octalItem, decimalGap, 6}   // od -b, %o
	hexBytes  = numbers{hexByteItem, hexGap, 4}     // 68 56, 0x68, 68:56, hexdump -C
	hexGroups = numbers{hexGroupItem, ascii.Space, 5}
	hexWords  = numbers{hexWordItem, ascii.Space, 5}

	hexQuads     = numbers{hexQuadItem, ascii.Space, 7}     // xxd -g4
	swappedQuads = numbers{swappedQuadItem, ascii.Space, 7} // xxd -e, od -tx4
	octalWords   = numbers{octalWordItem, ascii.Space, 7}   // od
)

// digits reads a whole word of up to most digits.
func digits(text []byte, at, most int, base rune) (value rune, end int, ok bool) {
	for end = at; end-at < most && ascii.Hex.At(text, end) && rune(nibble(text[end])) < base; end++ {
		value = value*base + rune(nibble(text[end]))
	}
	return value, end, end > at && !ascii.Alnum.At(text, end)
}

// decimalItem takes a signed byte, as Java has them, and a character's code.
func decimalItem(text []byte, at int) (it item, ok bool) {
	var value rune
	if text[at] == '-' {
		value, it.end, ok = digits(text, at+1, 3, 10)
		return item{bytes: [4]byte{byte(-value)}, size: 1, end: it.end}, ok && value <= 128
	}
	value, it.end, ok = digits(text, at, 5, 10)
	if it.bytes[0], it.size = byte(value), 1; value > 0xff {
		it.size = uint8(utf8.EncodeRune(it.bytes[:], value))
	}
	return it, ok && (text[at] != '0' || it.end == at+1)
}

func octalItem(text []byte, at int) (item, bool) {
	value, end, ok := digits(text, at, 4, 8)
	return item{bytes: [4]byte{byte(value)}, size: 1, end: end}, ok && value <= 0xff && end-at >= 2
}

func hexByteItem(text []byte, at int) (item, bool) {
	fewest := 2
	if ascii.HasFold(text, at, "0x") {
		at, fewest = at+2, 1
	}
	value, end, ok := digits(text, at, 2, 16)
	return item{bytes: [4]byte{byte(value)}, size: 1, end: end}, ok && end-at >= fewest
}

// hexGroupItem reads two bytes as xxd and tcpdump print them, or the odd one at the end.
func hexGroupItem(text []byte, at int) (item, bool) {
	value, end, ok := digits(text, at, 4, 16)
	if ok = ok && ascii.Byte(text, end) != ':'; end-at == 2 {
		return item{bytes: [4]byte{byte(value)}, size: 1, end: end}, ok && !ascii.Hex.At(text, end+1)
	}
	return item{bytes: [4]byte{byte(value >> 8), byte(value)}, size: 2, apart: true, end: end}, ok && end-at == 4
}

// hexWordItem reads two bytes as hexdump and od -x print them: the second one first.
func hexWordItem(text []byte, at int) (item, bool) {
	it, ok := hexGroupItem(text, at)
	return item{bytes: [4]byte{it.bytes[1], it.bytes[0]}, size: 2, end: it.end}, ok && it.apart
}

// hexQuadItem reads four bytes, or the fewer at a dump's end.
func hexQuadItem(text []byte, at int) (it item, ok bool) {
	for it.end, it.apart = at, true; int(it.size) < len(it.bytes); it.size, it.end = it.size+1, it.end+2 {
		if it.bytes[it.size], ok = hexPair(text, it.end); !ok {
			break
		}
	}
	return it, it.size > 0 && !ascii.Alnum.At(text, it.end)
}

func swappedQuadItem(text []byte, at int) (item, bool) {
	it, ok := hexQuadItem(text, at)
	slices.Reverse(it.bytes[:it.size])
	it.apart = false
	return it, ok
}

// octalWordItem reads two bytes, the second one first.
func octalWordItem(text []byte, at int) (item, bool) {
	value, end, ok := digits(text, at, 6, 8)
	return item{bytes: [4]byte{byte(value), byte(value >> 8)}, size: 2, end: end}, ok && end-at == 6 && value <= 0xffff
}

func (n *numbers) fits(text []byte, clue int) bool {
	if _, ok := n.item(text, clue); !ok {
		return false
	}
	o := sample(TokenCount)
	n.read(&o, text, clue, clue)
	return o.reached
}

func (n *numbers) start(text []byte, clue, floor int) int {
	for start := floor; start < clue; start++ {
		o := output{mode: reaching, goal: clue}
		if startsWord(text, start) {
			if n.read(&o, text, start, clue); o.reached {
				return start
			}
		}
	}
	return clue
}

// startsWord takes \n for a boundary too.
func startsWord(text []byte, at int) bool {
	return !ascii.Alnum.At(text, at-1) || ascii.Has(text, at-2, `\`)
}

func (n *numbers) read(o *output, text []byte, at, _ int) (end int) {
	r := row{first: o.count}
	for end = at; at < len(text); {
		it, ok := n.item(text, at)
		if !ok {
			if at, ok = n.nextRow(o, text, end, &r); !ok {
				break
			}
			continue
		}
		for i, c := range it.bytes[:it.size] {
			from, to := at, it.end
			if it.apart {
				from, to = at+2*i, at+2*i+2
			}
			if r.add(c); !o.put(c, from, to) {
				return it.end
			}
		}
		end = it.end
		var breaksLine bool
		at, breaksLine = skipGap(text, end, n.gap)
		if at == end || r.mayEnd(at-end) && r.column(nil, text, end, 0) > 0 {
			if at, ok = n.nextRow(o, text, end, &r); !ok {
				break
			}
		} else if breaksLine {
			r = row{first: o.count}
			at = n.pastOffset(o, text, at)
		}
	}
	return end
}
