package rules

import (
	"bytes"
	"encoding/base64"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

const maxKeyBlock = 128 << 10

var keyTriggers = []trigger{
	{keywords: "private␣key private-lines:", serves: []builtinID{privateKey}, guard: isArmour, find: (*search).armouredKey},
	{
		keywords: "mii mig mih mhccaq mhqcaq mc4caq meecaq meccaq mfecaq mfmcaq b3blbnnzac1rzxk ls0tls1crudjti",
		serves:   []builtinID{privateKey}, guard: startsLongRun, find: (*search).bareKey,
	},
}

var (
	armourWords = ascii.Upper.With("0123456789 ")
	dashes      = ascii.Of("-")
	keyBytes    = ascii.Base64.With("=")
	keyBody     = keyBytes.With(" \t\r\n")
	keyHeaders  = []string{"Proc-Type:", "DEK-Info:", "Version:", "Comment:"}
)

func isArmour(text []byte, start, end int) (read Span, ok bool) {
	return Span{Start: start, End: end}, ascii.Has(text, start, "PRIVATE KEY") || ascii.Has(text, start, "Private-Lines:")
}

func startsLongRun(text []byte, start, _ int) (read Span, ok bool) {
	if ascii.Alnum.At(text, start-1) {
		return Span{Start: start, End: start}, false
	}
	end := ascii.Base64.Skip(text, start, minKeyLine)
	return Span{Start: start, End: end}, end-start == minKeyLine
}

// armour returns the whole -----BEGIN … PRIVATE KEY----- or END line that holds a place.
func armour(text []byte, at int, verb string) (Span, bool) {
	start, end := armourWords.SkipBack(text, at, 40), armourWords.Skip(text, at, 48)
	words := bytes.TrimSpace(text[start:end])
	line := Span{Start: dashes.SkipBack(text, start, 5), End: dashes.Skip(text, end, 5)}
	return line, line.Start < start && ascii.Has(words, 0, verb) && bytes.Contains(words, []byte(" PRIVATE KEY"))
}

// armouredKey matches a PEM block whole. If the text does not hold all of it, or holds other things too, it goes by lines.
func (s *search) armouredKey(at, _ int) {
	text := s.Text
	if at < s.passed.key {
		return
	}
	if ascii.Has(text, at, "Private-Lines:") { // PuTTY
		s.keyLines(at, s.openKeys())
		return
	}
	begin, ok := armour(text, at, "BEGIN ")
	if !ok {
		return
	}
	end, exposed := begin.End, 0
	for end < min(len(text), begin.End+maxKeyBlock) {
		if header := headerEnd(text, end); header > end {
			end = min(header, s.lineEnd(end, view.Backslash|view.Percent|view.Entity))
			continue
		}
		if !s.StartsOpaque(end) && !keyBody[text[end]] {
			break
		}
		if ascii.Alnum[text[end]] && !s.StartsOpaque(end) {
			exposed++
		}
		end = s.Next(end)
	}
	s.budget.Spend(end - begin.End)
	if last, ok := armour(text, dashes.Skip(text, end, 5), "END "); ok && last.Start == end {
		if s.passed.key = last.End; exposed >= 4 {
			s.report(privateKey, begin.Start, last.End)
		}
		return
	}
	s.keyLines(begin.Start, s.openKeys())
}

var headerBytes = names.Bytes.With(` ,:/()@<>"`)

// headerEnd returns the end of a PEM header, such as DEK-Info: …, that starts at a place.
func headerEnd(text []byte, at int) int {
	for _, name := range keyHeaders {
		if text[at] == name[0] && ascii.Has(text, at, name) {
			return headerBytes.Skip(text, at, 128)
		}
	}
	return at
}

// bareKey matches a key whose BEGIN line is not in sight, by what its first bytes say.
func (s *search) bareKey(start, _ int) {
	text := s.Text
	if start < s.passed.key {
		return
	}
	var head [48]byte
	length := ascii.Base64.Skip(text, start, 64) - start
	n, _ := base64.RawStdEncoding.Decode(head[:], text[start:start+length&^3])
	if length < minKeyLine || !startsPrivateKey(head[:n]) {
		return
	}
	end := s.Skip(keyBytes, start)
	if end-start > 76 || text[end-1] == '=' { // not wrapped, so this is all of it
		s.passed.key = end
		s.report(privateKey, start, end)
		return
	}
	keys := s.openKeys()
	keys.announce()
	s.keyLines(start, keys)
}

// pbes2 is the identifier of the encryption that PKCS #8 uses.
const pbes2 = "\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0d"

// startsPrivateKey knows OpenSSH's format, PEM in base64, and DER.
// In DER a private key opens with a version number, where a certificate or a public key has a sequence or a modulus.
func startsPrivateKey(head []byte) bool {
	if ascii.Has(head, 0, "openssh-key-v1") || ascii.Has(head, 0, "-----BEGIN ") && bytes.Contains(head, []byte("PRIVATE KEY")) {
		return true
	}
	content := sequenceContent(head)
	return ascii.Has(content, 0, "\x02\x01") && ascii.Byte(content, 2) <= 3 && bytes.IndexByte([]byte{2, 4, 0x30}, ascii.Byte(content, 3)) >= 0 ||
		ascii.Has(sequenceContent(content), 0, pbes2)
}

func sequenceContent(der []byte) []byte {
	if len(der) < 5 || der[0] != 0x30 || der[1] > 0x82 {
		return nil
	}
	return der[2+max(0, int(der[1])-0x80):]
}
