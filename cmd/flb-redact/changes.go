package main

import (
	"bytes"
	"slices"

	"github.com/spf13/pflag"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
)

// change replaces one line of a block, up to its line break. Its slices last until the next change.
type change struct {
	start, end int
	after      []byte
	labels     []string // each once
	failed     bool     // the line could not be scanned as usual
}

// changeFinder visits the changes in each block of one input. The blocks must come in order.
type changeFinder func(block []byte, visit func(change))

// redacting declares the flags of a command that redacts each of its inputs.
func redacting(flags *pflag.FlagSet, read func(*input, format, changeFinder) error) action {
	f, pairs := formatFlag(flags), optionFlags(flags)
	return func(c *console, files []string) error {
		s, err := c.openStage(*pairs, watchSources)
		if err != nil {
			return err
		}
		defer s.Close()
		return c.eachInput(files, func(in *input) error {
			eachChange := new(textRedactor).eachChange
			if *f == formatJSON {
				eachChange = (&jsonRedactor{lines: s.Walker().JSONLines()}).eachChange
			}
			return read(in, *f, func(block []byte, visit func(change)) { eachChange(s.Redactor(), block, visit) })
		})
	}
}

type textRedactor struct {
	lines  engine.Lines
	labels []string
}

func (t *textRedactor) eachChange(r *engine.Redactor, block []byte, visit func(change)) {
	t.lines.Each(r, block, func(line engine.Span, after []byte, hits []engine.Hit) {
		t.labels = t.labels[:0]
		for _, hit := range hits {
			if !hit.DetectOnly {
				t.labels = addLabel(t.labels, hit.Label)
			}
		}
		if len(t.labels) > 0 {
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
		if result := j.lines.Redact(r, line); result.Out != nil {
			j.labels = j.labels[:0]
			for _, match := range result.Matches {
				j.labels = addLabel(j.labels, match.Label)
			}
			visit(change{start, start + len(line), result.Out, j.labels, result.Errors > 0})
		}
	}
}

// maxLineLabels bounds the report on one line, and so the search for repeats.
const maxLineLabels = 100

func addLabel(labels []string, label string) []string {
	if len(labels) == maxLineLabels || slices.Contains(labels, label) {
		return labels
	}
	return append(labels, label)
}
