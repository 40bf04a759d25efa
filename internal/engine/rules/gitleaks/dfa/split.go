package dfa

import (
	"math"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// Split is an expression that is cut after its keywords: for \w+key=\d+ and the keyword key, into \w+key and =\d+.
// Each match is a head that ends in a keyword, and then that keyword's tail.
type Split struct {
	dfa    *DFA
	inHead ascii.Set
	tails  []entry // by keyword
}

// Split takes keywords in lower case. It returns nil if it cannot show that every match holds one, as for \d+ and key.
// Like a search for the keywords, it passes over the Kelvin sign and the long s, which fold to ASCII letters.
func (d *DFA) Split(keywords []string) *Split {
	split := &Split{dfa: d, tails: make([]entry, len(keywords))}
	// A path is a way from the program's start that has spelled no keyword yet, but perhaps the start of one.
	type path struct {
		pc      uint32
		spelled string
	}
	after := make([][]uint32, len(keywords))
	paths, seen := []path{{pc: uint32(d.prog.Start)}}, map[path]bool{}
	for len(paths) > 0 {
		p := paths[len(paths)-1]
		if paths = paths[:len(paths)-1]; seen[p] {
			continue
		}
		seen[p] = true
		inst := &d.prog.Inst[p.pc]
		if inst.Op == syntax.InstMatch {
			return nil
		}
		for _, pc := range appendExits(nil, inst) {
			paths = append(paths, path{pc, p.spelled})
		}
		split.addToHead(inst)
		letters, few := lettersOf(inst)
		if !few {
			paths = append(paths, path{pc: inst.Out})
		}
		for _, letter := range letters {
			spelled := p.spelled + string(letter)
			if i := slices.IndexFunc(keywords, func(k string) bool { return strings.HasSuffix(spelled, k) }); i >= 0 {
				after[i] = append(after[i], inst.Out)
				continue
			}
			for !slices.ContainsFunc(keywords, func(k string) bool { return strings.HasPrefix(k, spelled) }) && spelled != "" {
				spelled = spelled[1:]
			}
			paths = append(paths, path{inst.Out, spelled})
		}
	}
	for i, keyword := range keywords {
		split.tails[i].key = key{dfa: d, before: contextOf(rune(keyword[len(keyword)-1])), threads: pack(after[i])}
	}
	return split
}

func (p *Split) addToHead(inst *syntax.Inst) {
	for _, span := range rangesOf(inst) {
		last := span.last
		if last >= utf8.RuneSelf {
			last = math.MaxUint8
		}
		for c := min(span.first, utf8.RuneSelf); c <= last; c++ {
			p.inHead[c] = true
		}
	}
}

// lettersOf returns the characters that an instruction takes, in lower case, if they are few and ASCII.
func lettersOf(inst *syntax.Inst) (letters []rune, few bool) {
	const most, kelvin, longS = 8, '\u212a', '\u017f'
	for _, span := range rangesOf(inst) {
		for r := span.first; r <= span.last; r++ {
			switch {
			case r == kelvin && inst.MatchRune('k'), r == longS && inst.MatchRune('s'):
			case r >= utf8.RuneSelf || len(letters) == most:
				return nil, false
			default:
				letters = append(letters, unicode.ToLower(r))
			}
		}
	}
	return letters, true
}

// MayFollow reports false only if a keyword's tail matches no start of text, whatever stands in the place of a byte
// of unknown, and after it. If mayEnd is set, the text may also end anywhere.
func (p *Split) MayFollow(keyword int, text []byte, unknown *ascii.Set, mayEnd bool) bool {
	const farthest = 256 // keeps a text that is full of keywords linear
	r, s := run{text, 16}, p.tails[keyword].start()
	for at := 0; s.idle == 0; {
		if at == len(text) {
			return s.matchesAtEnd
		}
		if unknown[text[at]] || at > farthest || mayEnd && s.matchesAtEnd {
			return true
		}
		if s, at = r.step(s, at); s == nil || s.matched {
			return true
		}
	}
	return false
}

// Windows is DFA.Windows, and reads only round some places, which are in order: those of the keywords that their tails may follow.
func (p *Split) Windows(text []byte, places []int, found func(start, end int)) {
	r, at := runOver(text), 0
	for _, place := range places {
		if place >= at && place < len(text) {
			at = r.windows(p.dfa, p.inHead.SkipBack(text, place, place-at), place+1, found)
		}
	}
}
