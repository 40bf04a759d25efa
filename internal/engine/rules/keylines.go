package rules

import (
	"bytes"
	"math"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

// openKeys follows the private keys that come a line at a time, among other lines and among each other.
//
// Nothing says which line is whose, so it counts: while any key is open, every line that looks like one of a key
// is taken. An END closes one key only, and a certificate closes none.
type openKeys struct {
	// announced counts the BEGIN lines that no line of a key has followed yet, which an error may just have quoted.
	announced, open uint8
	// columns has a bit for each column, modulo its size, at which a line of a key has started.
	columns uint64
	width   uint8 // of the last full line
	quiet   int32 // lines since the last of a key
}

// So many other lines may pass before a key's first line, and between two of its lines.
const (
	announcedPatience = 10_000
	openPatience      = 10_000_000
)

// keyWidths are where PEM, OpenSSH and MIME wrap a key. A line of another width counts only where a key's lines start.
var keyWidths = []int{64, 70, 76}

const minKeyLine = 40

func (k *openKeys) isIdle() bool { return k.announced == 0 && k.open == 0 }

func (k *openKeys) announce() { k.announced, k.quiet = min(k.announced, math.MaxUint8-1)+1, 0 }

func (k *openKeys) end() {
	if k.open > 0 {
		k.open--
	} else if k.announced > 0 {
		k.announced--
	}
}

func (k *openKeys) nextLine() {
	if k.quiet++; k.quiet > announcedPatience {
		k.announced = 0
	}
	if k.quiet > openPatience || k.isIdle() {
		*k = openKeys{}
	}
}

func (s *search) openKeys() openKeys {
	if s.carry != nil {
		return s.carry.keys
	}
	return openKeys{}
}

// continueKeys reads a text that comes while keys are open.
func (s *search) continueKeys() {
	if keys := s.openKeys(); !keys.isIdle() {
		s.keyLines(0, keys)
	}
}

// keyLines matches the lines of keys, which may stand behind a prefix or among others, from a place until no key is open.
func (s *search) keyLines(at int, keys openKeys) {
	text := s.Text
	line := bytes.LastIndexByte(text[max(0, at-maxInspected):at], '\n') + 1 + max(0, at-maxInspected)
	for first := true; at < len(text) && (first || !keys.isIdle()); first = false {
		switch c := text[at]; {
		case s.StartsOpaque(at):
			at = s.Next(at)
		case c == '\n':
			at++
			line = at
			keys.nextLine()
		case c == '-' || ascii.Has(text, at, "Private-"):
			at = s.armourLine(at, line, &keys)
		case ascii.Has(text, at, "DEK-Info: "):
			start := at + len("DEK-Info: ")
			at = s.wordEnd(start, afterEquals, s.Ambient(start))
			s.report(privateKey, start, at)
		case keyBytes[c]:
			at = s.keyLine(at, line, &keys)
		default:
			at++
		}
	}
	if keys.nextLine(); s.carry != nil {
		s.carry.keys = keys
	}
	s.passed.key = at
}

// armourLine reads what may open or close a key at a place, and returns its end.
func (s *search) armourLine(at, line int, keys *openKeys) int {
	text := s.Text
	words := dashes.Skip(text, at, len(text))
	switch begin, isBegin := armour(text, words, "BEGIN "); {
	case ascii.Has(text, at, "Private-Lines:"): // PuTTY's
		keys.announce()
		keys.columns |= 1 | 1<<((at-line)%64)
	case ascii.Has(text, at, "Private-MAC:"):
		keys.end()
	case isBegin:
		// A key's own first line ends there, or goes on with the key. Any other is a sentence about it.
		if next := ascii.Blank.Skip(text, begin.End, 8); endsKeyLine(text, begin.End) || ascii.Base64.Skip(text, next, minKeyLine) == next+minKeyLine {
			keys.announce()
			keys.columns |= 1 | 1<<((begin.Start-line)%64)
		}
		return begin.End
	default:
		if end, isEnd := armour(text, words, "END "); isEnd {
			keys.end()
			return end.End
		}
	}
	return max(words, ascii.Letter.Skip(text, at, 8))
}

var (
	afterKeyLine = ascii.Blank.With("\"'`,]})+&\\")
	midKeyLine   = names.Bytes.With(`\%~@`)
)

// endsKeyLine reports whether nothing of a line's own text follows a place. The end of its string may, and then other fields.
func endsKeyLine(text []byte, at int) bool {
	end := afterKeyLine.Skip(text, at, 8)
	if end == len(text) || lineBreak[text[end]] || ascii.Has(text, end, "--") {
		return true
	}
	return end > at && (startsPair(text, end) || ascii.Has(text, at, `",`))
}

// keyLine matches the run of base64 at a place if it is a line of a key, and returns its end.
func (s *search) keyLine(start, line int, keys *openKeys) int {
	text := s.Text
	end := padding.Skip(text, s.Skip(ascii.Base64, padding.Skip(text, start, 1)), 2)
	if end-start > 1 && text[start] != '=' && text[end-1] == '=' && ascii.Base64.At(text, end) && end-start < minKeyLine { // msg=…
		return end
	}
	run, column := text[start:end], uint64(1)<<((start-line)%64)
	if midKeyLine.At(text, start-1) && !ascii.Has(text, start-2, "--") || midKeyLine.At(text, end) && !ascii.Has(text, end, "--") && !ascii.Has(text, end, "...") {
		return end
	}
	isFull := slices.Contains(keyWidths, len(run))
	switch {
	case (isFull || len(run) >= minKeyLine && column&keys.columns != 0) &&
		ascii.Upper.Count(run)*8 >= len(run) && !ascii.Hex.All(run) && !readsAsWords(run) && !isPath(run):
		if keys.announced > 0 {
			keys.announced--
			keys.open = min(keys.open, math.MaxUint8-1) + 1
		}
		keys.columns, keys.quiet = keys.columns|column, 0
		if isFull {
			keys.width = uint8(len(run))
		}
	case keys.open == 0 || !endsKeyLine(text, end) || !keys.isLastLine(run, column&keys.columns != 0):
		return end
	}
	s.report(privateKey, start, end)
	return end
}

// readsAsWords reports a path or a name in camel case, which has longer stretches of small letters than chance gives.
func readsAsWords(run []byte) bool {
	inWords := 0
	for at := 0; at < len(run); at++ {
		end := ascii.Lower.Skip(run, at, len(run))
		if end-at >= 3 {
			inWords += end - at
		}
		at = end
	}
	return 10*inWords >= 7*len(run)
}

// isLastLine tells a key's short last line from the last word of some other line.
func (k *openKeys) isLastLine(run []byte, inColumn bool) bool {
	capitals := ascii.Upper.Count(run)
	switch inStep := len(run)%4 == 0 || k.width%4 != 0 && len(run)%2 == 0 || run[0] == '='; { // OpenSSH wraps at 70
	case !inStep:
		return false
	case run[len(run)-1] == '=':
		return inColumn || !ascii.Lower.All(run[:len(run)-1]) // not msg=
	case capitals == 0 && len(run) < minRandom || len(run) >= 8 && ascii.Hex.All(run) || isPlainWord(run) && len(run) < minRandom || len(run) >= 8 && readsAsWords(run) && ascii.Digit.Count(run) == 0:
		return false
	}
	return inColumn || len(run) >= 8 && capitals*5 >= len(run)
}
