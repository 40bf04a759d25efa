package rules

import (
	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

// IsCandidate reports whether a keyword is worth a call of Find.
func (s *Set) IsCandidate(text []byte, hit Hit) bool {
	_, passes := s.passesGuard(text, hit)
	return passes || s.wakesFileRules(text, hit, true) || s.wakesFileRulesAsKey(text, hit)
}

// passesGuard asks the very guards that Find asks, but of the text as it came. It trusts a no only if there is
// no escape among the bytes that they read, which it returns too.
func (s *Set) passesGuard(text []byte, hit Hit) (all Span, passes bool) {
	keyword, entry := s.keywords[hit.Keyword], &s.entries[hit.Keyword]
	if !ascii.HasFold(text, hit.At, keyword) { // it is escaped, or the scanner has seen only its start
		return Span{End: len(text)}, len(entry.triggers) > 0 && escape.Index(text[hit.At:min(len(text), hit.At+len(keyword))]) >= 0 || escape.ReachesUpTo(text, hit.At)
	}
	all = Span{Start: hit.At, End: hit.At + len(keyword)}
	for i := range entry.triggers {
		guard := entry.triggers[i].guard
		if guard == nil {
			return all, true
		}
		read, ok := guard(text, hit.At, hit.At+len(keyword))
		if ok || mayReadOtherwise(text, read) {
			return all, true
		}
		all = Span{Start: min(all.Start, read.Start), End: max(all.End, read.End)}
	}
	return all, false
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

// wakesFileRulesAsKey is for a keyword in a string that ends soon after it. That may be a field's name, which files' rules
// also see with other separators than JSON's.
func (s *Set) wakesFileRulesAsKey(text []byte, hit Hit) bool {
	entry, keyword := &s.entries[hit.Keyword], s.keywords[hit.Keyword]
	if len(entry.fileRules) == 0 && !entry.inFileRulesKey {
		return false
	}
	end := names.Bytes.Skip(text, min(hit.At+len(keyword), len(text)), names.MaxLength)
	quote := backslash.Skip(text, end, 7)
	if ascii.Byte(text, quote) != '"' {
		return end == len(text)
	}
	if entry.inFileRulesKey {
		return true
	}
	// What is not plainly the field's own value stays open, so that any value may follow the separator.
	var value []byte
	isWhole := false
	if start := ascii.Space.Skip(text, min(quote+2, len(text)), 1); ascii.Byte(text, quote+1) == ':' && ascii.Byte(text, start) == '"' {
		value = text[start+1:]
		value = value[:plainString.Skip(value, 0, 64)]
		isWhole = ascii.Byte(text, start+1+len(value)) == '"'
	}
	var room [names.MaxLength + 128]byte
	for _, separator := range [...]string{"=", ": "} {
		spelled := append(append(append(room[:0], text[hit.At:end]...), separator...), value...)
		if !isWhole {
			spelled = append(spelled, '\\') // the automaton gives up there
		}
		if s.wakesFileRules(spelled, Hit{Keyword: hit.Keyword}, true) {
			return true
		}
	}
	return false
}

var backslash = ascii.Of(`\`)

// NeedsEveryName reports whether a field's name may matter although it has no keyword.
func (s *Set) NeedsEveryName() bool { return s.Always() || s.HasFileRules() || s.names.HasAllowed() }

// HasFileRules reports whether some rule in force is from a file.
func (s *Set) HasFileRules() bool { return len(s.fileRules) > 0 }

// HasUnpromptedFileRules reports whether one of those has no keyword.
func (s *Set) HasUnpromptedFileRules() bool { return len(s.unprompted) > 0 }

// Applies reports whether a rule in force looks at a value with this binding.
func (s *Set) Applies(b Binding) bool { return s.has(b.rule) }

// Always reports whether some rule has no keyword.
func (s *Set) Always() bool { return len(s.everywhere)+len(s.unprompted) > 0 }

// HasWork reports whether Find could match anything.
func (s *Set) HasWork(in *Input) bool {
	return len(in.Hits) > 0 || in.Whole || s.Applies(in.Binding) || s.Always() || !in.Echoes.IsEmpty() || in.Carry != nil && !in.Carry.Idle()
}
