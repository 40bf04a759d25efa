package registry

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Config says where secrets come from. A source is written as its location, or
// as NAME=location, which puts "NAME." before the names of its secrets.
type Config struct {
	Files    []string // .env, .json, .yaml or .yml
	Dirs     []string // one file a secret
	Env      []string // names or globs of environment variables
	Optional []string // those of the sources above that may be missing or empty
	Ignore   []string // names or globs of secrets to leave out

	// Namespaces are names or globs of the Kubernetes namespaces whose Secrets are read from Cluster.
	// Each entry is named namespace.secret.key, and is [Secret.Unvetted].
	Namespaces []string
	Cluster    Cluster

	// KeepOldValues is how long a value stays a secret after it leaves its source.
	KeepOldValues time.Duration
}

type sourceKind string

const (
	fileSource    sourceKind = "secrets_file"
	dirSource     sourceKind = "secrets_dir"
	envSource     sourceKind = "secrets_env"
	clusterSource sourceKind = "secrets_kubernetes"
)

// A source is one file, folder, or pattern of variables or of namespaces, and what it last held.
type source struct {
	kind     sourceKind
	prefix   string
	location string
	id       string // the same in every Registry that reads it
	name     string // safe to show
	optional bool
	ignore   []string
	cluster  Cluster

	files  []*file  // the last good reading
	visits []string // the folders and links that the last reading went through
	status SourceStatus
}

func newSources(config Config) ([]*source, error) {
	for i, pattern := range config.Ignore {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("secrets_ignore entry %d: %w", i+1, err)
		}
	}
	var sources []*source
	for _, group := range []struct {
		kind  sourceKind
		specs []string
	}{{fileSource, config.Files}, {dirSource, config.Dirs}, {envSource, config.Env}, {clusterSource, config.Namespaces}} {
		for i, spec := range group.specs {
			s, err := newSource(group.kind, spec, i+1)
			if err != nil {
				return nil, err
			}
			s.ignore, s.cluster = config.Ignore, config.Cluster
			if !slices.ContainsFunc(sources, func(other *source) bool { return other.id == s.id }) {
				sources = append(sources, s)
			}
		}
	}
	return sources, markOptional(sources, config.Optional)
}

func newSource(kind sourceKind, spec string, position int) (*source, error) {
	s := &source{kind: kind, name: spec}
	s.prefix, s.location = splitPrefix(spec)
	if !s.safeToShow() {
		s.name = fmt.Sprintf("%s entry %d", kind, position)
	} else if kind == clusterSource {
		s.name = "kubernetes:" + spec
	}
	s.status.Name = s.name

	var err error
	place := s.location
	switch {
	case s.location == "":
		err = errors.New("nothing follows the prefix")
	case kind == envSource:
		_, err = path.Match(s.location, "")
	case kind == clusterSource:
		err = checkNamespaces(s.location)
	case kind == fileSource && formatOf(s.location) == unknownFormat:
		err = errUnknownFormat
	default:
		place, err = filepath.Abs(s.location)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	s.id = fmt.Sprintf("%s %s=%s", kind, s.prefix, place)
	return s, nil
}

func splitPrefix(spec string) (prefix, location string) {
	prefix, location, found := strings.Cut(spec, "=")
	if !found || prefix == "" || strings.Contains(prefix, "/") {
		return "", spec
	}
	return strings.TrimSpace(prefix), strings.TrimSpace(location)
}

func markOptional(sources []*source, optional []string) error {
	for i, spec := range optional {
		prefix, location := splitPrefix(spec)
		found := false
		for _, s := range sources {
			sameLocation := filepath.Clean(location) == filepath.Clean(s.location)
			if sameLocation && (prefix == "" || prefix == s.prefix) || spec != "" && spec == s.prefix {
				s.optional, found = true, true
			}
		}
		if !found {
			return fmt.Errorf("secrets_optional entry %d is none of the sources: "+
				"list it under secrets_file, secrets_dir, secrets_env or secrets_kubernetes too", i+1)
		}
	}
	return nil
}

var (
	usualVariable = regexp.MustCompile(`^(?:[A-Z]+|[A-Z0-9]*[_*][A-Z0-9_*?]*)$`)
	usualPath     = regexp.MustCompile(`^(?:[a-z_./-]+|(?:\.{0,2}|~)/[^+=]*)$`)
)

// safeToShow guards against "secrets_env ${PASSWORD}", which Fluent Bit and
// shells expand, so that the secret itself stands where its name belongs.
func (s *source) safeToShow() bool {
	if s.kind == clusterSource { // a variable may well hold a namespace, so only the spelling tells
		return checkNamespaces(s.location) == nil
	}
	if s.kind == envSource {
		return len(matchingVariables(s.location)) > 0 || usualVariable.MatchString(s.location) && !isVariableValue(s.location)
	}
	if _, err := os.Lstat(s.location); err == nil || formatOf(s.location) != unknownFormat {
		return true
	}
	return usualPath.MatchString(s.location) && (strings.Contains(s.location, "/") || !isVariableValue(s.location))
}

// ignores takes a name without the prefix; a pattern may be written with it or without.
func (s *source) ignores(name string) bool {
	return len(s.ignore) > 0 && (matchesAny(s.ignore, name) || matchesAny(s.ignore, cleanName(name)) ||
		matchesAny(s.ignore, cleanName(joinName(s.prefix, name))))
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

func joinName(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "." + inner
}
