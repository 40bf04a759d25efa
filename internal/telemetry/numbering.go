package telemetry

import (
	"hash/maphash"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/tinylib/msgp/msgp"
)

const (
	generationTime = time.Hour
	maxRemembered  = 1 << 18 // in a generation
)

// processNumbers outlives the host's hot reload, as every Go global does.
var processNumbers numbering

// A numbering gives _2, _3 and so on to names that redaction made equal.
//
// It remembers them, because an SDK lists its series in any order, and a counter that swapped
// places with another from one export to the next would seem to jump. The order is that of first
// sight, since any order of the old texts would tell something about them.
type numbering struct {
	lock sync.Mutex
	// What was not asked for in a whole generation is forgotten.
	current, previous map[numberKey]int
	started           time.Time
}

// A numberKey holds hashes of a name after and before redaction.
// With no before, it leads to the highest number that the name has given.
type numberKey struct{ after, before uint64 }

var nameSeed = maphash.MakeSeed()

// A rewrittenName is what identifies a family or a series.
type rewrittenName struct {
	before []byte
	parts  []value
	last   value // the last part that was edited, which takes the number
}

// keepApart edits names so that those which differed still do, also from the taken ones.
func (n *numbering) keepApart(p *projection, context []byte, names []rewrittenName, taken map[string]bool) {
	if len(names) == 0 {
		return
	}
	n.lock.Lock()
	defer n.lock.Unlock()
	n.age(time.Now())
	given := map[numberKey]int{} // in this payload, which holds even when the memory is full
	recall := func(key numberKey) int { return max(given[key], n.current[key], n.previous[key]) }
	for _, name := range names {
		key := numberKey{maphash.Bytes(nameSeed, slices.Concat(context, []byte(p.join(name.parts)))), maphash.Bytes(nameSeed, name.before)}
		highestKey := numberKey{after: key.after}
		text := unpackText(p.final(name.last))
		number, highest := recall(key), recall(highestKey)
		for {
			if number == 0 {
				highest++
				number = highest
			}
			p.edits[name.last.index] = numbered(text, number)
			if !taken[p.join(name.parts)] {
				break
			}
			number = 0
		}
		given[key], given[highestKey] = number, highest
		if _, known := n.current[key]; known || len(n.current) < maxRemembered {
			n.current[key], n.current[highestKey] = number, highest
		}
	}
}

func (n *numbering) age(now time.Time) {
	if now.Sub(n.started) >= generationTime {
		n.current, n.previous, n.started = map[numberKey]int{}, n.current, now
	}
}

func numbered(text []byte, number int) []byte {
	if number == 1 {
		return msgp.AppendStringFromBytes(nil, text)
	}
	suffix := "_" + strconv.Itoa(number)
	if len(text) <= maxMetricText {
		text = cut(text, maxMetricText-len(suffix))
	}
	return msgp.AppendString(nil, string(text)+suffix)
}
