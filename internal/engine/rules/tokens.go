package rules

import (
	"strings"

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
		guard: func(text []byte, at, _ int) (Span, bool) {
			const enough = 256 // to keep it linear
			near := text[:min(len(text), at+enough)]
			start, end, ok := form.Match(near, at)
			return Span{Start: start, End: end}, ok || end == at+enough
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
