package record

import (
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
)

// rewrite lists the record's findings, and notes an edit for each field that they change.
func (p *pass) rewrite(findings []engine.Finding) {
	for len(findings) > 0 {
		var own []engine.Finding
		own, findings = engine.CutNode(findings)
		i := int(own[0].Node)
		n := &p.fields.Nodes[i]
		original, t, rewrites := n.Text, p.token(n.Start), engine.Rewrites(own)
		var suffix []byte
		if n.Is(fields.IsKey) {
			if original = p.text(t); rewrites {
				suffix = p.rename(n, original, own)
			} else if p.redactor.IsDryRun() { // the key stays, but no audit field shows it
				n.Text = p.redacted(n.Text, engine.AsReplaced(slices.Clone(own)))
			}
			// The value's digest says more than the key's.
			if i++; len(findings) > 0 && int(findings[0].Node) == i {
				if value, _ := engine.CutNode(findings); engine.Rewrites(value) {
					original = nil
				}
			}
		}
		p.pathTo(i)
		if p.list(own); !rewrites {
			continue
		}
		if n.IsContainer() {
			original = p.data[n.Start:n.End]
		}
		if original != nil {
			p.noteDigest(original)
		}
		p.replace(t, n, own, suffix)
	}
}

// rename gives a key its new name, and returns what that has after the text that was searched.
func (p *pass) rename(key *fields.Node, whole []byte, findings []engine.Finding) (suffix []byte) {
	from := len(p.arena)
	p.arena = engine.Splice(p.arena, key.Text, findings)
	searched := len(p.arena) - from
	p.arena = append(p.arena, whole[len(key.Text):]...)
	name := p.distinctName(p.token(p.fields.Nodes[key.Parent].Start), p.arena[from:])
	suffix, key.Text = name[searched+len(whole)-len(key.Text):], name
	return suffix
}

// replace notes the edit for one node. A number becomes null, since a search index would reject a string there.
func (p *pass) replace(t token, n *fields.Node, findings []engine.Finding, suffix []byte) {
	patch := p.edits.patch
	switch {
	case n.Kind == fields.Text:
		patch = p.syntax.appendSpliced(patch, p.data, t, findings, suffix)
	case n.Is(fields.IsKey):
		patch = p.syntax.appendString(patch, n.Text)
	case n.IsContainer():
		patch = p.syntax.appendString(patch, p.redacted(nil, findings))
	case n.Kind == fields.Bytes:
		p.aloneFound = engine.QuoteEach(p.aloneFound[:0], findings)
		patch = p.syntax.appendList(patch, p.redacted(n.Text, p.aloneFound))
	default:
		patch = p.syntax.appendValue(patch, packedNil)
	}
	p.edits.replace(n.Start, n.End, patch)
}

var packedNil = []byte{leadNil}

// pathTo makes a value the current field.
func (p *pass) pathTo(i int) {
	nodes := p.fields.Nodes
	p.path.steps = p.path.steps[:0]
	for ; nodes[i].Parent >= 0; i = int(nodes[i].Parent) {
		if key := nodes[i].Key; key >= 0 {
			p.path.push(step{nodes[key].Text, -1})
		} else {
			p.path.push(step{index: int(-1 - key)})
		}
	}
	p.path.place = Place(-1 - nodes[i].Parent)
	slices.Reverse(p.path.steps)
}
