package hostconfig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/options"
)

// A Role is one of the three ways in which the host runs the plugin.
type Role string

// The roles.
const (
	Filter    Role = "filter"
	Processor Role = "processor"
	Output    Role = "output"
)

// An Instance is a section that names the plugin.
type Instance struct {
	*Section
	Role Role
}

// IsRedactor reports whether the section names the plugin.
func (s *Section) IsRedactor() bool { return s.Plugin() == "redact" }

// Instances are in the order in which data meets them.
func (c *Config) Instances() (all []Instance) {
	add := func(role Role, sections ...*Section) {
		for _, s := range sections {
			if s.IsRedactor() {
				all = append(all, Instance{s, role})
			}
		}
	}
	for _, input := range c.Inputs {
		add(Processor, input.Chains()...)
	}
	add(Filter, c.Filters...)
	for _, output := range c.Outputs {
		add(Processor, output.Chains()...)
		add(Output, output)
	}
	return all
}

// The options that the host keeps for itself.
var (
	hostOptions   = strings.Fields("name alias log_level log_suppress_interval match match_regex")
	outputOptions = strings.Fields("workers retry_limit storage.total_limit_size ipv6 tls")
)

func (i Instance) isHosts(option options.Pair) bool {
	if slices.Contains(hostOptions, option.Key) {
		return true
	}
	if i.Role != Output {
		return option.Key == "active"
	}
	return slices.Contains(outputOptions, option.Key) || strings.HasPrefix(option.Key, "tls.") || strings.HasPrefix(option.Key, "net.")
}

// Settings parses the options that the plugin would be given.
func (i Instance) Settings() (options.Settings, error) {
	for _, key := range i.Nested {
		if key != "condition" || i.Role != Processor {
			return options.Settings{}, fmt.Errorf("%s: want a text or a list of texts, not a map", key)
		}
	}
	scope := options.Filter
	if i.Role == Output {
		if scope = options.Output; i.IsOn("tls") {
			return options.Settings{}, options.ErrTLS
		} else if i.All("host") != nil || i.All("port") != nil {
			return options.Settings{}, options.ErrHostAndPort
		}
	}
	return options.Parse(scope, slices.DeleteFunc(slices.Clone(i.Options), i.isHosts))
}
