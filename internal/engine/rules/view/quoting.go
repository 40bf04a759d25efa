package view

import (
	"bytes"
	"math"
	"sort"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/work"
)

// quoting is what one pass over the view learns of its strings. It is worked out only when a rule asks.
type quoting struct {
	known   bool
	strings []quotation // in order of their ends
	ambient []ambience  // a handful, each deeper than the last
	bracket int         // the first opening bracket
}

const maxBracketReach = 4 << 10

type quotation struct{ open, end int32 }

type ambience struct {
	from int
	wrap Wrap
}

var (
	afterString = ascii.Space.With(",:;}])>")
	structural  = ascii.Space.With(`"'{[(`)
)

// EndsString reports whether the byte at i is the quote that ends a string which holds the place inside.
// In valid JSON the answer is exact.
func (v *View) EndsString(i, inside int) bool {
	open, ok := v.stringEndingAt(i)
	return ok && open < inside
}

func (v *View) stringEndingAt(i int) (open int, ok bool) {
	if c := ascii.Byte(v.Text, i); c != '"' && c != '\'' || i+1 < len(v.Text) && !afterString[v.Text[i+1]] {
		return 0, false
	}
	strings := v.learn().strings
	n := sort.Search(len(strings), func(n int) bool { return int(strings[n].end) >= i })
	if n == len(strings) || int(strings[n].end) != i {
		return 0, false
	}
	return int(strings[n].open), true
}

// Ambient returns the backslash and entity escapes that the text before i shows to be in use.
// Inside quotes \n is a line break; in a bare password it is two characters.
func (v *View) Ambient(i int) (wrap Wrap) {
	if v.Decoded() {
		for _, a := range v.learn().ambient {
			if a.from < i {
				wrap = a.wrap
			}
		}
	}
	return wrap
}

// InBrackets reports whether an opening bracket comes before a word: in its own string, if the word ends one.
func (v *View) InBrackets(word Span) bool {
	if open, ok := v.stringEndingAt(word.End); ok && open < word.Start {
		return bytes.ContainsAny(v.Text[max(open, word.Start-maxBracketReach):word.Start], "{[(")
	}
	return v.learn().bracket < word.Start
}

func (v *View) learn() *quoting {
	q := &v.quoting
	if q.known {
		return q
	}
	*q = quoting{known: true, strings: q.strings[:0], ambient: q.ambient[:0], bracket: math.MaxInt}
	var open openQuotes
	var ambient Wrap
	for i := range v.Text {
		c := v.Text[i]
		if !structural[c] {
			continue
		}
		wrap := v.Wrap(i)
		switch {
		case v.StartsOpaque(i) && c == '[':
		case c == '{' || c == '[' || c == '(':
			q.bracket = min(q.bracket, i)
			continue
		case c == '\n' && wrap == Plain:
			open.count = 0
		case c == '\'' && ascii.Alnum.At(v.Text, i-1) && ascii.Alnum.At(v.Text, i+1) && !open.has(c, wrap):
			continue // an apostrophe
		case c == '"' || c == '\'':
			if start, closed := open.toggle(c, wrap, i); closed {
				q.strings = append(work.Grow(q.strings), quotation{int32(start), int32(i)})
			}
			wrap = wrap.deeper(Backslash)
		}
		if wider := ambient.Max(wrap &^ Percent); wider != ambient && wrap != glued {
			ambient = wider
			q.ambient = append(q.ambient, ambience{i, ambient})
		}
	}
	return q
}

// openQuotes is the stack of strings that have begun.
type openQuotes struct {
	count int
	stack [12]openQuote
}

type openQuote struct {
	char byte
	wrap Wrap
	at   int
}

func (o *openQuotes) find(char byte, wrap Wrap) int {
	for n, q := range o.stack[:o.count] {
		if q.char == char && q.wrap == wrap {
			return n
		}
	}
	return -1
}

func (o *openQuotes) has(char byte, wrap Wrap) bool { return o.find(char, wrap) >= 0 }

// toggle opens a string, or closes one along with all that were left open inside it.
func (o *openQuotes) toggle(char byte, wrap Wrap, at int) (start int, closed bool) {
	if n := o.find(char, wrap); n >= 0 {
		o.count = n
		return o.stack[n].at, true
	}
	if o.count < len(o.stack) {
		o.stack[o.count] = openQuote{char, wrap, at}
		o.count++
	}
	return 0, false
}
