package registry

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

var (
	errNotAssignment = errors.New("want NAME=value; a value of several lines needs quotes around it")
	errUnclosedQuote = errors.New("the value's quote is not closed, or more text follows where it closes")
	errExpandsTooFar = errors.New("the file's variables expand past the limit of 64 MiB")
)

const nameWord = `(?:[A-Z][A-Z0-9]{0,15}|[a-z][a-z0-9]{0,15}|(?:[A-Z]?[a-z]{2,16})(?:[A-Z][a-z]{2,16}|[A-Z]{2,4})*[0-9]{0,2})`

var (
	// A name becomes a label, so a stray URL or line of base64 must not pass for one.
	assignmentStart = regexp.MustCompile(`^((?:export|set|readonly|declare[ \t]+-x)[ \t]+|\$env:)?([^\s"'?+{=]+?)(?:[ \t]*=|:[ \t])`)
	bareExport      = regexp.MustCompile(`^(?:export(?:[ \t]+\w+)+|set [-+]a)[ \t]*$`)
	// Where a name and the rest of a value could stand alike, only words pass for a name: DB_HOST, http_proxy, apiKey.
	wordyName = regexp.MustCompile(`^_*` + nameWord + `(?:[_.]+(?:` + nameWord + `|[0-9][A-Z0-9]{0,3}))*_*$`)
)

// parseDotenv reads a .env file. The format has no standard, so an entry comes
// with each value that Docker, Compose, systemd, shells and the dotenv libraries make of it.
func parseDotenv(text string) ([]parsed, error) {
	p := dotenvParser{rest: text, line: 1, room: maxExpandedBytes}
	p.entries = make([]parsed, 0, min(strings.Count(text, "\n")+1, MaxSecrets))
	if strings.Contains(text, "$") {
		p.variables, p.values = map[string]string{}, map[string]bool{}
	}
	for p.rest != "" {
		err := p.next()
		switch {
		case err != nil:
		case p.room < 0:
			err = errExpandsTooFar
		case p.count > MaxSecrets:
			err = errTooManySecrets
		}
		if err != nil {
			return nil, atLine(p.line, err)
		}
		p.line += strings.Count(p.rest[:p.taken], "\n")
		p.rest = p.rest[p.taken:]
	}
	// Plain words and nothing else are a value in the wrong kind of file, and no list of Docker's.
	isPlainWord := func(e parsed) bool {
		return e.fromEnvironment && hasLowerCase(e.name) && !strings.Contains(e.name, "_")
	}
	if len(p.entries) > 0 && !slices.ContainsFunc(p.entries, func(e parsed) bool { return !isPlainWord(e) }) {
		return nil, atLine(p.entries[0].line, errNotAssignment)
	}
	return p.entries, nil
}

type dotenvParser struct {
	rest        string
	line, taken int // the line that rest starts in, and how much of rest has been read
	entries     []parsed
	count       int

	variables map[string]string // for references, if the file has any
	values    map[string]bool   // of those variables
	room      int
}

// An assignment is a name and its value as it was written.
type assignment struct {
	name, written string
	exported      bool
	end           int
}

func (p *dotenvParser) next() error {
	// Files that were joined with cat have a byte order mark at each seam.
	p.rest = strings.TrimLeft(p.rest, " \t\u00a0\ufeff")
	first, _, _ := strings.Cut(p.rest, "\n")
	p.taken = min(len(first)+1, len(p.rest))
	bare := strings.TrimSpace(first)
	switch {
	case bare == "" || first[0] == '#' || first[0] == ';' || bareExport.MatchString(first):
		return nil
	case !strings.Contains(bare, "=") && wordyName.MatchString(bare):
		p.count++
		p.entries = append(p.entries, parsed{name: bare, line: p.line, fromEnvironment: true})
		return nil
	}
	a, err := readAssignment(p.rest)
	if err != nil {
		return err
	}
	end := continuedEnd(p.rest, a.end)
	p.taken = min(end+1, len(p.rest))
	if end == a.end {
		p.add(a, p.line)
		return nil
	}
	p.addContinued(a, p.rest[a.end+1:end])
	return nil
}

func readAssignment(text string) (assignment, error) {
	first, _, _ := strings.Cut(text, "\n")
	start := assignmentStart.FindStringSubmatch(first)
	if start == nil || strings.Contains(start[2], "://") || strings.TrimSpace(first[len(start[0]):]) == "=" {
		return assignment{}, errNotAssignment
	}
	text = text[len(start[0]):]
	end := valueEnd(text)
	if end < 0 {
		return assignment{}, errUnclosedQuote
	}
	return assignment{name: start[2], written: text[:end], exported: start[1] != "", end: len(start[0]) + end}, nil
}

// continuedEnd takes in each further line that a backslash joins to the one that ends at end.
func continuedEnd(text string, end int) int {
	for end < len(text) && (end-len(strings.TrimRight(text[:end], `\`)))%2 == 1 {
		start := end + 1
		line, _, _ := strings.Cut(text[start:], "\n")
		end = start + len(line)
		// For Docker a variable starts here, and its quotes may hold more lines.
		if a, err := readAssignment(text[start:]); err == nil && wordyName.MatchString(a.name) {
			end = start + a.end
		}
	}
	return end
}

// addContinued reads lines as one value, as shells and systemd do, and apart, as Docker and Compose do.
func (p *dotenvParser) addContinued(first assignment, more string) {
	joined := first
	joined.written = strings.ReplaceAll(first.written+"\n"+more, "\\\n", "")
	otherWays := valueReadings(first.written)
	var apart []assignment
	var lines []int
	for line := p.line + strings.Count(first.written, "\n") + 1; more != ""; line++ {
		more = strings.TrimLeft(more, " \t")
		a, err := readAssignment(more)
		switch {
		case err != nil:
		case first.mayPrecede(a):
			apart, lines = append(apart, a), append(lines, line)
			more, line = more[a.end:], line+strings.Count(a.written, "\n")
		default: // its name may be the middle of a secret, and must not become a label
			otherWays = append(otherWays, slices.DeleteFunc(valueReadings(a.written), couldBeOrdinary)...)
		}
		_, more, _ = strings.Cut(more, "\n")
	}
	p.add(joined, p.line, otherWays...)
	for i, a := range apart {
		p.add(a, lines[i])
	}
}

// mayPrecede reports whether next looks like a variable of its own, though a backslash ends this one's line.
// In "URL=postgres://db?\" and "sslmode=require" it does not; after "DIR=C:\logs\" it does.
func (a assignment) mayPrecede(next assignment) bool {
	return wordyName.MatchString(next.name) &&
		(!hasLowerCase(next.name) || hasLowerCase(a.name) || strings.Count(a.written, `\`) > 1 || strings.HasSuffix(a.written, `:\`))
}

func hasLowerCase(name string) bool { return name != strings.ToUpper(name) }

func (p *dotenvParser) add(a assignment, line int, otherWays ...string) {
	p.count++
	readings := valueReadings(a.written)
	expanded, defaults := p.expand(a.written)
	// An expansion that only repeats another variable would take that one's label.
	news := slices.DeleteFunc(slices.Clone(expanded), func(value string) bool { return p.values[value] })
	start := len(p.entries)
	for _, value := range slices.Concat(readings, news, otherWays) {
		if len(p.entries) == start || value != p.entries[start].value { // most readings agree with the first
			p.entries = append(p.entries, parsed{name: a.name, value: value, line: line, otherWay: len(p.entries) > start})
		}
	}
	if a.exported {
		p.entries = append(p.entries, moreExports(a.name, a.written, line)...)
	}
	for _, d := range defaults {
		if values := valueReadings(d.value); len(values) > 0 && !couldBeOrdinary(values[0]) && !slices.Contains(news, values[0]) && !p.values[values[0]] {
			p.entries = append(p.entries, parsed{name: d.name, value: values[0], line: line})
		}
	}
	if p.variables != nil && len(readings) > 0 {
		value := slices.Concat(expanded, readings)[0]
		p.variables[a.name], p.values[value] = value, true
	}
}

// expand returns the readings of a value with its references filled in, and the defaults in it.
func (p *dotenvParser) expand(written string) (readings []string, defaults []parsed) {
	if !strings.Contains(written, "$") || strings.HasPrefix(strings.TrimSpace(written), "'") {
		return nil, nil
	}
	x := expansion{variables: p.variables, room: &p.room}
	expanded := x.expand(written, 0)
	if expanded == written {
		return nil, x.defaults
	}
	readings = valueReadings(expanded)
	if x.dropped {
		readings = slices.DeleteFunc(readings, couldBeOrdinary)
	}
	return readings, x.defaults
}

// valueEnd returns the end of the last line of the value that text starts with, or -1.
func valueEnd(text string) int {
	first, _, _ := strings.Cut(text, "\n")
	value := strings.TrimLeft(first, " \t")
	if value == "" || !isQuote(value[0]) {
		return len(first)
	}
	open := len(first) - len(value)
	closing := unescapedQuote(text[open:])
	if closing >= 0 {
		trailer, _, _ := strings.Cut(text[open+closing+1:], "\n")
		if closing < len(value) || isTrailer(trailer) {
			return open + closing + 1 + len(trailer)
		}
	}
	if lastQuote(value) >= 0 { // 'C:\dir\', where the backslash escapes nothing
		return len(first)
	}
	return -1
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// unescapedQuote finds the first quote like text[0] with no backslash before it.
func unescapedQuote(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i
		}
	}
	return -1
}

// lastQuote finds the first quote like text[0] that is the last thing before a comment or the end.
func lastQuote(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] && isTrailer(text[i+1:]) {
			return i
		}
	}
	return -1
}

func isTrailer(text string) bool {
	text = strings.TrimLeft(text, " \t;,")
	return text == "" || text[0] == '#'
}
