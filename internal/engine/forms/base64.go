package forms

import (
	"encoding/base64"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/decode"
)

// Sextet is a base64 character of which only some bits are known. The zero value is no character.
type Sextet struct{ mask, bits byte }

// Exists reports whether there is such a character.
func (s Sextet) Exists() bool { return s.mask != 0 }

// Fits reports whether c has the known bits.
func (s Sextet) Fits(c byte) bool { return IsBase64(c) && decode.Sextets[c]&s.mask == s.bits }

// IsBase64 reports whether c is in either alphabet of base64.
func IsBase64(c byte) bool { return decode.Sextets[c] < 64 }

var toURLAlphabet = strings.NewReplacer("+", "-", "/", "_")

// The bits that belong to the value, by how many bytes of a group of three come before its start and its end.
var (
	headMasks = [3]byte{0, 0x0f, 0x03}
	tailMasks = [3]byte{0, 0x30, 0x3c}
)

func appendBase64(needles []Needle, text string) []Needle {
	for offset := range 3 {
		n := base64Needle(text, offset)
		needles = append(needles, n)
		if strings.ContainsAny(n.Text, "+/") {
			n.Text = toURLAlphabet.Replace(n.Text)
			needles = append(needles, n)
		}
	}
	return needles
}

// base64Needle is text as it is encoded after so many other bytes.
func base64Needle(text string, offset int) Needle {
	encoded := base64.RawStdEncoding.EncodeToString([]byte("\x00\x00"[:offset] + text))
	n := Needle{Kind: Base64, Folds: true}
	if rest := (offset + len(text)) % 3; rest != 0 {
		last := len(encoded) - 1
		n.After, n.Padding = Sextet{tailMasks[rest], decode.Sextets[encoded[last]]}, uint8(3-rest)
		encoded = encoded[:last]
	}
	if offset != 0 {
		n.Before = Sextet{headMasks[offset], decode.Sextets[encoded[offset]]}
		encoded = encoded[offset+1:]
	}
	n.Text = encoded
	return n
}
