// Package rules finds what nobody registered.
//
// Select builds a Set, whose keywords the scanner looks for. Given their places, a Finder runs
// the triggers of each keyword: plain Go that reads the text around it, with escapes undone.
package rules

import (
	"math"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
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
	Hits   []Hit   // sorted by place
	Opaque []Span  // secrets found and labels; sorted, not overlapping
	Key    []byte  // set only if WatchesKey
	Stream *Stream // may be nil
	Budget *work.Budget
}

// Match is a value that a rule found, by its place in the text as it came.
type Match struct {
	Span
	Rule *Rule
}

// Finder holds scratch space, for one goroutine at a time. The zero value is ready.
type Finder struct {
	decoded search
	spared  search // for a keyword that decoding breaks, as in C:\token=x
	matches []Match
	files   fileSearch
	key     lastKey
}

// search is one view of a text, and how far the rules have come in it.
type search struct {
	view.View
	finder *Finder
	set    *Set
	stream *Stream
	budget *work.Budget
	ready  bool
	passed progress
}

// progress keeps work linear where keywords crowd: each is the end of what was last read.
type progress struct {
	name, auths, jwt, token, key, cookies, command, url int

	word     word
	reported [firstVendor]int32 // by rule, the end of its last unquoted value
}

// word is an unquoted stretch, and the terms on which it was read.
type word struct {
	Span
	style style
	wrap  view.Wrap
}

// WatchesKey is Set.WatchesKey, and quicker for the key of the call before.
func (f *Finder) WatchesKey(set *Set, key []byte) bool { return set.has(f.key.meaningOf(key).rule) }

// Find returns the matches in any order, valid until the next call. They may overlap each other and opaque spans.
func (f *Finder) Find(set *Set, in *Input) []Match {
	f.matches, f.decoded.ready, f.spared.ready = f.matches[:0], false, false
	if len(in.Text) > view.MaxLength {
		in.Budget.Spend(math.MaxInt)
		return nil
	}
	if in.Key != nil {
		f.decodedSearch(set, in).field(in.Key)
	}
	if in.Stream != nil && !in.Stream.Idle() {
		f.decodedSearch(set, in).continueKey()
	}
	for _, hit := range in.Hits {
		if !in.Budget.Spend(1) {
			break
		}
		f.follow(set, in, hit)
	}
	for _, find := range set.everywhere {
		find(f.decodedSearch(set, in))
	}
	if len(set.fileRules) > 0 {
		f.runFileRules(set, in)
	}
	if len(f.matches) > 1 {
		f.dropTrailers()
	}
	f.decoded.Text, f.spared.Text = nil, nil // the text is the caller's
	return f.matches
}

// follow runs the triggers of one hit.
func (f *Finder) follow(set *Set, in *Input, hit Hit) {
	keyword, triggers := set.keywords[hit.Keyword], set.hopefulTriggers(in.Text, hit, false)
	if len(triggers) == 0 {
		return
	}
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
	s.finder, s.set, s.stream, s.budget, s.ready, s.passed = f, set, in.Stream, in.Budget, true, progress{}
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
		f.matches = append(work.Roomy(f.matches), Match{span, rule})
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
