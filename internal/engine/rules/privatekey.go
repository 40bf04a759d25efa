package rules

import (
	"bytes"
	"encoding/base64"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

// Stream is what one text leaves for the next of its stream: a private key that has begun. The zero value is idle.
type Stream struct {
	patience int // how many more lines may pass without one of the key's
	lines    int // of the key so far
	column   int // where the last of them started
	width    int // and how long it was
}

// Idle reports whether nothing is carried. If something is, Find sees the next text even without a hit.
func (s *Stream) Idle() bool { return s.patience == 0 }

const (
	// keyPatience is generous because every string of every record between two lines counts.
	keyPatience = 1000
	maxKeyLines = 1000 // a 16,384-bit RSA key has 200
	minKeyLine  = 40
	maxKeyBlock = 128 << 10
)

var keyTriggers = []trigger{
	{keywords: "private", serves: []builtinID{privateKey}, hopeless: isNotArmour, find: (*search).armouredKey},
	{
		keywords: "mii mig mih mhccaq mhqcaq mc4caq meecaq meccaq mfecaq mfmcaq b3blbnnzac1rzxk ls0tls1crudjti",
		serves:   []builtinID{privateKey}, hopeless: isShortRun, find: (*search).bareKey,
	},
}

var (
	armourWords = ascii.Upper.With("0123456789 ")
	dashes      = ascii.Of("-")
	midLine     = nameBytes.With(" :,;()[]{}")
	keyBytes    = ascii.Base64.With("=")
	keyBody     = keyBytes.With(" \t\r\n")
	keyEnders   = []string{"--END ", "- END ", "--BEGIN ", "-MAC:"}
	keyHeaders  = []string{"Proc-Type:", "DEK-Info:", "Version:", "Comment:"}
)

func isNotArmour(text []byte, start, end int) bool {
	return text[start] != 'P' || text[start+1] != 'R' && ascii.Byte(text, end) != '-'
}

func isShortRun(text []byte, start, _ int) bool {
	end := ascii.Base64.Skip(text, start, minKeyLine)
	return end-start < minKeyLine && !opensEscape.At(text, end)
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
		s.keyLines(at, Stream{patience: keyPatience})
		return
	}
	begin, ok := armour(text, at, "BEGIN ")
	if next := wordAfter(text, begin.End); !ok || commonWords.Has(s.at(next)) && !keyBytes.At(text, next.End) { // a sentence about the line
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
	s.keyLines(begin.End, Stream{patience: keyPatience})
}

var headerBytes = nameBytes.With(` ,:/()@<>"`)

// headerEnd returns the end of a PEM header, such as DEK-Info: …, that starts at a place.
func headerEnd(text []byte, at int) int {
	for _, name := range keyHeaders {
		if text[at] == name[0] && ascii.Has(text, at, name) {
			return headerBytes.Skip(text, at, 128)
		}
	}
	return at
}

// continueKey reads a text that comes after a key's first line.
func (s *search) continueKey() { s.keyLines(0, *s.stream) }

// keyLines matches a key's lines, which may stand behind a prefix or among others, from a place to the key's end.
func (s *search) keyLines(at int, state Stream) {
	text, line := s.Text, at
	state.patience--
	for at < len(text) && state.patience > 0 && state.lines < maxKeyLines {
		switch c := text[at]; {
		case s.StartsOpaque(at):
			at = s.Next(at)
		case c == '\n':
			at++
			line, state.patience = at, state.patience-1
		case c == '-' && slices.ContainsFunc(keyEnders, func(ender string) bool { return ascii.Has(text, at, ender) }):
			state.patience = 0
		case ascii.Has(text, at, "DEK-Info: "):
			start := at + len("DEK-Info: ")
			at = s.wordEnd(start, afterEquals, s.Ambient(start))
			s.report(privateKey, start, at)
		case keyBytes[c]:
			at = s.keyLine(at, line, &state)
		default:
			at++
		}
	}
	if state.patience <= 0 || state.lines >= maxKeyLines {
		state = Stream{}
	}
	if s.passed.key = at; s.stream != nil {
		*s.stream = state
	}
}

// keyLine matches the run of base64 at a place if it is part of a key, and returns its end.
func (s *search) keyLine(start, line int, state *Stream) int {
	text := s.Text
	end := padding.Skip(text, s.Skip(ascii.Base64, padding.Skip(text, start, 1)), 2)
	if end-start > 1 && text[start] != '=' && text[end-1] == '=' && ascii.Base64.At(text, end) { // msg=…
		return end
	}
	run := text[start:end]
	isFull := len(run) >= minKeyLine && ascii.Upper.Count(run) > 0 && !ascii.Hex.All(run)
	endsLine := !midLine.At(text, end) || ascii.Has(text, end, "--")
	if isFull || endsLine && state.isLastLine(run, start-line) {
		s.report(privateKey, start, end)
		*state = Stream{patience: keyPatience, lines: state.lines + 1, column: start - line, width: len(run)}
	}
	return end
}

// isLastLine tells a key's short last line from the last word of some other line.
func (s *Stream) isLastLine(run []byte, column int) bool {
	inStep := len(run)%4 == 0 || len(run)%4 == s.width%4 // OpenSSH wraps at 70
	capitals := ascii.Upper.Count(run)
	switch {
	case !inStep || s.lines == 0 && len(run) < minRandom:
		return false
	case run[len(run)-1] == '=':
		return column == s.column || column == 0 || !ascii.Lower.All(run[:len(run)-1]) // not msg=
	case capitals == 0 || isPlainWord(run) && len(run) < minRandom:
		return false
	}
	return column == s.column || column == 0 || len(run) >= 8 && capitals*5 >= len(run)
}

// bareKey matches a key whose BEGIN line is not in sight, by what its first bytes say.
func (s *search) bareKey(start, _ int) {
	text := s.Text
	if start < s.passed.key || ascii.Alnum.At(text, start-1) {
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
	s.report(privateKey, start, end)
	s.keyLines(end, Stream{patience: keyPatience, lines: 1, width: end - start})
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
