package gitleaks

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
)

// core is an expression without the optional part that it opens with, such as [\w.-]{0,50}?.
// That part makes the whole slow at every byte, while the core can be tried at a few places alone.
type core struct {
	openings []string // the core starts with one of these, in lower case
	anchored *regexp.Regexp
}

// coreOf returns nil if the core has no fixed openings.
func coreOf(re *syntax.Regexp) *core {
	parts := flattened(re)
	for len(parts) > 0 && mayBeLeftOut(parts[0]) {
		parts = parts[1:]
	}
	rest := &syntax.Regexp{Op: syntax.OpConcat, Sub: parts}
	starts := openings(rest)
	anchored, err := regexp.Compile(`\A(?:` + rest.String() + `)`)
	if shortest(starts) < 2 || err != nil {
		return nil
	}
	return &core{starts, anchored}
}

func flattened(re *syntax.Regexp) (parts []*syntax.Regexp) {
	if re.Op != syntax.OpConcat && re.Op != syntax.OpCapture {
		return []*syntax.Regexp{re}
	}
	for _, sub := range re.Sub {
		parts = append(parts, flattened(sub)...)
	}
	return parts
}

func mayBeLeftOut(re *syntax.Regexp) bool {
	return re.Op == syntax.OpRepeat && re.Min == 0 || slices.Contains([]syntax.Op{syntax.OpStar, syntax.OpQuest, syntax.OpWordBoundary}, re.Op)
}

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

// mayMatch reports false only if the core matches nowhere in a text, which is also given in lower case.
// Each try may read far, so it gives up before they add up to more than a search.
func (c *core) mayMatch(text, folded []byte, reader *bytes.Reader) bool {
	const shortTries = 16
	left := max(len(text), shortTries*shortWindow)
	for _, opening := range c.openings {
		for at := 0; ; at++ {
			n := bytes.Index(folded[at:], []byte(opening))
			if n < 0 {
				break
			}
			at += n
			matches, read := c.try(text[at:], reader)
			if left -= read; matches || left < 0 {
				return true
			}
		}
	}
	return false
}

func (c *core) try(text []byte, reader *bytes.Reader) (matches bool, read int) {
	if len(text) <= shortWindow {
		return c.anchored.Match(text), shortWindow
	}
	reader.Reset(text)
	return c.anchored.MatchReader(reader), len(text) - reader.Len()
}
