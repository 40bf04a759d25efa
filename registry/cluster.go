package registry

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A Cluster follows the Secrets of a Kubernetes API server. It must be safe for concurrent use.
type Cluster interface {
	// Secrets returns the last good Secrets of the namespaces that match one of [Config.Namespaces],
	// and why they may be out of date. A Secret that has not changed is the same pointer as before.
	Secrets(namespaces string) ([]*KubernetesSecret, error)
	// Changed receives when Secrets has something else to say.
	Changed() <-chan struct{}
}

// KubernetesSecret is one version of a Secret. It is never changed, and prints as namespace/name.
type KubernetesSecret struct {
	Namespace, Name string
	Data            map[string]string
}

// Format prints no data, whatever the verb.
func (s KubernetesSecret) Format(f fmt.State, verb rune) { Secret{Name: s.path()}.Format(f, verb) }

func (s KubernetesSecret) path() string { return s.Namespace + "/" + s.Name }

// Anyone with a namespace can write a Secret, so one must not use up the room of all.
const maxEntriesInSecret = 10_000

var (
	errNotNamespace    = errors.New("want a namespace, which has only a-z, 0-9 and -, or a glob such as 'team-*'")
	errNoCluster       = errors.New("there is no Cluster to read it from")
	errSecretTooLarge  = errors.New("the Secret is over the limit of 10,000 values")
	namespaceOrPattern = regexp.MustCompile(`^[a-z0-9*?\[\]^-]{1,63}$`)
)

// NamespacesOf returns the namespaces or globs of [Config.Namespaces] without their prefixes, once they are checked.
func NamespacesOf(specs []string) ([]string, error) {
	var patterns []string
	for i, spec := range specs {
		s, err := newSource(clusterSource, spec, i+1)
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, s.location)
	}
	return patterns, nil
}

func checkNamespaces(pattern string) error {
	if _, err := path.Match(pattern, ""); err != nil || !namespaceOrPattern.MatchString(pattern) {
		return errNotNamespace
	}
	return nil
}

// readCluster takes each Secret as a file of its own. Those that are known go first, so that
// a newcomer that passes a limit is the one left out.
func (r *reading) readCluster(room int) {
	secrets, err := r.cluster.Secrets(r.location)
	if err != nil {
		r.fault = inFile(r.name, err)
	}
	slices.SortFunc(secrets, func(a, b *KubernetesSecret) int {
		if a.Namespace != b.Namespace {
			return strings.Compare(a.Namespace, b.Namespace)
		}
		return strings.Compare(a.Name, b.Name)
	})
	r.found = make([]*file, len(secrets))
	for i, secret := range secrets {
		if previous := r.previous[secret.path()]; previous != nil {
			r.found[i] = previous
			room, r.budget = room-len(previous.entries), r.budget-previous.valueBytes()
		}
	}
	for i, secret := range secrets {
		previous := r.found[i]
		if previous == nil {
			previous = &file{}
		} else if previous.secret == secret {
			continue
		}
		f, err := r.admitSecret(secret)
		moreEntries, moreBytes := len(f.entries)-len(previous.entries), f.valueBytes()-previous.valueBytes()
		switch {
		case err != nil:
		case moreEntries > room:
			err = errTooManySecrets
		case moreBytes > r.budget:
			err = errSourceTooLarge
		default:
			r.found[i], room, r.budget = f, room-moreEntries, r.budget-moreBytes
		}
		if err != nil && r.fault == nil {
			r.fault = inFile(f.path, err)
		}
	}
	r.found = slices.DeleteFunc(r.found, func(f *file) bool { return f == nil })
}

func (r *reading) admitSecret(secret *KubernetesSecret) (f *file, err error) {
	f = &file{path: secret.path(), secret: secret}
	name := joinName(secret.Namespace, secret.Name)
	var found []parsed
	for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
		// Data that only starts like UTF-16 may grow past the limit as text.
		value, err := decodeText(secret.Data[key])
		if err != nil || len(value) > maxValueBytes {
			value = secret.Data[key]
		}
		found = append(found, parsed{name: joinName(name, key), value: value})
		found = append(found, variablesIn(name, parsed{name: key, value: value})...)
		if len(found) > maxEntriesInSecret {
			return f, errSecretTooLarge
		}
	}
	found = slices.DeleteFunc(found, func(p parsed) bool { return r.ignores(p.name) })
	for i := range found {
		found[i].name = shorten(cleanName(found[i].name), maxNameBytes-len(joinName(r.prefix, "x"))+1)
	}
	if f.entries, err = r.admit(found, ""); err != nil {
		return f, err
	}
	for i := range f.entries {
		f.entries[i].unvetted = true
	}
	return f, nil
}

// shorten puts a hash in place of the middle of a long name. Kubernetes allows more than a label can hold,
// and the ends, the namespace and the key, say the most.
func shorten(name string, limit int) string {
	const hashBytes = 4
	end := (limit - 2*hashBytes - 2) / 2
	if len(name) <= limit || end <= 0 {
		return name
	}
	hash := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s-%x-%s", name[:end], hash[:hashBytes], name[len(name)-end:])
}

func (f *file) valueBytes() (n int64) {
	for _, e := range f.entries {
		n += int64(len(e.value))
	}
	return n
}

// Empty lists the sources in a cluster that give nothing now and are not optional.
// Secrets come and go, so that is no error, but a mistyped namespace or selector looks just the same.
func (r *Registry) Empty() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var names []string
	for _, s := range r.sources {
		if s.kind == clusterSource && !s.optional && len(s.files) == 0 {
			names = append(names, s.name)
		}
	}
	return names
}
