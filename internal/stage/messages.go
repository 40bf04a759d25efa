package stage

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/flb-redact/flb-redact/registry"
)

const (
	remindAfter = 10 * time.Minute
	listedNames = 20
)

// messages logs what is new and holds back what is not. Open uses it, and then the watcher alone.
type messages struct {
	log      *slog.Logger
	notes    []string
	refusals map[string]time.Time // when each was last logged
	failures map[string]time.Time
}

// fresh logs the lines that were not logged lately, and returns when each of lines last was.
func fresh(logged map[string]time.Time, lines []string, now time.Time, log func(line string)) map[string]time.Time {
	next := make(map[string]time.Time, len(lines))
	for _, line := range lines {
		last, ok := logged[line]
		if !ok || now.Sub(last) >= remindAfter {
			log(line)
			last = now
		}
		next[line] = last
	}
	return next
}

func (m *messages) problems(errs []error, now time.Time) {
	if len(errs) == 0 && len(m.failures) > 0 {
		m.log.Info("all sources of secrets are in order again")
	}
	lines := make([]string, len(errs))
	for i, err := range errs {
		lines[i] = err.Error()
	}
	m.failures = fresh(m.failures, lines, now, func(line string) {
		m.log.Error(line + "; the last good values stay redacted")
	})
}

func (m *messages) warnings(lines []string, now time.Time) {
	m.refusals = fresh(m.refusals, lines, now, func(line string) { m.log.Warn(line) })
}

// logNotes logs each note once, for as long as it holds.
func (s *Stage) logNotes() {
	notes := slices.Clone(s.Redactor().Notes())
	if s.Redactor().IsDryRun() {
		notes = slices.Insert(notes, 0, "this is a dry run: nothing is redacted, and what is found stays in the output")
	}
	if names := s.registry.Ambiguous(); len(names) > 0 {
		notes = append(notes, "these names have more than one value, and so one label for different secrets: "+some(names)+
			"; give their sources a prefix, as in orders=/run/secrets/orders")
	}
	if names := s.registry.Empty(); len(names) > 0 {
		notes = append(notes, "no Secret is selected in "+some(names)+
			"; check the namespace and the selector, or list it in secrets_optional if that is expected")
	}
	if s.RedactsNothing() {
		notes = append(notes, "there is no source of secrets and no rule, so nothing is redacted")
	}
	for _, note := range notes {
		if !slices.Contains(s.messages.notes, note) {
			s.messages.log.Warn(note)
		}
	}
	s.messages.notes = notes
	s.messages.warnings(s.refusals(), time.Now())
}

func (s *Stage) refusals() []string {
	refused := s.Refused()
	var lines []string
	for _, entry := range refused[:min(len(refused), listedNames)] {
		lines = append(lines, fmt.Sprintf("%s: %s is refused: %v", entry.Place, entry.Name, registry.ErrHoldsLabel))
	}
	if more := len(refused) - listedNames; more > 0 {
		lines = append(lines, fmt.Sprintf("%d more entries are refused; flb-redact check lists them", more))
	}
	return lines
}

func some(names []string) string {
	if more := len(names) - listedNames; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:listedNames], ", "), more)
	}
	return strings.Join(names, ", ")
}
