package record

import (
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/fields"
)

// LookUp returns the first text, number or constant that a selector names in a line that [ReadAudit] accepts,
// and its field as audit entries spell it. Both are cut to a field's limit, and are empty if there is none.
func LookUp(line []byte, selector fields.Selector) (value, field string) {
	d := document{syntax: jsonSyntax{}, data: line}
	top := d.token(0)
	if Place(selector.Root) == InMetadata {
		_, top = d.member(top, internalKey)
		_, top = d.member(top, metadataKey)
	}
	way := path{place: Place(selector.Root)}
	found, ok := d.follow(top, selector.Path, &way)
	if !ok && isInResource(selector) {
		_, internal := d.member(top, internalKey)
		_, group := d.member(internal, groupKey)
		found, ok = d.follow(group, selector.Path, &way)
	}
	if !ok {
		return "", ""
	}
	text := line[found.start:found.end]
	if found.kind == kindString {
		text = d.text(found)
	}
	return strings.ToValidUTF8(string(cutField(text)), "\ufffd"), string(way.accessor(nil))
}

func (d *document) follow(from token, steps []fields.Step, way *path) (found token, ok bool) {
	if len(steps) == 0 || !from.isContainer() {
		return from, len(steps) == 0 && !from.isContainer() && string(d.data[from.start:from.end]) != "null"
	}
	wanted := steps[0]
	for i, at := 0, from.end; ; i++ {
		child, more := d.child(from, i, at)
		if !more {
			return token{}, false
		}
		next := step{index: i}
		if from.kind == kindMap {
			next, child = step{key: d.text(child), index: fields.ByKey}, d.token(child.end)
		}
		if wanted.Index == fields.Any || wanted.Index == next.index && wanted.Key == string(next.key) {
			way.push(next)
			if found, ok = d.follow(child, steps[1:], way); ok {
				return found, true
			}
			way.pop()
		}
		at = d.end(child)
	}
}
