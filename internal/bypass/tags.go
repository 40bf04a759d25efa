package bypass

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/hostconfig"
)

// unforeseen stands for the text behind a glob's star. No pattern holds it, so only a star can match it.
const unforeseen = "\x00"

// A regular expression is taken to match a whole glob if it does with each of these for the stars.
var starSamples = []string{"x", "Zq.9-_w"}

// matchesAll reports whether a section's match or match_regex takes every tag of a glob.
func matchesAll(section *hostconfig.Section, glob string) bool {
	if match := section.Get("match"); match != "" && overlap(strings.ReplaceAll(glob, "*", unforeseen), match) != nil {
		return true
	}
	regex := regexOf(section)
	return regex != nil && !slices.ContainsFunc(starSamples, func(sample string) bool {
		return regex.FindString(strings.ReplaceAll(glob, "*", sample)) == ""
	})
}

// matchedPart returns globs for the tags of glob that a section may take.
func matchedPart(section *hostconfig.Section, glob string) (parts []string) {
	if match := section.Get("match"); match != "" {
		parts = overlap(glob, match)
	}
	source := section.Get("match_regex")
	if source == "" {
		return parts
	}
	if regex := regexOf(section); regex != nil && !strings.Contains(glob, "*") {
		if regex.FindString(glob) != "" {
			parts = append(parts, glob)
		}
		return parts
	}
	prefix := ""
	if regex, err := regexp.Compile(strings.TrimPrefix(source, "^")); err == nil {
		prefix, _ = regex.LiteralPrefix()
	}
	return append(parts, overlap(glob, prefix+"*")...)
}

// regexOf is nil where there is none, or it is in syntax that only the host's engine has.
func regexOf(section *hostconfig.Section) *regexp.Regexp {
	source := section.Get("match_regex")
	if source == "" {
		return nil
	}
	regex, _ := regexp.Compile("^(?:" + source + ")")
	return regex
}

// hasSameRegex shows that a redactor takes all that another section does, without reading the expression.
func hasSameRegex(redactor, other *hostconfig.Section) bool {
	return other.Get("match") == "" && other.Get("match_regex") == redactor.Get("match_regex")
}

// overlap returns globs that together match just the texts that both a and b match.
func overlap(a, b string) []string {
	known := map[[2]int][]string{}
	var from func(i, j int) []string
	from = func(i, j int) (globs []string) {
		if globs, ok := known[[2]int{i, j}]; ok {
			return globs
		}
		add := func(head string, tails []string) {
			for _, tail := range tails {
				globs = append(globs, strings.Replace(head+tail, "**", "*", 1))
			}
		}
		x, y := a[i:min(i+1, len(a))], b[j:min(j+1, len(b))]
		switch {
		case x == "*" && y == "*":
			add("*", slices.Concat(from(i+1, j), from(i, j+1)))
		case x == "*":
			if add("", from(i+1, j)); y != "" {
				add(y, from(i, j+1))
			}
		case y == "*":
			if add("", from(i, j+1)); x != "" {
				add(x, from(i+1, j))
			}
		case x == "" && y == "":
			globs = []string{""}
		case x == y:
			add(x, from(i+1, j+1))
		}
		// The shortest is the plainest to show.
		slices.SortFunc(globs, func(g, h string) int { return cmp.Or(len(g)-len(h), strings.Compare(g, h)) })
		known[[2]int{i, j}] = slices.Compact(globs)
		return known[[2]int{i, j}]
	}
	return from(0, 0)
}
