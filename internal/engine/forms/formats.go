package forms

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

var (
	boundWord = regexp.MustCompile(`^-{0,2}([A-Za-z_][A-Za-z_.-]*)[:=]([^=].*)$`)
	// binding is a line of variables, INI, TOML or properties. A name with digits among mixed case is the start of some base64.
	binding = regexp.MustCompile(`^(?:export\s+|set\s+)?([A-Z_][A-Z\d_]*|[a-z_/@][a-z\d_./:@-]*[a-zA-Z_.\[\]\d]*|[A-Za-z_][A-Za-z_. -]*\d?)\s*=\s*([^=].*)?$`)
	section = regexp.MustCompile(`^\[.*\]$`)
	scheme  = regexp.MustCompile(`^[A-Za-z][A-Za-z\d+.:-]*://\S+$`)
	// phrase may be a passphrase, and may be a name.
	phrase = regexp.MustCompile(`^[A-Za-z]{3,}([ -][A-Za-z]{3,}){2,}$`)
)

func (d *document) readJSON(text string) bool {
	if text[0] != '{' && text[0] != '[' || !json.Valid([]byte(text)) {
		return false
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var root any
	if decoder.Decode(&root) != nil {
		return false
	}
	d.bindJSON("", root)
	return true
}

func (d *document) bindJSON(name string, node any) {
	switch node := node.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			d.bindJSON(nameWithin(name, key), node[key])
		}
	case []any:
		for _, element := range node {
			d.bindJSON(name, element)
		}
	case string:
		d.bind(name, node)
	case json.Number:
		d.bind(name, node.String())
	}
}

// nameWithin keeps the outer name for password: {value: x}, and some of its sense for passwords: {ann: x}.
func nameWithin(outer, key string) string {
	switch {
	case strings.EqualFold(key, "value"):
		return outer
	case names.Of([]byte(key)) == names.Meaning{} && names.Of([]byte(outer)).Kind.IsCredential():
		return "secrets"
	}
	return key
}

// readYAML takes a mapping of several lines. One line with a colon is as likely a password.
func (d *document) readYAML(text string) bool {
	first, _, isSeveral := strings.Cut(text, "\n")
	if name, _, ok := strings.Cut(first, ": "); !isSeveral && (!ok || !isTellingName(name)) {
		return false
	}
	lines := strings.Split(text, "\n")
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var root yaml.Node
		if err := decoder.Decode(&root); err != nil {
			for _, l := range lines {
				if comment, ok := strings.CutPrefix(strings.TrimSpace(l), "#"); ok {
					d.bindWords(comment)
				}
			}
			return errors.Is(err, io.EOF)
		}
		if top := root.Content[0]; top.Kind == yaml.ScalarNode && top.Value != "" ||
			top.Kind == yaml.SequenceNode && !slices.ContainsFunc(top.Content, func(n *yaml.Node) bool { return n.Kind == yaml.MappingNode }) {
			return false
		}
		d.bindYAML("", &root, lines)
	}
}

func (d *document) bindYAML(name string, node *yaml.Node, lines []string) {
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode {
			d.bindYAML(name, child, lines)
		} else if i%2 == 1 {
			d.bindYAML(nameWithin(name, node.Content[i-1].Value), child, lines)
		}
	}
	if node.Kind == yaml.ScalarNode {
		d.bindInLine(name, node.Value, lines[min(node.Line, len(lines))-1])
	}
}

// bindInLine keeps the line of a phrase under a name that says nothing: the phrase alone might be any log's.
func (d *document) bindInLine(name, value, line string) {
	const minPhrase = 16
	if !d.bind(name, value) && len(value) >= minPhrase && phrase.MatchString(value) && strings.Contains(line, value) {
		d.lines = append(d.lines, line)
	}
}

// readVariables takes lines of which most are NAME=value.
func (d *document) readVariables(text string) bool {
	if !strings.Contains(text, "\n") {
		return false
	}
	bound, other := 0, 0
	for l := range strings.FieldsFuncSeq(withoutPublicBlocks(text), isLineBreak) {
		l = strings.TrimSpace(l)
		switch pair := binding.FindStringSubmatch(l); {
		case l == "" || section.MatchString(l):
		case l[0] == '#' || l[0] == ';':
			d.bindWords(l[1:])
		case pair != nil && (pair[2] != "" || len(l) < 40 && pair[1] == strings.ToUpper(pair[1]) || isTellingName(pair[1])):
			bound++
			d.bindInLine(pair[1], unquote(pair[2]), l)
		case isHardToGuess(l): // a line of a key, in a value of several
			d.secrets = append(d.secrets, strings.Trim(l, `"'\`))
		case plainWord.MatchString(l): // a switch, such as skip-ssl
		default:
			other, d.lines = other+1, append(d.lines, strings.Trim(l, `"'`))
		}
	}
	return bound > other && (bound > 1 || len(d.secrets) > 0 && section.MatchString(text[:strings.IndexAny(text, "\r\n")]))
}

// unquote leaves out the quotes round a value, and a comment after it.
func unquote(value string) string {
	if value == "" || value[0] != '"' && value[0] != '\'' {
		value, _, _ = strings.Cut(value, " #")
		return value
	}
	for at := 1; at < len(value); at++ {
		if value[at] == '\\' && value[0] == '"' {
			at++
		} else if value[at] == value[0] {
			return value[1:at]
		}
	}
	return value[1:]
}

// readPairs takes one line of NAME=value, such as a connection string. A password may have = in it too, so some name must be a telling one.
func (d *document) readPairs(text string) bool {
	if !strings.Contains(text, "=") || strings.ContainsAny(text, "\r\n") {
		return false
	}
	for _, separator := range []string{";", "&", " ", ",", "\n"} {
		var pairs [][]string
		parts := strings.Split(strings.TrimSuffix(strings.TrimPrefix(text, "export "), separator), separator)
		for _, part := range parts {
			if pair := binding.FindStringSubmatch(strings.TrimSpace(part)); pair != nil && pair[2] != "" {
				pairs = append(pairs, pair)
			}
		}
		isTelling := slices.ContainsFunc(pairs, func(pair []string) bool { return isTellingName(pair[1]) })
		if len(pairs) == 1 { // a random key has a word of some sense before = now and then
			isTelling = variableName.MatchString(pairs[0][1]) || isTelling && names.Of([]byte(pairs[0][1])).Kind.IsCredential()
		}
		if (len(pairs) > 1 || separator == "\n") && len(pairs) >= len(parts)-1 && (isTelling || strings.HasPrefix(text, "export ")) {
			if separator == "&" {
				d.bindQuery(nil, text)
				return true
			}
			for _, pair := range pairs {
				if strings.Count(pair[2], pair[2][:1]) > 1 || !ascii.Quote[pair[2][0]] { // else the separator was inside its quotes
					d.bind(pair[1], unquote(pair[2]))
				}
			}
			return len(d.secrets) > 0 || len(pairs) > 1
		}
	}
	return false
}

var variableName = regexp.MustCompile(`^[A-Z]{2,}(_[A-Z\d]+)+$|^[A-Z]{5,}$`)

func isTellingName(name string) bool {
	return len(name) > 2 && !strings.ContainsAny(name, "0123456789") && names.Of([]byte(name)) != names.Meaning{} ||
		isSignature(name) || variableName.MatchString(name)
}

// readURL finds a URL's password and its signature. If it has neither, as a webhook has not, any word of it that is hard to guess is the secret.
func (d *document) readURL(text string) bool {
	if !strings.Contains(text, "://") || !scheme.MatchString(text) {
		return false
	}
	_, rest, _ := strings.Cut(text, "://")
	rest, query, _ := strings.Cut(rest, "?")
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		user, password, hasPassword := strings.Cut(rest[:at], ":")
		if hasPassword && !strings.Contains(user, "/") && !port.MatchString(password) {
			d.bind("password", password)
			rest = rest[at:]
		}
		if user, _, _ = strings.Cut(user, "/"); len(user) >= MinRow { // a token, as in https://TOKEN:x-oauth-basic@host
			d.bind("", user)
		}
	}
	steps := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune("/;#", r) })
	d.bindQuery(steps[min(1, len(steps)):], query)
	return true
}

func isSignature(name string) bool {
	return name == "sig" || strings.HasSuffix(strings.ToLower(name), "signature")
}

// bindQuery takes a URL's parameters, and the steps of its path as words.
func (d *document) bindQuery(words []string, query string) {
	for parameter := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' || r == ';' || r == '#' }) {
		if name, value, ok := strings.Cut(parameter, "="); !ok {
			words = append(words, name)
		} else if words = append(words, value); names.Of([]byte(name)).Kind.IsCredential() {
			d.bind(name, value)
		} else if isSignature(name) {
			d.bind("secret", value)
		}
	}
	if d.hasCredential || len(d.secrets) > 0 {
		return
	}
	for _, word := range words {
		if len(word) >= MinRow {
			d.bind("", word)
		}
	}
}

// port tells the :8080/users/ann of a URL with @ in its path from a password.
var port = regexp.MustCompile(`^\d{1,5}/`)
