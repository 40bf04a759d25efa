package record

import "github.com/tinylib/msgp/msgp"

// annotate adds the edits that bring the current record's audit fields up to date.
// A problem is written whatever the options say.
func (p *pass) annotate(problem string) {
	var due [auditNames]bool
	if mode := p.walker.annotate; mode != AnnotateNever {
		lacksCount := mode == AnnotateAlways && !p.current.isMarker() && p.layout.targetField(auditCount) == nil
		if p.merge() {
			for name := range due {
				due[name] = len(p.found.lists[name]) > 0
			}
		}
		due[auditCount] = p.found.count > 0 || lacksCount
	}
	if due[auditError] = problem != ""; due == [auditNames]bool{} {
		return
	}

	for at, name := range p.names.displaced {
		p.edits.replace(at, p.token(at).end, p.syntax.appendString(p.edits.patch, name))
	}
	for _, f := range p.layout.fields {
		if f.inTarget && due[f.name] {
			due[f.name] = false
			p.packed = p.earlier.appendValue(p.packed[:0], f.name, problem)
			p.edits.replace(f.value.start, f.end, p.syntax.appendValue(p.edits.patch, p.packed))
		}
	}
	if due != [auditNames]bool{} {
		p.addAuditFields(due, problem)
	}
}

func (p *pass) addAuditFields(due [auditNames]bool, problem string) {
	l := &p.layout
	p.packed = p.packed[:0]
	if l.wrap {
		p.packed = msgp.AppendStringFromBytes(append(p.packed, leadFixMap|1), attributesKey)
	}
	header := len(p.packed)
	p.packed = append(p.packed, leadFixMap)
	for name := range auditNames {
		if due[name] {
			p.packed[header]++
			p.packed = p.earlier.appendValue(msgp.AppendString(p.packed, name.String()), name, problem)
		}
	}

	if l.target.kind == kindMap {
		p.syntax.addMembers(&p.edits, p.data, l.target, l.targetEnd, p.packed)
		return
	}
	// An event of the form [time, body] gains its metadata.
	e := p.current
	p.edits.replace(e.timeAt, e.timeAt, append(p.edits.patch, leadPair))
	p.edits.replace(e.timeEnd, e.timeEnd, append(p.edits.patch, p.packed...))
}

// appendValue packs one audit field's value.
func (f *auditLists) appendValue(dst []byte, name auditName, problem string) []byte {
	switch name {
	case auditCount:
		return msgp.AppendUint64(dst, uint64(f.count))
	case auditError:
		return msgp.AppendString(dst, problem)
	}
	dst = msgp.AppendArrayHeader(dst, uint32(len(f.lists[name])))
	for _, e := range f.lists[name] {
		header := len(dst)
		dst = append(dst, leadFixMap|2)
		dst = msgp.AppendStringFromBytes(msgp.AppendString(dst, fieldKey), e.field)
		dst = msgp.AppendStringFromBytes(msgp.AppendString(dst, name.labelKey()), e.label)
		if name != auditDigests {
			dst[header]++
			dst = msgp.AppendUint64(msgp.AppendString(dst, countKey), uint64(e.count))
		}
	}
	return dst
}
