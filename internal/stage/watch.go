package stage

import (
	"context"
	"fmt"
	"time"

	"github.com/flb-redact/flb-redact/registry"
)

const pauseAfterFault = time.Second

// watch swaps in a new redactor whenever the secrets change, until ctx is done.
func (s *Stage) watch(ctx context.Context, interval time.Duration) {
	behind := false // the redactor lacks a change
	for {
		s.surviveFault(func() {
			s.registry.Watch(ctx, interval, func(update registry.Update) {
				behind = behind || update.Changed
				problems := update.Errors
				if behind {
					err := s.rebuild()
					if behind = err != nil; behind {
						problems = append(problems, err)
					}
				}
				if !behind {
					s.sources.Store(new(s.registry.Sources()))
				}
				s.messages.problems(problems, time.Now())
				s.messages.warnings(s.refusals(), time.Now())
			})
		})
		behind = true
		select {
		case <-ctx.Done():
			return
		case <-time.After(pauseAfterFault):
		}
	}
}

// surviveFault keeps a panic from ending Fluent Bit. Its value may hold a secret, so only the type is logged.
func (s *Stage) surviveFault(run func()) {
	defer func() {
		if fault := recover(); fault != nil {
			s.messages.problems([]error{fmt.Errorf("internal fault (%T) while reloading secrets", fault)}, time.Now())
		}
	}()
	run()
}

func (s *Stage) rebuild() error {
	secrets := s.registry.Secrets()
	defer frugally(len(secrets))()
	next, err := s.Redactor().Derive(secrets)
	if err != nil {
		return fmt.Errorf("the changed secrets cannot be used: %w", err)
	}
	s.redactor.Store(next)
	s.messages.log.Info(fmt.Sprintf("secrets reloaded: %d values, old ones included", len(secrets)))
	s.logNotes()
	return nil
}
