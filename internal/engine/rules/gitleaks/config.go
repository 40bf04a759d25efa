// Package gitleaks reads rules in gitleaks's TOML format, and runs them as gitleaks would on a text with no path.
package gitleaks

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// File is a file of rules.
type File struct {
	Name    string
	Content []byte
}

// config is a file as written. Keys match in any letter case, as they do in gitleaks.
type config struct {
	Title, Description, MinVersion string

	Extend struct {
		Path, URL     string
		UseDefault    bool
		DisabledRules []string
	}
	Rules      []ruleConfig
	Allowlist  *allowlistConfig
	Allowlists []allowlistConfig
}

type ruleConfig struct {
	ID, Description string
	Regex, Path     string
	SecretGroup     int
	Entropy         float64
	Keywords, Tags  []string
	Allowlist       *allowlistConfig
	Allowlists      []allowlistConfig
	Required        []requiredConfig
	SkipReport      bool

	file string
}

type requiredConfig struct {
	ID                         string
	WithinLines, WithinColumns *int
}

type allowlistConfig struct {
	Description, Condition, RegexTarget string
	Commits, Paths, Regexes, StopWords  []string
	TargetRules                         []string
}

// parse also returns the keys that mean nothing, which gitleaks passes over too.
// Its errors give a line and never the text there, since an allowlist may hold a secret.
func parse(file File) (c config, unknown []string, err error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file.Content)
	if err != nil {
		return c, nil, err
	}
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&c)
	var extra *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case errors.As(err, &extra):
		for _, e := range extra.Errors {
			line, _ := e.Position()
			unknown = append(unknown, fmt.Sprint(line))
		}
	case errors.As(err, &malformed):
		line, column := malformed.Position()
		return c, nil, fmt.Errorf("line %d, column %d: %s", line, column, explain(malformed, text))
	case err != nil:
		return c, nil, errors.New(explain(err, text))
	}
	return c, unknown, nil
}

func explain(err error, text []byte) string {
	switch message := err.Error(); {
	case bytes.IndexByte(text, 0) >= 0:
		return "not UTF-8 text; save the file as UTF-8"
	case strings.Contains(message, "UTF-8"):
		return "not valid UTF-8; save the file as UTF-8"
	case strings.Contains(message, "cannot decode"), strings.Contains(message, "cannot store"):
		return "a value has the wrong type for its key"
	case bytes.Count(text, []byte("\r")) > bytes.Count(text, []byte("\r\n")):
		return "not valid TOML: a line ends in CR alone"
	case bytes.ContainsRune(text, '\u00a0'):
		return "not valid TOML, perhaps for a no-break space in the file"
	case strings.Contains(message, "escape"):
		return "not valid TOML: a bad escape; write a regex between ''' quotes"
	case strings.Contains(message, "already"):
		return "not valid TOML: a key or table is given twice"
	}
	return "not valid TOML"
}

func withSingle(list []allowlistConfig, single *allowlistConfig) []allowlistConfig {
	if single != nil {
		return append(list, *single)
	}
	return list
}
