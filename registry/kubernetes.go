package registry

import (
	"cmp"
	"encoding/base64"
	"errors"
	"slices"
	"strings"
)

var errNotBase64 = errors.New("a Secret's data must be base64; plain text goes under stringData")

// isManifest leaves out a kubeconfig, which has no metadata and is read like any other file.
func isManifest(n *node) bool {
	kind := n.get("kind").text
	has := func(key string) bool { return n.get(key).kind != nullNode }
	return isSecretKind(kind) && (has("data") || has("stringData")) ||
		strings.HasSuffix(kind, "List") && n.get("items").kind == listNode ||
		kind != "" && has("apiVersion") && has("metadata")
}

// Kubernetes is strict about the spelling, but to pass over a near miss would be a silent leak.
func isSecretKind(kind string) bool { return strings.EqualFold(strings.TrimSpace(kind), "Secret") }

// manifest takes what Secrets hold, and nothing from other kinds.
func (f *flattener) manifest(n *node, kind string) error {
	if isSecretKind(kind) {
		return f.secretManifest(n)
	}
	itemKind, isList := strings.CutSuffix(kind, "List")
	if !isList {
		return nil
	}
	for _, item := range n.get("items").fields {
		if err := f.count(item.value, 0); err != nil {
			return err
		}
		if err := f.manifest(item.value, cmp.Or(item.value.get("kind").text, itemKind)); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) secretManifest(n *node) error {
	name, first := n.get("metadata").get("name").text, len(f.entries)
	for _, section := range n.fields {
		if section.key != "data" && section.key != "stringData" {
			continue
		}
		start := len(f.entries)
		if err := f.walk(section.value, "", 0); err != nil {
			return err
		}
		for i, e := range f.entries[start:] {
			if section.key == "data" {
				decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(e.value), ""), "="))
				if err != nil {
					return atLine(e.line, errNotBase64)
				}
				if e.value, err = decodeText(string(decoded)); err != nil {
					return atLine(e.line, errNotText)
				}
			}
			f.entries[start+i].name, f.entries[start+i].value = joinName(name, e.name), e.value
			f.entries = append(f.entries, variablesIn(name, e)...)
		}
	}
	namespace := n.get("metadata").get("namespace").text
	for i := first; i < len(f.entries); i++ {
		f.entries[i].namespace = namespace
	}
	return nil
}

// variablesIn reads a Secret's key such as .env as its mount would be read.
// If it does not parse, it is still a secret as a whole.
func variablesIn(secretName string, key parsed) []parsed {
	if formatOf(key.name) != envFormat {
		return nil
	}
	variables, _ := envFormat.parse(key.value)
	for i, v := range variables {
		variables[i] = parsed{name: joinName(secretName, v.name), value: v.value, line: key.line, otherWay: v.otherWay}
	}
	return variables
}

// finish returns the entries, with a namespace only on those whose name is in more than one.
func (f *flattener) finish() []parsed {
	if !slices.ContainsFunc(f.entries, func(e parsed) bool { return e.namespace != "" }) {
		return f.entries
	}
	home, collides := map[string]string{}, map[string]bool{}
	for _, e := range f.entries {
		if namespace, seen := home[e.name]; seen && namespace != e.namespace {
			collides[e.name] = true
		}
		home[e.name] = e.namespace
	}
	for i, e := range f.entries {
		if !collides[e.name] {
			f.entries[i].namespace = ""
		}
	}
	return f.entries
}
