// Package shape matches tokens that are made of fixed parts and runs from an alphabet.
//
// A shape is written as its fixed text, with (a|b) for a choice and {a36} for a run:
// an alphabet's letter, then a length, a range such as 8-10, or a minimum such as 36+.
// A run takes all that it can and never gives any back, so matching is linear.
package shape

import (
	"math"
	"strconv"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// Alphabets are the runs' alphabets, by their letters.
var Alphabets = map[byte]*ascii.Set{
	'a': ascii.Alnum,
	'b': ascii.Base64.With("="),
	'c': ascii.Alnum.With("./"),
	'd': ascii.Digit,
	'h': ascii.Hex,
	'l': ascii.Lower.With("0123456789"),
	'p': ascii.Base64.With("=,$"),
	'u': ascii.Upper.With("0123456789"),
	'w': ascii.Base64URL,
	'e': ascii.Base64URL.With("="),
	't': ascii.Base64URL.With(".~"),
	'x': ascii.Hex.With("-"),
}

// part is fixed text or a run.
type part struct {
	text     string
	alphabet *ascii.Set
	min, max int
}

// Shape is one form of token, with no choice left in it.
type Shape struct {
	parts   []part
	anchor  int // the longest fixed part
	context int // how many bytes at the start are no part of the token
}

// Parse returns the shapes that a pattern stands for. What comes before a ^ must be there but is not matched.
// Patterns are the program's own, so a bad one panics.
func Parse(pattern string) (shapes []Shape) {
	if before, rest, ok := strings.Cut(pattern, "("); ok {
		choices, after, _ := strings.Cut(rest, ")")
		for choice := range strings.SplitSeq(choices, "|") {
			shapes = append(shapes, Parse(before+choice+after)...)
		}
		return shapes
	}
	s := Shape{context: max(0, strings.IndexByte(pattern, '^'))}
	for rest := strings.Replace(pattern, "^", "", 1); rest != ""; {
		var text, run string
		text, rest, _ = strings.Cut(rest, "{")
		run, rest, _ = strings.Cut(rest, "}")
		if text != "" {
			if s.parts = append(s.parts, part{text: text}); len(text) > len(s.parts[s.anchor].text) {
				s.anchor = len(s.parts) - 1
			}
		}
		if run != "" {
			s.parts = append(s.parts, parseRun(run))
		}
	}
	return []Shape{s}
}

func parseRun(run string) part {
	lengths, open := strings.CutSuffix(run[1:], "+")
	from, to, isRange := strings.Cut(lengths, "-")
	if !isRange {
		to = from
	}
	p := part{alphabet: Alphabets[run[0]]}
	p.min, _ = strconv.Atoi(from)
	if p.max, _ = strconv.Atoi(to); p.alphabet == nil || p.max == 0 {
		panic("shape: bad run {" + run + "}")
	}
	if open {
		p.max = math.MaxInt
	}
	return p
}

// Anchor is the fixed text by which the token is found.
func (s *Shape) Anchor() string { return s.parts[s.anchor].text }

// Match returns the token whose anchor is at a place. If there is none, start and end are as far as it read.
func (s *Shape) Match(text []byte, at int) (start, end int, ok bool) {
	start, end = at, at
	for _, p := range s.parts[s.anchor:] {
		from := end
		if p.alphabet != nil {
			end = p.alphabet.Skip(text, end, p.max)
		} else if ascii.Has(text, end, p.text) {
			end += len(p.text)
		}
		if end-from < max(p.min, len(p.text)) {
			return start, min(len(text), max(end, from+len(p.text))), false
		}
	}
	for i := s.anchor - 1; i >= 0; i-- {
		p, from := s.parts[i], start
		if p.alphabet != nil {
			start = p.alphabet.SkipBack(text, start, min(p.max, start))
		} else if ascii.Has(text, start-len(p.text), p.text) {
			start -= len(p.text)
		}
		if from-start < max(p.min, len(p.text)) {
			return max(0, min(start, from-len(p.text))), end, false
		}
	}
	if ascii.Alnum.At(text, end) || ascii.Alnum.At(text, start-1) && !s.isUnmistakable() {
		return start, end, false
	}
	start += s.context
	for s.parts[len(s.parts)-1].max == math.MaxInt && end > at+1 && text[end-1] == '.' { // the end of a sentence
		end--
	}
	return start, end, true
}

// isUnmistakable reports whether the token is known even at the end of another word, as in bot123:AA… or xghp_….
func (s *Shape) isUnmistakable() bool {
	first := s.parts[0]
	if first.alphabet == ascii.Digit {
		return true
	}
	return len(first.text) >= 4 && !ascii.Alnum[first.text[len(first.text)-1]] && !strings.HasPrefix(first.text, "sk-") &&
		s.parts[len(s.parts)-1].min >= 20 && s.parts[len(s.parts)-1].alphabet == ascii.Alnum
}
