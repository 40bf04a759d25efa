package engine

import (
	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
	"github.com/flb-redact/flb-redact/internal/engine/scan"
)

// The prefilters spare most text its search. None of them decides: WithoutPrefilters gives the same results.

// WithoutPrefilters returns a Redactor that searches every field of every record, in as many rounds as it can.
// Tests hold the prefilters to it.
func (r *Redactor) WithoutPrefilters() *Redactor {
	thorough := *r
	thorough.thorough = true
	return &thorough
}

// first returns the first block of a text that has a candidate.
func (r *Redactor) first(text []byte) scan.Place {
	return r.index.First(text, scan.WholeText, r.isCandidate)
}

// isCandidate is false of a keyword that the rules reject by the bytes round it, as they do most.
func (r *Redactor) isCandidate(text []byte, hit scan.Candidate) bool {
	to := unpack(hit.Ref)
	return to.owner != aKeyword || r.thorough || r.rules.IsCandidate(text, rules.Hit{Keyword: to.value, At: hit.At})
}

// firstCandidate returns the first node that may have a finding or give one, or -1. It marks those before it as quiet.
func (r *Redactor) firstCandidate(record *fields.Record) (int, scan.Place) {
	for i := range record.Nodes {
		n := &record.Nodes[i]
		var block scan.Place
		if r.needsSweep(n) {
			block = r.first(n.Text)
		}
		if block.Found() || r.thorough || n.Is(fields.Whole|fields.Entered) || r.rules.MayMatchWithoutKeyword(n.Text) {
			return i, block
		}
		n.Flags |= fields.Quiet
	}
	return -1, scan.Place{}
}

func (r *Redactor) needsSweep(n *fields.Node) bool {
	return len(n.Text) > 0 && (r.thorough || !n.Is(fields.Quiet) && (n.Kind >= fields.Bytes || r.numbers || n.Is(fields.Embedded)))
}

// firstOf returns a node's first block that has a candidate.
func (s *search) firstOf(i int) scan.Place {
	n := &s.record.Nodes[i]
	switch {
	case i == s.known:
		return s.knownFirst
	case !s.needsSweep(n):
		return scan.Place{}
	}
	block := s.first(n.Text)
	if !block.Found() {
		n.Flags |= fields.Quiet
	}
	return block
}

// MatchesNumbers reports whether a number can have a finding under a key that says nothing.
// A format that packs numbers hides them from a Cursor.
func (r *Redactor) MatchesNumbers() bool { return r.numbers || r.rules.Always() }
