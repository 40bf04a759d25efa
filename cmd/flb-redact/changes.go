package main

import (
	"bytes"
	"errors"
	"slices"

	"github.com/spf13/pflag"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/options"
	"github.com/flb-redact/flb-redact/internal/record"
	"github.com/flb-redact/flb-redact/internal/stage"
)

// change replaces one line of a block, up to its line break. Its slices last until the next change.
type change struct {
	start, end int
	after      []byte
	labels     []string // each once; in a dry run, those of all that was found
	failed     bool     // the line could not be scanned as usual
}

// redacting declares the flags of a command that redacts each of its inputs.
func redacting(flags *pflag.FlagSet, read func(*input, format, *stage.Stage) error) action {
	f, pairs := formatFlag(flags), optionFlags(flags)
	return func(c *console, files []string) error {
		settings, err := options.Parse(options.CommandLine, *pairs)
		switch {
		case err != nil:
			return err
		case *f == formatText && len(settings.RedactFields) > 0:
			return errors.New("--redact-fields needs --format json, since text has no fields; --sensitive-keys works in both")
		case settings.DryRun && c.outputDir != "":
			return errors.New("a dry run would fill --output-dir with copies that hold the secrets; scan says what would change")
		}
		s, err := c.openStage(settings, watchSources)
		if err != nil {
			return err
		}
		defer s.Close()
		return c.eachInput(files, func(in *input) error { return read(in, *f, s) })
	}
}

// changeFinder visits the changes in each block of one input. The blocks must come in order.
type changeFinder func(r *engine.Redactor, block []byte, visit func(change))

func newChangeFinder(f format, s *stage.Stage) changeFinder {
	if f == formatJSON {
		return (&jsonRedactor{lines: s.Walker().JSONLines()}).eachChange
	}
	return new(textRedactor).eachChange
}

type textRedactor struct {
	lines  engine.Lines
	labels []string
}

func (t *textRedactor) eachChange(r *engine.Redactor, block []byte, visit func(change)) {
	t.lines.Each(r, block, func(line engine.Span, after []byte, hits []engine.Hit) {
		if t.labels = addHits(t.labels[:0], hits, r.IsDryRun()); len(t.labels) > 0 {
			visit(change{start: line.Start, end: line.End, after: after, labels: t.labels})
		}
	})
}

type jsonRedactor struct {
	lines  *record.JSONLines
	labels []string
}

func (j *jsonRedactor) eachChange(r *engine.Redactor, block []byte, visit func(change)) {
	cursor, end := r.NewLineCursor(block), 0
	for whole := range bytes.Lines(block) {
		line, start := withoutBreak(whole), end
		end += len(whole)
		if j.lines.PassesOver(r, line, func() bool { return cursor.IsQuiet(start, end) }) {
			continue
		}
		result := j.lines.Redact(r, line)
		found := result.Matches
		if r.IsDryRun() {
			found = result.Detections
		}
		j.labels = j.labels[:0]
		for _, match := range found {
			j.labels = addLabel(j.labels, match.Label)
		}
		if result.Out != nil {
			visit(change{start, start + len(line), result.Out, j.labels, result.Errors > 0})
		} else if len(found) > 0 {
			visit(change{start, start + len(line), line, j.labels, false})
		}
	}
}

// maxLineLabels bounds the report on one line, and so the search for repeats.
const maxLineLabels = 100

func addHits(labels []string, hits []engine.Hit, withDetections bool) []string {
	for _, hit := range hits {
		if withDetections || !hit.DetectOnly {
			labels = addLabel(labels, hit.Label)
		}
	}
	return labels
}

func addLabel(labels []string, label string) []string {
	if len(labels) == maxLineLabels || slices.Contains(labels, label) {
		return labels
	}
	return append(labels, label)
}
