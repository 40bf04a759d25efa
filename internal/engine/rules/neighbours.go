package rules

import (
	"bytes"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/label"
)

// The ways in which one member of a container says what another is.

// neighbours binds a "value" by the "name" beside it, in either order. A container may hold several such groups
// in a row, as a property list does: the next starts where a key comes again.
func (b *Binder) neighbours(c int) {
	const roles = names.Naming | names.Value
	awaited, first, start := b.bindings[c].awaits, -1, 0
	for i, m := range b.members {
		switch {
		case !m.Is(roles):
		case first < 0:
			first = m.key
		case bytes.Equal(b.record.Nodes[first].Text, b.record.Nodes[m.key].Text) && !b.record.Nodes[m.key].Is(fields.Repeated):
			b.group(b.members[start:i], awaited)
			awaited, start = names.Unknown, i
		}
	}
	b.bindings[c].awaits = b.group(b.members[start:], awaited)
}

// group returns the kind of its name if it has no value for it.
func (b *Binder) group(members []member, kind names.Kind) names.Kind {
	name, allowed, carried := -1, false, true
	for _, m := range members {
		node := b.nameIn(m)
		if node < 0 {
			continue
		}
		if carried && !ascii.HasFold(b.record.Nodes[m.key].Text, 0, "type") {
			kind, carried = names.Unknown, false
		}
		meaning := b.meaningOf(node)
		isBetter := b.set.wants(meaning.Kind) && (kind == names.Unknown || meaning.Kind < kind)
		if isBetter {
			kind, carried = meaning.Kind, false
		}
		if allowed = allowed || meaning.Is(names.Allowed); isBetter || name < 0 {
			name = node
		}
	}
	awaits := kind
	for _, m := range members {
		own := &b.bindings[m.value]
		switch {
		case m.value < b.given || !m.Is(names.Value|names.Holding) || m.Kind != names.Unknown:
		case m.Is(names.Value):
			if own.Allowed, awaits = own.Allowed || allowed, names.Unknown; name >= 0 {
				own.Name = int32(name)
			}
			if kind != names.Unknown && (!own.kind.IsCredential() || kind < own.kind) {
				own.set(kind)
			}
		case kind.IsCredential() && own.kind == names.Unknown && !b.record.Nodes[m.value].IsContainer():
			own.set(max(kind, names.Token))
			own.loose = true
		}
	}
	return awaits
}

// nameIn returns the node in which a member may name its neighbour, or -1. Of a path such as ["body", "password"] it is the last step.
func (b *Binder) nameIn(m member) int {
	const maxSpaces = 2
	node := m.value
	if !m.Is(names.Naming) {
		return -1
	}
	if b.record.Nodes[node].IsContainer() {
		if node = int(b.record.Nodes[node].Next) - 1; b.record.Nodes[node].Key >= 0 {
			return -1
		}
	}
	if n := &b.record.Nodes[node]; n.Kind != fields.Text || len(n.Text) > label.MaxName || ascii.Space.Count(n.Text) > maxSpaces {
		return -1
	}
	return node
}

var secretsData = ascii.WordsOf("data stringdata")

var manifestKeys = [...]string{"apiVersion", "kind", "data"}

// manifests binds the Kubernetes Secrets in a container. YAML documents come in a row: the next starts where a key comes again.
func (b *Binder) manifests(c int) {
	var seen [len(manifestKeys)]bool
	start := 0
	for i, m := range b.members {
		n := slices.IndexFunc(manifestKeys[:], func(key string) bool { return string(b.record.KeyOf(m.value)) == key })
		if n >= 0 && seen[n] {
			b.manifest(c, b.members[start:i])
			start, seen = i, [len(manifestKeys)]bool{}
		}
		if n >= 0 {
			seen[n] = true
		}
	}
	b.manifest(c, b.members[start:])
}

// refersToSecret reports an audit event's objectRef to a Secret. The patch beside it has no kind.
func (b *Binder) refersToSecret(m member) bool {
	if string(b.record.KeyOf(m.value)) == "objectRef" {
		for v := range b.record.Values(m.value) {
			if string(b.record.KeyOf(v)) == "resource" {
				return string(b.record.Nodes[v].Text) == "secrets"
			}
		}
	}
	return false
}

// manifest binds all the entries of a Kubernetes Secret.
func (b *Binder) manifest(c int, members []member) {
	nodes, isList, isAudited := b.record.Nodes, false, slices.ContainsFunc(members, b.refersToSecret)
	for _, m := range members {
		if m.key >= 0 && bytes.EqualFold(nodes[m.key].Text, []byte("kind")) {
			kind := string(nodes[m.value].Text)
			b.bindings[c].isManifest, isList = kind == "Secret", kind == "SecretList"
		}
	}
	for _, m := range members {
		switch own := &b.bindings[m.value]; {
		case m.key < 0 || !nodes[m.value].IsContainer() || m.value < b.given:
		case isAudited:
			own.isManifest = string(nodes[m.key].Text) == "requestObject"
		case isList:
			own.isManifest = string(nodes[m.key].Text) == "items"
		case b.bindings[c].isManifest && secretsData.Has(nodes[m.key].Text):
			own.kind, own.rule, own.loose = names.Sensitive, assignment, false
		}
	}
}

// secretsName spares the name of a Kubernetes Secret, which its namespace gives away: namespace="shop",secret="orders-db".
func (b *Binder) secretsName() {
	keyed := func(key string) int {
		return slices.IndexFunc(b.members, func(m member) bool { return string(b.record.KeyOf(m.value)) == key })
	}
	if i := keyed("secret"); i >= 0 && keyed(namespaceKey) >= 0 {
		node := b.members[i].value
		if name := b.record.Nodes[node].Text; nameOfWords.All(name) && bytes.IndexByte(name, '-') > 0 {
			b.bindings[node].Allowed = true
		}
	}
}

const namespaceKey = "namespace"

var nameOfWords = ascii.Lower.With("-.")

// pairs binds an element by the one before it, as in ["X-Api-Key", "x"]. A list of names looks the same,
// so the value must be neither a word nor a name.
func (b *Binder) pairs() {
	nodes := b.record.Nodes
	for i := 1; i < len(b.members); i++ {
		name, value := &nodes[b.members[i-1].value], b.members[i].value
		if b.members[i].key >= 0 || b.members[i-1].key >= 0 || name.Kind != fields.Text || len(name.Text) > names.MaxLength ||
			nodes[value].Kind != fields.Text || b.bindings[value].kind != names.Unknown || !isPairName(name.Text) {
			continue
		}
		own := &b.bindings[value]
		switch meaning := b.meaningOf(b.members[i-1].value); {
		case meaning.Is(names.Allowed):
			own.Allowed = true
		case meaning.Kind.IsHeader():
			own.set(meaning.Kind)
		case meaning.Kind.IsCredential() && !b.set.isName(nodes[value].Text):
			own.set(max(meaning.Kind, names.Token))
			own.loose = true
		}
	}
}

// isPairName allows for the # of a selector, and for the labels that a name may have gained.
func isPairName(text []byte) bool {
	return names.Bytes.All(bytes.TrimPrefix(label.After(text), []byte("#")))
}

var programKeys = ascii.WordsOf("command cmd program executable exe entrypoint a0")

// commands binds the passwords among a program's arguments: the elements after it, and then those of an "args" beside it.
func (b *Binder) commands() {
	nodes := b.record.Nodes
	for i, m := range b.members {
		n := &nodes[m.value]
		isKeyed := n.Key >= 0
		if isKeyed && !programKeys.Has(nodes[n.Key].Text) {
			continue
		}
		program := m.value
		if isKeyed && n.IsContainer() && int(n.Next) > program+1 {
			program++
		}
		for c := range commandsNamed(nodes[program].Text) {
			b.line.reset()
			if isKeyed && nodes[n.Key].Text[0] != 'a' {
				b.addArguments(program+1, int(n.Next))
				if j := slices.IndexFunc(b.members, func(m member) bool { return m.key >= 0 && ascii.HasFold(nodes[m.key].Text, 0, "arg") }); j >= 0 {
					b.addArguments(b.members[j].value+1, int(nodes[b.members[j].value].Next))
				}
			} else {
				b.addArguments(program+1, int(nodes[b.members[min(i+maxArguments, len(b.members)-1)].value].Next))
			}
			for _, p := range b.line.run(c) {
				b.commandParts = append(b.commandParts, commandPart{b.line.args[p.argument].at, p.Span})
			}
		}
	}
}

func (b *Binder) addArguments(from, to int) {
	for i := from; i < to && len(b.line.args) < maxArguments; i = int(b.record.Nodes[i].Next) {
		if n := &b.record.Nodes[i]; !n.Is(fields.IsKey) && !n.IsContainer() {
			b.line.args = append(b.line.args, argument{n.Text, i})
		}
	}
}
