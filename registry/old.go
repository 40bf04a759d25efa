package registry

import (
	"maps"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"
)

// OldValue is a secret that has left its source. It prints as its name.
type OldValue struct {
	Secret
	Source  string // for [Registry.Reads]
	Removed time.Time
	Expires time.Time
}

const (
	// How long a writer is given to finish a file.
	writeTime = time.Minute
	// A piece this long does no harm to ordinary text, and is worth hiding.
	harmlessFragment = 24
)

// retire keeps the values that are in a source's files and not in its next ones.
func (r *Registry) retire(s *source, next []*file, now time.Time) {
	successors := map[string]*file{}
	for _, f := range next {
		successors[f.path] = f
	}
	for _, f := range s.files {
		successor := successors[f.path]
		if successor == f {
			continue
		}
		keep := r.keep
		if successor != nil && successor.cutOfPrevious {
			keep = max(keep, writeTime)
		}
		halfWritten := f.wasHalfWritten(successor, next, now)
		staying := successor.positions()
		for _, e := range f.entries {
			if _, stays := staying[e.secret()]; !stays && !e.refused && (!halfWritten || !slices.Contains(f.newTail, e.secret())) {
				r.remember(OldValue{Secret: e.secret(), Source: s.id, Removed: now, Expires: now.Add(keep)})
			}
		}
	}
}

// isCutOf reports whether f is whole, caught in the middle of a line while it
// was written in place. A rename, and the kubelet's swap, make another file.
func (f *file) isCutOf(whole *file) bool {
	if whole == nil || f.info == nil || !os.SameFile(f.info, whole.info) || strings.HasSuffix(f.text, "\n") {
		return false
	}
	rest, ok := strings.CutPrefix(whole.text, f.text)
	return ok && rest != "" && rest[0] != '\n' && rest[0] != '\r'
}

// wasHalfWritten wants good evidence, since a real value that is taken for a
// fragment would leak: a short life and a fuller version, or one on each side.
func (f *file) wasHalfWritten(successor *file, next []*file, now time.Time) bool {
	if now.Sub(f.firstRead) >= writeTime {
		return f.cutOfPrevious && f.isCutOf(successor)
	}
	if successor == nil { // a temporary file, renamed since
		return slices.ContainsFunc(next, f.isCutOf)
	}
	return f.cutOfPrevious || f.isCutOf(successor)
}

// tailWithout returns the values that a cut may have made: short, new, and last in the file.
func (f *file) tailWithout(previous *file) []Secret {
	var tail []Secret
	for _, e := range slices.Backward(f.entries) {
		same := func(other entry) bool { return other.value == e.value }
		if len(e.value) < harmlessFragment && (previous == nil || !slices.ContainsFunc(previous.entries, same)) {
			tail = append(tail, e.secret())
		}
		if !e.otherWay {
			break
		}
	}
	return tail
}

func (r *Registry) remember(value OldValue) {
	if known, ok := r.old[value.Secret]; !ok || value.Expires.After(known.Expires) {
		r.old[value.Secret] = value
	}
}

// prune drops old values that have expired or are present again, then the oldest of too many.
func (r *Registry) prune(present []Secret, now time.Time) {
	if len(r.old) == 0 {
		return
	}
	holders := make(map[string][]Secret, len(r.old))
	for secret := range r.old {
		holders[secret.Value] = nil
	}
	for _, secret := range present {
		if others, wanted := holders[secret.Value]; wanted {
			holders[secret.Value] = append(others, secret)
		}
	}
	kept := map[Secret]OldValue{} // a new map, since one never shrinks
	for secret, value := range r.old {
		if value.Expires.After(now) && !slices.ContainsFunc(holders[secret.Value], secret.isCoveredBy) {
			kept[secret] = value
		}
	}
	if excess := len(present) + len(kept) - MaxSecrets; excess > 0 {
		byAge := slices.SortedFunc(maps.Values(kept), func(a, b OldValue) int { return a.Removed.Compare(b.Removed) })
		for _, value := range byAge[:excess] {
			delete(kept, value.Secret)
		}
	}
	r.old = kept
}

// isCoveredBy reports whether the value is as well protected by another entry that holds it.
// Where a word, a number, a very short value or an unvetted one matches depends on its name.
func (s Secret) isCoveredBy(other Secret) bool {
	lastPart := func(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
	sameKey := lastPart(other.Name) == lastPart(s.Name)
	if other.Unvetted {
		return s.Unvetted && sameKey
	}
	return sameKey || len(s.Value) > 3 &&
		strings.ContainsFunc(s.Value, isNoLetter) && strings.ContainsFunc(s.Value, unicode.IsLetter)
}

// nextExpiry is zero if there are no old values.
func (r *Registry) nextExpiry() time.Time {
	var next time.Time
	for _, value := range r.old {
		if next.IsZero() || value.Expires.Before(next) {
			next = value.Expires
		}
	}
	return next
}

// Legacy returns what a Registry that replaces this one should [Registry.Inherit]:
// the old values, and the present ones as if they were removed now.
func (r *Registry) Legacy() []OldValue {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	legacy := slices.AppendSeq(make([]OldValue, 0, len(r.secrets)), maps.Values(r.old))
	for _, s := range r.sources {
		for _, e := range entriesOf(s.files) {
			if !e.refused {
				legacy = append(legacy, OldValue{Secret: e.secret(), Source: s.id, Removed: now, Expires: now.Add(r.keep)})
			}
		}
	}
	return legacy
}

// Inherit adds another Registry's [Registry.Legacy], under this one's KeepOldValues and Ignore.
func (r *Registry) Inherit(legacy []OldValue) {
	if len(legacy) == 0 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, value := range legacy {
		if !r.ignores(value) && !r.holds(value.Secret) {
			value.Expires = value.Removed.Add(r.keep)
			r.remember(value)
		}
	}
	r.collect(time.Now())
}

// holds reports whether a source gives the secret now.
func (r *Registry) holds(secret Secret) bool {
	_, listed := slices.BinarySearchFunc(r.secrets, secret, compareSecrets)
	_, old := r.old[secret]
	return listed && !old
}

func (r *Registry) ignores(value OldValue) bool {
	name := value.Name
	for _, s := range r.sources {
		if s.id == value.Source && s.prefix != "" {
			name = strings.TrimPrefix(name, cleanName(s.prefix)+".")
		}
	}
	return matchesAny(r.ignore, name) || matchesAny(r.ignore, value.Name)
}

// Reads reports whether an [OldValue]'s Source is one of this Registry's.
func (r *Registry) Reads(source string) bool {
	for _, s := range r.sources {
		if s.id == source {
			return true
		}
	}
	return false
}
