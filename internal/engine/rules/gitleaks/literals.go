package gitleaks

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxLiterals = 32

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

// requiredLiterals returns strings in lower case of which every match holds one, or nil.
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

// openings returns strings in lower case with one of which every match starts.
func openings(re *syntax.Regexp) []string {
	switch re.Op {
	case syntax.OpAlternate:
		return union(re.Sub, openings)
	case syntax.OpConcat, syntax.OpCapture:
		heads := []string{""}
		for _, sub := range re.Sub {
			longer := product(heads, spellings(sub))
			if longer == nil {
				if last := product(heads, openings(sub)); last != nil {
					return last
				}
				break
			}
			heads = longer
		}
		return heads
	}
	return spellings(re)
}
