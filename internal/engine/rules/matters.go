package rules

import (
	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/escape"
)

// Matters reports whether a hit is worth a call of Find.
func (s *Set) Matters(text []byte, hit Hit) bool { return s.matters(text, hit, false) }

// MattersInAnyFrame is Matters for data in which the hit's own text, or key, may start and end anywhere.
func (s *Set) MattersInAnyFrame(data []byte, hit Hit) bool { return s.matters(data, hit, true) }

func (s *Set) matters(text []byte, hit Hit, inAnyFrame bool) bool {
	return len(s.hopefulTriggers(text, hit, inAnyFrame)) > 0 || s.wakesFileRules(text, hit, inAnyFrame)
}

// hopefulTriggers returns a hit's triggers, from the first that a glance at the raw text does not rule out.
func (s *Set) hopefulTriggers(text []byte, hit Hit, inAnyFrame bool) []trigger {
	keyword, triggers := s.keywords[hit.Keyword], s.entries[hit.Keyword].triggers
	spelledOut := ascii.HasFold(text, hit.At, keyword)
	isHopeless := func(t *trigger) bool {
		switch start, end := hit.At, hit.At+len(keyword); {
		case !spelledOut:
			return t.whenEscaped != nil && t.whenEscaped(text, start)
		case !inAnyFrame && t.hopeless != nil:
			return t.hopeless(text, start, end)
		default:
			return t.inAnyFrame != nil && t.inAnyFrame(text, start, end)
		}
	}
	for len(triggers) > 0 && isHopeless(&triggers[0]) {
		triggers = triggers[1:]
	}
	return triggers
}

// opensEscape holds the bytes at which a glance must give up.
var opensEscape = ascii.Of("%\\&\x1b")

// escapedBefore reports that a glance at the few words before a place must give up.
func escapedBefore(text []byte, at int) bool {
	const fewWords = 96
	return escape.Index(text[max(0, at-fewWords):at]) >= 0
}
