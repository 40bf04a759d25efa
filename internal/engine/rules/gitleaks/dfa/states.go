package dfa

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// textEdge stands for the rune before a text's first, or after its last.
const textEdge = -1

// contexts has one rune of each kind that \b and ^ tell apart.
var contexts = [...]rune{textEdge, '\n', 'a', ' '}

func contextOf(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}

// key is all that tells one state from another.
type key struct {
	matched  bool // a match ended before the last rune
	searches bool // a match may also start at the next rune
	before   rune // the context of the last rune
	dfa      *DFA
	threads  string // the instructions that come next, in order, as four bytes each
}

type state struct {
	idle         uint8 // 1 if no match is under way
	matchesAtEnd bool  // a match ends here if the text does
	key
	ascii  [utf8.RuneSelf]atomic.Pointer[state]
	beyond []atomic.Pointer[state] // by class
}

func (s *state) transition(c rune) *atomic.Pointer[state] {
	if c < utf8.RuneSelf {
		return &s.ascii[c]
	}
	bounds := s.dfa.bounds
	return &s.beyond[sort.Search(len(bounds), func(i int) bool { return bounds[i] > c })]
}

// maxCacheSize is in bytes. Tests lower it.
var maxCacheSize = 8 << 20

// Cache holds the states of any number of automata, and forgets them all when they take too much memory.
// The zero value is ready.
type Cache struct {
	mu      sync.Mutex
	states  map[key]*state
	entries []*entry // those that hold a state
	size    int

	seen           []bool
	stack, reached []uint32
}

func (e *entry) start() *state {
	if s := e.state.Load(); s != nil {
		return s
	}
	c := e.key.dfa.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.stateOf(e.key)
	e.state.Store(s)
	c.entries = append(c.entries, e)
	return s
}

func (c *Cache) successor(from *state, next rune) *state {
	c.mu.Lock()
	defer c.mu.Unlock()
	matched := c.follow(from.key, next)
	threads := c.reached[:0]
	for _, pc := range c.reached {
		if inst := &from.dfa.prog.Inst[pc]; inst.MatchRune(next) {
			threads = append(threads, inst.Out)
		}
	}
	return c.stateOf(key{matched, from.searches, contextOf(next), from.dfa, pack(threads)})
}

func pack(threads []uint32) string {
	slices.Sort(threads)
	packed := make([]byte, 0, 4*len(threads))
	for _, pc := range slices.Compact(threads) {
		packed = binary.LittleEndian.AppendUint32(packed, pc)
	}
	return string(packed)
}

func (c *Cache) stateOf(k key) *state {
	if s := c.states[k]; s != nil {
		return s
	}
	if c.states == nil || c.size > maxCacheSize {
		for _, e := range c.entries { // a run that is under way keeps the states that it has
			e.state.Store(nil)
		}
		c.states, c.entries, c.size = map[key]*state{}, nil, 0
	}
	s := &state{key: k, matchesAtEnd: c.follow(k, textEdge), beyond: make([]atomic.Pointer[state], len(k.dfa.bounds)+1)}
	if k.threads == "" {
		s.idle = 1
	}
	const pointer, overhead = 8, 256
	c.states[k], c.size = s, c.size+overhead+pointer*(len(s.ascii)+len(s.beyond))+len(k.threads)
	return s
}

// follow takes a state's threads through all that reads no rune, given the next one.
// It leaves them in c.reached, and reports whether one came to the program's end.
func (c *Cache) follow(k key, next rune) (matches bool) {
	prog, holds := k.dfa.prog, syntax.EmptyOpContext(k.before, next)
	c.seen = append(c.seen[:0], make([]bool, len(prog.Inst))...)
	c.stack, c.reached = c.stack[:0], c.reached[:0]
	for packed := range slices.Chunk([]byte(k.threads), 4) {
		c.stack = append(c.stack, binary.LittleEndian.Uint32(packed))
	}
	if k.searches {
		c.stack = append(c.stack, uint32(prog.Start))
	}
	for len(c.stack) > 0 {
		pc := c.stack[len(c.stack)-1]
		if c.stack = c.stack[:len(c.stack)-1]; c.seen[pc] {
			continue
		}
		c.seen[pc] = true
		switch inst := &prog.Inst[pc]; {
		case inst.Op == syntax.InstMatch:
			matches = true
		case len(inst.Rune) > 0:
			c.reached = append(c.reached, pc)
		case inst.Op != syntax.InstEmptyWidth || syntax.EmptyOp(inst.Arg)&^holds == 0:
			c.stack = appendExits(c.stack, inst)
		}
	}
	return matches
}

// appendExits appends where an instruction that reads no rune leads.
func appendExits(exits []uint32, inst *syntax.Inst) []uint32 {
	switch inst.Op {
	case syntax.InstAlt, syntax.InstAltMatch:
		return append(exits, inst.Out, inst.Arg)
	case syntax.InstCapture, syntax.InstNop, syntax.InstEmptyWidth:
		return append(exits, inst.Out)
	}
	return exits
}
