package engine

import (
	"slices"
	"sort"

	"github.com/flb-redact/flb-redact/internal/engine/decode"
	"github.com/flb-redact/flb-redact/internal/engine/match"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
	"github.com/flb-redact/flb-redact/internal/engine/work"
	"github.com/flb-redact/flb-redact/internal/label"
)

// maxDecodings is how deep encodings may nest.
const maxDecodings = 3

// runs is the scratch space for the encoded runs of one text.
type runs struct {
	decoder   decode.Decoder
	allowance decode.Allowance
	// clues are those that the search for anchors came across.
	clues []notedClue
	// rows is what the line before has left open, and then what this one does.
	rows decode.Rows

	inside []Finding // in the current run's bytes
	wanted []Span
	// matches are the rules', by their places in the text.
	matches []rules.Match
}

type notedClue struct {
	at   uint32 // no field has 4 GB
	clue decode.Clue
}

func (o owner) clue() decode.Clue {
	if o == aSignature {
		return decode.Signature
	}
	return decode.Nul
}

func (r *runs) note(text []byte, clue decode.Clue, at int) {
	if decode.IsCandidate(text, clue, at) {
		r.clues = append(work.GrowAt(r.clues, at, len(text)), notedClue{uint32(at), clue})
	}
}

func (r *runs) stop() {
	r.decoder.Stop()
	clear(r.inside[:cap(r.inside)])
}

// findEncoded decodes each plainly encoded run of a field, and searches it. It adds the secrets to p.findings, and keeps the rules' matches.
func (p *pass) findEncoded(f *field) {
	r := &p.runs
	before := r.rows
	if r.matches, r.rows = r.matches[:0], nil; p.depth >= maxDecodings || !f.first.Found() && !p.thorough && before == nil {
		return
	}
	if p.depth == 0 {
		r.allowance = decode.AllowanceFor(len(f.text))
	}
	r.decoder.Reset(f.text)
	// A label has cut its row, whose ends then join nothing.
	if r.decoder.KeepsRows = p.input.Carry != nil && label.IndexPrefix(f.text) < 0; r.decoder.KeepsRows {
		for run := range r.decoder.Continue(before) {
			p.findInRun(run, f.skipsRules)
		}
	}
	for _, noted := range r.clues {
		p.findAtClue(noted.clue, int(noted.at), f.skipsRules)
	}
	if p.finder.HasClue() || p.thorough {
		r.decoder.Reset(f.text)
		for clue := range p.index.Clues(f.text) {
			if p.findAtClue(clue.Kind, clue.At, f.skipsRules); p.reader.Budget.Exhausted() {
				break
			}
		}
	}
	r.rows = r.decoder.TakeRows()
}

func (p *pass) findAtClue(clue decode.Clue, at int, skipsRules bool) {
	for run := range p.runs.decoder.Runs(clue, at, &p.runs.allowance) {
		p.findInRun(run, skipsRules)
	}
}

func (p *pass) findInRun(run *decode.Run, skipsRules bool) {
	r := &p.runs
	p.unsettled = true // a label cuts a run in two, and each part reads on its own
	if run.TooLarge {
		r.matches = append(r.matches, rules.Match{Span: run.Span, Rule: rules.TooCostly})
		return
	}
	// The line break makes the scanner look at the anchors near the end, where a dump's row may cut a value.
	p.reader.Budget.Extend(len(run.Data))
	r.inside = p.findInDecoded(r.inside[:0], append(run.Data, '\n'), skipsRules)
	r.inside = slices.DeleteFunc(r.inside, func(f Finding) bool { return f.End <= run.Carried })
	for i := range r.inside {
		f := &r.inside[i]
		f.Start, f.End = max(0, f.Start-run.Carried), f.End-run.Carried
	}
	if len(r.inside) > 0 {
		p.addFromRun(len(run.Data) - run.Carried)
	}
}

// addFromRun moves the findings in the current run's bytes to their places in the text.
func (p *pass) addFromRun(size int) {
	r := &p.runs
	r.wanted = r.wanted[:0]
	for _, f := range r.inside {
		// Where the text cuts a value short, the bits that make no whole byte are the value's too.
		if isPart := f.value != nil && f.fit == match.Piece; isPart && f.Start == 0 {
			f.Start--
		}
		if f.value != nil && f.fit == match.Piece && f.End == size {
			f.End++
		}
		r.wanted = append(r.wanted, f.Span)
	}
	p.findLabels()
	for _, place := range r.decoder.Locate(r.wanted) {
		if f := r.inside[place.Of]; f.value != nil {
			p.addOutsideLabels(Finding{Span: place.Span, value: f.value, fit: max(f.fit, match.Encoded)})
		} else {
			r.matches = append(work.Grow(r.matches), rules.Match{Span: place.Span, Rule: f.rule})
		}
	}
}

// appendMatches appends the rules' matches in the runs to those in the text itself, unless they lie in one:
// a token that a rule knows keeps its one label, whatever its base64 holds.
func (r *runs) appendMatches(plain []rules.Match) []rules.Match {
	if len(r.matches) == 0 {
		return plain
	}
	r.wanted = r.wanted[:0]
	slices.SortFunc(plain, func(a, b rules.Match) int { return a.Start - b.Start })
	for _, m := range plain {
		if last := len(r.wanted) - 1; m.Rule.DetectOnly {
			continue
		} else if last >= 0 && m.Start < r.wanted[last].End {
			r.wanted[last].End = max(r.wanted[last].End, m.End)
		} else {
			r.wanted = append(r.wanted, m.Span)
		}
	}
	for _, m := range r.matches {
		i := sort.Search(len(r.wanted), func(i int) bool { return r.wanted[i].End > m.Start })
		if i == len(r.wanted) || m.Start < r.wanted[i].Start || m.End > r.wanted[i].End {
			plain = append(plain, m)
		}
	}
	return plain
}
