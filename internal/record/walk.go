package record

import "github.com/flb-redact/flb-redact/internal/engine"

// slot is what a value takes from its place in the record.
type slot struct {
	key       []byte
	newKey    []byte // what the key was rewritten to, or another name for the value, or nil
	suspect   bool   // the key may give the value a hit
	skipRules bool
	selector  *selector
}

func (s *slot) narrow(to *selector) {
	s.selector, s.skipRules = to, s.skipRules || to != nil && to.skipRules
}

func (s *slot) isSkipped() bool { return s.selector != nil && s.selector.skip }

func (p *pass) walk(place Place, at int) {
	p.path.start(place)
	p.walkMap(p.token(at), &slot{selector: &p.walker.selectors[place]})
}

// walkValue scans the value that starts with t, and returns its end.
func (p *pass) walkValue(t token, in *slot) int {
	switch {
	case in.isSkipped():
		return p.end(t)
	case t.kind == kindMap:
		return p.walkMap(t, in)
	case t.kind == kindArray:
		return p.walkArray(t, in)
	case t.kind == kindNumber:
		p.scanNumber(t, in)
	case t.kind == kindString, t.kind == kindBinary:
		p.scanText(t, in)
	case t.kind == kindExtension:
		p.scanText(t, &slot{skipRules: in.skipRules})
	}
	return t.end
}

func (p *pass) walkArray(array token, in *slot) int {
	var inner slot // inside the loop it would be moved to the heap
	var flag []byte
	for i, at := 0, array.end; ; i++ {
		element, ok := p.child(array, i, at)
		if !ok {
			return element.end
		}
		inner = *in
		inner.narrow(in.selector.element(i))
		inner.takeName(flag)
		edits := len(p.edits.list)
		p.path.push(step{index: i})
		at = p.walkValue(element, &inner)
		p.path.pop()
		if flag = nil; p.isFlag(element) {
			flag = p.nameIn(element, &inner, edits)
		}
	}
}

func (p *pass) walkMap(m token, in *slot) int {
	var named []byte
	for i, at := 0, m.end; ; i++ {
		key, ok := p.child(m, i, at)
		if !ok {
			return key.end
		}
		at = p.walkMember(m, key, in, &named)
	}
}

// walkMember keeps in named what the map's "name" calls its "value".
func (p *pass) walkMember(m, key token, in *slot, named *[]byte) int {
	if field := p.layout.auditFieldAt(key.start); field != nil {
		return field.end
	}
	inner := slot{key: p.text(key), skipRules: in.skipRules}
	inner.narrow(in.selector.member(inner.key))
	if inner.isSkipped() {
		return p.end(p.token(p.end(key)))
	}

	at, keyHits := key.end, false
	if key.isContainer() {
		at = p.walkValue(key, &slot{skipRules: in.skipRules})
	} else {
		keyHits = p.scanKey(m, key, &inner)
	}
	original, name := inner.key, inner.key
	if inner.newKey != nil {
		// A later pass sees only the new key, and must come to the same result.
		name, inner.skipRules = inner.newKey, in.skipRules
		inner.narrow(in.selector.member(name))
	}

	if inner.suspect {
		inner.key, inner.newKey = afterLabels(inner.key), afterLabels(inner.newKey)
	}
	if isValueKey(name) {
		inner.takeName(*named)
	}

	p.path.push(step{key: name, index: -1})
	keyRewritten := keyHits && p.noteHits()
	value, edits := p.token(at), len(p.edits.list)
	at = p.walkValue(value, &inner)
	if isNameKey(name) {
		*named = p.nameIn(value, &inner, edits)
	}
	if keyRewritten {
		p.noteDigest(original) // after the value, whose digest says more
	}
	p.path.pop()
	return at
}

func (p *pass) isClean(t token) bool { return !t.escaped && p.cursor.Covers(t.start, t.to()) }

func (p *pass) scanText(t token, in *slot) {
	stream := p.openStream()
	if stream == nil && (t.from() == t.to() || !in.suspect && p.isClean(t)) {
		return
	}
	text := p.text(t)
	if after, rewritten := p.redactValue(text, in, stream); rewritten {
		p.replaceText(t, text, after)
	}
}

// redactValue redacts the text of the current field and notes what it found.
func (p *pass) redactValue(text []byte, in *slot, stream *engine.Stream) (after []byte, rewritten bool) {
	if stream == nil {
		stream = &p.stream
	}
	field := engine.Field{SkipRules: in.skipRules, Stream: stream}
	if in.suspect {
		field.Key = in.key
	}
	after = p.redact(text, field)
	p.keepStream(stream)
	if len(in.newKey) > 0 {
		// The new key may be a credential's although the old one was not.
		p.dropDetections()
		rewritten = p.noteHits()
		p.redacted, p.spare = p.spare, p.redacted
		after = p.redact(after, engine.Field{Key: in.newKey, SkipRules: in.skipRules})
	}
	rewritten = p.noteHits() || rewritten
	if rewritten {
		p.noteDigest(text)
	}
	return after, rewritten
}

func (p *pass) scanNumber(t token, in *slot) {
	if !in.suspect && !p.redactor.MatchesNumbers() {
		return
	}
	digits := p.text(t)
	field := engine.Field{Key: in.key, SkipRules: in.skipRules}
	if p.redactNumber(digits, field); len(in.newKey) > 0 && !p.rewrote() {
		field.Key = in.newKey
		p.redactNumber(digits, field)
	}
	if p.noteHits() {
		p.noteDigest(digits)
		p.edits.replace(t.start, t.end, p.syntax.appendValue(p.edits.patch, packedNil))
		p.edits.joinLast() // a packed number may be one byte, and an edit is far more
	}
}

var packedNil = []byte{leadNil}

func (p *pass) redactNumber(digits []byte, field engine.Field) []byte {
	if len(digits) == 0 {
		p.hits = p.hits[:0]
		return nil
	}
	field.Number = true
	return p.redact(digits, field)
}

// redact returns text as it should be, valid until the next call, and leaves its hits in p.hits.
func (p *pass) redact(text []byte, field engine.Field) []byte {
	p.redacted, p.hits = p.redactor.Append(p.redacted[:0], p.hits[:0], text, field)
	if p.rewrote() {
		return p.redacted
	}
	return text
}

func (p *pass) rewrote() bool { return len(p.redacted) > 0 && len(p.hits) > 0 }

func (p *pass) replaceText(t token, before, after []byte) {
	p.edits.replace(t.start, t.end, p.syntax.appendText(p.edits.patch, p.data, t, before, after, p.hits))
}
