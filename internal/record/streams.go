package record

import (
	"hash/maphash"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/flb-redact/flb-redact/internal/engine"
)

// Past these, the one that has waited longest is forgotten.
const (
	maxStreamTags = 1024
	maxReplays    = 8192
)

// Streams keeps, between batches, what each tag's lines have left open. It is safe for concurrent use.
//
// The host gives an output, or an output's processor, the same batch again after a failed delivery, and does not
// say so. So each batch that starts with something open is remembered, with what that was.
type Streams struct {
	neverReplays bool
	inUse        atomic.Bool // open streams are rare, so most batches take no lock
	mu           sync.Mutex
	byTag        *simplelru.LRU[string, *engine.Stream]
	byBatch      *simplelru.LRU[uint64, *engine.Stream]
}

var batchSeed = maphash.MakeSeed()

// batchID reads both ends of a batch, which hold its first and last record's time or text.
func batchID(tag, batch []byte) uint64 {
	const enough = 512
	ends := min(len(batch), enough)
	return maphash.Comparable(batchSeed, [...]uint64{
		maphash.Bytes(batchSeed, tag), maphash.Bytes(batchSeed, batch[:ends]), maphash.Bytes(batchSeed, batch[len(batch)-ends:]), uint64(len(batch)),
	})
}

// begin sets a stream to how a batch must find it, and reports whether the batch has come before.
func (s *Streams) begin(stream *engine.Stream, tag, batch []byte) (isReplay bool) {
	stream.Set(&engine.Stream{})
	if !s.inUse.Load() {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	open, isOpen := s.byTag.Peek(string(tag))
	if !s.neverReplays {
		id := batchID(tag, batch)
		if before, isReplay := s.byBatch.Get(id); isReplay {
			stream.Set(before)
			return true
		}
		if isOpen {
			s.byBatch.Add(id, open)
		}
	}
	if isOpen {
		stream.Set(open)
	}
	return false
}

// end keeps what a batch has left open. The streams that are kept are never changed.
func (s *Streams) end(stream *engine.Stream, tag []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.allocate(); stream.Idle() {
		s.byTag.Remove(string(tag))
		return
	}
	kept := new(engine.Stream)
	kept.Set(stream)
	s.byTag.Add(string(tag), kept)
}

func (s *Streams) allocate() {
	if !s.inUse.Load() {
		// Only a size that is not positive is an error.
		s.byTag, _ = simplelru.NewLRU[string, *engine.Stream](maxStreamTags, nil)
		s.byBatch, _ = simplelru.NewLRU[uint64, *engine.Stream](maxReplays, nil)
		s.inUse.Store(true)
	}
}

// Adopt takes over what is open in another instance's streams, as at a hot reload. No batch may be using s yet.
func (s *Streams) Adopt(other *Streams) {
	if !other.inUse.Load() {
		return
	}
	other.mu.Lock()
	defer other.mu.Unlock()
	s.allocate()
	adopt(s.byTag, other.byTag)
	adopt(s.byBatch, other.byBatch)
}

func adopt[K comparable](heir, from *simplelru.LRU[K, *engine.Stream]) {
	for _, key := range from.Keys() {
		joined := new(engine.Stream)
		if own, ok := heir.Peek(key); ok {
			joined.Set(own)
		}
		stream, _ := from.Peek(key)
		joined.Adopt(stream)
		heir.Add(key, joined)
	}
}
