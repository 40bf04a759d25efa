package main

import (
	"slices"
	"sync"
	"time"

	"github.com/flb-redact/flb-redact/internal/options"
	"github.com/flb-redact/flb-redact/internal/stage"
)

// The host checks no processor or output before it stops the old pipeline, and
// exits if one then fails to start. So a stopped one's stage waits a moment for a
// successor with the very same options, in case a source cannot be read just then.
// Other options get no such help: they may name secrets that the old stage lacks.
const handoverTime = 10 * time.Second

var stopped struct {
	sync.Mutex
	instances []*instance
}

// takeStopped returns nil if none matches.
func takeStopped(matches func(*instance) bool) *instance {
	stopped.Lock()
	defer stopped.Unlock()
	i := slices.IndexFunc(stopped.instances, matches)
	if i < 0 {
		return nil
	}
	in := stopped.instances[i]
	stopped.instances = slices.Delete(stopped.instances, i, i+1)
	return in
}

func (in *instance) openStage(settings options.Settings) (err error) {
	old := takeStopped(func(old *instance) bool { return old.kind == in.kind && slices.Equal(old.options, in.options) })
	if old != nil {
		old.expiry.Stop()
	}
	in.stage, err = stage.Open(settings, stage.Config{
		Log: in.log.Logger, Watch: true, Memory: string(in.kind) + " " + in.name, NeverReplays: in.kind == filterKind,
	})
	switch {
	case old == nil:
		return err
	case err == nil:
		old.stage.Close()
	default:
		in.log.Error(err.Error() + "; going on as before the reload, with the last good values")
		in.stage, in.log = old.stage, old.log
	}
	return nil
}

func (in *instance) releaseStage() {
	if in.kind == filterKind {
		in.stage.Close()
		return
	}
	stopped.Lock()
	defer stopped.Unlock()
	stopped.instances = append(stopped.instances, in)
	in.expiry = time.AfterFunc(handoverTime, func() {
		if takeStopped(func(other *instance) bool { return other == in }) != nil {
			in.stage.Close()
		}
	})
}
