// Package dfa tells where a regular expression may match, at the cost of one load a byte.
//
// It runs regexp/syntax's program as a deterministic automaton whose states are built when a text first needs them.
// It finds no groups and prefers no match to another: package regexp does that, on the little text that is left.
// A text that needs too many new states is left to package regexp too.
package dfa

import (
	"regexp/syntax"
	"slices"
	"sync/atomic"
	"unicode"
	"unicode/utf8"
)

// DFA is safe for concurrent use. Only building a state takes a lock.
type DFA struct {
	cache *Cache
	prog  *syntax.Prog
	// bounds cut the runes beyond ASCII into classes, within which the program tells none apart.
	bounds []rune
	// searches start after each of the contexts.
	searches [len(contexts)]entry
}

// entry is a state in which runs begin. It is built again after the cache has been emptied.
type entry struct {
	key   key
	state atomic.Pointer[state]
}

// Compile returns the automaton of an expression, which keeps its states in the cache.
func (c *Cache) Compile(re *syntax.Regexp) (*DFA, error) {
	prog, err := syntax.Compile(re.Simplify())
	if err != nil {
		return nil, err
	}
	d := &DFA{cache: c, prog: prog, bounds: boundsOf(prog)}
	for i, before := range contexts {
		d.searches[i].key = key{dfa: d, before: before, searches: true}
	}
	return d, nil
}

func (d *DFA) startAt(text []byte, at int) *state {
	before := rune(textEdge)
	if at > 0 {
		before = contextOf(rune(text[at-1]))
	}
	return d.searches[slices.Index(contexts[:], before)].start()
}

func boundsOf(prog *syntax.Prog) (bounds []rune) {
	for i := range prog.Inst {
		for _, span := range rangesOf(&prog.Inst[i]) {
			if span.last >= utf8.RuneSelf {
				bounds = append(bounds, span.first, span.last+1)
			}
		}
	}
	slices.Sort(bounds)
	return slices.Clone(slices.Compact(bounds))
}

type runeRange struct{ first, last rune }

// rangesOf returns the runes that an instruction takes.
func rangesOf(inst *syntax.Inst) (ranges []runeRange) {
	if len(inst.Rune) != 1 {
		for pair := range slices.Chunk(inst.Rune, 2) {
			ranges = append(ranges, runeRange{pair[0], pair[1]})
		}
		return ranges
	}
	for r := inst.Rune[0]; ; {
		ranges = append(ranges, runeRange{r, r})
		if r = unicode.SimpleFold(r); r == inst.Rune[0] || syntax.Flags(inst.Arg)&syntax.FoldCase == 0 {
			return ranges
		}
	}
}

// run is one reading of a text.
type run struct {
	text []byte
	// spare is how many more transitions it may build. Each costs what package regexp takes for some tens of bytes.
	spare int
}

func runOver(text []byte) run { return run{text, 64 + len(text)/32} }

// step returns the state and the place after the rune at a place. The state is nil if the run must give up.
func (r *run) step(from *state, at int) (*state, int) {
	if c := r.text[at]; c < utf8.RuneSelf {
		if to := from.ascii[c].Load(); to != nil {
			return to, at + 1
		}
	}
	return r.stepSlowly(from, at)
}

func (r *run) stepSlowly(from *state, at int) (*state, int) {
	c, size := utf8.DecodeRune(r.text[at:])
	transition := from.transition(c)
	if transition.Load() == nil {
		if r.spare--; r.spare < 0 {
			return nil, at
		}
		transition.Store(from.dfa.cache.successor(from, c))
	}
	return transition.Load(), at + size
}

// Match reports whether the expression matches anywhere in a text, if it could tell.
func (d *DFA) Match(text []byte) (matches, sure bool) {
	r, s := runOver(text), d.startAt(text, 0)
	for at := 0; at < len(text); {
		if s, at = r.step(s, at); s == nil || s.matched {
			return true, s != nil
		}
	}
	return s.matchesAtEnd, true
}

// Windows calls found with each stretch of a text that may hold a match, in order.
// No match crosses the end of a stretch, and to cut the text there makes none but an empty one.
func (d *DFA) Windows(text []byte, found func(start, end int)) {
	r := runOver(text)
	r.windows(d, 0, len(text), found)
}

// windows finds the matches that start in text[at:until], and returns how far it read.
func (r *run) windows(d *DFA, at, until int, found func(start, end int)) int {
	text, s := r.text, d.startAt(r.text, at)
	for at < until {
		var start int
		matched := false
		for s, start, at = s.skip(text[:until], at); at < len(text); {
			if s, at = r.step(s, at); s == nil {
				found(start, len(text))
				return len(text)
			}
			if matched = matched || s.matched; s.idle == 1 {
				break
			}
		}
		if matched || at == len(text) && s.matchesAtEnd {
			found(start, at)
		}
	}
	return at
}

// skip goes on from an idle state for as long as the transitions are built and nothing matches.
// It returns the last place at which no match was under way, too.
func (s *state) skip(text []byte, at int) (_ *state, idleAt, end int) {
	for idleAt = at; at < len(text) && text[at] < utf8.RuneSelf; {
		to := s.ascii[text[at]].Load()
		if to == nil || to.matched {
			break
		}
		s, at = to, at+1
		idleAt += (at - idleAt) & -int(s.idle) // a branch here would be mispredicted in every word
	}
	return s, idleAt, at
}
