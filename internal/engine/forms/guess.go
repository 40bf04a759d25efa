package forms

import (
	"math/bits"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// Two models price each byte of a text in bits: one of words, numbers and repeats, and one of a random generator.
// A stretch is easy to guess if the first makes it cheaper by more than chance would.

// letterPairs[a][b] is the bits, as a hex digit, that letter b takes after letter a in technical English.
// The last row is for a word's first letter, and the last column for its end. They were counted in the comments of Go's library.
var letterPairs = [27]string{
	"b544a75a5a6353d5a3426688696", "36673b8b3692b847b446388b694", "3b5939835d448b2895735a9a7d4",
	"5985278a38d6a759b65857ad7d1", "584366798a955385733586758c3", "4a77348b2bb4893ab5664b9b5b4",
	"5c7a38654ca67549c4585aaa881", "29b82a883bb86839b5745bab7b3", "5645555dba844235a543c5d7d68",
	"288526886888883888483888885", "5aa7285a3aa785788a396a7a782", "3985289a3d839938d95557ad3d3",
	"35c729aa3c975843cc5758ac8c4", "484446394a778658a843669b7a3", "6645866a6a644255d3544558b95",
	"3a8839864c739b34a354599a7c4", "888888888885888885670888884", "386627793d775647d544667d5d3",
	"5c5938a54c7678558a434a7d6d1", "4a6828a42da68957d4456c89693", "5556466c4ca44274c333aac8c97",
	"3b6b1b9b3bbb975bb9898bbb9b5", "378738743a968439a348a977aa3", "5a4a38783aa88882a6a3aaa56a2",
	"88676b985bb76564b846bb7bb81", "497517993997994997699999664", "45344555487545548434565998e",
}

const wordEdge = 26

func pairBits(first, second byte) float32 {
	digit := letterPairs[first][second]
	return float32(digit&15 + 9*(digit>>6))
}

var (
	wordSeparator = ascii.Space.With("-_./:")
	hexOrDash     = ascii.Hex.With("-")
)

func letterIndex(c byte) byte { return c | 0x20 - 'a' }

// bitsAsWords is what the byte at a place takes, given those before it.
func bitsAsWords(text []byte, at int) float32 {
	c, last, second := text[at], ascii.Byte(text, at-1), ascii.Byte(text, at-2)
	if repeats(text, at) {
		return 0.5
	}
	if ascii.Letter[c] && ascii.Letter[last] && (ascii.Lower[c] || ascii.Upper[last]) {
		cost := pairBits(letterIndex(last), letterIndex(c))
		switch {
		case ascii.Lower[c] && ascii.Upper[last] && ascii.Upper[second]: // HTTPServer
			return cost + 5
		case ascii.Upper[c] && !ascii.Upper[second]:
			return cost + 3
		}
		return cost
	}
	var cost float32
	if ascii.Letter[last] {
		cost = pairBits(letterIndex(last), wordEdge)
	}
	switch {
	case ascii.Letter[c] && (at == 0 || wordSeparator[last]):
		return pairBits(wordEdge, letterIndex(c))
	case ascii.Letter[c]:
		return cost + pairBits(wordEdge, letterIndex(c)) + 2.5
	case ascii.Digit[c] && ascii.Digit[last]:
		return 4.6
	case wordSeparator[c]:
		return cost + 1.5
	}
	return cost + 7
}

// repeats reports a byte that goes on with a pattern: aaaa, x0x0x0, 12345.
func repeats(text []byte, at int) bool {
	for period := 1; period <= 4 && at >= period+2; period++ {
		if text[at] == text[at-period] && text[at-1] == text[at-1-period] && text[at-2] == text[at-2-period] {
			return true
		}
	}
	return at >= 3 && text[at] == text[at-1]+1 && text[at] == text[at-2]+2 && text[at] == text[at-3]+3
}

// bitsAsRandom is what a letter or digit takes in the generator that could have made the text.
func bitsAsRandom(text []byte) float32 {
	switch {
	case ascii.Digit.All(text):
		return 3.4
	case hexOrDash.All(text):
		return 4.1
	case ascii.Lower.Count(text) > 0 && ascii.Upper.Count(text) > 0:
		return 6
	}
	return 5.4 // more than letters alone take: people choose such values more often than programs do
}

// guesses has an element for each byte of a text.
type guesses []guessed

type guessed struct {
	saving float32 // by reading it as words
	easy   bool
}

// guess marks the stretches whose savings, less a fee for each, add up to the most.
func guess(value string) guesses {
	const fee = 12 // bits: a stretch of random text saves as much once in thousands
	text, all := []byte(value), make(guesses, len(value))
	usual := bitsAsRandom(text)
	// lead is how much better the best reading that is inside a stretch does than the best that is not.
	leads, lead := make([]float32, len(text)), float32(-fee)
	for at, c := range text {
		random := usual
		if ascii.Space[c] {
			random = 9
		}
		all[at].saving = random - bitsAsWords(text, at)
		lead = min(max(lead, -fee), 0) + all[at].saving
		leads[at] = lead
	}
	easy := false
	for at := len(text) - 1; at >= 0; at-- {
		easy = leads[at] > 0 || easy && leads[at] > -fee
		all[at].easy = easy
	}
	return all
}

// readsAsWords reports whether a text, taken whole, is likelier words than not.
func (g guesses) readsAsWords() bool {
	var saving float32
	for _, one := range g {
		saving += one.saving
	}
	return saving > 0
}

// hardLength returns how many bytes from an end of the text hold enough characters that are hard to guess, or 0.
// Enough is some 55 bits: 10 characters, 14 hex digits or 17 decimal ones. One that is not ASCII counts half, since the model knows no such words.
func (g guesses) hardLength(text string, fromEnd bool) int {
	const chance = 3 // bits that random text may save
	var halves, digits int
	var saving float32
	need := 17
	for n := range len(text) {
		at := n
		if fromEnd {
			at = len(text) - 1 - n
		}
		switch c := text[at]; {
		case g[at].easy || ascii.Space[c] || c&0xc0 == 0x80:
		case c >= 0x80:
			halves, need = halves+1, 10
		case wordSeparator[c]:
			halves += 2
		case ascii.Digit[c]:
			halves, digits = halves+2, digits+1
		case ascii.Hex[c]:
			halves, digits, need = halves+2, digits+1, min(need, 14)
		default:
			halves, need = halves+2, 10
		}
		if !g[at].easy {
			saving += g[at].saving
		}
		enough := digits >= need || need == 10 && halves >= 2*need
		if edge := at + 1; enough && (saving < chance || need > 10) {
			if fromEnd {
				edge = at
			}
			if edge == len(text) || text[edge]&0xc0 != 0x80 {
				return n + 1
			}
		}
	}
	return 0
}

// isHardToGuess reports one word that nobody would choose as a name or a setting: a random one, or one as mixed as qk7Tulip9044.
func isHardToGuess(word string) bool {
	if len(word) < minStrong || strings.ContainsAny(word, whitespace) || timestamp.MatchString(word) {
		return false
	}
	if guess(word).hardLength(word, false) > 0 {
		return true
	}
	switches, signs := 0, 0
	for at := 1; at < len(word); at++ {
		switch c, last := word[at], word[at-1]; {
		case wordSeparator[c]:
			switches = 0
		case c < 0x80 && !ascii.Alnum[c]:
			signs++
		case ascii.Alnum[last] && ascii.Digit[c] != ascii.Digit[last]:
			if switches++; switches >= 3 && hasBothCases(word) {
				return true
			}
		}
	}
	return signs > 0 && hasBothCases(word) && strings.ContainsAny(word, "0123456789") && !strings.ContainsAny(word, "{(,=")
}

// isVaried is false of padding and placeholders, such as xxxxxxxx.
func isVaried(text string) bool {
	var seen uint64
	for i := range len(text) {
		seen |= 1 << (text[i] % 64)
	}
	return bits.OnesCount64(seen) >= 5
}
