// Package hostconfig reads a Fluent Bit configuration as the host does: YAML or classic,
// with its includes and its ${VARIABLES}. No error repeats a value, since one may be a secret.
package hostconfig

import (
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/options"
)

// A Config is a pipeline, with each list in the host's order.
type Config struct {
	Service                  Section
	Inputs, Filters, Outputs []*Section
	Unset                    []string // variables that were used and have no value
}

// A Signal is a kind of data that an input yields.
type Signal string

// The signals. Only the first three can have processors.
const (
	Logs     Signal = "logs"
	Metrics  Signal = "metrics"
	Traces   Signal = "traces"
	Profiles Signal = "profiles"
	Blobs    Signal = "blobs"
)

// A Section is an instance of a plugin, or the service.
type Section struct {
	Place      string         // FILE:LINE
	Options    []options.Pair // keys are in lower case, and a list is several pairs
	Nested     []string       // keys whose values are maps, such as a processor's condition
	Processors map[Signal][]*Section
	Routes     []Route
}

// A Route leads from an input straight to outputs.
type Route struct {
	Name        string
	Signals     []Signal
	Conditional bool     // its records get its name for their tag
	Outputs     []string // aliases or names
}

// All returns each value of an option.
func (s *Section) All(key string) (values []string) {
	for _, option := range s.Options {
		if option.Key == key {
			values = append(values, option.Value)
		}
	}
	return values
}

// Get returns an option's last value, or "".
func (s *Section) Get(key string) string {
	if values := s.All(key); values != nil {
		return values[len(values)-1]
	}
	return ""
}

// Plugin is the plugin's name, in lower case.
func (s *Section) Plugin() string { return strings.ToLower(s.Get("name")) }

// IsOn reads a truth value as the host does.
func (s *Section) IsOn(key string) bool {
	on, _ := options.ParseSwitch(s.Get(key))
	return on
}

// IsOff is false for an option that is absent.
func (s *Section) IsOff(key string) bool {
	on, ok := options.ParseSwitch(s.Get(key))
	return ok && !on
}

// IsActive is false for a filter or a processor with "active: false".
func (s *Section) IsActive() bool {
	active := s.Get("active")
	return !strings.EqualFold(active, "false") && active != "0"
}

// Chains returns the processors of all signals.
func (s *Section) Chains() []*Section {
	return slices.Concat(s.Processors[Logs], s.Processors[Metrics], s.Processors[Traces])
}

// Title names the section in a message.
func (s *Section) Title() string {
	if alias := s.Get("alias"); alias != "" {
		return s.Plugin() + " (" + alias + ")"
	}
	return s.Plugin()
}
