package rules

import (
	"bytes"
	"encoding/binary"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

// minEcho is the shortest value that is looked for again. A shorter one would turn up by chance.
const minEcho = 8

// maxAlike bounds the values that start alike, since each place that has their start is compared with all.
const maxAlike = 64

// Echoes holds the values that rules have replaced in a record, so that they go wherever else they stand in it.
// The zero value is empty.
type Echoes struct {
	values []echo
	// active is how many of them the current round looks for: those of the rounds before.
	active int
	text   []byte
	// last has the latest value for each start, and starts a bit for each start's hash.
	last   map[uint64]int
	starts [16]uint64
	view   view.View
}

type echo struct {
	Span
	rule *Rule
	// before is the value with the same start before this one, or -1.
	before int
}

// Reset forgets all values.
func (e *Echoes) Reset() {
	if len(e.values) > 0 {
		clear(e.text)
		clear(e.last)
		e.values, e.active, e.text, e.starts = e.values[:0], 0, e.text[:0], [16]uint64{}
	}
}

// Advance starts a round.
func (e *Echoes) Advance() { e.active = len(e.values) }

// IsEmpty reports whether this round has nothing to look for.
func (e *Echoes) IsEmpty() bool { return e == nil || e.active == 0 }

var cutsValue = ascii.Of("/?#;&@")

// Add notes a value as it stands in a text.
func (e *Echoes) Add(rule *Rule, raw []byte) {
	if len(raw) < minEcho || len(raw) > maxKeyBlock {
		return
	}
	e.view.Decode(raw)
	value := e.view.Text
	e.add(rule, value)
	e.add(rule, beforePunctuation(value))
	// A parser that fails at a sign quotes what came before it, and a shell what comes after.
	if head := bytes.IndexAny(value, "/?#;&@"); head >= 0 && rule.Pack != identity {
		tail := len(value)
		for !cutsValue[value[tail-1]] {
			tail--
		}
		for _, piece := range [...][]byte{value[:head], value[tail:]} {
			if looksLikeToken(piece) && !isFileOrAddress(piece) {
				e.add(rule, piece)
			}
		}
	}
	e.view.Text = nil
}

// isEverydayPhrase reports a value such as not-for-logs, which anywhere else is as likely to be ordinary text.
func isEverydayPhrase(value []byte) bool {
	if len(value) > maxInspected || !wordBytes.All(value) {
		return false
	}
	words, common := 0, 0
	for at := 0; at < len(value); at++ {
		end := ascii.Letter.Skip(value, at, len(value))
		if words++; commonWords.Has(value[at:end]) {
			common++
		}
		at = end
	}
	return 2*common > words
}

func startBit(start uint64) (word int, bit uint64) {
	hash := start * 0x9e3779b97f4a7c15
	return int(hash >> 60), 1 << (hash >> 54 & 63)
}

func (e *Echoes) add(rule *Rule, value []byte) {
	if len(value) < minEcho || isEverydayPhrase(value) {
		return
	}
	start := binary.LittleEndian.Uint64(value)
	before, known := e.last[start]
	if !known {
		before = -1
	}
	for i, alike := before, 0; i >= 0; i, alike = e.values[i].before, alike+1 {
		if alike == maxAlike || bytes.Equal(e.text[e.values[i].Start:e.values[i].End], value) {
			return
		}
	}
	if e.last == nil {
		e.last = map[uint64]int{}
	}
	word, bit := startBit(start)
	e.last[start], e.starts[word] = len(e.values), e.starts[word]|bit
	e.values = append(e.values, echo{Span{Start: len(e.text), End: len(e.text) + len(value)}, rule, before})
	e.text = append(e.text, value...)
}

// echoes matches the values in a text. A plain word or number counts only where it stands alone.
func (s *search) echoes(e *Echoes) {
	text := s.Text
	for at := 0; at+minEcho <= len(text); at++ {
		start := binary.LittleEndian.Uint64(text[at:])
		if word, bit := startBit(start); e.starts[word]&bit == 0 {
			continue
		}
		i, known := e.last[start]
		for ; known && i >= 0 && s.budget.Spend(2); i = e.values[i].before {
			value := e.text[e.values[i].Start:e.values[i].End]
			end := at + len(value)
			if i >= e.active || !bytes.HasPrefix(text[at:], value) || !s.budget.Spend(len(value)/16) {
				continue
			}
			isPlain := ascii.Digit.All(value) || isPlainWord(value)
			if !isPlain || !echoJoins.At(text, at-1) && !echoJoins.At(text, end) && !s.isKeyAt(Span{Start: at, End: end}) {
				s.reportAs(e.values[i].rule, at, end)
			}
		}
	}
}

var echoJoins = ascii.Alnum.With("_-")

// isKeyAt reports a word that is itself a name, as the first of password=password is.
func (s *search) isKeyAt(word Span) bool {
	after := ascii.Quote.Skip(s.Text, word.End, 1)
	return s.set.names.Of(s.at(word)).Kind.IsCredential() || ascii.Has(s.Text, after, "://")
}
