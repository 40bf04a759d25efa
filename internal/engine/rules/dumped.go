package rules

import (
	"bytes"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

// The values in a text's dumps are bound by the same Binder as a record's, and then reported.

// readUnder matches the values in a structure that is a key's value, and returns its end.
func (s *search) readUnder(k key, st structure) int {
	if st.open < s.passed.structure { // the one round it has bound all that is in it
		return s.passed.structure
	}
	d, b := &s.finder.dump, &s.finder.binder
	d.begin(s, Span{Start: st.name.Start, End: len(s.Text)})
	name := d.record.Add(fields.Text, fields.IsKey, k.name, k.Span)
	d.record.DropKey()
	at := d.structure(st)
	for len(d.frames) > 1 && at < d.end && !s.EndsString(at, st.open) && s.budget.Spend(4) && !d.record.IsFull() {
		at = d.step(at)
	}
	if len(d.frames) > 1 && s.carry != nil {
		s.readsDump = true
	}
	s.passed.structure = at
	b.bindings = append(b.bindings[:0], Binding{Name: int32(name), kind: k.kind, rule: k.rule, loose: k.loose})
	d.bind(at)
	d.reportValues()
	return at
}

// readDump matches what neighbours name, anywhere in the text, and what the lines before it have left open.
func (s *search) readDump() {
	d, b := &s.finder.dump, &s.finder.binder
	s.finder.stretches = append(s.finder.stretches[:0], Span{End: len(s.Text)})
	stretches := s.finder.stretches
	for i := 0; i < len(stretches); i++ { // a string that holds a dump is read in turn
		d.begin(s, stretches[i])
		b.bindings = append(b.bindings[:0], Binding{Name: -1})
		carries := i == 0 && s.carry != nil
		if carries {
			s.carry.nest.resume(d, b)
		}
		at := d.startLine(stretches[i].Start)
		for at < d.end && s.budget.Spend(4) && !d.record.IsFull() {
			at = d.step(at)
		}
		d.endLine(d.end)
		open := d.frames
		if d.bind(d.end); carries {
			s.carry.nest.suspend(d, open, b)
		}
		d.reportValues()
		for j := range d.record.Nodes {
			if n := &d.record.Nodes[j]; n.Start > stretches[i].Start && ascii.Quote[s.Text[n.Start-1]] && len(n.Text) > len("{a:b,c:d}") &&
				bytes.ContainsAny(n.Text, ",= \n<") && s.hasHitIn(n.Span) {
				stretches = append(stretches, n.Span)
			}
		}
	}
	s.finder.stretches = stretches
}

// bind closes what is still open, and binds the nodes.
func (d *dump) bind(end int) {
	for len(d.frames) > 0 {
		d.close(end)
	}
	d.finder.binder.bind(d.set, &d.record, 0)
}

// reportValues leaves out a value under a key of its own, which that key's keyword leads to.
func (d *dump) reportValues() {
	nodes := d.record.Nodes
	for i := range nodes {
		n, b := &nodes[i], d.finder.binder.Of(i)
		if b.Allowed && !n.Is(fields.IsKey) && !n.IsContainer() {
			d.finder.allowed = append(d.finder.allowed, d.ToRaw(n.Span))
		}
		if n.Kind != fields.Text || n.Is(fields.IsKey) || b.Allowed || b.own && !n.Is(fields.Exact) || !d.set.has(b.rule) {
			continue
		}
		k := b.key(nil)
		if b.Name >= 0 {
			k.name = nodes[b.Name].Text
		}
		if b.to > 0 {
			d.report(b.rule, n.Start+int(b.from), n.Start+int(b.to))
		} else {
			d.reportValue(k, n)
		}
	}
}

func (d *dump) reportValue(k key, n *fields.Node) {
	value := n.Text[:min(len(n.Text), maxInspected)]
	if n.Is(fields.Doubtful) {
		if k = k.atLeast(names.Token); n.Is(fields.Bare) && (!k.isPassword() || isIdentifier(value)) {
			k = k.atLeast(names.Random)
		}
		k.loose = true
	}
	switch wrap := d.wrapAt(n.Start - 1); {
	case k.kind.IsHeader() && !n.Is(fields.Bare|fields.Exact):
		d.header(k, n.Start-1, afterQuotedKey, wrap)
	case k.kind.IsHeader():
		d.header(k, n.Start, afterColon, wrap)
	case k.kind == names.ClientIP:
		d.addresses(n.Start)
	case n.Is(fields.Bare) && n.Key >= 0:
		k.Span = d.record.Nodes[n.Key].Span
		d.unquoted(k, n.Start, styleAt(d.Text, n.Start), wrap)
	case n.Is(fields.Bare) && k.isSure() && len(value) <= len("255") && ascii.Digit.All(value) && d.isOnItsOwnLines(n): // one of a list of bytes
		d.report(k.rule, n.Start, n.End)
	case n.Is(fields.Exact) && isByteList(value):
		if k.kind.IsCredential() && (k.kind <= names.Token && k.kind != names.Secrets || len(value) >= 2*minRandom) {
			d.report(k.rule, n.Start, n.End)
		}
	case d.isArgumentOnly(n, value):
	case n.Is(fields.Exact) && k.kind >= names.Secrets && k.kind.IsCredential(): // a list of words is what its first is
		if first, _, _ := bytes.Cut(value, []byte(" ")); k.accepts(bytes.TrimSuffix(first, []byte(","))) {
			d.report(k.rule, n.Start, n.End)
		}
	case k.accepts(value):
		d.report(k.rule, n.Start, n.End)
	}
}

// isOnItsOwnLines reports an element of a list that has opened on an earlier line.
func (d *dump) isOnItsOwnLines(n *fields.Node) bool {
	list := d.record.Nodes[n.Parent]
	return !n.Is(fields.Doubtful) && (list.Start == 0 && d.carry != nil || endsLine(d.Text, list.Start+1))
}

var functionName = ascii.Alnum.With("_")

// isArgumentOnly knows the type in Optional[str], the word in [required], and the name in os.getenv("DB_PASSWORD").
func (d *dump) isArgumentOnly(n *fields.Node, value []byte) bool {
	if n.Is(fields.Bare | fields.Exact) {
		return (n.Is(fields.Bare) || closerOf[ascii.Byte(d.Text, n.Start-1)] != 0) && (typeWords.Has(value) || commonWords.Has(value))
	}
	open := d.record.Nodes[n.Parent].Start
	inCall := ascii.Byte(d.Text, open) == '(' && ascii.Lower.At(d.Text, functionName.SkipBack(d.Text, open, 64))
	return (inCall || n.Is(fields.Doubtful)) && !looksRandom(value) && (isVariableName(value) || jargon.Has(value) || ascii.Has(value, 0, "/") || d.set.names.Of(value).Kind != names.Unknown && ascii.Digit.Count(value) == 0)
}

func styleAt(text []byte, value int) style {
	switch before := ascii.Blank.SkipBack(text, value, 32); {
	case ascii.Byte(text, before-1) == '=':
		return afterEquals
	case before == value:
		return afterColon
	case ascii.Byte(text, before-1) == ':':
		return afterLabel
	}
	return afterFlag
}

// hasHitIn reports whether a keyword lies in a stretch of the view.
func (s *search) hasHitIn(stretch Span) bool {
	raw := s.ToRaw(stretch)
	i, _ := slices.BinarySearchFunc(s.hits, raw.Start, func(hit Hit, at int) int { return hit.At - at })
	return i < len(s.hits) && s.hits[i].At < raw.End || s.set.names.HasAllowed()
}
