package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

const (
	maxArguments   = 64
	maxCommandLine = 1 << 10
	// shortCommand is the most arguments that a program has whose password is known by its place.
	shortCommand = 8
)

// argument is a word of a command line, or an element of a list.
type argument struct {
	text []byte
	at   int // its place in the text, or its node
}

// part is a stretch of an argument.
type part struct {
	argument int
	Span
}

// commandLine is a program's arguments, from whichever source, and the passwords found among them.
type commandLine struct {
	args []argument
	// piped are the | and the words of the command that reads this one's output.
	piped []argument
	found []part
}

func (c *commandLine) reset() {
	clear(c.args)
	clear(c.piped)
	c.args, c.piped, c.found = c.args[:0], nil, c.found[:0]
}

func (c *commandLine) text(p part) []byte { return c.args[p.argument].text[p.Start:p.End] }

// rest returns an argument from a place in it on, without the quotes of -p'x' or user:'x'.
func (c *commandLine) rest(i, from int) part {
	text := c.args[i].text
	if last := len(text) - 1; last > from && ascii.Quote[text[from]] && text[last] == text[from] {
		return part{i, Span{Start: from + 1, End: last}}
	}
	return part{i, Span{Start: from, End: len(text)}}
}

// operands returns the first few arguments that are no flags.
func (c *commandLine) operands() (values [4]part, count int) {
	for i, a := range c.args[:min(len(c.args), shortCommand)] {
		if count < len(values) && ascii.Byte(a.text, 0) != '-' {
			values[count] = c.rest(i, 0)
			count++
		}
	}
	return values, count
}

// readArguments reads the words after a program's name, as a shell would.
func (s *search) readArguments(program Span) *commandLine {
	c, text := &s.finder.line, s.Text
	c.reset()
	at, pipe := ascii.Quote.Skip(text, program.End, 1), -1
	wrap := s.Ambient(program.Start).Max(s.Wrap(program.End))
	for len(c.args) < maxArguments && at < program.End+maxCommandLine && s.budget.Spend(8) {
		start := s.skipFolds(at, wrap)
		if start == at || start == len(text) || lineBreak[text[start]] || s.EndsString(start, program.Start) || ascii.Has(text, start, "&& ") {
			break
		}
		word, end := s.shellWord(start, wrap)
		// The program's name, where it is no flag's value, starts a command that will have a turn of its own.
		startsAnew := bytes.HasSuffix(s.at(word), s.at(program)) && (len(c.args) == 0 || ascii.Byte(c.args[len(c.args)-1].text, 0) != '-')
		if end == start || startsAnew && len(s.at(word)) <= len(s.at(program))+len("/usr/local/bin/") && !ascii.Alnum.At(text, word.End-len(s.at(program))-1) {
			break
		}
		if string(s.at(word)) == "|" && pipe < 0 {
			pipe = len(c.args)
		}
		c.args, at = append(c.args, argument{s.at(word), word.Start}), end
	}
	if pipe >= 0 {
		c.args, c.piped = c.args[:pipe], c.args[pipe:]
	}
	return c
}

// skipFolds steps over blanks, and over a line break that a backslash continues.
func (s *search) skipFolds(at int, wrap view.Wrap) int {
	at = ascii.Blank.Skip(s.Text, at, 8)
	if lineBreak.At(s.Text, at) && s.Wrap(at) != view.Plain && (s.Text[at-1] == ' ' || !s.Wrap(at).Within(wrap)) {
		at = ascii.Space.Skip(s.Text, at, 80)
	}
	return at
}

// shellWord returns a word, without its quotes if they go round all of it, and where it ends.
func (s *search) shellWord(start int, wrap view.Wrap) (word Span, end int) {
	if s.opensQuote(start) {
		end, _ = s.quotedEnd(start, wrap)
		return Span{Start: start + 1, End: end}, min(end+1, len(s.Text))
	}
	end = s.wordEnd(start, afterFlag, wrap)
	quote := start + bytes.IndexAny(s.Text[start:min(end+1, len(s.Text), start+maxInspected)], `"'`)
	if quote > start && s.opensQuote(quote) && !s.isEncodedByte(quote, wrap) {
		if closing, closed := s.quotedEnd(quote, wrap); closed {
			end = max(end, closing+1)
		}
	}
	return Span{Start: start, End: end}, end
}

// reportParts reports what was found in the words of a text.
func (s *search) reportParts(rule builtinID, c *commandLine, parts []part) {
	for _, p := range parts {
		at := c.args[p.argument].at
		s.report(rule, at+p.Start, at+p.End)
	}
}
