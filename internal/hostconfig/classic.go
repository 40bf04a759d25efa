package hostconfig

import (
	"fmt"
	"os"
	"strings"

	"github.com/flb-redact/flb-redact/internal/options"
)

func (r *reader) classic(path string, firstLine int, text string) error {
	if text := strings.TrimSpace(text); strings.Contains(text, "\r") && !strings.Contains(text, "\n") {
		return fmt.Errorf("%s: its lines end in CR alone, so Fluent Bit reads them as one; save it with LF or CRLF", path)
	}
	for i, line := range strings.Split(text, "\n") {
		if err := r.classicLine(place(path, firstLine+i), strings.TrimRight(line, " \t\r")); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) classicLine(at, line string) error {
	trimmed := strings.TrimLeft(line, " \t")
	key, value, _ := strings.Cut(trimmed, " ")
	key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
	switch {
	case trimmed == "" || trimmed[0] == '#':
	case line[0] == '@':
		return r.command(at, key, value)
	case line[0] == '[':
		kind, _, closed := strings.Cut(strings.ToLower(line[1:]), "]")
		if !closed {
			return fmt.Errorf("%s: the section's name has no ]", at)
		}
		if r.current = (&Section{Place: at}); kind == "service" {
			r.config.Service.Place, r.current = at, &r.config.Service
		}
		r.add(kind, r.current)
	case trimmed == line || r.current == nil:
		return fmt.Errorf("%s: want a [SECTION], or an indented option under one; the name of a YAML file must end in .yaml or .yml", at)
	case trimmed[0] == '[' || trimmed[0] == '@':
		return fmt.Errorf("%s: a section or a command must start in the first column", at)
	case value == "":
		return fmt.Errorf("%s: want an option's name, a space and a value", at)
	default:
		r.current.Options = append(r.current.Options, options.Pair{Key: key, Value: value})
	}
	return nil
}

func (r *reader) command(at, name, argument string) error {
	switch name {
	case "@include":
		// The host looks in its working folder first, but not for a pattern.
		if _, err := os.Stat(argument); err == nil {
			return r.include(at, ".", argument)
		}
		return r.include(at, r.root, argument)
	case "@set":
		key, value, ok := strings.Cut(argument, "=")
		if !ok {
			return fmt.Errorf("%s: want @SET NAME=VALUE", at)
		}
		r.variables[strings.TrimSpace(key)] = strings.TrimSpace(value)
		return nil
	}
	return fmt.Errorf("%s: want @INCLUDE or @SET", at)
}
