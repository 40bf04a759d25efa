package engine

import (
	"slices"
	"sync"

	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
	"github.com/flb-redact/flb-redact/internal/engine/scan"
	"github.com/flb-redact/flb-redact/internal/engine/work"
	"github.com/flb-redact/flb-redact/internal/jsonscan"
)

const (
	// maxRounds is generous: ordinary records need one round that finds, one for echoes, and one that finds nothing.
	maxRounds = 8
	// maxPooled keeps one huge record from pinning its scratch space.
	maxPooled = 1 << 20
)

// search is the scratch space for one record.
//
// It goes in rounds. If a label may have changed how the rest reads, the next round reads the record with its
// labels in, as a later stage would. That is why redacting twice equals redacting once.
type search struct {
	pass
	record *fields.Record
	lone   fields.Record // the record of a text that came by itself
	binder rules.Binder
	echoes rules.Echoes
	json   jsonscan.Validator
	mac    pseudonymMAC
	carry  carry // idle between fields

	// stream is the caller's in the first round, and then a copy of how that round found it.
	stream         *Stream
	before, replay Stream

	// The first candidate of one node, if the caller had it.
	known      int
	knownFirst scan.Place

	found, fresh []Finding // of earlier rounds, in the input; of this one, in the texts as they now are
	sources      []source
	size         int
	// isIdle is set while only a candidate in a field, or a binding, can give it a finding.
	isIdle bool
}

// source is the input text of a node that has labels in it now.
type source struct {
	node int32
	text []byte
}

var searches = sync.Pool{New: func() any { return new(search) }}

func (r *Redactor) borrow() *search {
	s := searches.Get().(*search)
	s.Redactor, s.known, s.size, s.depth = r, -1, 0, 0
	s.matcher.Reset(&s.reader)
	return s
}

// release is not reached after a panic, since the search may then be in any state.
func (s *search) release() {
	if s.size > maxPooled {
		return
	}
	s.lone.Reset()
	s.stop()
	clear(s.found)
	clear(s.fresh[:cap(s.fresh)])
	s.record, s.stream = nil, nil
	searches.Put(s)
}

// Find appends a record's findings, by field and then by place. The stream may be nil.
// It adds nodes to the record, but no finding is in one of those.
func (r *Redactor) Find(findings []Finding, record *fields.Record, stream *Stream) []Finding {
	record.Select()
	known, block := r.firstCandidate(record)
	if known < 0 && stream.Idle() {
		return findings
	}
	s := r.borrow()
	s.known, s.knownFirst = known, block
	findings = append(findings, s.run(record, stream)...)
	s.release()
	return findings
}

// run returns findings that are valid until the search is released.
func (s *search) run(record *fields.Record, stream *Stream) []Finding {
	s.record, s.stream, s.found, s.fresh = record, stream, s.found[:0], s.fresh[:0]
	s.echoes.Reset()
	s.binder.SkipsQuiet = !s.thorough && len(s.byKey) == 0 && !s.rules.NeedsEveryName()
	if stream != nil {
		s.before.Set(stream)
	}
	s.binder.Bind(s.rules, record, 0)
	s.embed()
	for round := 1; s.round(round) && s.depth == 0; round++ {
		s.rewrite()
		record.Select()
		s.binder.Bind(s.rules, record, 0)
		if stream != nil {
			s.replay.Set(&s.before)
			s.stream = &s.replay
		}
	}
	for _, original := range slices.Backward(s.sources) {
		record.Nodes[original.node].Text = original.text
	}
	clear(s.sources)
	if s.sources = s.sources[:0]; stream != nil {
		stream.age()
	}
	s.size += 64 * len(record.Nodes)
	if s.lift(); s.dryRun {
		return asDetected(s.found)
	}
	return s.found
}

// round searches every field, and reports whether another round is needed.
func (s *search) round(number int) (again bool) {
	crossing := s.fresh // what embed has found
	s.fresh = s.fresh[len(crossing):]
	s.echoes.Advance()
	s.isIdle = s.stream.Idle() && s.echoes.IsEmpty() && s.binder.SkipsQuiet
	for i := range s.record.Nodes {
		var given []Finding
		if len(crossing) > 0 && int(crossing[0].Node) == i {
			given, crossing = CutNode(crossing)
		}
		if !s.findInField(i, given) {
			continue
		}
		rewrites := Rewrites(s.findings)
		if s.reader.Budget.Exhausted() || rewrites && (number > maxRounds || s.unsettled && len(s.findings) > work.MaxMatches(len(s.reader.Text))) {
			s.giveUp(i)
			continue
		}
		again = again || rewrites && s.unsettled
		s.fresh = append(s.fresh, s.findings...)
	}
	if again {
		s.fresh = slices.DeleteFunc(s.fresh, Finding.detects) // the last round finds them again
	}
	s.merge()
	return again
}

// findInField leaves a field's findings in s.findings, and reports false if it had nothing to look at.
// Those that are given are of registered secrets.
func (s *search) findInField(i int, given []Finding) bool {
	n, binding := &s.record.Nodes[i], s.binder.Of(i)
	if n.Is(fields.Skipped|fields.Ignored) || s.isIdle && n.Flags&(fields.Quiet|fields.Whole) == fields.Quiet && len(given) == 0 && !s.rules.Applies(binding) {
		return false
	}
	if n.Kind != fields.Text && (n.Is(fields.Whole) && (n.IsContainer() || len(n.Text) > 0) || n.IsContainer() && len(given) > 0) {
		s.takeWhole(i, given)
		return true
	}
	if n.IsContainer() || n.Kind == fields.Constant || n.Is(fields.Hosts) && !s.isTakenWhole(i) {
		return false
	}
	in := field{text: n.Text, given: given, skipsRules: n.Is(fields.SkipsRules) || binding.Allowed}
	s.input = rules.Input{Whole: n.Is(fields.Whole), Echoes: &s.echoes}
	if !n.Is(fields.Nameless) {
		if s.input.Binding = binding; binding.Name >= 0 {
			s.input.Name = s.record.Nodes[binding.Name].Text
		}
	}
	if in.key = s.keyForFileRules(i, binding); n.Kind != fields.Fraction {
		in.first = s.firstOf(i)
	}
	wasIdle := true
	if s.stream != nil && n.Kind == fields.Text && !n.Is(fields.IsKey) {
		if s.input.Carry = &s.carry.Carry; !s.stream.Idle() {
			s.carry = s.stream.get(s.record.PathID(i))
			wasIdle = s.carry.isIdle()
		}
	}
	if wasIdle && s.echoes.IsEmpty() && !s.mayMatch(&in) {
		return false
	}
	s.size += len(n.Text)
	if s.depth == 0 {
		s.reader.Budget = work.For(len(n.Text))
	}
	s.runs.rows = s.carry.rows
	s.find(&in)
	if s.carry.rows, s.runs.rows = s.runs.rows, nil; !wasIdle || !s.carry.isIdle() {
		s.stream.put(s.record.PathID(i), s.carry)
		s.carry, s.isIdle = carry{}, false
	}
	s.fitTo(n)
	for j := range s.findings {
		f := &s.findings[j]
		f.Node = int32(i)
		if s.policy.decide(f, n.Text, &s.mac); f.rule != nil && f.replaces() && n.Kind != fields.Bytes {
			s.echoes.Add(f.rule, n.Text[f.Start:f.End])
		}
	}
	// A field whose key is rewritten may no longer be the one that an option names.
	s.unsettled = s.unsettled || n.Is(fields.IsKey)
	return true
}

func (s *search) isTakenWhole(i int) bool {
	n := &s.record.Nodes[i]
	return n.Is(fields.Whole) || !n.Is(fields.SkipsRules) && s.rules.TakesWhole(s.binder.Of(i), n.Text)
}

// takeWhole replaces what is no text, with all that is in it.
func (s *search) takeWhole(i int, given []Finding) {
	n := &s.record.Nodes[i]
	f := Finding{rule: rules.Field}
	if len(given) > 0 {
		f = given[0]
	}
	f.Node, f.Span = int32(i), Span{End: len(n.Text)}
	if n.Kind == fields.Bytes && f.rule != nil {
		f.Span = Span{Start: 1, End: len(n.Text) - 1}
	}
	s.findings, s.unsettled, s.reader.Budget = append(s.findings[:0], f), false, work.For(0)
	s.record.Mark(i, fields.Ignored)
}

// fitTo lets a record's number match whole or not at all, and keeps the brackets of a list of bytes.
func (s *search) fitTo(n *fields.Node) {
	first := slices.IndexFunc(s.findings, func(f Finding) bool { return f.rule == nil || !f.rule.DetectOnly })
	switch {
	case first < 0 || n.Kind == fields.Text:
	case n.Kind == fields.Bytes:
		s.findings = toWholeItems(s.findings, n.Text)
		n.Flags |= fields.Ignored
	case !n.Is(fields.Embedded):
		s.findings = append(s.findings[:0], s.findings[first])
		s.findings[0].Span = Span{End: len(n.Text)}
		n.Flags |= fields.Ignored
	}
}

// giveUp replaces a field whole, for the work that it would take.
func (s *search) giveUp(i int) {
	n := &s.record.Nodes[i]
	if j := slices.IndexFunc(s.sources, func(original source) bool { return int(original.node) == i }); j >= 0 {
		n.Text = s.sources[j].text
	}
	whole := Span{End: len(n.Text)}
	if n.Kind == fields.Bytes {
		whole = Span{Start: 1, End: len(n.Text) - 1}
	}
	s.found = slices.DeleteFunc(s.found, func(f Finding) bool { return int(f.Node) == i })
	s.fresh = append(s.fresh, Finding{Span: whole, Node: int32(i), rule: rules.TooCostly})
	n.Flags |= fields.Ignored
}

// rewrite puts this round's labels into the nodes' texts, for the next to read.
func (s *search) rewrite() {
	s.known = -1
	for rest := s.fresh; len(rest) > 0; {
		var own []Finding
		own, rest = CutNode(rest)
		if n := &s.record.Nodes[own[0].Node]; !n.Is(fields.Ignored) {
			s.sources = append(s.sources, source{own[0].Node, n.Text})
			from := len(s.record.Room)
			s.record.Room = Splice(s.record.Room, n.Text, own)
			n.Text, n.Flags = s.record.Room[from:], n.Flags&^fields.Quiet
		}
	}
	s.fresh = s.fresh[:0]
}

// merge adds this round's findings to the earlier ones, at their places in the input.
// They lie between the earlier labels, so each moves by what those have grown.
func (s *search) merge() {
	earlier, shift, node := s.found[:len(s.found):len(s.found)], 0, int32(-1)
	for _, f := range s.fresh {
		if f.Node != node {
			node, shift = f.Node, 0
		}
		for ; len(earlier) > 0 && (earlier[0].Node < node || earlier[0].Node == node && earlier[0].Start+shift < f.End); earlier = earlier[1:] {
			if e := &earlier[0]; e.Node == node {
				shift += e.growth()
				f.Start = max(f.Start, e.End+shift)
			}
		}
		if f.Start, f.End = f.Start-shift, f.End-shift; f.Start <= f.End {
			s.found = append(work.Grow(s.found), f)
		}
	}
	if len(s.found) > len(s.fresh) {
		slices.SortStableFunc(s.found, inOrder)
	}
}
