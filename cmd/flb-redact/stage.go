package main

import (
	"context"
	"log/slog"

	"github.com/flb-redact/flb-redact/internal/options"
	"github.com/flb-redact/flb-redact/internal/stage"
)

// Whether a run follows changes to its secrets, as one behind tail -f must.
const (
	watchSources = true
	readOnce     = false
)

func (c *console) openStage(settings options.Settings, watch bool) (*stage.Stage, error) {
	s, err := stage.Open(settings, stage.Config{Log: slog.New(warnings{c}), Watch: watch})
	if err != nil {
		return nil, err
	}
	c.redactor = s.Redactor().WithoutDryRun()
	return s, nil
}

// warnings shows a stage's warnings and errors as plain lines. Its messages have no attributes.
type warnings struct{ console *console }

func (warnings) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
func (w warnings) WithAttrs([]slog.Attr) slog.Handler             { return w }
func (w warnings) WithGroup(string) slog.Handler                  { return w }

func (w warnings) Handle(_ context.Context, r slog.Record) error {
	w.console.warn(r.Message)
	return nil
}
