package escape

var decodes = [256]byte{'%': 1, '\\': 1, '&': 1, esc: 1}

// Index returns the place of the first byte at which One may find an escape, or -1.
func Index(text []byte) int {
	at := 0
	for ; at+8 <= len(text); at += 8 { // one branch for eight bytes
		if eight := text[at : at+8]; decodes[eight[0]]|decodes[eight[1]]|decodes[eight[2]]|decodes[eight[3]]|
			decodes[eight[4]]|decodes[eight[5]]|decodes[eight[6]]|decodes[eight[7]] != 0 {
			break
		}
	}
	for ; at < len(text); at++ {
		if decodes[text[at]] != 0 {
			return at
		}
	}
	return -1
}

// One reads the longest single escape or colour code at text[at].
// It leaves quotes and + alone, which are plain far more often than not.
func One(text []byte, at int) (longest Reading, ok bool) {
	if longest, ok = short(text, at); ok || decodes[text[at]] == 0 || isBareAmpersand(text, at) {
		return longest, ok
	}
	return oneByMachine(text, at)
}

func oneByMachine(text []byte, at int) (longest Reading, ok bool) {
	m := machine{state: opens[text[at]]}
	for at++; at < len(text) && m.state != dead; at++ {
		if y := m.feed(text[at]); y != nothing {
			longest, ok = m.reading(y, at+1), true
		}
	}
	return longest, ok
}

// Decode returns text with one layer of escapes undone.
func Decode(text []byte) []byte {
	decoded := make([]byte, 0, len(text))
	for at := 0; at < len(text); {
		if r, ok := One(text, at); ok {
			decoded, at = append(decoded, r.Bytes()...), r.End
		} else {
			decoded, at = append(decoded, text[at]), at+1
		}
	}
	return decoded
}

// Layered reads the character at text[at] as so many calls of Decode would leave it, with no scratch space.
func Layered(text []byte, at, depth int) Reading {
	if depth == 0 || decodes[text[at]] == 0 {
		return literal(text[at], at+1)
	}
	longest := Layered(text, at, depth-1)
	if longest.size != 1 || decodes[byte(longest.char)] == 0 {
		return longest
	}
	m := machine{state: opens[byte(longest.char)]}
	for next := longest; m.state != dead && next.End < len(text); {
		if next = Layered(text, next.End, depth-1); next.size != 1 {
			break
		}
		if y := m.feed(byte(next.char)); y != nothing {
			longest = m.reading(y, next.End)
		}
	}
	return longest
}
