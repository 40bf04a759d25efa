package escape

import (
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/work"
)

// MaxDepth is how deep escapes may nest. A colour code does not count.
const MaxDepth = 3

const (
	// maxLength is the longest escape that Before finds: a surrogate pair, each byte of it
	// percent-encoded, and each byte of that again, has 108 bytes.
	maxLength = 512
	// maxPlainRun is the most bytes in an escape, a colour code's parameters aside, with none that opens one.
	maxPlainRun = 12
)

// Reader finds every reading of a text. What a method returns is valid until the next call.
type Reader struct {
	Text   []byte
	Budget work.Budget

	epoch   uint32
	cache   [128]remembered
	colours []int // where each code of the last row starts, and where the row ends
	stack   []Reading
	before  []Reading
	plain   [1]Reading
}

type remembered struct {
	at       int
	epoch    uint32
	readings []Reading
}

// Reset points the reader at a text, and leaves the budget as it is.
func (r *Reader) Reset(text []byte) {
	r.Text, r.colours = text, r.colours[:0]
	if r.epoch++; r.epoch == 0 {
		clear(r.cache[:])
		r.epoch = 1
	}
}

// At returns the readings that start at a place, the plain byte first. There are none at the text's end.
func (r *Reader) At(at int) []Reading {
	if at >= len(r.Text) {
		return nil
	}
	if c := r.Text[at]; !Opens(c) {
		r.plain[0] = literal(c, at+1)
		return r.plain[:]
	}
	slot := &r.cache[uint(at)%uint(len(r.cache))]
	if slot.at != at || slot.epoch != r.epoch {
		r.stack = slot.readings[:0]
		if !r.pushCommon(at) {
			r.push(at, MaxDepth)
		}
		slot.at, slot.epoch, slot.readings = at, r.epoch, r.stack
	}
	r.Budget.Spend(len(slot.readings))
	return slot.readings
}

// Before returns the readings that end at a place, the plain byte first. The End of each is its start.
func (r *Reader) Before(end int) []Reading {
	if end == 0 {
		return nil
	}
	r.before = append(r.before[:0], literal(r.Text[end-1], end-1))
	at := end - 1
	if !Opens(r.Text[at]) {
		at-- // any byte may be the last of an escape
	}
	for plainRun := 0; at >= max(0, end-maxLength); at-- {
		c := r.Text[at]
		if !Opens(c) {
			if plainRun += plainWeight[c]; plainRun > maxPlainRun {
				break
			}
			continue
		}
		plainRun = 0
		for _, reading := range r.At(at)[1:] {
			if reading.End == end {
				reading.End = at
				r.before = append(r.before, reading)
			}
		}
	}
	r.Budget.Spend(1 + (end-at)/4)
	return r.before
}

// PlainBefore counts the bytes before a place, up to most, that are the last of no escape.
func (r *Reader) PlainBefore(end, most int) int {
	most = min(most, end)
	opener := end - 1
	for floor := max(0, end-most-maxColourParams-maxPlainRun); opener >= floor && !Opens(r.Text[opener]); {
		if opener < end-most && plainWeight[r.Text[opener]] > maxPlainRun {
			return most
		}
		opener--
	}
	if opener < 0 || !Opens(r.Text[opener]) {
		return most
	}
	reach := opener + 1
	for plainRun := 0; reach < end && plainRun <= maxPlainRun; reach++ {
		plainRun += plainWeight[r.Text[reach]]
	}
	return min(most, end-reach)
}

// plainWeight is what a byte adds to a plain run. One that no escape holds ends the run at once.
var plainWeight = func() (weights [256]int) {
	for c := range weights {
		switch {
		case c >= '0' && c <= '?':
		case IsWord(byte(c)) || strings.ContainsRune("#{}[(", rune(c)):
			weights[c] = 1
		default:
			weights[c] = maxPlainRun + 1
		}
	}
	return weights
}()
