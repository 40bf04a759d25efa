package escape

// Simple reads the commonest places with no scratch space. If ok, then every reading there is the one
// returned, the plain byte or, in a row of backslashes, a backslash. A test holds it to the Reader.
func Simple(text []byte, at int) (reading Reading, ok bool) {
	switch c := text[at]; c {
	case '\\':
		end := at + 1
		for end < len(text) && text[end] == '\\' && end-at < longestRun {
			end++
		}
		if reading, ok = afterLastBackslash(text, end); reading.End == 0 {
			reading = literal(c, at+1)
		}
		return reading, ok
	case esc:
		end := PastColour(text, at)
		return Reading{End: end}, end > at
	case '%':
		reading, ok = short(text, at)
		return reading, ok && !reading.Is(Opens)
	case '+':
		return literal(' ', at+1), true
	default:
		return literal(c, at+1), !Opens(c) || isBareAmpersand(text, at)
	}
}

// afterLastBackslash reads the rest of an escape, if there is one way to, and what it gives can be no part of another.
func afterLastBackslash(text []byte, at int) (only Reading, ok bool) {
	if at < len(text) && named[text[at]] != 0 && named[text[at]] != esc {
		return literal(named[text[at]], at+1), true
	}
	for m := (machine{state: afterBackslash}); m.state != dead && at < len(text); at++ {
		if mayOpen(text, at) {
			return only, false
		}
		y := m.feed(text[at])
		if y == nothing {
			continue
		}
		reading := m.reading(y, at+1)
		isBareESC := reading.char == esc && at+1 < len(text) && IsWord(text[at+1])
		if only.End > 0 || reading.Is(Opens) && !isBareESC || reading.Is(IsWord) || y == aByteOrLatin1 && m.value >= 0x80 {
			return only, false
		}
		only = reading
	}
	return only, true
}

// PastColour returns the end of the colour code at a place, if none of it may be escaped, and otherwise the place.
func PastColour(text []byte, at int) int {
	if at+2 >= len(text) || text[at] != esc || text[at+1] != '[' && text[at+1] != '(' {
		return at
	}
	end := at + 2
	for limit := min(len(text)-1, end+maxColourParams); text[at+1] == '[' && end < limit && text[end]-'0' <= '?'-'0'; {
		end++
	}
	if c := text[end]; c < '@' || c > '~' || Opens(c) {
		return at
	}
	return end + 1
}
