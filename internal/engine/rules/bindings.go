package rules

import (
	"bytes"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/jsonscan"
	"github.com/flb-redact/flb-redact/internal/label"
)

// Binding is what a value's surroundings say of it.
type Binding struct {
	// Name is the node that names the value: its key, a neighbour, or its list's. It is -1 if there is none.
	Name int32
	// If to is not 0, Text[from:to] is the rule's value, and needs no judging.
	from, to int32
	rule     builtinID
	kind     names.Kind
	// Allowed is set under a name from allow_keys.
	Allowed bool
	loose   bool
	// own is set if it comes from the value's own key.
	own bool

	// A container may have a name whose value is yet to come, or be a Kubernetes Secret.
	awaits     names.Kind
	isManifest bool
}

func (b Binding) key(name []byte) key {
	return key{name: name, kind: b.kind, rule: b.rule, loose: b.loose}
}

func (b *Binding) set(kind names.Kind) {
	b.kind, b.rule, b.loose, b.own = kind, ruleOf(kind), false, false
}

// Binder reads the bindings of a record, or of a dump in a text. The zero value is ready.
type Binder struct {
	// SkipsQuiet is for a caller to whom a quiet node's name is of no use.
	SkipsQuiet bool

	set      *Set
	record   *fields.Record
	bindings []Binding
	// given is how many of the first nodes have their bindings from the caller.
	given   int
	members []member
	line    commandLine
	joined  []byte
	// commandParts wait for the end, since a list may be read after the command that it holds the arguments of.
	commandParts []commandPart
}

type commandPart struct {
	node int
	Span
}

// member is a value of the container at hand, and its key: its own, or the flag before it in a list.
type member struct {
	value, key int
	names.Meaning
}

// Of returns a node's binding.
func (b *Binder) Of(node int) Binding { return b.bindings[node] }

// Bind reads the nodes from one on. Those before it keep their bindings.
func (b *Binder) Bind(set *Set, record *fields.Record, from int) {
	b.bindings = b.bindings[:from]
	b.bind(set, record, from)
}

// bind takes the bindings that are there already, from a node on, as given.
func (b *Binder) bind(set *Set, record *fields.Record, from int) {
	b.set, b.record, b.given = set, record, len(b.bindings)
	b.bindings = slices.Grow(b.bindings, len(record.Nodes)-b.given)
	for range len(record.Nodes) - b.given {
		b.bindings = append(b.bindings, Binding{Name: -1})
	}
	for i := from; i < len(record.Nodes); i++ {
		switch n := &record.Nodes[i]; {
		case n.Is(fields.IsKey) || i < b.given:
		case n.Parent >= 0 && record.Nodes[n.Parent].Is(fields.Hosts):
			b.bindings[i] = b.bindings[n.Parent]
		case n.Parent < 0 && n.Key >= 0:
			b.bindings[i] = b.underKey(Binding{}, member{i, int(n.Key), b.meaningOf(int(n.Key))})
		}
		if n := &record.Nodes[i]; n.IsContainer() && b.bindsNothing(i) {
			i = int(n.Next) - 1
		} else if n.IsContainer() {
			b.container(i)
		} else if n.Kind == fields.Bytes {
			b.bytes(i)
		}
	}
	for _, p := range b.commandParts {
		if own := &b.bindings[p.node]; !own.kind.IsCredential() {
			own.rule, own.from, own.to = assignment, int32(p.Start), int32(p.End)
		}
	}
	b.line.reset()
	b.set, b.record, b.commandParts = nil, nil, b.commandParts[:0]
}

// bindsNothing reports a container that is under no name, and in which the prefilter has found none.
func (b *Binder) bindsNothing(c int) bool {
	if own := &b.bindings[c]; !b.SkipsQuiet || own.kind != names.Unknown || own.isManifest || own.awaits != names.Unknown {
		return false
	}
	for i := c + 1; i < int(b.record.Nodes[c].Next); i++ {
		if n := &b.record.Nodes[i]; n.Kind == fields.Text && !n.Is(fields.Quiet) {
			return false
		}
	}
	return true
}

// meaningOf reads a node as a name. A secret's name says nothing of it: the value of [redacted DB_PASSWORD] is no password.
func (b *Binder) meaningOf(node int) names.Meaning {
	n := &b.record.Nodes[node]
	if n.Is(fields.Skipped) || opensJSON(n.Text) {
		return names.Meaning{}
	}
	text := n.Text[max(0, len(n.Text)-2*label.MaxName):]
	if bytes.IndexByte(text, ']') >= 0 {
		text = label.After(text)
	}
	return b.set.names.Of(text)
}

// opensJSON is true of a text that is no name, though its last words may be one until a label takes their place.
func opensJSON(text []byte) bool {
	start := ascii.Space.Skip(text, 0, len(text))
	return ascii.Has(text, start, `{"`) || ascii.Has(text, start, `["`) || ascii.Has(text, start, `[{`)
}

func (b *Binder) container(c int) {
	nodes, outer := b.record.Nodes, b.bindings[c]
	b.members = b.members[:0]
	flag, roles := -1, names.Role(0)
	for v := range b.record.Values(c) {
		m := member{value: v, key: int(nodes[v].Key)}
		if m.key < 0 && flag >= 0 && !isFlag(&nodes[v]) {
			m.key = flag
		}
		if flag = -1; nodes[v].Key < 0 && isFlag(&nodes[v]) {
			flag = v
		}
		if m.key >= 0 {
			m.Meaning = b.meaningOf(m.key)
			roles |= m.Role
		}
		if b.members = append(b.members, m); v < b.given {
			continue
		}
		if nodes[v].Key >= 0 || m.key >= 0 && outer.kind == names.Unknown {
			b.bindings[v] = b.underKey(outer, m)
		} else { // an element is whatever its list is
			b.bindings[v] = Binding{Name: outer.Name, kind: outer.kind, rule: outer.rule, loose: outer.loose, Allowed: outer.Allowed, isManifest: outer.isManifest}
		}
		if nodes[v].Key >= 0 {
			b.bindings[m.key].Allowed = outer.Allowed
		}
	}
	if roles&names.Naming != 0 || outer.awaits != names.Unknown {
		b.neighbours(c)
	}
	if roles&names.Describing != 0 || outer.isManifest {
		b.manifests(c)
		b.secretsName()
	}
	b.pairs()
	b.commands()
}

// isFlag reports a string like --token, which has no value in it.
func isFlag(n *fields.Node) bool {
	return n.Kind == fields.Text && len(n.Text) > 1 && startsFlag(n.Text, 0) && len(n.Text) <= names.MaxLength && names.Bytes.All(n.Text)
}

// underKey binds a value by its own key, and by the name that its container is under.
func (b *Binder) underKey(outer Binding, m member) Binding {
	own := Binding{Name: int32(m.key), Allowed: outer.Allowed || m.Is(names.Allowed)}
	own.set(m.Kind)
	own.own = m.Kind != names.Unknown && b.record.Nodes[m.value].Key >= 0
	if outer.kind == names.Unknown {
		return own
	}
	inherited, loose := b.inherit(outer, m)
	if inherited != names.Unknown && (m.Kind == names.Unknown || inherited < m.Kind && m.Kind.IsCredential() || outer.kind == names.Sensitive) {
		own.kind, own.rule, own.loose, own.own = inherited, outer.rule, loose, false
		if !outer.kind.IsCredential() && !outer.kind.IsHeader() {
			own.rule = ruleOf(inherited)
		}
	}
	return own
}

// inherit returns what a member is for being in an object under a name. The values go, and what only describes them stays.
func (b *Binder) inherit(outer Binding, m member) (kind names.Kind, loose bool) {
	under, isScalar := outer.kind, !b.record.Nodes[m.value].IsContainer()
	switch {
	case under == names.Sensitive:
		return under, false
	case under == names.Cookies || under == names.SetCookie:
		if m.Is(names.Describing|names.Counting) && !m.Is(names.Value) {
			return names.Unknown, false
		}
		return names.Token, false
	case m.Is(names.Value) && under == names.Secrets:
		return names.Secret, false
	case m.Is(names.Value):
		return under, false
	case !under.IsCredential():
		return b.joinedKind(outer, m), false
	case m.Is(names.Holding) && isScalar:
		return max(under, names.Token), true
	case m.Is(names.Holding):
		return under, outer.loose
	case under == names.Secrets && m.Kind == names.BareKey:
		return names.Token, true
	case under > names.Secrets || m.Is(names.Describing|names.Counting|names.Naming) || m.Is(names.Identifying) && under != names.Secrets:
		return names.Unknown, false
	}
	return names.Likely, true
}

// joinedKind reads {"client": {"ip": …}} as client.ip. A credential's name has to say so by itself, as it does for the prefilter.
func (b *Binder) joinedKind(outer Binding, m member) names.Kind {
	if outer.Name < 0 || outer.kind.IsHeader() {
		return names.Unknown
	}
	first, last := b.record.Nodes[outer.Name].Text, b.record.Nodes[m.key].Text
	if len(first)+len(last) >= names.MaxLength {
		return names.Unknown
	}
	b.joined = append(append(append(b.joined[:0], first...), '.'), last...)
	if kind, _ := b.set.names.OfWords(b.joined); !kind.IsCredential() {
		return kind
	}
	return names.Unknown
}

// bytes takes a list of bytes under a credential's name as one value.
func (b *Binder) bytes(node int) {
	own, text := &b.bindings[node], b.record.Nodes[node].Text
	const shortestKey = 16
	if own.kind.IsCredential() && (own.kind <= names.Token && own.kind != names.Secrets || bytes.Count(text, []byte(",")) >= shortestKey-1) || own.takesItem(text) {
		own.from, own.to = 1, int32(len(text)-1)
	} else {
		own.set(names.Unknown)
	}
}

// takesItem reports whether an item of a list of bytes would go by itself, as it would once a label has broken the list up.
func (b Binding) takesItem(list []byte) bool {
	if b.kind == names.Unknown {
		return false
	}
	for start, end := range jsonscan.Items(list) {
		if b.kind.IsHeader() || b.key(nil).accepts(bytes.Trim(list[start:end], `"`)) {
			return true
		}
	}
	return false
}
