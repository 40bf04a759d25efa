package engine

import (
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/engine/match"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
	"github.com/flb-redact/flb-redact/internal/engine/scan"
)

// pass is the scratch space for one text.
type pass struct {
	*Redactor
	reader  escape.Reader
	finder  scan.Finder
	matcher match.Matcher
	ruler   rules.Finder
	input   rules.Input

	findings []Finding
	keywords []rules.Hit
	matches  []rules.Match
	opaque   []Span
	joined   []byte
	// candidates are the places of those that are no keywords, if notesPlaces is set.
	candidates  []int
	notesPlaces bool
	labels      labels
	recent      recent
	runs        runs
	// unsettled is set if something that did not match, or that a rule read, may read otherwise next to a label.
	unsettled bool
	// failed holds every anchor that did not match. A whole value's label takes those of its own head and tail away.
	failed Span
	// depth is how many times the text was decoded out of another.
	depth int
}

// field is a text to search. What its place in the record says of it is in pass.input.
type field struct {
	text       []byte
	first      scan.Place
	given      []Finding // found in the JSON text round it
	key        []byte    // set if a file's rule may match it together with the text
	skipsRules bool
}

func (p *pass) stop() {
	p.Redactor, p.reader.Text, p.input = nil, nil, rules.Input{}
	p.recent.reset()
	p.runs.stop()
	clear(p.findings[:cap(p.findings)])
	p.finder.Stop()
}

// mayMatch reports whether a field has a candidate, or a name that may give it a finding.
func (p *pass) mayMatch(f *field) bool {
	return f.first.Found() || len(f.given) > 0 || f.key != nil || p.input.Whole || p.thorough || p.mayMatchByOwnName(p.input.Name, f.text) ||
		!f.skipsRules && (p.rules.Applies(p.input.Binding) || p.rules.MayMatchWithoutKeyword(f.text))
}

func (r *Redactor) mayMatchByOwnName(name, text []byte) bool {
	return len(name) > 0 && len(text) > 0 && len(text) <= r.longestByKey
}

// find leaves a field's findings in p.findings, in order and apart.
func (p *pass) find(f *field) {
	p.findSecrets(f.text, f.first)
	p.matches = p.matches[:0]
	for _, given := range f.given {
		if given.rule == nil {
			p.findings = append(p.findings, given)
		} else if !f.skipsRules {
			p.matches = append(p.matches, rules.Match{Span: given.Span, Rule: given.rule})
		}
	}
	if p.mayMatchByOwnName(p.input.Name, f.text) {
		p.findByKey(p.input.Name)
	}
	p.findEncoded(f)
	p.resolveSecrets()
	p.separate()
	p.unsettled = p.unsettled || p.failed.End > 0 && !slices.ContainsFunc(p.findings, func(f Finding) bool {
		return f.Start <= p.failed.Start && p.failed.End <= f.End
	})
	if !f.skipsRules || p.input.Whole {
		p.runRules(f)
	}
	p.matches = p.runs.appendMatches(p.matches)
	if f.key != nil && !f.skipsRules {
		p.runFileRulesWithKey(f.key, f.text)
	}
	p.paintRules(p.policy.dropAllowed(p.matches, f.text))
	p.unsettled = p.unsettled || p.thorough
}

// runRules adds what the rules find to p.matches.
func (p *pass) runRules(f *field) {
	p.input.Text, p.input.Hits, p.input.Budget, p.input.Thorough = f.text, p.keywords, &p.reader.Budget, p.thorough
	if !p.rules.HasWork(&p.input) {
		return
	}
	p.input.Hits, p.input.Opaque = p.sortedKeywords(), p.findOpaque()
	p.matches = append(p.matches, p.ruler.Find(p.rules, &p.input)...)
	p.unsettled = p.unsettled || p.ruler.Unsettled || len(p.matches) > 0
}

func (p *pass) sortedKeywords() []rules.Hit {
	slices.SortFunc(p.keywords, func(a, b rules.Hit) int {
		if a.At != b.At {
			return a.At - b.At
		}
		return a.Keyword - b.Keyword
	})
	return slices.Compact(p.keywords)
}

// findInDecoded appends the findings in a text that was decoded out of p's, by their places in that text.
// It draws on p's budget. A finding with a value is a secret's, and one with a rule is that rule's.
func (p *pass) findInDecoded(findings []Finding, text []byte, skipsRules bool) []Finding {
	first := p.first(text)
	if !first.Found() && !p.thorough && (skipsRules || !p.rules.MayMatchWithoutKeyword(text)) {
		return findings
	}
	s := p.borrow()
	s.depth, s.reader.Budget, s.runs.allowance = p.depth+1, p.reader.Budget, p.runs.allowance
	for _, f := range s.runLone(text, first, &Field{SkipRules: skipsRules}) {
		if f.Action != Quote {
			findings = append(findings, Finding{Span: f.Span, value: f.value, rule: f.rule, fit: f.fit})
		}
	}
	p.reader.Budget, p.runs.allowance = s.reader.Budget, s.runs.allowance
	s.release()
	return findings
}

// runLone is run for a text that came by itself.
func (s *search) runLone(text []byte, first scan.Place, f *Field) []Finding {
	kind, flags := fields.Text, fields.Flags(0)
	if f.Number {
		kind = fields.Number
	}
	if f.SkipRules {
		flags = fields.SkipsRules
	}
	if s.lone.Begin(fields.Root(0)); len(f.Key) > 0 {
		s.lone.Add(fields.Text, fields.IsKey|fields.Ignored, f.Key, Span{})
	}
	s.known, s.knownFirst = s.lone.Add(kind, flags, text, Span{}), first
	return s.run(&s.lone, f.Stream)
}
