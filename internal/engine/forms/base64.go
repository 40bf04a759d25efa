package forms

import (
	"encoding/base64"
	"strings"
)

// Sextet is a base64 character of which only some bits are known. The zero value is no character.
type Sextet struct{ mask, bits byte }

// Exists reports whether there is such a character.
func (s Sextet) Exists() bool { return s.mask != 0 }

// Fits reports whether c has the known bits.
func (s Sextet) Fits(c byte) bool { return IsBase64(c) && sextets[c]&s.mask == s.bits }

// IsBase64 reports whether c is in either alphabet of base64.
func IsBase64(c byte) bool { return sextets[c] < 64 }

var sextets = func() (values [256]byte) {
	for c := range values {
		quad, err := base64.RawStdEncoding.DecodeString("AAA" + toStandardAlphabet.Replace(string(rune(c))))
		if values[c] = 0xff; err == nil && len(quad) == 3 {
			values[c] = quad[2]
		}
	}
	return values
}()

var toURLAlphabet = strings.NewReplacer("+", "-", "/", "_")

// The bits that belong to the value, by how many bytes of a group of three come before its start and its end.
var (
	headMasks = [3]byte{0, 0x0f, 0x03}
	tailMasks = [3]byte{0, 0x30, 0x3c}
)

func (s Spec) appendBase64(needles []Needle) []Needle {
	for i, text := range quotedForms(s.Text) {
		for offset := range 3 {
			n := base64Needle(text, offset)
			if i == 0 && offset == 0 && !s.IsLine {
				n.Runs = base64Runs(text)
			}
			needles = append(needles, n)
			if urlSafe := toURLAlphabet.Replace(n.Text); urlSafe != n.Text {
				n.Text = urlSafe
				needles = append(needles, n)
			}
		}
	}
	return needles
}

// base64Needle is text as it is encoded after so many other bytes.
func base64Needle(text string, offset int) Needle {
	encoded := base64.RawStdEncoding.EncodeToString([]byte("\x00\x00"[:offset] + text))
	n := Needle{Kind: Base64}
	if rest := (offset + len(text)) % 3; rest != 0 {
		last := len(encoded) - 1
		n.Tail, n.Padding = Sextet{tailMasks[rest], sextets[encoded[last]]}, uint8(3-rest)
		encoded = encoded[:last]
	}
	if offset != 0 {
		n.Head = Sextet{headMasks[offset], sextets[encoded[offset]]}
		encoded = encoded[offset+1:]
	}
	n.Text = encoded
	return n
}

// base64Runs are the parts of a one-word value's own base64 that strangers do not share.
func base64Runs(text string) (runs []Range) {
	if strings.ContainsAny(text, whitespace) {
		return nil
	}
	for _, r := range unshared(text) {
		// The last character counts towards a piece, though the needle holds it apart.
		run := Range{(r.Start*4 + 2) / 3, r.End * 4 / 3}
		if run.End+1-run.Start >= MinPiece && isVaried(text[r.Start:r.End]) {
			runs = append(runs, run)
		}
	}
	return runs
}
