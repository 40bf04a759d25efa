package registry

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

var (
	errBadYAML    = errors.New("this is not valid YAML, here or just after; check the indentation, and put quotes around values with special characters")
	errLostValue  = errors.New("YAML reads a value that starts with !, & or { as something else: put quotes around it")
	errComplexKey = errors.New("a key must be text; is this a template that was not filled in?")
	errAliasLoop  = errors.New("the anchor holds itself")

	yamlErrorLine = regexp.MustCompile(`^yaml: line (\d+):`)
	unknownAnchor = regexp.MustCompile(`^yaml: unknown anchor '(.*)' referenced`)
)

// parseYAML works on nodes, so that 0123456 and 1e5000 stay as typed.
func parseYAML(text string) ([]parsed, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var f flattener
	anchors := yamlAnchors{}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return f.finish(), nil
		} else if err != nil {
			return nil, atLine(yamlFaultLine(text, err), errBadYAML)
		}
		for _, content := range document.Content {
			root, err := anchors.convert(content)
			if err != nil {
				return nil, err
			}
			if err := f.document(root); err != nil {
				return nil, err
			}
		}
	}
}

// yamlFaultLine takes only the line from the library's error, which may quote the text.
func yamlFaultLine(text string, err error) int {
	if match := yamlErrorLine.FindStringSubmatch(err.Error()); match != nil {
		line, _ := strconv.Atoi(match[1])
		return line
	}
	anchor := unknownAnchor.FindStringSubmatch(err.Error())
	return cmp.Or(firstLineWith(text, func(line string) bool {
		if anchor != nil {
			return strings.Contains(line, "*"+anchor[1])
		}
		return strings.ContainsFunc(line, func(c rune) bool { return unicode.IsControl(c) && !unicode.IsSpace(c) })
	}), 1)
}

// yamlAnchors holds each anchored node once it is converted, and nil while it is under way.
type yamlAnchors map[*yaml.Node]*node

func (a yamlAnchors) convert(y *yaml.Node) (*node, error) {
	if y.Kind == yaml.AliasNode {
		if a[y.Alias] == nil {
			return nil, atLine(y.Line, errAliasLoop)
		}
		return a[y.Alias], nil
	}
	n := &node{line: y.Line}
	var err error
	switch {
	case y.Kind == yaml.MappingNode:
		n.kind = mapNode
		err = a.convertFields(n, y)
	case y.Kind == yaml.SequenceNode:
		n.kind = listNode
		err = a.convertItems(n, y)
	case isBlank(y) && (y.Anchor != "" || y.Style&yaml.TaggedStyle != 0 && !isCoreTag(y.Tag)):
		err = atLine(y.Line, errLostValue)
	case y.Tag != "!!null":
		n.kind, n.text = scalarNode, y.Value
	}
	if y.Anchor != "" {
		a[y] = n
	}
	return n, err
}

func isBlank(y *yaml.Node) bool {
	return y.Kind == yaml.ScalarNode && y.Value == "" && y.Style&^yaml.TaggedStyle == 0
}

func isCoreTag(tag string) bool { return tag == "!!null" || tag == "!!str" }

func (a yamlAnchors) convertItems(n *node, y *yaml.Node) error {
	for _, content := range y.Content {
		item, err := a.convert(content)
		if err != nil {
			return err
		}
		n.appendItem(item)
	}
	return nil
}

func (a yamlAnchors) convertFields(n *node, y *yaml.Node) error {
	for i := 0; i+1 < len(y.Content); i += 2 {
		key, err := a.convert(y.Content[i])
		if err != nil {
			return err
		}
		value, err := a.convert(y.Content[i+1])
		switch {
		case err != nil:
			return err
		case key.kind == mapNode || key.kind == listNode:
			return atLine(key.line, errComplexKey)
		case y.Style&yaml.FlowStyle != 0 && len(y.Content) == 2 && isBlank(y.Content[1]):
			return atLine(key.line, errLostValue)
		case y.Content[i].Tag != "!!merge":
			n.fields = append(n.fields, field{cmp.Or(key.text, y.Content[i].Value), value})
		case value.kind == listNode:
			for _, merged := range value.fields {
				n.fields = append(n.fields, field{value: merged.value})
			}
		default:
			n.fields = append(n.fields, field{value: value})
		}
	}
	return nil
}
