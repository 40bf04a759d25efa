package engine

import (
	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
)

// A file's rule is an expression over text, and mostly spells out a key and a separator. So that it finds
// a field too, it is shown the field as text, in these ways.
var keyedSpellings = [...][3]string{{"", "=", ""}, {"", ": ", ""}, {`"`, `":"`, `"`}}

// keyForFileRules returns a value's name if some file's rule has a keyword in it.
func (s *search) keyForFileRules(node int, binding rules.Binding) []byte {
	if !s.rules.HasFileRules() || binding.Name < 0 || s.record.Nodes[node].Is(fields.IsKey|fields.Nameless) {
		return nil
	}
	name := s.record.Nodes[binding.Name].Text
	if name = name[max(0, len(name)-maxFileRuleKey):]; s.thorough || s.rules.HasUnpromptedFileRules() || s.firstOf(int(binding.Name)).Found() {
		return name
	}
	return nil
}

const maxFileRuleKey = 256

// runFileRules returns what the files' rules match in the text that findSecrets has just read.
func (p *pass) runFileRules(text []byte) []rules.Match {
	if !p.rules.HasFileRules() {
		return nil
	}
	p.input = rules.Input{Text: text, Hits: p.sortedKeywords(), Opaque: p.findOpaque(), Budget: &p.reader.Budget, OnlyFiles: true}
	return p.ruler.Find(p.rules, &p.input)
}

// runFileRulesWithKey adds to p.matches what they match of a text when its key stands before it.
func (p *pass) runFileRulesWithKey(key, text []byte) {
	s := p.borrow()
	s.reader.Budget = p.reader.Budget
	for _, spelling := range keyedSpellings {
		s.joined = append(append(append(s.joined[:0], spelling[0]...), key...), spelling[1]...)
		start := len(s.joined)
		s.joined = append(append(s.joined, text...), spelling[2]...)
		first := s.first(s.joined)
		if !first.Found() && !s.rules.HasUnpromptedFileRules() {
			continue
		}
		s.findSecrets(s.joined, first)
		s.findings = s.findings[:0]
		for _, m := range s.runFileRules(s.joined) {
			if m.Start, m.End = m.Start-start, min(m.End-start, len(text)); m.Start >= 0 && m.Start < m.End {
				p.matches, p.unsettled = append(p.matches, m), true
			}
		}
	}
	s.size, p.reader.Budget = len(text), s.reader.Budget
	s.release()
}
