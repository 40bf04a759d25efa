package escape

// push puts the readings at a place, no deeper than depth, on the stack.
// Each that is a character which opens an escape is then read as the start of a deeper one.
func (r *Reader) push(at int, depth uint16) {
	first := len(r.stack)
	opener := literal(r.Text[at], at+1)
	r.stack = append(r.stack, opener)
	for i := first + 1; ; i++ {
		switch state := opens[byte(opener.char)]; {
		case opener.size != 1 || state == dead:
		case state == afterESC:
			if first == 0 { // a colour code is no part of another escape
				r.follow(machine{state: state}, opener, depth+1, first)
			}
		case opener.depth() >= depth:
		case state == plus:
			r.add(Reading{End: opener.End, char: ' ', size: 1, marks: opener.depth() + 1}, first)
		default:
			r.follow(machine{state: state}, opener, depth, first)
		}
		if i == len(r.stack) {
			return
		}
		opener = r.stack[i]
	}
}

// follow feeds m all that may come after last, whose depth is that of the deepest character so far.
func (r *Reader) follow(m machine, last Reading, depth uint16, first int) {
	for last.marks = last.depth(); m.state != dead && last.End < len(r.Text); {
		c := r.Text[last.End]
		if depth > 1 && mayOpen(r.Text, last.End) {
			r.branch(m, last, depth, first)
			return
		}
		last.End++
		if y := m.feed(c); y != nothing {
			r.emit(&m, y, last, first)
		}
	}
}

// mayOpen spares the many quotes of JSON a closer look: a quote's escape goes on with a byte that opens one too.
func mayOpen(text []byte, at int) bool {
	c := text[at]
	return Opens(c) && (c != '"' || at+1 < len(text) && Opens(text[at+1]))
}

// branch goes on with a copy of m for each reading of the next character.
func (r *Reader) branch(m machine, last Reading, depth uint16, first int) {
	if !r.Budget.Spend(6) {
		return
	}
	// The choices leave the stack, where the results are about to go.
	var room [8]Reading
	top := len(r.stack)
	r.push(last.End, depth-1)
	choices := append(room[:0], r.stack[top:]...)
	r.stack = r.stack[:top]
	for _, next := range choices {
		if next.size != 1 {
			continue
		}
		next.marks = next.marks&doubled | max(next.depth(), last.depth())
		fork := m
		if y := fork.feed(byte(next.char)); y != nothing {
			r.emit(&fork, y, next, first)
		}
		r.follow(fork, next, depth, first)
	}
}

func (r *Reader) emit(m *machine, y yield, last Reading, first int) {
	reading := m.reading(y, last.End)
	reading.marks |= last.marks + 1
	r.add(reading, first)
	if y == aByteOrLatin1 && m.value >= 0x80 {
		r.emit(m, aRune, last, first)
	}
}

// add keeps a reading that is new, or that is shallower than its twin and so can nest further.
func (r *Reader) add(reading Reading, first int) {
	r.Budget.Spend(len(r.stack) - first)
	for _, old := range r.stack[first:] {
		if old.End == reading.End && old.char == reading.char && old.size == reading.size &&
			old.depth() <= reading.depth() && (!old.Doubled() || reading.Doubled()) {
			return
		}
	}
	r.stack = append(r.stack, reading)
}
