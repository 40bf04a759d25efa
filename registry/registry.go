package registry

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A Registry holds the secrets of a set of sources. It is safe for concurrent use.
type Registry struct {
	keep     time.Duration
	ignore   []string
	changed  <-chan struct{} // the cluster's
	faults   []error         // of the first reading
	statuses atomic.Pointer[[]SourceStatus]

	mu      sync.Mutex
	sources []*source
	old     map[Secret]OldValue
	secrets []Secret
}

// SourceStatus is the health of one source.
type SourceStatus struct {
	Name        string
	Secrets     int // in its last good reading
	LastSuccess time.Time
	Errors      uint64 // readings that failed
}

// Entry says where a name comes from.
type Entry struct {
	Name   string
	Source string // as in SourceStatus
	Place  string // "file:line", a file, "$VARIABLE", or a Secret's "namespace/name"
}

// Open reads every source. It fails if one is missing, malformed or without entries.
func Open(config Config) (*Registry, error) {
	sources, err := newSources(config)
	if err != nil {
		return nil, err
	}
	r := &Registry{keep: config.KeepOldValues, ignore: config.Ignore, sources: sources, old: map[Secret]OldValue{}}
	var errs []error
	for _, s := range sources {
		if _, err := r.reread(s, time.Time{}); err != nil && s.kind == clusterSource && s.cluster != nil {
			r.faults = append(r.faults, err)
		} else {
			errs = append(errs, err)
		}
	}
	if config.Cluster != nil {
		r.changed = config.Cluster.Changed()
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	r.collect(time.Now())
	r.publishStatuses()
	return r, nil
}

// Faults returns what Open went on in spite of: one bad Secret in a cluster holds up no other.
func (r *Registry) Faults() []error { return r.faults }

// Update is the outcome of reading the sources again.
type Update struct {
	Changed bool    // Secrets gives something else now
	Errors  []error // each of these sources keeps its last good values
}

// Refresh reads every source again, and lets go of old values whose time is up.
func (r *Registry) Refresh() Update {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	var update Update
	expiry := r.nextExpiry()
	stale := !expiry.IsZero() && !expiry.After(now)
	for _, s := range r.sources {
		changed, err := r.reread(s, now)
		stale = stale || changed
		if err != nil {
			update.Errors = append(update.Errors, err)
		}
	}
	if stale {
		before := r.secrets
		r.collect(now)
		update.Changed = !slices.Equal(before, r.secrets)
	}
	r.publishStatuses()
	return update
}

// reread takes the zero time at start-up.
func (r *Registry) reread(s *source, now time.Time) (changed bool, err error) {
	reading, err := s.read(now, MaxSecrets-r.countEntries()+s.countEntries())
	s.visits = reading.visited
	if err == nil && !slices.Equal(reading.found, s.files) {
		if err = r.checkTogether(s, reading.found); err == nil {
			r.retire(s, reading.found, now)
			s.files, changed = reading.found, true
			s.status.Secrets = 0
			for _, e := range entriesOf(s.files) {
				if !e.refused && !e.otherWay {
					s.status.Secrets++
				}
			}
		}
	}
	if err = cmp.Or(err, reading.fault); err != nil {
		s.status.Errors++
	} else {
		s.status.LastSuccess = time.Now()
	}
	return changed, err
}

// checkTogether checks a source's next files against what the others hold.
func (r *Registry) checkTogether(s *source, next []*file) error {
	var files []*file
	for _, other := range r.sources {
		if other != s {
			files = append(files, other.files...)
		}
	}
	files = append(files, next...)
	written := make([]string, 0, r.countEntries())
	for _, e := range entriesOf(files) {
		if e.unvetted { // whoever writes one must not be able to stop a source
			e.written = ""
		}
		written = append(written, e.written)
	}
	if len(written) > MaxSecrets {
		return inFile(s.name, errTooManySecrets)
	}
	first, second, found := findCollision(written)
	if !found {
		return nil
	}
	var places []string
	i := 0
	for f, e := range entriesOf(files) {
		if i == first || i == second {
			places = append(places, place(f.path, int(e.line)))
		}
		i++
	}
	return fmt.Errorf("%s: %w: both give %s", strings.Join(places, " and "), errCollision, cleanName(written[first]))
}

func entriesOf(files []*file) iter.Seq2[*file, entry] {
	return func(yield func(*file, entry) bool) {
		for _, f := range files {
			for _, e := range f.entries {
				if !yield(f, e) {
					return
				}
			}
		}
	}
}

func (e entry) secret() Secret { return Secret{Name: e.name, Value: e.value, Unvetted: e.unvetted} }

// collect works out r.secrets from the sources and the old values.
func (r *Registry) collect(now time.Time) {
	secrets := make([]Secret, 0, r.countEntries()+len(r.old))
	for _, s := range r.sources {
		for _, e := range entriesOf(s.files) {
			if !e.refused {
				secrets = append(secrets, e.secret())
			}
		}
	}
	r.prune(secrets, now)
	for secret := range r.old {
		secrets = append(secrets, secret)
	}
	slices.SortFunc(secrets, compareSecrets)
	r.secrets = slices.CompactFunc(secrets, func(a, b Secret) bool { return a.Name == b.Name && a.Value == b.Value })
}

// compareSecrets puts a vetted secret before its unvetted twin, so that it is the one that stays.
func compareSecrets(a, b Secret) int {
	switch {
	case a.Name != b.Name:
		return strings.Compare(a.Name, b.Name)
	case a.Value != b.Value || a.Unvetted == b.Unvetted:
		return strings.Compare(a.Value, b.Value)
	case a.Unvetted:
		return 1
	}
	return -1
}

func (r *Registry) countEntries() (n int) {
	for _, s := range r.sources {
		n += s.countEntries()
	}
	return n
}

func (s *source) countEntries() (n int) {
	for _, f := range s.files {
		n += len(f.entries)
	}
	return n
}

func (r *Registry) publishStatuses() {
	statuses := make([]SourceStatus, len(r.sources))
	for i, s := range r.sources {
		statuses[i] = s.status
	}
	r.statuses.Store(&statuses)
}

// Secrets returns the present and the old values, normalized and sorted.
// The caller must not change the slice.
func (r *Registry) Secrets() []Secret {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.secrets
}

// Sources returns the health of each source without taking a lock.
// The caller must not change the slice.
func (r *Registry) Sources() []SourceStatus { return *r.statuses.Load() }

// Entries lists what the sources give now, in their order.
func (r *Registry) Entries() []Entry { return r.list(false) }

// Refused lists the entries that are left out because of [ErrHoldsLabel].
func (r *Registry) Refused() []Entry { return r.list(true) }

func (r *Registry) list(refused bool) []Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	var entries []Entry
	if !refused {
		entries = slices.Grow(entries, r.countEntries())
	}
	for _, s := range r.sources {
		for f, e := range entriesOf(s.files) {
			if e.refused == refused && !e.otherWay {
				entries = append(entries, Entry{Name: e.name, Source: s.name, Place: place(f.path, int(e.line))})
			}
		}
	}
	return entries
}

// Ambiguous lists the names that have more than one value now, and so give one label to different secrets.
func (r *Registry) Ambiguous() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	// The secrets are sorted, so most names are seen to have one value without a look-up.
	values := map[string]string{}
	for i := 1; i < len(r.secrets); i++ {
		if name := r.secrets[i].Name; name == r.secrets[i-1].Name {
			values[name] = ""
		}
	}
	var names []string
	for _, s := range r.sources {
		for _, e := range entriesOf(s.files) {
			value, several := values[e.name]
			if !several || e.refused || e.otherWay {
				continue
			}
			if value != "" && value != e.value {
				names = append(names, e.name)
			}
			values[e.name] = e.value
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
