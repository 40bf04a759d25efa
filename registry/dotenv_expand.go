package registry

import (
	"regexp"
	"strings"
)

const (
	maxExpansionDepth = 16
	// A file's variables can double each other, so their growth has a limit of its own.
	maxExpandedBytes = 64 << 20
)

// A reference is $NAME, ${NAME}, or the start of ${NAME:-word} and its like.
var reference = regexp.MustCompile(`^\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)(\}|:?[-=+?]))`)

// An expansion fills in the references of one value, as Compose and shells do.
// What the file does not say, because it comes from the environment, stays as typed.
type expansion struct {
	variables map[string]string
	room      *int // bytes that the file's variables may still add

	defaults []parsed // the word of each ${NAME:-word}, under that name
	dropped  bool     // a $ that was meant as a sign took the letters after it away
}

func (x *expansion) expand(text string, depth int) string {
	var out strings.Builder
	for {
		at := strings.IndexAny(text, `$\`)
		if at < 0 || at == len(text)-1 || depth > maxExpansionDepth || *x.room < 0 {
			return out.String() + text
		}
		out.WriteString(text[:at])
		text = text[at:]
		if text[0] == '\\' || text[1] == '$' { // an escape, which the value's readings undo
			out.WriteString(text[:2])
			text = text[2:]
			continue
		}
		value, length := x.resolve(text, depth)
		out.WriteString(value)
		text = text[length:]
	}
}

// resolve returns what stands for the reference that text starts with, and the reference's length.
func (x *expansion) resolve(text string, depth int) (value string, length int) {
	match := reference.FindStringSubmatch(text)
	if match == nil {
		return "$", 1
	}
	name, operator, length := match[1]+match[2], strings.TrimPrefix(match[3], ":"), len(match[0])
	value, known := x.variables[name]
	*x.room -= len(value)
	if operator != "" && operator != "}" {
		end := closingBrace(text[length:])
		if end < 0 {
			return text, len(text)
		}
		word := text[length : length+end]
		length += end + 1
		if operator != "?" {
			word = x.expand(word, depth+1)
			x.defaults = append(x.defaults, parsed{name: name, value: word})
			if operator == "+" || value == "" {
				return word, length
			}
		}
	}
	switch {
	case known:
		return value, length
	case operator == "" && hasLowerCase(name): // pa$word: no environment has that
		x.dropped = true
		return "", length
	}
	return text[:length], length
}

// closingBrace passes over the braces of inner references.
func closingBrace(text string) int {
	open := 0
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], "${"):
			open++
		case text[i] == '}' && open == 0:
			return i
		case text[i] == '}':
			open--
		}
	}
	return -1
}
