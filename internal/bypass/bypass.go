// Package bypass finds the ways by which data can leave a Fluent Bit pipeline without meeting a redactor.
//
// It follows each signal of each input through processors, filters and outputs, with a glob in place of
// the tag. A way is a tag that reaches something that lets data out, and that no redactor on the way matched.
package bypass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/hostconfig"
	"github.com/flb-redact/flb-redact/internal/options"
)

// A Way is one way round the redactors.
type Way struct {
	Place, What, Mend string
	// Doubtful is set where it depends on what senders do, and the configuration shows no sign that they do.
	Doubtful bool
}

const (
	addFilter    = "put redact under filters: with match: '*'"
	addProcessor = "add the processor redact under the input's processors: %s: (YAML only; load flb-processor_redact.so)"
)

// A search gathers ways, each once.
type search struct {
	config *hostconfig.Config
	ways   []Way
	seen   map[string]bool // of flows through the filters
}

// A flow is data that no redactor is known to have met.
type flow struct {
	signal hostconfig.Signal
	tag    string                // a glob
	passed []*hostconfig.Section // redactors, which took the tags that they match
	source *hostconfig.Section   // where the message points
	origin string                // the message's subject
	routed []string              // outputs that take it whatever its tag
	idle   *hostconfig.Section   // a redactor that it passed, and that does not always redact
	retags int
	mend   string
	doubt  bool
}

// Find lists the ways in the order of the inputs. A configuration with no input or no output,
// such as a Helm chart's values, is taken to get one of logs, for any tag, from elsewhere.
func Find(config *hostconfig.Config) []Way {
	whole := *config
	first := slices.Concat(config.Inputs, config.Filters, config.Outputs)[0]
	if whole.Inputs == nil {
		whole.Inputs = []*hostconfig.Section{standIn(first, "tag")}
	}
	if whole.Outputs == nil {
		whole.Outputs = []*hostconfig.Section{standIn(first, "match")}
	}
	s := &search{config: &whole, seen: map[string]bool{}}
	for _, input := range whole.Inputs {
		s.checkOrder(input)
		for _, signal := range signalsOf(input) {
			s.follow(input, signal)
		}
	}
	for _, output := range whole.Outputs {
		s.checkOutput(output)
	}
	return s.ways
}

func standIn(beside *hostconfig.Section, key string) *hostconfig.Section {
	return &hostconfig.Section{Place: beside.Place, Options: []options.Pair{{Key: "name", Value: "given elsewhere"}, {Key: key, Value: "*"}}}
}

// report keeps one way for each place and mend, since one change closes the rest.
func (s *search) report(way Way) {
	if !slices.ContainsFunc(s.ways, func(other Way) bool { return other.Place == way.Place && other.Mend == way.Mend }) {
		s.ways = append(s.ways, way)
	}
}

// checkOrder finds what the plugin refuses at start-up.
func (s *search) checkOrder(input *hostconfig.Section) {
	chain := input.Processors[hostconfig.Logs]
	emitter := slices.IndexFunc(chain, hasEmitter)
	if emitter < 0 {
		return
	}
	for _, later := range chain[emitter:] {
		if later.IsRedactor() && later.IsActive() {
			what := fmt.Sprintf("while the input is paused, %s sends records past this processor, so the plugin refuses to start", chain[emitter].Plugin())
			s.report(Way{Place: later.Place, What: what, Mend: addFilter + ", in place of the processor"})
		}
	}
}

// checkOutput does too.
func (s *search) checkOutput(output *hostconfig.Section) {
	for _, processor := range output.Processors[hostconfig.Traces] {
		if processor.IsRedactor() && processor.IsActive() && output.Plugin() == "forward" {
			what := "the forward output sends stale memory after the traces that its processor changes, so the plugin refuses to start"
			s.report(Way{Place: processor.Place, What: what, Mend: "move the processor to the input"})
		}
	}
}

func (s *search) follow(input *hostconfig.Section, signal hostconfig.Signal) {
	start := flow{signal: signal, source: input, mend: mendFor(signal), doubt: isDoubtful(input, signal)}
	for _, tag := range tagsOf(s.config, input, signal) {
		f := start
		f.tag, f.origin = tag.glob, fmt.Sprintf("%s of the input %s%s", signal, input.Title(), tag.remark)
		if !s.throughProcessors(&f, input) {
			continue
		}
		for _, route := range input.Routes {
			if !slices.Contains(route.Signals, signal) {
				continue
			}
			routed := f
			if routed.routed = route.Outputs; route.Conditional && signal == hostconfig.Logs {
				routed.tag, routed.origin = route.Name, routed.origin+", tagged with a conditional route's name,"
			}
			s.throughFilters(routed)
		}
		s.throughFilters(f)
	}
}

// throughProcessors reports whether the flow is still there after them. They ignore tags.
func (s *search) throughProcessors(f *flow, owner *hostconfig.Section) bool {
	for _, processor := range owner.Processors[f.signal] {
		switch {
		case !processor.IsRedactor():
			s.sideDoor(*f, processor)
		case idleness(processor) == "":
			return false
		default:
			f.idle = processor
		}
	}
	return true
}

func (s *search) throughFilters(f flow) {
	key := fmt.Sprint(f.source.Place, f.signal, f.tag, f.routed)
	if s.seen[key] {
		return
	}
	s.seen[key] = true
	for _, filter := range s.config.Filters {
		switch {
		case f.signal != hostconfig.Logs:
		case !filter.IsRedactor():
			for _, narrowed := range f.narrowTo(filter) {
				s.tap()
				s.sideDoor(narrowed, filter)
			}
		case idleness(filter) == "":
			f.passed = append(slices.Clip(f.passed), filter)
		case len(f.narrowTo(filter)) > 0:
			f.idle = filter
		}
	}
	for i, output := range s.config.Outputs {
		if !letsOut(output, f.signal) {
			continue
		}
		flows := f.narrowTo(output)
		if isNamed(f.routed, s.config.Outputs, i) && !f.isRedacted() {
			flows = []flow{f}
		}
		for _, arrived := range flows {
			s.intoOutput(arrived, output)
		}
	}
}

// tap is called where Tap would show logs that no instance has seen: after a filter, and before an output.
func (s *search) tap() {
	if service := &s.config.Service; service.IsOn("enable_chunk_trace") {
		s.report(Way{Place: service.Place, What: "Tap shows records before any instance has seen them", Mend: "remove enable_chunk_trace"})
	}
}

func (s *search) intoOutput(f flow, output *hostconfig.Section) {
	if f.signal == hostconfig.Logs {
		s.tap()
	}
	if !s.throughProcessors(&f, output) {
		return
	}
	if output.IsRedactor() {
		if idleness(output) == "" {
			return
		}
		f.idle = output
	}
	what := fmt.Sprintf("%s reach the output %s at %s", f.origin, output.Title(), output.Place)
	switch {
	case f.idle != nil:
		s.report(Way{f.idle.Place, what + ", since this instance " + idleness(f.idle), "remove that option, or " + f.mend, f.doubt})
	case f.signal == hostconfig.Logs:
		s.report(Way{f.source.Place, fmt.Sprintf("%s, and no instance matches their tag %s", what, f.tag), f.mend, f.doubt})
	case f.doubt:
		s.report(Way{f.source.Place, "if a sender forwards any, " + what + " unredacted", f.mend, true})
	default:
		s.report(Way{f.source.Place, what + " unredacted", f.mend, false})
	}
}

// sideDoor follows what a filter, or a filter among processors, lets out of the flow.
func (s *search) sideDoor(f flow, filter *hostconfig.Section) {
	if f.signal != hostconfig.Logs || !filter.IsActive() {
		return
	}
	const mend = "put redact before this, with match: '*'"
	switch filter.Plugin() {
	case "stdout":
		s.report(Way{Place: filter.Place, What: fmt.Sprintf("stdout prints %s before any instance has seen them", f.origin), Mend: mend})
	case "log_to_metrics":
		if filter.All("label_field") != nil || filter.All("add_label") != nil {
			origin := "labels that log_to_metrics takes from " + f.origin
			s.throughFilters(flow{signal: hostconfig.Metrics, tag: filter.Get("tag"), source: filter, origin: origin, mend: mend})
		}
	case "rewrite_tag":
		for _, rule := range filter.All("rule") {
			if words := strings.Fields(rule); len(words) >= 4 {
				retagged := flow{signal: f.signal, source: filter, origin: "logs that rewrite_tag emits", retags: f.retags + 1, mend: addFilter}
				retagged.tag = newTag(words[len(words)-2], f)
				s.throughFilters(retagged)
			}
		}
	}
}

// narrowTo returns the parts of the flow that a section matches, and that no redactor took.
func (f flow) narrowTo(section *hostconfig.Section) (parts []flow) {
	for _, tag := range matchedPart(section, f.tag) {
		if f := f.withTag(tag); !f.isRedacted() && !slices.ContainsFunc(f.passed, func(r *hostconfig.Section) bool { return hasSameRegex(r, section) }) {
			parts = append(parts, f)
		}
	}
	return parts
}

func (f flow) withTag(tag string) flow {
	f.tag = tag
	return f
}

func (f flow) isRedacted() bool {
	return slices.ContainsFunc(f.passed, func(redactor *hostconfig.Section) bool { return matchesAll(redactor, f.tag) })
}
