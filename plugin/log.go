package main

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/flb-redact/flb-redact/internal/display"
)

const (
	quietPeriod = time.Minute // for a warning or an error that was just printed
	maxMessages = 1000        // waiting, and remembered
)

// A connection's own port would make each retry's message a new one.
var localPort = regexp.MustCompile(`:\d+->`)

// A hostLog takes messages from any goroutine, and keeps them until flush.
type hostLog struct {
	*slog.Logger

	lock    sync.Mutex
	waiting []message
	recent  map[string]repeats
}

type message struct {
	level slog.Level
	text  string
}

type repeats struct {
	printed  time.Time
	heldBack int
}

func newHostLog(v view) *hostLog {
	l := &hostLog{recent: map[string]repeats{}}
	l.Logger = slog.New(logHandler{log: l, level: v.level, prefix: fmt.Sprintf("[%s:redact:%s] ", v.kind, v.name)})
	return l
}

func (l *hostLog) add(at time.Time, m message) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if len(l.waiting) == maxMessages {
		return
	}
	if m.level >= slog.LevelWarn {
		key := localPort.ReplaceAllString(m.text, "")
		last, seen := l.recent[key]
		if seen && at.Sub(last.printed) < quietPeriod {
			l.recent[key] = repeats{last.printed, last.heldBack + 1}
			return
		}
		if last.heldBack > 0 {
			m.text += fmt.Sprintf(" (%d more since it was last shown)", last.heldBack)
		}
		if len(l.recent) == maxMessages {
			maps.DeleteFunc(l.recent, func(_ string, r repeats) bool { return at.Sub(r.printed) >= quietPeriod })
		}
		if len(l.recent) < maxMessages {
			l.recent[key] = repeats{printed: at}
		}
	}
	l.waiting = append(l.waiting, m)
}

func (l *hostLog) flush(show func(slog.Level, string)) {
	l.lock.Lock()
	waiting := l.waiting
	l.waiting = nil
	l.lock.Unlock()
	for _, m := range waiting {
		show(m.level, m.text)
	}
}

// A logHandler writes a record as one line, in the manner of the host's own plugins.
type logHandler struct {
	log    *hostLog
	level  slog.Level
	prefix string
	attrs  []slog.Attr
}

func (h logHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= h.level }

func (h logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.attrs = slices.Concat(h.attrs, attrs)
	return h
}

func (h logHandler) WithGroup(name string) slog.Handler {
	h.prefix += name + ": "
	return h
}

func (h logHandler) Handle(_ context.Context, r slog.Record) error {
	text := h.prefix + r.Message
	for _, attr := range slices.AppendSeq(slices.Clone(h.attrs), r.Attrs) {
		text += " " + attr.Key + "=" + attr.Value.Resolve().String()
	}
	h.log.add(r.Time, message{r.Level, display.Printable(text)})
	return nil
}
