package forms

import (
	"encoding/base64"
	"strings"
)

// sharedStart is how much of a word's start strangers' tokens and keys have too. Of a JWT, that is all but its signature.
func sharedStart(word string) int {
	if header := strings.Index(word, "eyJ"); header >= 0 && strings.Count(word[header:], ".") >= 2 && looksLikeJWT(word, header) {
		parts := strings.SplitAfterN(word[header:], ".", 3)
		return len(word) - len(parts[2])
	}
	return min(keyHeaderSize(word), len(word))
}

func looksLikeJWT(word string, header int) bool {
	encoded, _, _ := strings.Cut(word[header:], ".")
	plain, ok := decodeText(encoded)
	return ok && strings.HasSuffix(plain, "}")
}

// keyHeaderSize is how many characters at the start of a private key's base64 only say what kind of key it is.
func keyHeaderSize(word string) int {
	const openSSHLine = 70
	if strings.HasPrefix(word, "b3BlbnNzaC1rZXktdjEA") { // openssh-key-v1
		return openSSHLine
	}
	if word[0] != 'M' {
		return 0
	}
	der, _ := base64.StdEncoding.DecodeString(word[:min(len(word), 128)&^3]) // what did decode is enough
	return (derHeaderSize(der)*4 + 2) / 3
}

// derHeaderSize returns where the first long number of a DER key starts, or 0 if der is no key.
func derHeaderSize(der []byte) int {
	const integer, octets, sequence, longNumber = 0x02, 0x04, 0x30, 16
	tag, at, _ := derElement(der, 0)
	if first, _, size := derElement(der, at); tag != sequence || (first != integer || size != 1) && first != sequence {
		return 0
	}
	for at < len(der) {
		tag, content, size := derElement(der, at)
		inner, innerContent, innerSize := derElement(der, content)
		switch wraps := (inner == sequence || inner == octets) && innerContent+innerSize == content+size; {
		case tag == 0:
			return 0
		case tag == sequence, tag == octets && wraps:
			at = content
		case size < longNumber:
			at = content + size
		default:
			return content + 1
		}
	}
	return len(der)
}

// derElement reads a tag and a length. The tag is 0 if they are not all there.
func derElement(der []byte, at int) (tag byte, content, size int) {
	if at+2 > len(der) {
		return 0, len(der), 0
	}
	if der[at+1] < 0x80 {
		return der[at], at + 2, int(der[at+1])
	}
	content = at + 2 + int(der[at+1]&0x7f)
	if content > min(len(der), at+4) {
		return 0, len(der), 0
	}
	for _, c := range der[at+2 : content] {
		size = size<<8 | int(c)
	}
	return der[at], content, size
}
