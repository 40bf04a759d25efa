package engine

import (
	"strings"
	"sync"

	"github.com/flb-redact/flb-redact/internal/engine/decode"
	"github.com/flb-redact/flb-redact/internal/engine/forms"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
	"github.com/flb-redact/flb-redact/internal/engine/scan"
	"github.com/flb-redact/flb-redact/internal/engine/work"
	"github.com/flb-redact/flb-redact/registry"
)

func (l *settings) build(secrets []registry.Secret, dryRun bool) (*Redactor, error) {
	secrets, err := registry.Normalize(secrets)
	if err != nil {
		return nil, err
	}
	r := &Redactor{settings: l, dryRun: dryRun, byKey: map[string][]*forms.Value{}}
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
		if v.Scope == forms.ByOwnName {
			key := strings.ToLower(v.Key)
			r.byKey[key], r.longestByKey = append(r.byKey[key], v), max(r.longestByKey, len(v.Text))
		}
	}
	r.buildIndex()
	l.variants.keepOnly(r.values)
	return r, r.huge.allocate()
}

func (r *Redactor) buildIndex() {
	keywords, signatures := r.rules.Keywords(), decode.Signatures()
	builder := scan.NewBuilder(len(keywords) + len(signatures) + forms.ExpectedAnchors(r.values))
	for i, keyword := range keywords {
		builder.AddKeyword(keyword, ref{owner: aKeyword, value: i}.pack())
	}
	for _, signature := range signatures {
		builder.AddSignature(signature, ref{owner: aSignature}.pack())
	}
	anchors := forms.Anchors{Uses: builder.Uses, Add: func(value, needle int, n *forms.Needle, a forms.Anchor, window string) {
		to := ref{Anchor: a, value: value, needle: needle}
		builder.Add(scan.Anchor{Window: window, Ref: to.pack(), Folds: n.Folds, Optional: a.Finds&forms.Whole == 0})
	}}
	anchors.Choose(r.values)
	r.index = builder.Build()
}

// ref is what an anchor belongs to.
type ref struct {
	forms.Anchor
	value, needle int
	owner         owner
}

type owner uint8

const (
	aNeedle owner = iota
	aKeyword
	aSignature
	anEscapedNul // as scan.EscapedNul unpacks
)

// Where each part of a ref starts. The longest needle is the hex of a 1 MiB value.
const (
	findsAt  = 2
	offsetAt = findsAt + forms.PartBits
	needleAt = offsetAt + 24
	valueAt  = needleAt + 8
)

func (r ref) pack() scan.Ref {
	return scan.Ref(r.value)<<valueAt | scan.Ref(r.needle)<<needleAt | scan.Ref(r.Offset)<<offsetAt | scan.Ref(r.Finds)<<findsAt | scan.Ref(r.owner)
}

func unpack(packed scan.Ref) ref {
	part := func(from, to int) int { return int(packed & (1<<to - 1) >> from) }
	return ref{
		Offset: part(offsetAt, needleAt), Finds: forms.Part(part(findsAt, offsetAt)),
		value:  int(packed >> valueAt),
		needle: part(needleAt, valueAt),
		owner:  owner(part(0, findsAt)),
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
	s.depth, s.reader.Budget = maxDecodings, work.For(len(text)) // one round, with no echoes and no decoding
	for _, f := range s.runLone(text, first, &Field{}) {
		if f.replaces() && f.rule != rules.TooCostly {
			found = append(found, value[f.Start:f.End])
		}
	}
	s.release()
	return found
}
