package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/flb-redact/flb-redact/internal/bundle"
	"github.com/flb-redact/flb-redact/internal/display"
	"github.com/flb-redact/flb-redact/internal/engine"
)

const outputBuffer = 64 << 10

// console is a run's streams and its exit status.
type console struct {
	stdin      io.Reader
	stdout     io.Writer
	stderr     io.Writer
	unbuffered io.Writer     // stdout, below the progress line
	out        *bufio.Writer // keeps its first error, so writes are checked when it is flushed
	progress   *progress
	redactor   *engine.Redactor // for file names and messages, once there is one
	inputs     bundle.Reader    // what a command wants besides the text
	outputDir  string           // where a copy goes, in place of standard output

	reporting sync.Mutex // over stderr, and status while inputs are read
	status    int
}

func newConsole(stdin io.Reader, stdout, stderr io.Writer) *console {
	c := &console{stdin: stdin, stdout: stdout, stderr: stderr, progress: &progress{}}
	if isTerminal(stderr) {
		c.progress.terminal = stderr
		c.stderr = c.progress.above(stderr)
	}
	if isTerminal(stdout) {
		stdout = c.progress.above(stdout)
	}
	c.unbuffered, c.out = stdout, bufio.NewWriterSize(stdout, outputBuffer)
	return c
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (c *console) printf(layout string, args ...any) { _, _ = fmt.Fprintf(c.out, layout, args...) }

func (c *console) answerNo() { c.raiseStatus(exitNo) }

func (c *console) raiseStatus(status int) {
	c.reporting.Lock()
	defer c.reporting.Unlock()
	c.status = max(c.status, status)
}

func (c *console) warn(message string) {
	c.reporting.Lock()
	defer c.reporting.Unlock()
	_, _ = fmt.Fprintf(c.stderr, "flb-redact: %s\n", display.Printable(message))
}

func (c *console) fail(err error) {
	c.raiseStatus(exitError)
	for line := range strings.Lines(err.Error()) {
		c.warn(strings.TrimSuffix(line, "\n"))
	}
}

// fileName is a path as it may be shown.
func (c *console) fileName(path string) string { return display.Printable(c.redact(path)) }

// placeName is fileName for an input.
func (c *console) placeName(place string) string { return display.Printable(c.redactPlace(place)) }

func (c *console) redactPlace(place string) string {
	if rest, ok := strings.CutPrefix(place, bundle.Stdin); ok && (rest == "" || rest[0] == '!') {
		place = stdinName + rest
	}
	return c.redact(place)
}

func (c *console) redact(name string) string {
	if c.redactor == nil {
		return name
	}
	redacted, _ := c.redactor.Redact([]byte(name))
	return string(redacted)
}

// printableJSON is display.Printable for JSON. The encoder leaves C1 controls and direction marks as they are, and a terminal obeys them.
func printableJSON(text []byte) []byte {
	shown := make([]byte, 0, len(text)+1)
	for _, char := range string(text) {
		if char == '\n' || strconv.IsPrint(char) {
			shown = utf8.AppendRune(shown, char)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, char) {
			shown = fmt.Appendf(shown, `\u%04x`, unit)
		}
	}
	return append(shown, '\n')
}
