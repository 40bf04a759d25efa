package escape

import (
	"encoding/binary"
	"unicode/utf8"
)

// Reading is one way to read the text at some place: a character, or a colour code.
// Its fields are few and whole so that it lives in registers, which halves the cost of an escape.
type Reading struct {
	End  int    // where the next one starts
	char uint32 // its bytes, the first one lowest
	size uint16
	// marks holds how deeply it is escaped, and doubled.
	marks uint16
}

const doubled = 1 << 8

func literal(c byte, end int) Reading { return Reading{End: end, char: uint32(c), size: 1} }

// Bytes is what the reading stands for; nothing, for a colour code.
func (r Reading) Bytes() []byte {
	var char [utf8.UTFMax]byte
	binary.LittleEndian.PutUint32(char[:], r.char)
	return char[:r.size]
}

// Is reports whether the reading stands for one byte of which the test holds.
func (r Reading) Is(test func(byte) bool) bool { return r.size == 1 && test(byte(r.char)) }

// Doubled reports a doubled quote, which may as well be a quote and the end of a quotation.
func (r Reading) Doubled() bool { return r.marks&doubled != 0 }

func (r Reading) depth() uint16 { return r.marks &^ doubled }

func (m *machine) reading(y yield, end int) Reading {
	r := Reading{End: end, char: uint32(m.value), size: 1}
	switch y {
	case aRune:
		var char [utf8.UTFMax]byte
		r.size = uint16(utf8.EncodeRune(char[:], rune(m.value)))
		r.char = binary.LittleEndian.Uint32(char[:])
	case aColour:
		r.size = 0
	case aDoubledQuote:
		r.marks = doubled
	}
	return r
}

// Byte is what the reading stands for, if that is one byte.
func (r Reading) Byte() (c byte, ok bool) { return byte(r.char), r.size == 1 }
