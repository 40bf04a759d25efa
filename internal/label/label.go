// Package label is the syntax of labels: [redacted NAME], [redacted rule:ID] and [redacted rule:ID#12hex].
package label

import (
	"bytes"
	"encoding/hex"
)

const (
	// Prefix starts every label.
	Prefix = "[redacted "
	// RulePrefix comes before a rule's id.
	RulePrefix = "rule:"
	// MaxName is the most bytes that a name or an id has.
	MaxName = 256
	// PseudonymSize is the bytes of a pseudonym, which a label shows in hex.
	PseudonymSize = 6
)

var prefix = []byte(Prefix)

// IsNameByte reports whether c is one of A-Za-z0-9_.-, of which names and ids are made.
func IsNameByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '.' || c == '-'
}

// Append appends the label for "NAME" or "rule:ID". The pseudonym may be empty.
func Append(dst []byte, name string, pseudonym []byte) []byte {
	if dst = append(append(dst, Prefix...), name...); len(pseudonym) > 0 {
		dst = hex.AppendEncode(append(dst, '#'), pseudonym)
	}
	return append(dst, ']')
}

// Size is the length of what Append appends.
func Size(name string, hasPseudonym bool) int {
	if hasPseudonym {
		return len(Prefix) + len(name) + len("#]") + 2*PseudonymSize
	}
	return len(Prefix) + len(name) + len("]")
}

// End returns the end of the label that starts at text[at], or -1 if none does.
func End(text []byte, at int) int {
	if at < 0 || at > len(text) {
		return -1
	}
	rest, ok := bytes.CutPrefix(text[at:], prefix)
	if !ok {
		return -1
	}
	rest, isRule := bytes.CutPrefix(rest, []byte(RulePrefix))
	n := 0
	for n < len(rest) && n < MaxName && IsNameByte(rest[n]) {
		n++
	}
	if rest = rest[n:]; isRule && startsWithPseudonym(rest) {
		rest = rest[1+2*PseudonymSize:]
	}
	if n == 0 || len(rest) == 0 || rest[0] != ']' {
		return -1
	}
	return len(text) - len(rest) + 1
}

func startsWithPseudonym(text []byte) bool {
	return len(text) > 2*PseudonymSize && text[0] == '#' && len(bytes.TrimLeft(text[1:1+2*PseudonymSize], "0123456789abcdef")) == 0
}

// Name returns the "NAME" or "rule:ID" of a whole label.
func Name(label []byte) []byte {
	name, _, _ := bytes.Cut(label[len(Prefix):len(label)-1], []byte("#"))
	return name
}

// IndexPrefix returns the first place at which a label may start, or -1.
func IndexPrefix(text []byte) int { return bytes.Index(text, prefix) }

// After returns what follows the last label in text, or all of it if it has none.
func After(text []byte) []byte {
	for at := 0; ; {
		next := IndexPrefix(text[at:])
		if next < 0 {
			return text
		}
		if end := End(text, at+next); end > 0 {
			text, at = text[end:], 0
		} else {
			at += next + len(Prefix)
		}
	}
}

// In reports whether text holds a label.
func In(text []byte) bool { return len(After(text)) < len(text) }
