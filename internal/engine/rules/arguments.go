package rules

import (
	"bytes"
	"iter"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

const (
	maxCommandLine = 1 << 10
	// shortCommand is the most arguments that a program has whose password is known by its place.
	shortCommand = 8
)

// commandLine is a program's arguments: words with spaces between, or a list of strings.
type commandLine struct {
	*search
	program Span
	wrap    view.Wrap
	isList  bool
}

// commandAfter returns the command line whose program's name ends at a place.
func (s *search) commandAfter(start, end int) commandLine {
	return commandLine{s, Span{Start: start, End: end}, s.Ambient(start).Max(s.Wrap(end)), ascii.Quote.At(s.Text, end)}
}

var afterProgram = ascii.Of(", ]")

// hasArguments reports, from the raw text too, whether any may follow a program's name. None follow curl/8.5.
func hasArguments(text []byte, end int) bool {
	return opensEscape.At(text, end) || ascii.Byte(text, end) == ' ' || ascii.Quote.At(text, end) && (afterProgram.At(text, end+1) || opensEscape.At(text, end+1))
}

// arguments yields up to so many. One of a list is without its quotes.
func (c commandLine) arguments(most int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		at := c.program.End
		for n := 0; n < most && at < c.program.End+maxCommandLine && c.budget.Spend(8); n++ {
			argument, ok := c.next(at)
			if !ok || !yield(argument) {
				return
			}
			at = argument.End
		}
	}
}

// startsAnew reports whether an argument is the program's own name, which will get a turn of its own.
func (c commandLine) startsAnew(argument Span) bool {
	name := c.at(c.program)
	return bytes.HasSuffix(c.Text[:argument.End], name) && !ascii.Alnum.At(c.Text, argument.End-len(name)-1)
}

// next returns the argument after the one that ends at a place.
func (c commandLine) next(at int) (Span, bool) {
	if c.isList {
		return c.nextString(at)
	}
	return c.nextWord(at)
}

func (c commandLine) nextWord(at int) (Span, bool) {
	text := c.Text
	start := ascii.Blank.Skip(text, at, 8)
	if start == at || c.endsCommand(start) || ascii.Has(text, start, "| ") || ascii.Has(text, start, "&& ") {
		return Span{}, false
	}
	end := start
	for end < start+maxCommandLine && !c.endsCommand(end) && text[end] != ' ' {
		end = c.Next(end)
	}
	c.budget.Spend(end - start)
	return Span{Start: start, End: end}, true
}

func (c commandLine) nextString(at int) (Span, bool) {
	text := c.Text
	if !ascii.Quote.At(text, at) {
		return Span{}, false
	}
	quote := text[at]
	if at++; ascii.Has(text, at, `],"args":[`) { // a container's command, and then its args
		at += len(`],"args":[`)
	} else if ascii.Byte(text, at) == ',' {
		at++
	}
	at = ascii.Space.Skip(text, at, 32)
	if equals := ascii.Digit.Skip(text, min(at+1, len(text)), 3); ascii.Byte(text, at) == 'a' && ascii.Byte(text, equals) == '=' { // auditd's a1="-u"
		at = equals + 1
	}
	if ascii.Byte(text, at) != quote || c.Wrap(at) != c.Wrap(c.program.End) || !c.opensQuote(at) {
		return Span{}, false
	}
	end, closed := c.quotedEnd(at, c.wrap)
	return Span{Start: at + 1, End: end}, closed && ascii.Byte(text, end+1) != ':'
}

func (c commandLine) endsCommand(at int) bool {
	if lineBreak.At(c.Text, at) { // after " \" it only folds the line
		return c.Wrap(at) == view.Plain || c.Wrap(at).Within(c.wrap) && c.Text[at-1] != ' '
	}
	return at >= len(c.Text) || c.EndsString(at, c.program.Start)
}

// value returns the rest of an argument, from a place in it on, without its quotes.
func (c commandLine) value(argument Span, from int) Span {
	switch {
	case c.isList:
		return Span{Start: from, End: max(from, argument.End)}
	case c.opensQuote(from):
		end, _ := c.quotedEnd(from, c.wrap)
		return Span{Start: from + 1, End: end}
	}
	return Span{Start: from, End: c.wordEnd(from, afterFlag, c.wrap)}
}

// operands returns the first few arguments that are no flags.
func (c commandLine) operands() (values [4]Span, count int) {
	past := 0
	for argument := range c.arguments(shortCommand) {
		if argument.Start > past && ascii.Byte(c.Text, argument.Start) != '-' {
			values[count] = c.value(argument, argument.Start)
			past = values[count].End
			if count++; count == len(values) {
				break
			}
		}
	}
	return values, count
}

// flags yields the flags among the first few arguments.
func (c commandLine) flags() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for argument := range c.arguments(shortCommand) {
			if ascii.Byte(c.Text, argument.Start) == '-' && !yield(c.at(argument)) {
				return
			}
		}
	}
}
