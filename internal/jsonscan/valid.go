package jsonscan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"encoding/json/jsontext"
)

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

func isContainer(line []byte) bool {
	value := jsontext.Value(line)
	return (value.Kind() == '{' || value.Kind() == '[') && value.IsValid(lenient...)
}

// Validator checks a log's lines. The plain bytes of their strings have no bearing on the answer,
// and without them a line is short, and mostly the same as the one before. The zero value is ready.
type Validator struct{ skeleton, lastValid []byte }

// IsContainer reports whether a line is a JSON object or array.
func (v *Validator) IsContainer(line []byte) bool {
	if first := SkipSeparators(line, 0); first == len(line) || line[first] != '{' && line[first] != '[' {
		return false
	}
	if last := bytes.TrimRight(line, " \t\r\n"); last[len(last)-1] != '}' && last[len(last)-1] != ']' {
		return false
	}
	v.skeleton = appendSkeleton(slices.Grow(v.skeleton[:0], len(line)), line)
	if bytes.Equal(v.skeleton, v.lastValid) {
		return true
	}
	if !isContainer(v.skeleton) {
		return false
	}
	v.skeleton, v.lastValid = v.lastValid, v.skeleton
	return true
}

// IsObject reports whether a line is a JSON object.
func (v *Validator) IsObject(line []byte) bool {
	return v.IsContainer(line) && line[SkipSeparators(line, 0)] == '{'
}

// appendSkeleton appends a line with its strings empty, as far as they are plain.
func appendSkeleton(dst, line []byte) []byte {
	for at := 0; at < len(line); at++ {
		if dst = append(dst, line[at]); line[at] != '"' {
			continue
		}
		if at = plainEnd(line, at+1); at == len(line) || line[at] != '"' {
			return append(dst, line[at:]...)
		}
		dst = append(dst, '"')
	}
	return dst
}

// plainEnd returns the place of the next quote, backslash or control byte.
func plainEnd(line []byte, at int) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(line); at += 8 {
		// A byte's top bit comes on where the subtraction takes it below zero.
		eight := binary.LittleEndian.Uint64(line[at:])
		if stops := (((eight ^ '"'*ones) - ones) | ((eight ^ '\\'*ones) - ones) | (eight - ' '*ones)) &^ eight & tops; stops != 0 {
			return at + bits.TrailingZeros64(stops)/8
		}
	}
	for at < len(line) && line[at] != '"' && line[at] != '\\' && line[at] >= ' ' {
		at++
	}
	return at
}
