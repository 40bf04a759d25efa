// Package registry loads named secrets from files, folders, the environment
// and a Kubernetes [Cluster], and follows those sources as they change.
//
// A source is read as a list of files, a parser turns each file into entries,
// and every entry passes the checks that [Normalize] makes. A value that
// leaves its source becomes an [OldValue], and stays a secret for a while.
//
// No error or note from this package holds a value, or text from a source
// other than a name.
package registry

import (
	"fmt"
	"log/slog"
)

// Secret is a value to redact and the name that its label shows.
// It prints, logs and marshals as its name.
type Secret struct {
	Name  string
	Value string
	// Unvetted says that nobody chose this entry one by one, as with the Secrets of a whole namespace.
	// It is left out if it is a setting, such as a region or a host, and a weak value matches only under its own name.
	Unvetted bool
}

// String returns the name.
func (s Secret) String() string { return s.Name }

// Format prints the name, also for verbs such as %#v and %d that pass String by.
func (s Secret) Format(f fmt.State, verb rune) {
	if verb != 'q' {
		verb = 's'
	}
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), s.Name)
}

// LogValue returns the name.
func (s Secret) LogValue() slog.Value { return slog.StringValue(s.Name) }

// MarshalText returns the name, which JSON, YAML and XML encoders then use.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.Name), nil }
