package stage

import (
	"maps"
	"sync"
	"time"

	"github.com/flb-redact/flb-redact/internal/record"
)

// processStreams hands what is open, such as a private key that has begun, from instances to those that replace
// them. A hot reload may rename and renumber instances, so each takes over from all.
var processStreams = streamMemory{closedAt: map[*record.Streams]time.Time{}}

// streamsOutlive is far longer than a hot reload takes.
const streamsOutlive = time.Minute

type streamMemory struct {
	mu sync.Mutex
	// closedAt is zero for an instance that is not closed.
	closedAt map[*record.Streams]time.Time
}

func (m *streamMemory) join(instance string, heir *record.Streams) {
	if instance == "" {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.closedAt, func(_ *record.Streams, at time.Time) bool { return !at.IsZero() && time.Since(at) > streamsOutlive })
	for other := range m.closedAt {
		heir.Adopt(other)
	}
	m.closedAt[heir] = time.Time{}
}

func (m *streamMemory) leave(streams *record.Streams) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, joined := m.closedAt[streams]; joined {
		m.closedAt[streams] = time.Now()
	}
}
