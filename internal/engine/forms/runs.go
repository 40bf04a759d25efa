package forms

import (
	"regexp"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/span"
)

const (
	// MinPiece is the fewest characters from the middle of a run that count as the secret.
	MinPiece = 24
	// MinRow is MinPiece for a decoded text that holds nothing else, as a row of a dump does.
	MinRow = 16
	// minEnd is the shortest head or tail, and minEndOfWords the shortest that is not hard to guess.
	minEnd, minEndOfWords = 10, 20
)

const whitespace = " \t\n\v\f\r"

var (
	escapedBreaks = strings.NewReplacer(`\n`, "  ", `\r`, "  ")
	timestamp     = regexp.MustCompile(`^\d{4}-?\d\d-?\d\d(T[\d:.+%A-]*Z?)?$`)
	// vendorPrefix is how all the keys of one kind start: sk_live_, sk-ant-api03-, AGE-SECRET-KEY-.
	vendorPrefix = regexp.MustCompile(`^(([a-z]{2,10}\d{0,2}|[A-Z]{2,10})[-_.]){1,4}`)
)

// findParts says which parts of a needle are enough: its random runs, its head and its tail.
func (n *Needle) findParts() {
	if len(n.Text) <= minEnd {
		return
	}
	text, isPEM := n.Text, strings.Contains(n.Text, "-----BEGIN ")
	if isPEM {
		text = withoutPublicBlocks(escapedBreaks.Replace(text))
	}
	g, hasShared := guess(text), false
	for _, word := range split(text, span.Span{End: len(text)}, escape.IsSpace) {
		shared := sharedStart(text[word.Start:word.End])
		hasShared = hasShared || shared > 0
		g[word.Start:][:shared].markEasy()
		n.Runs = g.appendRuns(n.Runs, text, span.Span{Start: word.Start + shared, End: word.End})
	}
	if isPEM || strings.Contains(text, string(LineBreak)) {
		return
	}
	if strings.ContainsAny(text[:minEnd+1], "-_.") {
		g[:len(vendorPrefix.FindString(text))].markEasy()
	}
	n.Head, n.Tail = g.hardLength(text, false), g.hardLength(text, true)
	ofWords := max(minEndOfWords, (len(text)+1)/2)
	if ofWords < len(text) && (n.Head == 0 || n.Tail == 0 || max(n.Head, n.Tail) > ofWords) && !hasShared && !isAddress(text) {
		n.Head = shorter(n.Head, text[:ofWords])
		n.Tail = shorter(n.Tail, text[len(text)-ofWords:])
	}
}

func shorter(hard int, ofWords string) int {
	if isVaried(ofWords) && (hard == 0 || hard > len(ofWords)) {
		return len(ofWords)
	}
	return hard
}

func (g guesses) markEasy() {
	for i := range g {
		g[i].easy = true
	}
}

// appendRuns appends what is left of a word once its long stretches that are easy to guess, as in a path or a host's name, are cut out.
func (g guesses) appendRuns(runs []span.Span, text string, word span.Span) []span.Span {
	const minEasy = 12
	keep := func(start, end int) {
		if end-start >= MinRow && isVaried(text[start:end]) {
			runs = append(runs, span.Span{Start: start, End: end})
		}
	}
	start, easy := word.Start, 0
	for at := word.Start; at < word.End; at++ {
		if easy++; !g[at].easy {
			easy = 0
		}
		if easy == minEasy {
			keep(start, at+1-minEasy)
		}
		if easy >= minEasy {
			start = at + 1
		}
	}
	keep(start, word.End)
	return runs
}

// split returns the stretches of a span that lie between separators.
func split(text string, whole span.Span, separates func(byte) bool) (parts []span.Span) {
	for start, at := whole.Start, whole.Start; at <= whole.End; at++ {
		if at == whole.End || separates(text[at]) {
			if at > start {
				parts = append(parts, span.Span{Start: start, End: at})
			}
			start = at + 1
		}
	}
	return parts
}
