package hostconfig

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A reader gathers a configuration from its files.
type reader struct {
	config    Config
	root      string            // the folder of the first file
	variables map[string]string // from env: and @SET, which come before the environment
	open      []os.FileInfo     // the files that are being read
	current   *Section          // in the classic format, where an include may go on with a section
}

// Read takes the format from each file's name. Values for the official Helm chart are read too.
func Read(path string) (*Config, error) {
	r := &reader{root: filepath.Dir(path), variables: map[string]string{}}
	if err := r.file(path); err != nil {
		return nil, err
	}
	c := &r.config
	sections := slices.Concat(c.Inputs, c.Filters, c.Outputs)
	if len(sections) == 0 {
		return nil, fmt.Errorf("%s has no input, filter or output: name the file that Fluent Bit is started with", path)
	}
	for _, owner := range slices.Concat(c.Inputs, c.Outputs) {
		sections = append(sections, owner.Chains()...)
	}
	r.expand(&c.Service)
	for _, s := range sections {
		if r.expand(s); s.Plugin() == "" {
			return nil, fmt.Errorf("%s: the section has no name", s.Place)
		}
	}
	return c, nil
}

func (r *reader) file(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(r.open, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
		return fmt.Errorf("%s includes itself", path)
	}
	content, err := os.ReadFile(path)
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	if err != nil {
		return err
	}
	r.open = append(r.open, info)
	defer func() { r.open = r.open[:len(r.open)-1] }()
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".yaml" || extension == ".yml" {
		return r.yaml(path, content)
	}
	return r.classic(path, 1, string(content))
}

// include reads each file that a pattern names. A relative one starts from folder.
func (r *reader) include(place, folder, pattern string) error {
	if !filepath.IsAbs(pattern) {
		pattern = filepath.Join(folder, pattern)
	}
	paths, err := []string{pattern}, error(nil)
	if strings.Contains(pattern, "*") {
		if paths, err = filepath.Glob(pattern); err == nil && paths == nil {
			err = errors.New("no file matches " + pattern)
		}
	}
	for _, path := range paths {
		if err == nil {
			err = r.file(path)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", place, err)
	}
	return nil
}

var variable = regexp.MustCompile(`\$\{([^}]+?)(:-[^}]*)?\}`)

// expand comes last, since the host takes in all variables before it reads any section.
func (r *reader) expand(s *Section) {
	for i, option := range s.Options {
		s.Options[i].Value = variable.ReplaceAllStringFunc(option.Value, func(use string) string {
			parts := variable.FindStringSubmatch(use)
			name, fallback := parts[1], parts[2]
			value := cmp.Or(r.variables[name], os.Getenv(name))
			if name == "HOSTNAME" && value == "" {
				value, _ = os.Hostname()
			}
			if value == "" && fallback == "" && !slices.Contains(r.config.Unset, name) {
				r.config.Unset = append(r.config.Unset, name)
			}
			return cmp.Or(value, strings.TrimPrefix(fallback, ":-"))
		})
	}
}

// add files a section under its kind, and drops one that is no part of the pipeline.
func (r *reader) add(kind string, s *Section) {
	switch kind {
	case "input":
		r.config.Inputs = append(r.config.Inputs, s)
	case "filter":
		r.config.Filters = append(r.config.Filters, s)
	case "output":
		r.config.Outputs = append(r.config.Outputs, s)
	}
}

func place(path string, line int) string { return fmt.Sprintf("%s:%d", path, line) }
