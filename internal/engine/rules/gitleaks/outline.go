package gitleaks

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

const (
	unbounded   = 1 << 30
	maxLiterals = 32
)

// outline is what every match of an expression has. Looking for that is far cheaper than running the expression.
type outline struct {
	literals []string // one of these, in lower case; nil if there is no such list
	run      run
	core     *core
	longest  int // in bytes
}

// run is some bytes in a row from a set.
type run struct {
	members *ascii.Set
	length  int
}

func outlineOf(re *syntax.Regexp) outline {
	return outline{literals: requiredLiterals(re), run: requiredRun(re), core: coreOf(re), longest: longestMatch(re)}
}

func shortest(literals []string) int {
	if len(literals) == 0 {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b string) int { return len(a) - len(b) }))
}

// spellings returns every string that an expression matches, if they are few and ASCII.
// Like keywords, it passes over the Kelvin sign and the long s, which fold to ASCII letters.
func spellings(re *syntax.Regexp) (all []string) {
	switch re.Op {
	case syntax.OpEmptyMatch:
		return []string{""}
	case syntax.OpLiteral:
		if slices.Max(re.Rune) < utf8.RuneSelf {
			return []string{strings.ToLower(string(re.Rune))}
		}
	case syntax.OpCharClass:
		if n := len(re.Rune); n == 4 && re.Rune[0] == re.Rune[1] && re.Rune[2] == re.Rune[3] && re.Rune[0]|0x20 == re.Rune[2] && unicode.IsLetter(re.Rune[0]) && re.Rune[2] < utf8.RuneSelf {
			return []string{string(re.Rune[2])} // [Aa]
		}
	case syntax.OpCapture:
		return spellings(re.Sub[0])
	case syntax.OpAlternate:
		return union(re.Sub, spellings)
	case syntax.OpConcat:
		all = []string{""}
		for _, sub := range re.Sub {
			all = product(all, spellings(sub))
		}
	}
	return all
}

func product(heads, tails []string) (all []string) {
	if len(heads)*len(tails) > maxLiterals {
		return nil
	}
	for _, head := range heads {
		for _, tail := range tails {
			all = append(all, head+tail)
		}
	}
	return all
}

func union(subs []*syntax.Regexp, of func(*syntax.Regexp) []string) (all []string) {
	for _, sub := range subs {
		some := of(sub)
		if all = append(all, some...); len(some) == 0 || len(all) > maxLiterals {
			return nil
		}
	}
	return all
}

func requiredLiterals(re *syntax.Regexp) (best []string) {
	if all := spellings(re); shortest(all) > 0 {
		return all
	}
	switch {
	case re.Op == syntax.OpAlternate:
		return union(re.Sub, requiredLiterals)
	case re.Op == syntax.OpConcat, re.Op == syntax.OpCapture, re.Op == syntax.OpPlus, re.Op == syntax.OpRepeat && re.Min > 0:
		for i, sub := range re.Sub {
			for _, some := range [][]string{requiredLiterals(sub), openings(&syntax.Regexp{Op: syntax.OpConcat, Sub: re.Sub[i:]})} {
				if shortest(some) > shortest(best) {
					best = some
				}
			}
		}
	}
	return best
}

func requiredRun(re *syntax.Regexp) (best run) {
	switch {
	case re.Op == syntax.OpRepeat && re.Sub[0].Op == syntax.OpCharClass:
		return run{membersOf(re.Sub[0].Rune), re.Min}
	case re.Op == syntax.OpConcat, re.Op == syntax.OpCapture:
		for _, sub := range re.Sub {
			if some := requiredRun(sub); some.length > best.length {
				best = some
			}
		}
	case re.Op == syntax.OpAlternate:
		best = run{new(ascii.Set), unbounded}
		for _, sub := range re.Sub {
			some := requiredRun(sub)
			if some.length == 0 {
				return run{}
			}
			best.length = min(best.length, some.length)
			for c, member := range some.members {
				best.members[c] = best.members[c] || member
			}
		}
	}
	return best
}

// membersOf takes in every byte of UTF-8 if the class reaches beyond ASCII.
func membersOf(ranges []rune) *ascii.Set {
	members := new(ascii.Set)
	for bounds := range slices.Chunk(ranges, 2) {
		for c := range members {
			members[c] = members[c] || c < utf8.RuneSelf && rune(c) >= bounds[0] && rune(c) <= bounds[1] || c >= utf8.RuneSelf && bounds[1] > unicode.MaxASCII
		}
	}
	return members
}

func (r run) foundIn(text []byte) bool {
	length := 0
	for _, c := range text {
		if length >= r.length {
			break
		}
		if length++; !r.members[c] {
			length = 0
		}
	}
	return length >= r.length
}

func longestMatch(re *syntax.Regexp) (n int) {
	switch re.Op {
	case syntax.OpLiteral:
		return len(re.Rune) * utf8.UTFMax
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return utf8.UTFMax
	case syntax.OpStar, syntax.OpPlus:
		return unbounded
	case syntax.OpRepeat:
		if re.Max < 0 {
			return unbounded
		}
		return int(min(unbounded, int64(re.Max)*int64(longestMatch(re.Sub[0]))))
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			n = max(n, longestMatch(sub))
		}
		return n
	}
	for _, sub := range re.Sub {
		n += min(unbounded-n, longestMatch(sub))
	}
	return n
}
