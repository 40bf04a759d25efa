package engine

import (
	"strings"
	"sync"

	"github.com/flb-redact/flb-redact/internal/engine/forms"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
	"github.com/flb-redact/flb-redact/internal/engine/scan"
	"github.com/flb-redact/flb-redact/internal/engine/work"
	"github.com/flb-redact/flb-redact/registry"
)

func (l *settings) build(secrets []registry.Secret) (*Redactor, error) {
	secrets, err := registry.Normalize(secrets)
	if err != nil {
		return nil, err
	}
	r := &Redactor{settings: l, byKey: map[string][]*forms.Value{}}
	if len(secrets) > 0 {
		inner, err := credentialFinder()
		if err != nil {
			return nil, err
		}
		r.values, r.summaries = forms.Collect(secrets, inner.credentialsIn)
	}
	for i := range r.values {
		v := &r.values[i]
		r.numbers = r.numbers || forms.IsDigits(strings.TrimPrefix(v.Text, "-"))
		if v.Row == forms.ByOwnName {
			key := strings.ToLower(v.Key)
			r.byKey[key] = append(r.byKey[key], v)
		}
	}
	r.buildIndex()
	return r, r.huge.allocate()
}

func (r *Redactor) buildIndex() {
	keywords := r.rules.Keywords()
	expected := len(keywords)
	for i := range r.values {
		expected += 5 + len(r.values[i].Text)/7
	}
	builder := scan.NewBuilder(expected)
	for i, keyword := range keywords {
		builder.AddKeyword(keyword, ref{isKeyword: true, value: i}.pack())
	}
	var anchors []forms.Anchor
	for i := range r.values {
		v := &r.values[i]
		needles := v.Needles()
		if v.Row == forms.ByOwnName {
			needles = needles[:1] // the value is looked for after its name
		}
		for j := range needles {
			needle := &needles[j]
			anchors = needle.AppendAnchors(anchors[:0], builder.Uses)
			for _, anchor := range anchors {
				builder.Add(needle.Window(anchor.Offset), needle.Kind == forms.Base64, ref{value: i, needle: j, Anchor: anchor}.pack())
			}
		}
	}
	r.index = builder.Build()
}

// ref is what an anchor belongs to: a keyword of the rules, or a needle of a value.
type ref struct {
	forms.Anchor
	value, needle int
	isKeyword     bool
}

// The longest needle is the base64 of a 1 MiB value whose every byte became \u0000: 8 MiB.
const (
	offsetBits = 24
	needleBits = 8
)

func (r ref) pack() scan.Ref {
	packed := ((scan.Ref(r.value)<<needleBits|scan.Ref(r.needle))<<offsetBits | scan.Ref(r.Offset)) << 2
	if r.isKeyword {
		packed |= 1
	}
	if r.Primary {
		packed |= 2
	}
	return packed
}

func unpack(packed scan.Ref) ref {
	return ref{
		Anchor:    forms.Anchor{Offset: int(packed >> 2 & (1<<offsetBits - 1)), Primary: packed&2 != 0},
		value:     int(packed >> (2 + offsetBits + needleBits)),
		needle:    int(packed >> (2 + offsetBits) & (1<<needleBits - 1)),
		isKeyword: packed&1 != 0,
	}
}

// credentialFinder has the default rules and no secrets. It finds the credentials inside a value, whichever rules are on.
var credentialFinder = sync.OnceValues(func() (*Redactor, error) {
	set, err := rules.Select(rules.Config{})
	if err != nil {
		return nil, err
	}
	r := &Redactor{settings: &settings{rules: set}}
	r.buildIndex()
	return r, nil
})

func (r *Redactor) credentialsIn(value string) (found []string) {
	text := []byte(value)
	first := r.first(text)
	if !first.Found() {
		return nil
	}
	s := r.borrow()
	s.depth, s.reader.Budget = 1, work.For(len(text)) // one round, with no echoes
	for _, f := range s.runLone(text, first, &Field{}) {
		if f.replaces() && f.rule != rules.TooCostly {
			found = append(found, value[f.Start:f.End])
		}
	}
	s.release()
	return found
}
