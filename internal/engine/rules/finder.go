// Package rules finds what nobody registered.
//
// Select builds a Set, whose keywords the scanner looks for. Given their places, a Finder runs
// the triggers of each keyword: plain Go that reads the text around it, with escapes undone.
package rules

import (
	"bytes"
	"math"
	"slices"
	"sort"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
	"github.com/flb-redact/flb-redact/internal/engine/work"
)

// Hit is a keyword's place in the text as it came.
type Hit struct{ Keyword, At int }

// Span is text[Start:End].
type Span = view.Span

// Input is one text to search.
type Input struct {
	Text   []byte
	Hits   []Hit  // sorted by place
	Opaque []Span // secrets found and labels; sorted, not overlapping
	// Binding is what the text's place in a record says of it, and Name the text of the name in that.
	Binding Binding
	Name    []byte
	Whole   bool    // the field is in redact_fields
	Carry   *Carry  // may be nil
	Echoes  *Echoes // may be nil
	Budget  *work.Budget
	// OnlyFiles leaves out the built-in rules.
	OnlyFiles bool
	// Thorough turns the prefilter off.
	Thorough bool
}

// Match is a value that a rule found, by its place in the text as it came.
type Match struct {
	Span
	Rule *Rule
}

// Finder holds scratch space, for one goroutine at a time. The zero value is ready.
type Finder struct {
	// Unsettled says that the last Find may come out otherwise with a label in place of each opaque span.
	Unsettled bool

	decoded search
	spared  search // for a keyword that decoding breaks, as in C:\token=x
	matches []Match
	files   fileSearch

	line      commandLine
	dump      dump
	binder    Binder
	stretches []Span
	allowed   []Span // the values under names from allow_keys
}

// search is one view of a text, and how far the rules have come in it.
type search struct {
	view.View
	finder *Finder
	set    *Set
	carry  *Carry
	hits   []Hit
	name   []byte // of the field
	budget *work.Budget
	ready  bool
	passed progress
	// readsDump is set once a name is seen that may have its value in a neighbour or in the lines below.
	readsDump bool
}

// progress keeps work linear where keywords crowd: each is the end of what was last read.
type progress struct {
	name, structure, jwt, token, key, cookies, url int

	word     word
	reported [firstVendor]int32 // by rule, the end of its last unquoted value
}

// word is an unquoted stretch, and the terms on which it was read.
type word struct {
	Span
	style style
	wrap  view.Wrap
}

// Find returns the matches in any order, valid until the next call. They may overlap each other and opaque spans.
func (f *Finder) Find(set *Set, in *Input) []Match {
	f.Unsettled = set.Always() || len(in.Hits) > 0 && (set.HasFileRules() || len(in.Text) > longText)
	switch {
	case len(in.Text) > view.MaxLength:
		in.Budget.Spend(math.MaxInt)
		return nil
	case in.Whole:
		f.matches = append(f.matches[:0], Match{Span{End: len(in.Text)}, Field})
		return f.matches
	case len(in.Text) > longText && in.Binding.to == 0:
		return f.findInWindows(set, in)
	}
	return f.find(set, in)
}

func (f *Finder) find(set *Set, in *Input) []Match {
	f.matches, f.decoded.ready, f.spared.ready = f.matches[:0], false, false
	if in.OnlyFiles {
		f.runFileRules(set, in)
		f.decoded.Text = nil
		return f.matches
	}
	if b := in.Binding; b.to > 0 && set.Applies(b) {
		f.matches = append(f.matches, Match{Span{Start: int(b.from), End: int(b.to)}, set.builtin[b.rule]})
	} else if set.Applies(b) {
		f.decodedSearch(set, in).field(b, in.Name)
	}
	if in.Carry != nil && !in.Carry.Idle() {
		s := f.decodedSearch(set, in)
		s.readsDump = in.Carry.nest.count > 0
		s.continueKeys()
		if d := in.Carry.dangling; d.kind != names.Unknown {
			in.Carry.dangling = dangling{}
			s.valueBelow(d, 0)
		}
	}
	for _, hit := range in.Hits {
		if !in.Budget.Spend(1) {
			break
		}
		f.follow(set, in, hit)
	}
	for _, next := range set.everywhere {
		f.decodedSearch(set, in).shapes(next)
	}
	if len(set.fileRules) > 0 {
		f.runFileRules(set, in)
	}
	if !in.Echoes.IsEmpty() {
		f.decodedSearch(set, in).echoes(in.Echoes)
	}
	if f.decoded.ready {
		f.finish()
	}
	return f.matches
}

// finish reads the text's dumps if anything calls for that, and settles the matches.
func (f *Finder) finish() {
	if f.decoded.readsDump || f.spared.ready && f.spared.readsDump || len(f.matches) > 0 && f.decoded.mayAllow() {
		f.decoded.readDump()
	}
	if len(f.matches) > 1 {
		f.dropTrailers()
	}
	f.dropAllowed()
	// The text is the caller's.
	f.decoded.Text, f.decoded.name, f.spared.Text, f.spared.name, f.allowed = nil, nil, nil, nil, f.allowed[:0]
	f.dump.record.Reset()
	f.line.reset()
}

// mayAllow reports whether the text's dumps may spare a value.
func (s *search) mayAllow() bool {
	return s.set.names.HasAllowed() || bytes.Contains(s.Text, []byte(namespaceKey))
}

// dropAllowed drops the matches that start in a value under a name from allow_keys.
func (f *Finder) dropAllowed() {
	if len(f.allowed) == 0 {
		return
	}
	slices.SortFunc(f.allowed, func(a, b Span) int { return a.Start - b.Start })
	for i := 1; i < len(f.allowed); i++ {
		f.allowed[i].End = max(f.allowed[i].End, f.allowed[i-1].End)
	}
	f.matches = slices.DeleteFunc(f.matches, func(m Match) bool {
		i := sort.Search(len(f.allowed), func(i int) bool { return f.allowed[i].Start > m.Start })
		return i > 0 && m.Start < f.allowed[i-1].End
	})
}

// follow runs the triggers of one hit.
func (f *Finder) follow(set *Set, in *Input, hit Hit) {
	keyword, triggers := set.keywords[hit.Keyword], set.entries[hit.Keyword].triggers
	if len(triggers) == 0 {
		return
	}
	if read, passes := set.passesGuard(in.Text, hit); !passes && !in.Thorough {
		next := sort.Search(len(in.Opaque), func(i int) bool { return in.Opaque[i].End >= read.Start })
		f.Unsettled = f.Unsettled || next < len(in.Opaque) && in.Opaque[next].Start <= read.End
		return
	}
	f.Unsettled = true
	s := f.decodedSearch(set, in)
	at := s.FromRaw(Span{Start: hit.At, End: hit.At}).Start
	if s.InLabel(at) {
		return
	}
	if !ascii.HasFold(s.Text, at, keyword) {
		if !s.Decoded() {
			return
		}
		s = f.sparedSearch(set, in)
		if at = s.FromRaw(Span{Start: hit.At, End: hit.At}).Start; !ascii.HasFold(s.Text, at, keyword) {
			return
		}
	}
	for _, t := range triggers {
		if t.guard != nil {
			if _, ok := t.guard(s.Text, at, at+len(keyword)); !ok {
				continue
			}
		}
		t.find(s, at, at+len(keyword))
	}
}

func (f *Finder) decodedSearch(set *Set, in *Input) *search {
	if s := &f.decoded; !s.ready {
		s.Decode(in.Text)
		s.begin(f, set, in)
	}
	return &f.decoded
}

func (f *Finder) sparedSearch(set *Set, in *Input) *search {
	if s := &f.spared; !s.ready {
		s.SparesWords = true
		s.Decode(in.Text)
		s.begin(f, set, in)
	}
	return &f.spared
}

func (s *search) begin(f *Finder, set *Set, in *Input) {
	s.finder, s.set, s.carry, s.hits, s.name, s.budget = f, set, in.Carry, in.Hits, in.Name, in.Budget
	s.ready, s.readsDump, s.passed = true, false, progress{}
	s.SetOpaque(in.Opaque)
}

// report records a value of a built-in rule, by its place in the view.
func (s *search) report(id builtinID, start, end int) { s.reportAs(s.set.builtin[id], start, end) }

func (s *search) reportAs(rule *Rule, start, end int) {
	if rule == nil || start >= end {
		return
	}
	if opaque, ok := s.OpaqueAt(start); ok && trailers.All(s.Text[min(opaque.End, end):end]) {
		return
	}
	span := s.ToRaw(Span{Start: start, End: end})
	if s != &s.finder.decoded {
		span = s.finder.decoded.Snap(span)
	}
	if f := s.finder; span.Start < span.End {
		f.matches = append(work.Grow(f.matches), Match{span, rule})
	}
}

// trailers are the punctuation that is left alone when it is all that follows a whole secret.
var trailers = ascii.Space.With(",;.)]}")

// dropTrailers keeps the comma after token=ghp_… from getting a label of its own.
func (f *Finder) dropTrailers() {
	slices.SortFunc(f.matches, func(a, b Match) int {
		if a.Start != b.Start {
			return a.Start - b.Start
		}
		return a.Rule.Rank - b.Rule.Rank
	})
	for i := 1; i < len(f.matches); i++ {
		specific, general := f.matches[i-1], &f.matches[i]
		if specific.Start == general.Start && specific.End < general.End &&
			trailers.All(f.decoded.at(f.decoded.FromRaw(Span{Start: specific.End, End: general.End}))) {
			general.End = specific.End
		}
	}
}
