package record

import (
	"hash/maphash"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/flb-redact/flb-redact/internal/engine"
)

// Past these, the stream that has waited longest is forgotten.
const (
	maxStreamTags    = 1024
	maxStreamsPerTag = 32
	maxStreamWait    = 100_000 // records of its tag that lack its field
)

var fieldSeed = maphash.MakeSeed()

// fieldStream is a private key that one field has begun and not yet ended.
type fieldStream struct {
	field  uint64
	stream engine.Stream
	waited int // records since the batch that last had the field
}

// fieldID leaves out indexes, so that the elements of an array of lines share a stream.
func (p *pass) fieldID() uint64 {
	p.field = p.path.accessor(p.field, false)
	return maphash.Bytes(fieldSeed, p.field)
}

// openStream returns the current field's stream, or nil if that is idle.
func (p *pass) openStream() *engine.Stream {
	if len(p.streams) == 0 {
		return nil
	}
	field := p.fieldID()
	for i := range p.streams {
		if s := &p.streams[i]; s.field == field {
			s.waited = -p.result.Records
			return &s.stream
		}
	}
	return nil
}

// keepStream files the stream that the current field has just used, or forgets it if it is idle.
func (p *pass) keepStream(used *engine.Stream) {
	switch isNew := used == &p.stream; {
	case !isNew && used.Idle():
		p.streams = slices.DeleteFunc(p.streams, func(s fieldStream) bool { return s.stream.Idle() })
	case isNew && !used.Idle():
		if len(p.streams) == maxStreamsPerTag {
			p.streams = slices.Delete(p.streams, 0, 1)
		}
		p.streams = append(p.streams, fieldStream{p.fieldID(), p.stream, -p.result.Records})
		p.stream = engine.Stream{}
	}
}

// ageStreams ends a batch of so many records.
func ageStreams(streams []fieldStream, records int) []fieldStream {
	for i := range streams {
		streams[i].waited += records
	}
	return slices.DeleteFunc(streams, func(s fieldStream) bool { return s.waited > maxStreamWait })
}

// streamStore keeps open streams between batches. They are rare, so a writer copies the map
// and readers take no lock.
type streamStore struct {
	byTag   atomic.Pointer[map[string]tagStreams]
	writing sync.Mutex
	writes  uint64
}

type tagStreams struct {
	streams []fieldStream
	written uint64
}

func (s *streamStore) load(dst []fieldStream, tag []byte) []fieldStream {
	if byTag := s.byTag.Load(); byTag != nil {
		return append(dst, (*byTag)[string(tag)].streams...)
	}
	return dst
}

func (s *streamStore) store(tag []byte, streams []fieldStream) {
	s.writing.Lock()
	defer s.writing.Unlock()
	byTag := map[string]tagStreams{}
	if old := s.byTag.Load(); old != nil {
		byTag = maps.Clone(*old)
	}
	delete(byTag, string(tag))
	if len(streams) > 0 {
		if len(byTag) == maxStreamTags {
			delete(byTag, stalestTag(byTag))
		}
		s.writes++
		byTag[string(tag)] = tagStreams{slices.Clone(streams), s.writes}
	}
	s.byTag.Store(&byTag)
}

func stalestTag(byTag map[string]tagStreams) (stalest string) {
	earliest := ^uint64(0)
	for tag, t := range byTag {
		if t.written < earliest {
			stalest, earliest = tag, t.written
		}
	}
	return stalest
}
