package forms

import (
	"math/bits"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
)

// MinPiece is the fewest characters of a run that count as the secret.
const MinPiece = 24

const whitespace = " \t\n\v\f\r"

var jsonPunctuation = strings.NewReplacer(`\n`, "  ", `\r`, "  ", `"`, " ")

// randomRuns returns the stretches of text that no stranger's text would hold by chance.
func randomRuns(text string) (runs []Range) {
	if len(text) < MinPiece {
		return nil
	}
	isJSON := isJSON(text)
	if text = withoutPublicBlocks(text); isJSON {
		text = jsonPunctuation.Replace(text)
	}
	for _, word := range split(text, Range{0, len(text)}, escape.IsSpace) {
		for _, own := range unshared(text[word.Start:word.End]) {
			runs = appendWithoutProse(runs, text, Range{word.Start + own.Start, word.Start + own.End})
		}
	}
	return runs
}

// split returns the stretches of a range that lie between separators.
func split(text string, r Range, separates func(byte) bool) (parts []Range) {
	for start, at := r.Start, r.Start; at <= r.End; at++ {
		if at == r.End || separates(text[at]) {
			if at > start {
				parts = append(parts, Range{start, at})
			}
			start = at + 1
		}
	}
	return parts
}

// appendWithoutProse appends what is left of a range once the rows of real words, as in a path or a host's name, are cut out.
func appendWithoutProse(runs []Range, text string, r Range) []Range {
	const minProseLetters = 10
	keep := func(end int) {
		if end-r.Start >= MinPiece && isVaried(text[r.Start:end]) {
			runs = append(runs, Range{r.Start, end})
		}
	}
	proseStart, letters := r.Start, 0
	endProse := func(end int) {
		if letters >= minProseLetters && 2*letters >= end-proseStart {
			keep(proseStart)
			r.Start = end
		}
	}
	for _, segment := range split(text, r, func(c byte) bool { return c < 0x80 && !escape.IsWord(c) }) {
		inWords, size := lettersInWords(text[segment.Start:segment.End]), segment.End-segment.Start
		if size <= 4 || 10*inWords >= 7*size {
			letters += inWords
			continue
		}
		endProse(segment.Start)
		proseStart, letters = segment.End, 0
	}
	endProse(r.End)
	keep(r.End)
	return runs
}

// lettersInWords counts the letters of a segment that are in words one could say, as camel case divides it.
func lettersInWords(segment string) (letters int) {
	isLower := func(c byte) bool { return c >= 'a' && c <= 'z' }
	numbers := 0
	for start, end := 0, 1; end <= len(segment); end++ {
		last := segment[end-1]
		if end < len(segment) && escape.IsDigit(last) == escape.IsDigit(segment[end]) && (!isLower(last) || isLower(segment[end])) {
			continue
		}
		word := segment[start:end]
		if escape.IsDigit(last) {
			numbers++
		} else if len(word) >= 4 && isLower(word[1]) == isLower(last) && isSayable(word) {
			letters += len(word)
		}
		start = end
	}
	if numbers > 1 {
		return 0
	}
	return letters
}

func isSayable(word string) bool {
	vowels, consonants := 0, 0
	for i := range len(word) {
		if strings.IndexByte("aeiouy", word[i]|0x20) >= 0 {
			vowels, consonants = vowels+1, 0
		} else if consonants++; consonants > 4 {
			return false
		}
	}
	return len(word) <= 18 && 5*vowels >= len(word)
}

// isVaried is false of padding and placeholders, such as xxxxxxxx.
func isVaried(text string) bool {
	var seen uint64
	for i := range len(text) {
		seen |= 1 << (text[i] % 64)
	}
	return bits.OnesCount64(seen) >= 5
}
