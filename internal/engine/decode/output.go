package decode

import (
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/span"
	"github.com/flb-redact/flb-redact/internal/engine/work"
)

type mode uint8

const (
	sampling mode = iota // reads a few bytes, and stops at one that is no text
	reaching             // reads up to a place
	keeping              // collects the bytes
	locating             // collects the places of the wanted bytes
)

// output takes the bytes of a run, each with the stretch of text that holds its bits.
type output struct {
	mode  mode
	count int
	last  recent
	// goal is how many bytes make a sample, or the place to reach.
	goal    int
	reached bool

	// noise rises with each byte that is neither text nor UTF-8, and falls with the others.
	noise  int
	binary bool // nothing is noise

	data      []byte
	columnEnd int       // of the last row's column of text
	rest      span.Span // from the run's start to the text's end

	wanted []span.Span
	cursor int
	places []Place
	joins  bool // the next place may grow out of the last
}

// put takes a byte, and reports whether more are wanted.
func (o *output) put(c byte, start, end int) bool {
	switch o.mode {
	case sampling:
		if !isText(c, o.last) {
			return false
		}
		o.reached = o.count+1 >= o.goal
	case reaching:
		if o.reached = start <= o.goal && o.goal < end; start > o.goal {
			return false
		}
	case keeping:
		o.data = append(work.GrowAt(o.data, end-o.rest.Start, o.rest.End-o.rest.Start), c)
	case locating:
		o.mark(o.count, start, end)
	}
	o.count, o.last = o.count+1, o.last.with(c)
	return !o.reached
}

func (o *output) putRune(r rune, start, end int) bool {
	var room [utf8.UTFMax]byte
	for _, c := range utf8.AppendRune(room[:0], r) {
		if !o.put(c, start, end) {
			return false
		}
	}
	return true
}

// putUntilNoise is put for an encoding whose runs have no clear end, and are noise if read out of step.
func (o *output) putUntilNoise(c byte, start, end int, pastClue bool) bool {
	const weight = 8
	last := byte(o.last)
	switch isBrokenRune := c >= 0xf5 || c&0xc0 == 0x80 && last < 0x80 || c&0xc0 != 0x80 && last >= 0xc0; {
	case !pastClue || o.binary:
	case isBrokenRune || !isText(c, o.last):
		o.noise += weight
	case o.noise > 0:
		o.noise--
	}
	return o.put(c, start, end) && !o.isNoise()
}

func (o *output) isNoise() bool { return o.noise > 40 }

// mark says that a stretch of text holds bits of the byte at an index.
func (o *output) mark(index, start, end int) {
	if o.mode != locating {
		return
	}
	for o.cursor > 0 && o.wanted[o.cursor-1].End > index {
		o.cursor--
	}
	for o.cursor < len(o.wanted) && o.wanted[o.cursor].End <= index {
		o.cursor++
	}
	if o.cursor == len(o.wanted) || index < o.wanted[o.cursor].Start {
		return
	}
	if last := len(o.places) - 1; o.joins && o.places[last].Of == o.cursor {
		o.places[last].End = max(o.places[last].End, end)
		return
	}
	o.places, o.joins = append(work.Grow(o.places), Place{span.Span{Start: start, End: end}, o.cursor}), true
}

// skip says that the text before the next byte is no part of the data, as a dump's offsets are not.
func (o *output) skip() { o.joins = false }

var controls = ascii.Space.With("\x1b")

// recent is the last four bytes, the latest lowest.
type recent uint32

const onlySpaces recent = 0x20202020

func (r recent) with(c byte) recent { return r<<8 | recent(c) }

// isText takes up to three NULs in a row for text, as UTF-16 and UTF-32 have them.
func isText(c byte, before recent) bool {
	return c >= ' ' && c != 0x7f || controls[c] || c == 0 && before<<8 != 0
}

func sample(size int) output { return output{mode: sampling, goal: size, last: onlySpaces} }

// next reads the character at a place with its escapes undone. It is noCharacter at the text's end, and for one that is not ASCII.
func next(text []byte, at int) (c byte, end int) {
	if at >= len(text) {
		return noCharacter, at
	}
	if c = text[at]; c != '\\' && c != '%' && c != '&' {
		return c, at + 1
	}
	reading := escape.Layered(text, at, escape.MaxDepth)
	if c, ok := reading.Byte(); ok {
		return c, reading.End
	}
	return noCharacter, reading.End
}

const noCharacter = 0xff

// maxGap is the most characters between two items of a list, or two lines of a run.
const maxGap = 96

// skipGap passes over members of a set, plain or escaped.
func skipGap(text []byte, at int, members *ascii.Set) (end int, breaksLine bool) {
	for range maxGap {
		c, after := next(text, at)
		if !members[c] {
			break
		}
		at, breaksLine = after, breaksLine || escape.IsBreak(c)
	}
	return at, breaksLine
}

// startOfRow returns where the members of a set that end at a place start, less those that are the end of an escape, as in %3D.
func startOfRow(text []byte, at, floor int, members *ascii.Set) int {
	start := members.SkipBack(text, at, at-floor)
	if start > 0 {
		if reading, ok := escape.One(text, start-1); ok {
			return min(reading.End, at)
		}
	}
	return start
}
