// Package stage puts together one running instance: its secrets, the redactor
// built from them, and the record walker. The filter, the output and the
// command line each open one.
package stage

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/kube"
	"github.com/flb-redact/flb-redact/internal/options"
	"github.com/flb-redact/flb-redact/internal/record"
	"github.com/flb-redact/flb-redact/registry"
)

// Config is what a Stage needs besides the options.
type Config struct {
	Log   *slog.Logger // nil for no messages
	Watch bool         // follow the sources until Close
	// Memory is the instance's name. If set, the values of earlier instances with
	// that name, or with the same sources, stay redacted as old values.
	Memory string
	// NeverReplays says that no batch comes twice, as one does to an output after a failed delivery.
	NeverReplays bool
}

// SourceStatus is the health of one source.
type SourceStatus = registry.SourceStatus

// Entry says where a name comes from.
type Entry = registry.Entry

// A Stage is safe for concurrent use.
type Stage struct {
	registry *registry.Registry
	cluster  *kube.Cluster // nil without secrets_kubernetes
	walker   *record.Walker
	redactor atomic.Pointer[engine.Redactor]
	sources  atomic.Pointer[[]SourceStatus]
	memory   string
	messages messages

	takesFields bool // redact_fields names some

	stopWatching context.CancelFunc
	watching     sync.WaitGroup
	closing      sync.Once
}

// Open reads the sources, rule files and key files, and builds the first redactor.
func Open(settings options.Settings, config Config) (*Stage, error) {
	collectPredecessors()
	s := &Stage{memory: config.Memory, messages: messages{log: cmp.Or(config.Log, slog.New(slog.DiscardHandler))}}
	redacting, walking, err := load(settings, s.messages.log)
	if err != nil {
		return nil, err
	}
	walking.NeverReplays, s.takesFields = config.NeverReplays, len(settings.RedactFields) > 0
	if s.walker, err = record.NewWalker(walking); err != nil {
		return nil, err
	}
	if err = s.openSources(settings); err != nil {
		return nil, err
	}
	defer frugally(len(s.registry.Secrets()))()
	processMemory.bequeath(s.memory, s.registry)
	redactor, err := engine.New(s.registry.Secrets(), redacting)
	if err != nil {
		s.cluster.Close()
		return nil, err
	}
	s.redactor.Store(redactor)
	s.sources.Store(new(s.registry.Sources()))
	processMemory.join(s.memory, s.registry)
	processStreams.join(s.memory, s.walker.Streams())
	s.logNotes()
	s.messages.problems(s.registry.Faults(), time.Now())

	ctx, cancel := context.WithCancel(context.Background())
	s.stopWatching = cancel
	if config.Watch {
		s.watching.Go(func() { s.watch(ctx, settings.RefreshInterval) })
	}
	return s, nil
}

// Close returns once nothing of the Stage is running. Its redactor and walker stay usable.
func (s *Stage) Close() {
	s.closing.Do(func() {
		s.stopWatching()
		s.watching.Wait()
		s.cluster.Close()
		processMemory.leave(s.memory, s.registry)
		processStreams.leave(s.walker.Streams())
	})
}

// Redactor returns the newest redactor. Call it once a batch. For a text that is no record,
// such as a file's name or a message, call its WithoutDryRun.
func (s *Stage) Redactor() *engine.Redactor { return s.redactor.Load() }

// Walker returns the record walker.
func (s *Stage) Walker() *record.Walker { return s.walker }

// Sources returns the health of each source, with no lock or allocation. Do not change the slice.
// A reading shows here only once its values are redacted, so that an operator can wait for it.
func (s *Stage) Sources() []SourceStatus { return *s.sources.Load() }

// RedactsNothing reports that there is no source of secrets, no rule and no field to replace.
func (s *Stage) RedactsNothing() bool {
	return len(s.Sources()) == 0 && len(s.Redactor().Rules()) == 0 && !s.takesFields
}

// Entries lists the names that the sources give now.
func (s *Stage) Entries() []Entry { return s.registry.Entries() }

// Refused lists the entries that are left out because of [registry.ErrHoldsLabel].
func (s *Stage) Refused() []Entry { return s.registry.Refused() }
