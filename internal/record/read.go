package record

import (
	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
)

// read makes fields of an event, and reports false if they are too many.
func (p *pass) read(e *event) bool {
	p.fields.Reset()
	for _, root := range [...]struct {
		place Place
		at    int
	}{{InMetadata, e.metadata}, {InBody, e.body}} {
		if root.place == InMetadata && root.at == 0 {
			continue
		}
		if p.fields.Begin(fields.Root(int(root.place))); !p.syntax.read(&p.fields, p.data, root.at) {
			return false
		}
	}
	p.cursor.MarkQuiet(p.fields.Nodes)
	hasOwnFields := len(p.layout.fields) > 0 || p.layout.ownKeys != [2]int{} || len(p.names.displaced) > 0
	for i := range p.fields.Nodes {
		if key := &p.fields.Nodes[i]; key.Is(fields.IsKey) && (hasOwnFields || !key.Is(fields.Quiet)) {
			p.readKey(i)
		}
	}
	return true
}

// readKey keeps from the search what an earlier stage, or OTLP, put into the record.
func (p *pass) readKey(i int) {
	key := &p.fields.Nodes[i]
	switch name, displaced := p.names.displaced[key.Start]; {
	case displaced:
		key.Text = name
		key.Flags |= fields.Ignored
	case p.layout.auditFieldAt(key.Start) != nil:
		key.Flags |= fields.Ignored
		p.fields.Mark(i+1, fields.Ignored)
	case p.layout.isOwnKey(key.Start), p.fields.Nodes[key.Parent].Start == p.layout.target.start && isDisplacedName(key.Text):
		key.Flags |= fields.Ignored
	default:
		// A rule would read a suffix as more of the value that the label before it replaced.
		key.Text = p.withoutSuffix(key.Text)
	}
}

// findAlone searches a text that is no field of the record. The findings last until the next call.
func (p *pass) findAlone(text, key []byte, kind fields.Kind, flags fields.Flags, stream *engine.Stream) []engine.Finding {
	p.alone.Reset()
	if p.alone.Begin(fields.Root(int(InBody))); key == nil {
		p.alone.Add(kind, flags, text, engine.Span{})
	} else { // in a map, so that a stream knows it for the field of that name
		p.alone.Add(fields.Map, 0, nil, engine.Span{})
		p.alone.Add(fields.Text, fields.IsKey|fields.Ignored, key, engine.Span{})
		p.alone.Add(kind, flags, text, engine.Span{})
		p.alone.Close(0)
	}
	p.aloneFound = p.redactor.Find(p.aloneFound[:0], &p.alone, stream)
	return p.aloneFound
}

// redacted returns a text with its labels in, which lasts until the next record.
func (p *pass) redacted(text []byte, findings []engine.Finding) []byte {
	if !engine.Rewrites(findings) {
		return text
	}
	from := len(p.arena)
	p.arena = engine.Splice(p.arena, text, findings)
	return p.arena[from:]
}
