package registry

import (
	"errors"
	"io"
	"strings"

	"encoding/json/jsontext"
)

var errBadJSON = errors.New("this is not valid JSON (which has no comments, single quotes or trailing commas)")

// parseJSON takes several documents in a row, and keeps both values of a repeated key.
func parseJSON(text string) ([]parsed, error) {
	p := jsonParser{text: text, line: 1}
	p.decoder = jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var f flattener
	for strings.TrimLeft(text[p.decoder.InputOffset():], " \t\r\n") != "" {
		root, err := p.value(0)
		if err != nil {
			return nil, err
		}
		if err := f.document(root); err != nil {
			return nil, err
		}
	}
	return f.finish(), nil
}

type jsonParser struct {
	decoder      *jsontext.Decoder
	text         string
	offset, line int // lines are counted up to offset
	values       int
}

func (p *jsonParser) value(depth int) (*node, error) {
	token, err := p.token()
	if err != nil {
		return nil, err
	}
	if depth > maxDepth {
		return nil, atLine(p.line, errTooDeep)
	}
	if p.values++; p.values > 2*MaxSecrets {
		return nil, atLine(p.line, errTooManySecrets)
	}
	n := &node{line: p.line}
	switch token.Kind() {
	case 'n':
	case '{':
		n.kind = mapNode
		err = p.members(n, depth)
	case '[':
		n.kind = listNode
		err = p.members(n, depth)
	default:
		n.kind, n.text = scalarNode, token.String()
	}
	return n, err
}

func (p *jsonParser) members(n *node, depth int) error {
	for next := p.decoder.PeekKind(); next != '}' && next != ']'; next = p.decoder.PeekKind() {
		var key string
		if n.kind == mapNode {
			token, err := p.token()
			if err != nil {
				return err
			}
			key = token.String()
		}
		value, err := p.value(depth + 1)
		if err != nil {
			return err
		}
		if n.kind == mapNode {
			n.fields = append(n.fields, field{key, value})
		} else {
			n.appendItem(value)
		}
	}
	_, err := p.token()
	return err
}

// token drops the decoder's error, which quotes the text.
func (p *jsonParser) token() (jsontext.Token, error) {
	token, err := p.decoder.ReadToken()
	offset := int(p.decoder.InputOffset())
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		offset = min(max(offset, int(syntax.ByteOffset)), len(p.text))
	}
	p.line += strings.Count(p.text[p.offset:offset], "\n")
	p.offset = offset
	if err != nil {
		return token, atLine(p.line, errBadJSON)
	}
	return token, nil
}
