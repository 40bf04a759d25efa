package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/flb-redact/flb-redact/internal/label"
)

const none = "none"

// choices says of each id or pack that an option named whether it is on.
type choices map[string]bool

// says gives an id the last word over its pack, whatever their order.
func (c choices) says(rule *Rule) (on, named bool) {
	if on, named = c[rule.ID]; !named {
		on, named = c[rule.Pack]
	}
	return on, named
}

// choose returns, for each known rule, the rule in force or nil.
func choose(known []Rule, config Config) ([]*Rule, error) {
	names := []string{none, credentials, identity, fromFiles}
	for _, rule := range known {
		names = append(names, rule.ID)
	}
	// A file that was named is wanted, so none leaves its rules in force.
	enabled, detectOnly := choices{credentials: true}, choices{}
	if err := enabled.read("rules", config.Rules, names); err != nil {
		return nil, err
	}
	if err := detectOnly.read("rules_detect_only", config.DetectOnly, names); err != nil {
		return nil, err
	}
	chosen := make([]*Rule, len(known))
	for i := range known {
		rule := &known[i]
		rule.Label = label.RulePrefix + rule.ID
		rule.DetectOnly, _ = detectOnly.says(rule)
		if on, named := enabled.says(rule); on || !named && (rule.DetectOnly || rule.Pack == fromFiles || rule.Pack == fromOptions) {
			chosen[i] = rule
		}
	}
	return chosen, nil
}

func (c choices) read(option string, values, names []string) error {
	for _, value := range values {
		name, off := strings.CutPrefix(strings.TrimSpace(value), "-")
		switch {
		case name == "" && !off:
		case !slices.Contains(names, name):
			return fmt.Errorf("%s: no rule or pack is named %q; the nearest is %q", option, name, nearest(name, names))
		case name == none && off:
			return fmt.Errorf("%s: none cannot be taken away", option)
		case name == none:
			clear(c)
		default:
			c[name] = !off
		}
	}
	return nil
}

// nearest prefers a name that starts with the word, so that github suggests github-token.
func nearest(word string, names []string) string {
	word = strings.ToLower(word)
	if i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, word) }); i >= 0 {
		return names[i]
	}
	return slices.MinFunc(names, func(a, b string) int {
		return levenshtein.ComputeDistance(word, a) - levenshtein.ComputeDistance(word, b)
	})
}
