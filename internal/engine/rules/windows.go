package rules

import (
	"slices"
	"sort"

	"github.com/flb-redact/flb-redact/internal/engine/work"
)

// Rules need many times a text's size to decode it and to read its dumps, so they see a long one a window at a time.
const (
	longText = 1 << 20
	// A window has the keywords of its core, some text before them, and room after them for their values.
	windowCore   = 512 << 10
	windowBefore = 4 << 10
	windowAfter  = maxKeyBlock + maxQuotedLines
)

func (f *Finder) findInWindows(set *Set, in *Input) (all []Match) {
	part := *in
	part.Hits, part.Opaque = nil, nil
	for core, coreEnd := 0, 0; core < len(in.Text); core = coreEnd {
		window := Span{Start: max(0, core-windowBefore), End: min(len(in.Text), core+windowCore+windowAfter)}
		var matches []Match
		for {
			if coreEnd = window.End - windowAfter; window.End == len(in.Text) {
				coreEnd = window.End
			}
			part.show(in, window, Span{Start: core, End: coreEnd})
			matches = f.find(set, &part)
			isCut := slices.ContainsFunc(matches, func(m Match) bool { return m.End == len(part.Text) && window.Start+m.Start < coreEnd })
			if !isCut || window.End == len(in.Text) {
				break
			}
			window.End = min(len(in.Text), window.End+3*len(part.Text))
		}
		for _, m := range matches {
			// What touches an edge that is not the text's may be only a part, and another window has it whole.
			if (m.Start > 0 || window.Start == 0) && (m.End < len(part.Text) || window.End == len(in.Text)) {
				all = append(work.Grow(all), Match{Span{Start: window.Start + m.Start, End: window.Start + m.End}, m.Rule})
			}
		}
		part.Binding = Binding{}
	}
	return all
}

// show makes in a window of a whole text, with the hits of its core.
func (in *Input) show(whole *Input, window, core Span) {
	in.Text, in.Hits, in.Opaque = whole.Text[window.Start:window.End], in.Hits[:0], in.Opaque[:0]
	hits := whole.Hits[sort.Search(len(whole.Hits), func(i int) bool { return whole.Hits[i].At >= core.Start }):]
	for ; len(hits) > 0 && hits[0].At < core.End; hits = hits[1:] {
		in.Hits = append(in.Hits, Hit{hits[0].Keyword, hits[0].At - window.Start})
	}
	opaque := whole.Opaque[sort.Search(len(whole.Opaque), func(i int) bool { return whole.Opaque[i].End > window.Start }):]
	for ; len(opaque) > 0 && opaque[0].Start < window.End; opaque = opaque[1:] {
		in.Opaque = append(in.Opaque, Span{Start: max(0, opaque[0].Start-window.Start), End: min(opaque[0].End, window.End) - window.Start})
	}
}
