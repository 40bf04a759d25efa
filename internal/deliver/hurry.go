package deliver

import (
	"context"
	"time"
)

// lastWait is how long a batch may take once the host's grace is over.
const lastWait = time.Second

// hurried gives up on a destination that holds up the host's exit. One that keeps up gets all that is left.
type hurried struct {
	Destination
	graceOver context.Context
}

func (h hurried) Send(tag string, batch []byte) error {
	sent := make(chan struct{})
	defer close(sent)
	defer context.AfterFunc(h.graceOver, func() {
		select {
		case <-sent:
		case <-time.After(lastWait):
			_ = h.Close() // which fails this Send, and each later one at once
		}
	})()
	return h.Destination.Send(tag, batch)
}
