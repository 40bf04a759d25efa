package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/flb-redact/flb-redact/internal/engine"
)

const outputBuffer = 64 << 10

// console is a run's streams and its exit status.
type console struct {
	stdin    io.Reader
	stdout   io.Writer
	stderr   io.Writer
	out      *bufio.Writer // keeps its first error, so writes are checked when it is flushed
	progress *progress
	redactor *engine.Redactor // for file names and messages, once there is one
	status   int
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
	c.out = bufio.NewWriterSize(stdout, outputBuffer)
	return c
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (c *console) write(data []byte) { _, _ = c.out.Write(data) }

func (c *console) printf(layout string, args ...any) { _, _ = fmt.Fprintf(c.out, layout, args...) }

func (c *console) answerNo() { c.status = max(c.status, exitNo) }

func (c *console) warn(message string) {
	_, _ = fmt.Fprintf(c.stderr, "flb-redact: %s\n", printable(message))
}

func (c *console) fail(err error) {
	c.status = exitError
	for line := range strings.Lines(err.Error()) {
		c.warn(strings.TrimSuffix(line, "\n"))
	}
}

// fileName is a path as it may be shown.
func (c *console) fileName(path string) string {
	if c.redactor != nil {
		redacted, _ := c.redactor.Redact([]byte(path))
		path = string(redacted)
	}
	return printable(path)
}

// printable escapes whatever a terminal would act on or hide.
func printable(text string) string {
	var shown strings.Builder
	for text != "" {
		char, width := utf8.DecodeRuneInString(text)
		if char != utf8.RuneError && strconv.IsPrint(char) {
			shown.WriteRune(char)
		} else {
			shown.WriteString(strings.Trim(strconv.Quote(text[:width]), `"`))
		}
		text = text[width:]
	}
	return shown.String()
}
