package kube

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/flb-redact/flb-redact/registry"
)

type secretID struct{ namespace, name string }

// A store holds the Secrets of one watch, and its health. It is a cache.ReflectorStore, whose methods are untyped.
type store struct {
	patterns []string
	notify   func()

	mu       sync.Mutex
	secrets  map[secretID]*registry.KubernetesSecret
	watching bool             // a first watch has begun
	failure  error            // until a watch begins again
	unread   map[string]error // the last failure, for each pattern that has not been told, so that a brief one is counted too
}

func newStore(patterns []string, notify func()) *store {
	return &store{patterns: patterns, notify: notify, unread: map[string]error{}}
}

func (s *store) wants(namespace string) bool {
	return slices.ContainsFunc(s.patterns, func(pattern string) bool { return matches(pattern, namespace) })
}

// versionOf keeps the known version if the data is the same, so that a new label or list changes nothing.
func (s *store) versionOf(object *secret) (id secretID, version *registry.KubernetesSecret) {
	id, version = secretID{object.Namespace, object.Name}, object.forRegistry()
	if known := s.secrets[id]; known != nil && maps.Equal(known.Data, version.Data) {
		return id, known
	}
	return id, version
}

func (s *store) Add(object any) error { return s.Update(object) }

func (s *store) Update(object any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id, version := s.versionOf(object.(*secret)); s.wants(id.namespace) && s.secrets[id] != version {
		s.secrets[id] = version
		s.notify()
	}
	return nil
}

func (s *store) Delete(object any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	gone := object.(*secret)
	if id := (secretID{gone.Namespace, gone.Name}); s.secrets[id] != nil {
		delete(s.secrets, id)
		s.notify()
	}
	return nil
}

func (s *store) Replace(objects []any, _ string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := make(map[secretID]*registry.KubernetesSecret, len(objects))
	for _, object := range objects {
		id, version := s.versionOf(object.(*secret))
		next[id] = version
	}
	s.secrets = next
	s.notify()
	return nil
}

func (s *store) Resync() error { return nil }

func (s *store) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failure = err
	if s.watching {
		for _, pattern := range s.patterns {
			s.unread[pattern] = err
		}
	}
	s.notify()
}

func (s *store) watchBegan() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watching, s.failure = true, nil
	s.notify()
}

func (s *store) started() (watching bool, failure error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.watching, s.failure
}

func (s *store) read(pattern string) ([]*registry.KubernetesSecret, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var secrets []*registry.KubernetesSecret
	for id, version := range s.secrets {
		if matches(pattern, id.namespace) {
			secrets = append(secrets, version)
		}
	}
	err := cmp.Or(s.failure, s.unread[pattern])
	delete(s.unread, pattern)
	if err != nil && s.failure == nil {
		s.notify() // so that the next reading, which is in order, need not wait for an interval
	}
	return secrets, err
}
