package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/flb-redact/flb-redact/internal/display"
	"github.com/flb-redact/flb-redact/internal/stage"
)

var scanCommand = command{
	name:     "scan",
	summary:  "say where scrub would find a secret",
	operands: "[FLAG...] [FILE...]",
	details: `Prints FILE:LINE: LABEL for each secret or rule that scrub would replace in a line, and exits
with 1 if there is any. It never prints the line itself. A file in an archive is ARCHIVE!FILE, and
line 0 is the name of a file in a folder or an archive. With --dry-run it also reports what
detect-only rules find.

Examples:
  flb-redact scan --secrets-env 'DB_*' build/*.log
  flb-redact scan --json --secrets-file .env /var/log/postgresql support-bundle.zip`,
	declare: func(flags *pflag.FlagSet) action {
		var s scanner
		flags.BoolVar(&s.asJSON, "json", false, `print each finding as a line of JSON: {"file", "line", "label"}`)
		run := redacting(flags, s.scan)
		return func(c *console, files []string) error {
			s.console, c.inputs.Named = c, s.scanName
			return run(c, files)
		}
	},
}

type scanner struct {
	console *console
	asJSON  bool
}

// finding is a line of scan --json.
type finding struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Label string `json:"label"`
}

// report leaves a failed write to the end of the input, or of the run.
func (s *scanner) report(out io.Writer, f finding) {
	s.console.answerNo()
	if s.asJSON {
		line, _ := json.Marshal(f)
		_, _ = out.Write(printableJSON(line))
		return
	}
	_, _ = fmt.Fprintf(out, "%s:%d: %s\n", display.Printable(f.File), f.Line, display.Printable(f.Label))
}

func (s *scanner) scanName(place, name string, out io.Writer) {
	_, hits := s.console.redactor.Redact([]byte(name))
	for _, label := range addHits(nil, hits, false) {
		s.report(out, finding{s.console.redactPlace(place), 0, label})
	}
}

func (s *scanner) scan(in *input, f format, running *stage.Stage) error {
	file, number, changes := s.console.redactPlace(in.place), 1, newChangeFinder(f, running)
	return in.eachBlock(func(block []byte) {
		counted := 0
		changes(running.Redactor(), block, func(ch change) {
			number += countLines(block[counted:ch.start])
			counted = ch.start
			for _, label := range ch.labels {
				s.report(in.out, finding{file, number, label})
			}
			if ch.failed {
				s.report(in.out, finding{file, number, "redaction_error"})
			}
		})
		number += countLines(block[counted:])
	})
}

func countLines(text []byte) int { return bytes.Count(text, []byte("\n")) }
