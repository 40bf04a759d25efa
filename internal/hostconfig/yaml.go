package hostconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/flb-redact/flb-redact/internal/options"
)

var (
	lineOfError = regexp.MustCompile(`line (\d+)`)
	errNotYAML  = errors.New("not valid YAML; indent with plain spaces, and quote a value that starts with a sign, as in match: '*'")
)

func (r *reader) yaml(path string, content []byte) error {
	for decoder := yaml.NewDecoder(bytes.NewReader(content)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if line := lineOfError.FindStringSubmatch(fmt.Sprint(err)); line != nil {
			return fmt.Errorf("%s:%s: %w", path, line[1], errNotYAML) // the library's words may quote a value
		} else if err != nil {
			return fmt.Errorf("%s: %w", path, errNotYAML)
		}
		if err := (yamlFile{r, path}).document(document.Content[0]); err != nil {
			return err
		}
	}
}

type yamlFile struct {
	*reader
	path string
}

func (f yamlFile) at(n *yaml.Node) string { return place(f.path, n.Line) }

// want passes a value that was left empty.
func (f yamlFile) want(n *yaml.Node, kind yaml.Kind, what string) error {
	if n.Kind == kind || n.Tag == "!!null" {
		return nil
	}
	return fmt.Errorf("%s: want %s", f.at(n), what)
}

func (f yamlFile) document(root *yaml.Node) error {
	err := f.want(root, yaml.MappingNode, "a map with the key pipeline; the name of a classic file must not end in .yaml or .yml")
	if alias := firstAlias(root); alias != nil && member(root, "config").Kind == 0 {
		return fmt.Errorf("%s: Fluent Bit takes no YAML alias; write the value out, or quote one that starts with *", f.at(alias))
	}
	for key, value := range members(root) {
		switch strings.ToLower(key) {
		case "env":
			f.environment(value)
		case "includes":
			err = f.want(value, yaml.SequenceNode, "a list of files")
			for pattern := range elements(value) {
				err = errors.Join(err, f.include(f.at(pattern), filepath.Dir(f.path), pattern.Value))
			}
		case "service":
			f.config.Service.Place = f.at(value)
			err = f.fill(&f.config.Service, value)
		case "pipeline":
			err = f.pipeline(value)
		case "config":
			err = f.helmValues(value)
		}
		if err != nil {
			break
		}
	}
	return err
}

// environment takes a map, or a list of names and values.
func (f yamlFile) environment(n *yaml.Node) {
	for name, value := range members(n) {
		f.variables[name] = value.Value
	}
	for entry := range elements(n) {
		f.variables[member(entry, "name").Value] = member(entry, "value").Value
	}
}

func (f yamlFile) pipeline(n *yaml.Node) error {
	if err := f.want(n, yaml.MappingNode, "a map of inputs, filters and outputs"); err != nil {
		return err
	}
	for key, list := range members(n) {
		kind, plural := strings.CutSuffix(strings.ToLower(key), "s")
		if !plural || kind != "input" && kind != "filter" && kind != "output" {
			return fmt.Errorf("%s: under pipeline, want only inputs, filters and outputs", f.at(list))
		}
		sections, err := f.sections(list)
		if err != nil {
			return err
		}
		for _, s := range sections {
			f.add(kind, s)
		}
	}
	return nil
}

// helmValues reads the texts that the official chart joins into a classic file.
func (f yamlFile) helmValues(config *yaml.Node) error {
	for _, key := range []string{"service", "inputs", "filters", "outputs"} {
		text := member(config, key)
		if err := f.classic(f.path, text.Line+1, text.Value); err != nil {
			return err
		}
	}
	return nil
}

func (f yamlFile) sections(list *yaml.Node) (all []*Section, err error) {
	if err := f.want(list, yaml.SequenceNode, "a list of plugins"); err != nil {
		return nil, err
	}
	for n := range elements(list) {
		s := &Section{Place: f.at(n)}
		if err := f.fill(s, n); err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}

func (f yamlFile) fill(s *Section, n *yaml.Node) error {
	if err := f.want(n, yaml.MappingNode, "a map of options"); err != nil {
		return err
	}
	for key, value := range members(n) {
		switch key = optionName(key); {
		case key == "processors":
			if err := f.processors(s, value); err != nil {
				return err
			}
		case key == "routes":
			s.Routes = routes(value)
		case value.Kind == yaml.MappingNode:
			s.Nested = append(s.Nested, key)
		case value.Kind == yaml.SequenceNode:
			for item := range elements(value) {
				s.Options = append(s.Options, options.Pair{Key: key, Value: item.Value})
			}
		default:
			s.Options = append(s.Options, options.Pair{Key: key, Value: value.Value})
		}
	}
	return nil
}

func (f yamlFile) processors(s *Section, n *yaml.Node) error {
	if err := f.want(n, yaml.MappingNode, "a map of logs, metrics and traces"); err != nil {
		return err
	}
	s.Processors = map[Signal][]*Section{}
	for key, list := range members(n) {
		signal := Signal(strings.ToLower(key))
		if signal != Logs && signal != Metrics && signal != Traces {
			return fmt.Errorf("%s: Fluent Bit has processors only for logs, metrics and traces", f.at(list))
		}
		chain, err := f.sections(list)
		if err != nil {
			return err
		}
		s.Processors[signal] = append(s.Processors[signal], chain...)
	}
	return nil
}

func routes(n *yaml.Node) (all []Route) {
	for key, list := range members(n) {
		var signals []Signal
		for _, name := range strings.FieldsFunc(strings.ToLower(key), func(r rune) bool { return strings.ContainsRune(",|+ ", r) }) {
			if signals = append(signals, Signal(name)); name == "any" {
				signals = []Signal{Logs, Metrics, Traces}
			}
		}
		for entry := range elements(list) {
			perRecord, _ := options.ParseSwitch(member(entry, "per_record_routing").Value)
			route := Route{Name: member(entry, "name").Value, Signals: signals, Conditional: perRecord || member(entry, "condition").Kind != 0}
			for output := range elements(member(member(entry, "to"), "outputs")) {
				route.Outputs = append(route.Outputs, output.Value+member(output, "name").Value)
			}
			all = append(all, route)
		}
	}
	return all
}

var (
	camelCase = regexp.MustCompile(`^[a-z][^_]*$`)
	capital   = regexp.MustCompile(`[A-Z]`)
)

// optionName reads matchRegex as match_regex, as the host does.
func optionName(key string) string {
	if camelCase.MatchString(key) {
		key = capital.ReplaceAllString(key, "_$0")
	}
	return strings.ToLower(key)
}

// firstAlias returns nil if there is none. The host takes none.
func firstAlias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n
	}
	for _, child := range n.Content {
		if alias := firstAlias(child); alias != nil {
			return alias
		}
	}
	return nil
}

// members keeps the order and the repeats of a map's keys. It is empty for what is no map.
func members(n *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		for i := 0; n.Kind == yaml.MappingNode && i+1 < len(n.Content) && yield(n.Content[i].Value, n.Content[i+1]); {
			i += 2
		}
	}
}

// member is an empty node where there is none.
func member(n *yaml.Node, name string) *yaml.Node {
	for key, value := range members(n) {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return &yaml.Node{}
}

func elements(n *yaml.Node) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) {
		for i := 0; n.Kind == yaml.SequenceNode && i < len(n.Content) && yield(n.Content[i]); {
			i++
		}
	}
}
