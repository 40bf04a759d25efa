package record

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine"
)

// JSONLines redacts one stream of JSON lines. It is not for concurrent use.
type JSONLines struct {
	pass      *pass
	event     event
	object    objectTest
	wrapped   []byte
	unescaped []byte
}

// JSONLines starts a stream. A line has no metadata, so its audit fields go in the object itself.
func (w *Walker) JSONLines() *JSONLines { return &JSONLines{pass: w.newPass()} }

// PassesOver is a quicker way than Redact to learn that a line stays as it is, for a caller that
// looks ahead over many lines. isClean says whether Redactor.Clean passed over this one.
func (l *JSONLines) PassesOver(r *engine.Redactor, line []byte, isClean func() bool) bool {
	return l.pass.walker.annotate != AnnotateAlways && len(l.pass.streams) == 0 && !r.MatchesNumbers() &&
		bytes.IndexByte(line, '\\') < 0 && isClean() && !nestsTooDeep(line) && l.object.passes(line)
}

// Redact takes a line without its line break, and one that is no JSON object as {"log": line}.
// The result is valid until the next call.
func (l *JSONLines) Redact(r *engine.Redactor, line []byte) Result {
	p := l.pass
	p.begin(r, jsonSyntax{}, line)
	if !survives(func() { l.redact(line) }) {
		p.out = p.syntax.appendValue(p.out[:0], appendPackedFault(nil))
		p.result.Errors = 1
	}
	p.streams = ageStreams(p.streams, 1)
	if p.result.Records = 1; len(p.out) > 0 {
		p.result.Out = p.out
	}
	return p.result
}

func (l *JSONLines) redact(line []byte) {
	p, e := l.pass, &l.event
	tooDeep := nestsTooDeep(line)
	wrap := tooDeep || !l.object.passes(line)
	switch {
	case tooDeep:
		line = l.wrap(p.salvage(line))
		p.data = line
	case wrap:
		line = l.wrap(line)
		p.begin(p.redactor, jsonSyntax{}, line)
	}

	*e = event{end: bytes.LastIndexByte(line, '}') + 1, numbers: !wrap}
	p.edits.reset()
	if tooDeep {
		p.report(e, problemTooDeep)
	} else if suspect := l.isSuspect(line); suspect || p.walker.annotate == AnnotateAlways {
		p.record(e, suspect)
	}
	if len(p.edits.list) > 0 {
		p.out = p.edits.apply(p.out, line, 0, len(line))
		p.commit(true)
	} else if wrap {
		p.out = append(p.out, line...)
	}
}

// isSuspect looks at the line with its escapes decoded, or JSON's own would use up one of
// the levels of escapes that the engine sees through.
func (l *JSONLines) isSuspect(line []byte) bool {
	if bytes.IndexByte(line, '\\') < 0 {
		return l.pass.isSuspect(&l.event)
	}
	l.unescaped = appendUnescaped(l.unescaped[:0], line)
	return l.pass.redactor.Clean(l.unescaped) < len(l.unescaped) || l.pass.matchesUnseen(&l.event)
}

func (l *JSONLines) wrap(text []byte) []byte {
	l.wrapped = appendQuoted(append(l.wrapped[:0], '{'), logKey, keepInvalid)
	l.wrapped = append(appendQuoted(append(l.wrapped, ':'), text, keepInvalid), '}')
	return l.wrapped
}

func nestsTooDeep(line []byte) bool {
	if len(line) <= 2*maxDepth || bytes.Count(line, []byte("{"))+bytes.Count(line, []byte("[")) <= maxDepth {
		return false
	}
	root := jsonSyntax{}.token(line, 0)
	if root.kind != kindMap {
		return false
	}
	_, deepest := jsonSyntax{}.measure(line, root)
	return deepest > maxDepth
}
