package record

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/jsonscan"
)

// JSONLines redacts one stream of JSON lines. It is not for concurrent use.
type JSONLines struct {
	pass      *pass
	event     event
	object    jsonscan.Validator
	wrapped   []byte
	unescaped []byte
}

// JSONLines starts a stream. A line has no metadata, so its audit fields go in the object itself.
func (w *Walker) JSONLines() *JSONLines { return &JSONLines{pass: w.newPass()} }

// PassesOver is a quicker way than Redact to learn that a line stays as it is, for a caller that
// has a Cursor over many lines.
func (l *JSONLines) PassesOver(r *engine.Redactor, line []byte, isQuiet func() bool) bool {
	p := l.pass
	return p.walker.annotate != AnnotateAlways && p.stream.Idle() && !p.walker.takesFields && !r.MatchesNumbers() &&
		bytes.IndexByte(line, '\\') < 0 && isQuiet() && !nestsTooDeep(line) && l.object.IsObject(line)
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
	if p.result.Records = 1; len(p.out) > 0 {
		p.result.Out = p.out
	}
	return p.result
}

func (l *JSONLines) redact(line []byte) {
	p, e := l.pass, &l.event
	problem, wrapped := "", false
	if nestsTooDeep(line) {
		problem = problemTooDeep
	} else if wrapped = !l.object.IsObject(line); wrapped {
		line = l.wrap(line)
		p.begin(p.redactor, jsonSyntax{}, line)
	}
	*e = event{end: bytes.LastIndexByte(line, '}') + 1, holds: number}
	p.beginRecord()
	if problem == "" {
		if isCandidate := l.isCandidate(line); (isCandidate || p.walker.annotate == AnnotateAlways) && !p.record(e, isCandidate) {
			problem = problemTooMany
		}
	}
	if problem != "" {
		line = l.wrap(p.salvage(line))
		p.data, *e = line, event{end: len(line)}
		p.report(e, problem)
	}
	if len(p.edits.list) > 0 {
		p.out = p.edits.apply(p.out, line, 0, len(line))
	} else if wrapped {
		p.out = append(p.out, line...)
	}
	p.commit(true)
}

// isCandidate looks at the line with its escapes decoded, or JSON's own would use up one of
// the levels of escapes that the engine sees through.
func (l *JSONLines) isCandidate(line []byte) bool {
	if bytes.IndexByte(line, '\\') < 0 {
		return l.pass.isCandidate(&l.event)
	}
	l.unescaped = jsonscan.AppendUnescaped(l.unescaped[:0], line)
	cursor := l.pass.redactor.NewCursor(l.unescaped)
	return !cursor.IsQuiet(0, len(l.unescaped)) || l.pass.mayMatchUnseen(&l.event)
}

func (l *JSONLines) wrap(text []byte) []byte {
	l.wrapped = jsonscan.AppendQuoted(append(l.wrapped[:0], '{'), logKey, jsonscan.KeepInvalid)
	l.wrapped = append(jsonscan.AppendQuoted(append(l.wrapped, ':'), text, jsonscan.KeepInvalid), '}')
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
