package engine

import (
	"slices"
	"sort"

	"github.com/flb-redact/flb-redact/internal/engine/decode"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/engine/work"
	"github.com/flb-redact/flb-redact/internal/jsonscan"
)

// A text that is a JSON object or array is read into the record, under the node that hosts it, and searched
// field by field. So it gives the result that it would give parsed, and it still parses afterwards.

// embed reads each such text. It leaves in s.fresh the secrets that reach across its tokens.
func (s *search) embed() {
	record := s.record
	for i := 0; i < len(record.Nodes); i++ { // it grows on the way
		host := record.Nodes[i]
		if host.Kind != fields.Text || host.Is(fields.Skipped|fields.Ignored) || !s.json.IsContainer(host.Text) || s.isTakenWhole(i) {
			continue
		}
		root := len(record.Nodes)
		record.Begin(i)
		if !record.ReadJSON(host.Text, fields.Embedded|host.Flags&fields.SkipsRules) {
			clear(record.Nodes[root:])
			record.Nodes = record.Nodes[:root]
			return // the rest are searched as any other text
		}
		record.Nodes[i].Flags |= fields.Hosts
		record.SelectIn(i, root)
		s.size += len(host.Text)
		s.findAcrossTokens(i, root)
		s.binder.Bind(s.rules, record, root)
	}
}

// findAcrossTokens finds the registered secrets in a host's text that no one node shows: those that reach
// across tokens, and those that start or end inside an escape. It does the same for files' rules, and marks the nodes that are quiet.
func (s *search) findAcrossTokens(host, root int) {
	text, nodes := s.record.Nodes[host].Text, s.record.Nodes[root:]
	if s.depth == 0 {
		s.reader.Budget = work.For(len(text))
	}
	s.notesPlaces = true
	s.findSecrets(text, s.firstOf(host))
	s.notesPlaces = false
	s.markQuiet(nodes)
	s.resolveSecrets()
	s.separate()
	given := len(s.fresh)
	secrets := len(s.findings)
	if !s.record.Nodes[host].Is(fields.SkipsRules) {
		for _, m := range s.runFileRules(text) { // an expression may span any number of tokens
			s.findings = append(s.findings, Finding{Span: m.Span, rule: m.Rule})
		}
	}
	for i, f := range s.findings {
		first := max(0, sort.Search(len(nodes), func(i int) bool { return nodes[i].Start > f.Start })-1)
		if n := &nodes[first]; n.IsContainer() && n.Span == f.Span && i < secrets {
			f.Node = int32(root + first)
			s.fresh = append(s.fresh, f)
		} else if content := contentOf(n); i >= secrets || n.IsContainer() || n.Is(fields.Escaped) || f.Start < content.Start || f.End > content.End {
			s.split(f, text, root+first)
		}
	}
	slices.SortStableFunc(s.fresh[given:], inOrder)
}

// markQuiet marks the nodes of a text, which findSecrets has just read, that have no candidate and no escape.
// One with an escape gets a sweep of its own, or JSON's would use up one of the three levels that a sweep sees through.
func (s *search) markQuiet(nodes []fields.Node) {
	text, places := s.reader.Text, s.candidates
	for _, hit := range s.keywords {
		if s.rules.IsCandidate(text, hit) {
			places = append(places, hit.At)
		}
	}
	if s.finder.HasClue() {
		for clue := range s.index.Clues(text) {
			if decode.IsCandidate(text, clue.Kind, clue.At) {
				places = append(places, clue.At)
			}
		}
	}
	slices.Sort(places)
	s.candidates = places
	for i := range nodes {
		n := &nodes[i]
		for len(places) > 0 && places[0] < n.Start {
			places = places[1:]
		}
		if !n.IsContainer() && !n.Is(fields.Escaped) && (len(places) == 0 || places[0] > n.End) && !s.reader.Budget.Exhausted() {
			n.Flags |= fields.Quiet
		}
	}
}

// contentOf is a node's place without its quotes.
func contentOf(n *fields.Node) Span {
	if n.Kind == fields.Text {
		return Span{Start: n.Start + 1, End: n.End - 1}
	}
	return n.Span
}

// split gives each token its part of a finding, from a node on, and so leaves the punctuation between them.
func (s *search) split(f Finding, text []byte, node int) {
	for whole := f.Span; node < len(s.record.Nodes) && s.record.Nodes[node].Start < whole.End; node++ {
		n := &s.record.Nodes[node]
		content := contentOf(n)
		f.Node, f.Start, f.End = int32(node), max(whole.Start, content.Start)-content.Start, min(whole.End, content.End)-content.Start
		if n.IsContainer() || n.Kind == fields.Constant || f.Start >= f.End || !s.reader.Budget.Spend(f.Start/16) {
			continue
		}
		if n.Is(fields.Escaped) {
			spelling := jsonscan.Spell(text[content.Start:content.End])
			f.Start, f.End = spelling.Read(f.Start, f.End)
		}
		s.fresh = append(s.fresh, f)
	}
}

// lift moves the findings of embedded nodes to their places in their hosts, the innermost first.
func (s *search) lift() {
	nodes := s.record.Nodes
	for len(s.found) > 0 && nodes[s.found[len(s.found)-1].Node].Is(fields.Embedded) {
		root := s.found[len(s.found)-1].Node
		for !nodes[nodes[root].Parent].Is(fields.Hosts) {
			root = nodes[root].Parent
		}
		host := nodes[root].Parent
		inner := sort.Search(len(s.found), func(i int) bool { return s.found[i].Node >= root })
		s.fresh = s.fresh[:0]
		for rest := s.found[inner:]; len(rest) > 0; {
			var own []Finding
			own, rest = CutNode(rest)
			s.liftNode(own, host)
		}
		at, taken := slices.BinarySearchFunc(s.found[:inner], host, func(f Finding, node int32) int { return int(f.Node - node) })
		if s.found = s.found[:inner]; !taken { // a later round may have replaced the host whole
			s.found = slices.Insert(s.found, at, s.fresh...)
		}
	}
}

// liftNode appends one node's findings to s.fresh, as its host's.
func (s *search) liftNode(own []Finding, host int32) {
	n := &s.record.Nodes[own[0].Node]
	content, from := contentOf(n), len(s.fresh)
	switch {
	case n.Kind == fields.Text:
		Respell(own, s.record.Nodes[host].Text[content.Start:content.End])
		s.fresh = append(s.fresh, own...)
	case n.Kind == fields.Bytes:
		s.fresh = QuoteEach(s.fresh, own)
	case n.IsContainer():
		if own[0].End = n.End - n.Start; n.Parent == host { // the text itself is the secret
			s.fresh = append(s.fresh, own[0])
			break
		}
		s.fresh = QuoteEach(s.fresh, own[:1])
	case Rewrites(own):
		s.fresh = append(append(append(s.fresh, quoteAt(0)), own...), quoteAt(len(n.Text)))
	default:
		s.fresh = append(s.fresh, own...)
	}
	for i := from; i < len(s.fresh); i++ {
		f := &s.fresh[i]
		f.Node, f.Start, f.End = host, f.Start+content.Start, f.End+content.Start
	}
}

func quoteAt(at int) Finding { return Finding{Start: at, End: at, Action: Quote} }

// QuoteEach appends findings that each stand for whole values of JSON, with quotes round those that replace.
func QuoteEach(dst, findings []Finding) []Finding {
	for _, f := range findings {
		if f.replaces() {
			dst = append(dst, quoteAt(f.Start), f, quoteAt(f.End))
		} else {
			dst = append(dst, f)
		}
	}
	return dst
}

// toWholeItems makes each finding in a list of bytes start and end with an item. Two that come to touch become one.
func toWholeItems(findings []Finding, list []byte) []Finding {
	kept, rest, reach := findings[:0], findings, 0
	for start, end := range jsonscan.Items(list) {
		inner := Span{Start: start, End: end}
		if list[start] == '"' {
			inner = Span{Start: start + 1, End: end - 1}
		}
		isTaken := reach > inner.Start
		if isTaken {
			kept[len(kept)-1].End = end
		}
		for ; len(rest) > 0 && rest[0].Start < inner.End; rest = rest[1:] {
			f := rest[0]
			if reach = max(reach, f.End); !isTaken && f.End > inner.Start {
				f.Span = Span{Start: start, End: end}
				kept, isTaken = append(kept, f), true
			}
		}
	}
	return kept
}
