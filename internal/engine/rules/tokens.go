package rules

import (
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/rules/shape"
)

// vendor is a row of the table of token formats.
type vendor struct {
	id     string
	shapes string // with spaces between, in the notation of package shape
	// A token and a near miss. Tests fill in their runs, so that no secret scanner takes them for real.
	example, nearMiss string
}

func vendorRules() (rules []Rule) {
	for _, v := range vendors {
		rules = append(rules, Rule{ID: v.id, Pack: credentials, Rank: rankShape})
	}
	return rules
}

func vendorTriggers() (triggers []trigger) {
	for i, v := range vendors {
		id := firstVendor + builtinID(i)
		for pattern := range strings.FieldsSeq(v.shapes) {
			for _, form := range shape.Parse(pattern) {
				triggers = append(triggers, vendorTrigger(id, &form))
			}
		}
	}
	return triggers
}

func vendorTrigger(id builtinID, form *shape.Shape) trigger {
	anchor := form.Anchor()
	return trigger{
		keywords: strings.ToLower(anchor),
		serves:   []builtinID{id},
		inAnyFrame: func(text []byte, start, end int) bool {
			lead, ok := form.Lead(text, end)
			return !ascii.Has(text, start, anchor) || !ok && !opensEscape.At(text, lead)
		},
		find: func(s *search, at, _ int) {
			if at < s.passed.token {
				return
			}
			start, end, ok := form.Match(s.Text, at)
			if s.budget.Spend(1 + (end-start)/2); ok {
				s.passed.token = end
				s.report(id, start, end)
			}
		},
	}
}
