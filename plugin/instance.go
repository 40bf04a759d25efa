package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flb-redact/flb-redact/internal/deliver"
	"github.com/flb-redact/flb-redact/internal/options"
	"github.com/flb-redact/flb-redact/internal/record"
	"github.com/flb-redact/flb-redact/internal/stage"
	"github.com/flb-redact/flb-redact/internal/version"
)

// An instance is one running filter, processor or output.
type instance struct {
	view
	log         *hostLog
	metrics     *metrics
	stage       *stage.Stage
	destination deliver.Destination // an output's
	stopWaiting func()              // for the end of the host's grace

	// A threaded input's timer may fire while the engine stops the instance.
	lifetime sync.Mutex
	stopped  bool
	expiry   *time.Timer // of the handover
}

func (v view) settings() (options.Settings, error) {
	if v.kind == outputKind {
		return options.Parse(options.Output, v.options)
	}
	// The host acts on "active", and leaves it in the list.
	return options.Parse(options.Filter, slices.DeleteFunc(slices.Clone(v.options), isActiveOption))
}

// check loads all that the options name, and keeps nothing.
func check(v view) error {
	settings, err := v.settings()
	if err != nil {
		return err
	}
	s, err := stage.Open(settings, stage.Config{})
	if err == nil {
		s.Close()
	}
	return err
}

// start returns the new instance's id, or 0 once it has said why there is none.
func start(v view, viewErr error) (id uintptr) {
	v.name = running.freeName(v.name)
	attempt(v, viewErr, func(log *hostLog) error {
		in := &instance{view: v, log: log}
		if err := in.open(); err != nil {
			return err
		}
		added := running.add(in)
		if !startTicks(added) {
			stop(added)
			return errors.New("could not start a timer")
		}
		log.Info("started", "version", version.Version, "secrets", len(in.stage.Entries()), "rules", len(in.stage.Redactor().Rules()))
		if v.warning != "" {
			log.Warn(v.warning)
		}
		in.tick()
		id = added
		return nil
	})
	return id
}

// attempt runs a step of start-up unless the host was refused, and prints what came of it.
func attempt(v view, viewErr error, step func(*hostLog) error) (ok bool) {
	log := newHostLog(v)
	defer log.flush(printToHost)
	defer func() {
		if recover() != nil {
			log.Error("internal fault at start-up", "at", faultSite())
		}
	}()
	err := viewErr
	if err == nil {
		err = step(log)
	}
	if err != nil {
		log.Error(err.Error())
	}
	return err == nil
}

func (in *instance) open() error {
	settings, err := in.settings()
	if err != nil {
		return err
	}
	if in.metrics, err = newMetrics(in.registry, in.name, settings.MetricsBy); err != nil {
		return err
	}
	if in.kind == outputKind {
		config := deliver.Config{Log: in.log.Logger}
		config.GraceOver, in.stopWaiting = watchGrace(in.grace)
		in.destination, err = deliver.Open(settings, config)
	}
	if err == nil {
		err = in.openStage(settings)
	}
	if err != nil {
		in.closeDestination()
	}
	return err
}

func (in *instance) walk(tag, batch []byte, use func(record.Result)) {
	in.stage.Walker().Batch(in.stage.Redactor(), tag, batch, use)
}

// survive is deferred around a batch. The walker outlives its own faults, so this is the last resort.
func (in *instance) survive() {
	if recover() != nil {
		in.metrics.count(record.Result{Errors: 1})
		in.log.Error("internal fault, so a batch was dropped", "at", faultSite())
	}
}

// faultSite says where a panic began. Its value is never shown, since it may quote a secret.
func faultSite() string {
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s:%d", frame.File, frame.Line)
		}
	}
}

func (in *instance) tick() {
	in.lifetime.Lock()
	defer in.lifetime.Unlock()
	if !in.stopped {
		in.metrics.publish(in.stage)
		in.log.flush(printToHost)
	}
}

func stop(id uintptr) {
	in := running.remove(id)
	if in == nil {
		return
	}
	in.lifetime.Lock()
	defer in.lifetime.Unlock()
	in.stopped = true
	in.closeDestination()
	in.releaseStage()
	in.log.flush(printToHost)
}

func (in *instance) closeDestination() {
	if in.stopWaiting != nil {
		in.stopWaiting()
	}
	if in.destination == nil {
		return
	}
	if err := in.destination.Close(); err != nil {
		in.log.Warn("could not close the destination", "error", err)
	}
}
