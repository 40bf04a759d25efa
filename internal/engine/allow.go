package engine

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// allowList holds the values of allow_values. In one, * stands for any text and ? for any character.
type allowList struct{ pattern *regexp.Regexp }

func parseAllowList(globs []string) (allowList, error) {
	var patterns []string
	for i, glob := range globs {
		if strings.Trim(glob, "*?") == "" {
			return allowList{}, fmt.Errorf("allow_values, item %d: this would allow every value; to turn rules off, write rules none", i+1)
		}
		patterns = append(patterns, strings.NewReplacer(`\*`, `.*`, `\?`, `.`).Replace(regexp.QuoteMeta(glob)))
	}
	if len(patterns) == 0 {
		return allowList{}, nil
	}
	pattern, err := regexp.Compile(`^(?s:` + strings.Join(patterns, "|") + `)$`)
	if err != nil { // its text may quote a value
		return allowList{}, errors.New("allow_values: want text in UTF-8, in at most a few thousand items")
	}
	return allowList{pattern}, nil
}

func (l allowList) isEmpty() bool         { return l.pattern == nil }
func (l allowList) has(value []byte) bool { return l.pattern.Match(value) }
