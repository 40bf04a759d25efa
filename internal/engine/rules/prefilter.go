package rules

import (
	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/escape"
)

// IsCandidate reports whether a keyword is worth a call of Find.
func (s *Set) IsCandidate(text []byte, hit Hit) bool {
	return s.passesGuard(text, hit) || s.wakesFileRules(text, hit, true)
}

// passesGuard asks the very guards that Find asks, but of the text as it came. It trusts a no only if there is
// no escape among the bytes that they read.
func (s *Set) passesGuard(text []byte, hit Hit) bool {
	keyword, entry := s.keywords[hit.Keyword], &s.entries[hit.Keyword]
	if !ascii.HasFold(text, hit.At, keyword) { // it is escaped, or the scanner has seen only its start
		return len(entry.triggers) > 0 && escape.Index(text[hit.At:min(len(text), hit.At+len(keyword))]) >= 0 || escape.ReachesUpTo(text, hit.At)
	}
	for i := range entry.triggers {
		guard := entry.triggers[i].guard
		if guard == nil {
			return true
		}
		if read, ok := guard(text, hit.At, hit.At+len(keyword)); ok || mayReadOtherwise(text, read) {
			return true
		}
	}
	return false
}

// mayReadOtherwise reports whether an escape reaches into a stretch or the byte on either side of it.
// An escaped quote after it does not count: a guard that says no to a backslash there says no to a quote.
func mayReadOtherwise(text []byte, read Span) bool {
	end := min(len(text), read.End+1)
	if ascii.Has(text, read.End, `\"`) {
		end--
	}
	return escape.ReachesUpTo(text, read.Start) || escape.Index(text[read.Start:end]) >= 0
}

// endsWord holds what may follow a word that stands alone, in a text or in a list.
var endsWord = ascii.Quote.With(" \\")

// opensEscape holds the bytes at which a file's rule cannot be ruled out by the text as it came.
var opensEscape = ascii.Where(func(c byte) bool { return escape.Index([]byte{c}) == 0 })

// Applies reports whether a rule in force looks at a value with this binding.
func (s *Set) Applies(b Binding) bool { return s.has(b.rule) }

// Always reports whether some rule has no keyword.
func (s *Set) Always() bool { return len(s.everywhere)+len(s.unprompted) > 0 }

// MayMatchWithoutKeyword reports whether such a rule may match in some text that lies in data.
func (s *Set) MayMatchWithoutKeyword(data []byte) bool { return s.Always() && len(data) > 0 }

// HasWork reports whether Find could match anything.
func (s *Set) HasWork(in *Input) bool {
	return len(in.Hits) > 0 || in.Whole || s.Applies(in.Binding) || s.Always() || !in.Echoes.IsEmpty() || in.Carry != nil && !in.Carry.Idle()
}
