package deliver

import (
	"bytes"

	"github.com/tinylib/msgp/msgp"
)

// Fluent Bit's forward input refuses a message over 6 MB, however often it is
// sent, and labels and audit fields can make a batch several times larger.
const maxChunkBytes = 1 << 20

// A group's markers are entries whose time is -1 and -2 seconds.
var (
	groupStart = []byte("\x92\x92\xd7\x00\xff\xff\xff\xff")
	groupEnd   = []byte("\x92\x92\xd7\x00\xff\xff\xff\xfe")
	endMarker  = []byte("\x92\x92\xd7\x00\xff\xff\xff\xfe\x00\x00\x00\x00\x80\x80")
)

// A chunk is the entries of one Forward message.
type chunk struct {
	entries     []byte
	count       int
	hasMetadata bool // some entry is [[time, metadata], body]
}

func (c *chunk) add(entry []byte) {
	c.entries = append(c.entries, entry...)
	c.count++
	c.hasMetadata = c.hasMetadata || msgp.NextType(entry[1:]) == msgp.ArrayType
}

// split cuts a batch between records into chunks of about limit bytes. A group
// that is cut is closed and opened again, so each record keeps its resource.
func split(batch []byte, limit int) []chunk {
	var chunks []chunk
	var next chunk
	var openGroup []byte
	holdsRecord := false
	for len(batch) > 0 {
		var entry []byte
		entry, batch = cutValue(batch)
		starts, ends := bytes.HasPrefix(entry, groupStart), bytes.HasPrefix(entry, groupEnd)
		if holdsRecord && !ends && len(next.entries)+len(entry) > limit {
			if openGroup != nil {
				next.add(endMarker)
			}
			chunks, next, holdsRecord = append(chunks, next), chunk{}, false
			if openGroup != nil {
				next.add(openGroup)
			}
		}
		next.add(entry)
		switch {
		case starts:
			openGroup = entry
		case ends:
			openGroup = nil
		default:
			holdsRecord = true
		}
	}
	if next.count > 0 {
		chunks = append(chunks, next)
	}
	return chunks
}
