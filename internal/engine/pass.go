package engine

import (
	"crypto/sha256"
	"hash"
	"slices"
	"sync"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/forms"
	"github.com/flb-redact/flb-redact/internal/engine/match"
	"github.com/flb-redact/flb-redact/internal/engine/rules"
	"github.com/flb-redact/flb-redact/internal/engine/scan"
	"github.com/flb-redact/flb-redact/internal/engine/work"
	"github.com/flb-redact/flb-redact/registry"
)

const (
	tooCostly = rulePrefix + "too-costly"
	// maxRounds is generous: ordinary text needs one round that rewrites, and at most one more that finds nothing.
	maxRounds = 8
	// maxPooledText keeps one huge field from pinning its scratch space.
	maxPooledText = 1 << 20
)

// pass is the scratch space for one text.
type pass struct {
	*Redactor
	reader         escape.Reader
	finder         scan.Finder
	matcher        match.Matcher
	ruler          rules.Finder
	input          rules.Input
	stream, replay rules.Stream

	spans    []span
	spare    []span
	keywords []rules.Hit
	labels   labels
	recent   recent
	shifts   []int
	round    []byte
	// unsettled is set if something that did not match, or that a rule read, may read otherwise next to a label.
	unsettled bool

	mac      hash.Hash
	macOwner *lasting
	sum      [sha256.Size]byte
	size     int
}

var passes = sync.Pool{New: func() any { return new(pass) }}

func (r *Redactor) borrow(size int) *pass {
	p := passes.Get().(*pass)
	p.Redactor, p.size, p.reader.Budget = r, size, work.For(size)
	p.matcher.Reset(&p.reader)
	return p
}

func (p *pass) release() {
	if p.size <= maxPooledText {
		p.Redactor, p.reader.Text, p.input.Text, p.input.Key, p.input.Stream = nil, nil, nil, nil, nil
		p.finder.Stop()
		passes.Put(p)
	}
}

// rewrite does rounds of finding and writing until one changes nothing.
// The pass is not given back after a panic, since it may be in any state.
func (r *Redactor) rewrite(dst []byte, hits []Hit, text []byte, first scan.Block, f *Field) ([]byte, []Hit) {
	p := r.borrow(len(text))
	base, earlier := len(dst), len(hits)
	var stream *rules.Stream
	if f.Stream != nil {
		p.stream, stream = f.Stream.rules, &f.Stream.rules
	}
	for round := 0; ; round++ {
		rewrites := p.find(text, first, f, stream)
		if p.reader.Budget.Exhausted() || round == maxRounds || p.unsettled && len(p.spans) > work.MaxMatches(p.size) {
			dst = append(dst[:base], registry.LabelPrefix+tooCostly+"]"...)
			hits = append(hits[:earlier], Hit{Label: tooCostly, End: len(dst) - base})
			break
		}
		if !rewrites {
			hits = p.appendDetections(hits)
		} else {
			if round > 0 {
				p.round = append(p.round[:0], text...)
				text = p.round
			}
			dst, hits = p.write(dst[:base], hits, earlier, text)
		}
		if round > 0 {
			slices.SortFunc(hits[earlier:], func(a, b Hit) int { return a.Start - b.Start })
		}
		if !rewrites || !p.unsettled || f.Number {
			break
		}
		text = dst[base:]
		first = r.index.First(text, scan.WholeText, r.matters)
		if stream != nil {
			stream = p.replayStream()
		}
	}
	p.release()
	return dst, hits
}

// replayStream returns the stream as the first round found it. Only that round moves the caller's on.
func (p *pass) replayStream() *rules.Stream {
	p.replay = p.stream
	return &p.replay
}

// find leaves the text's spans in order, and reports whether any of them rewrites.
func (p *pass) find(text []byte, first scan.Block, f *Field, stream *rules.Stream) bool {
	p.findSecrets(text, first)
	if len(text) <= forms.MaxByOwnName && len(f.Key) > 0 {
		p.findByKey(f.Key)
	}
	p.resolveSecrets()
	p.separate()
	if !f.SkipRules {
		p.paintRules(p.runRules(f.Key, stream))
	}
	firstRewrite := slices.IndexFunc(p.spans, span.rewrites)
	switch {
	case firstRewrite < 0:
		return false
	case f.Number:
		p.spans = append(p.spans[:0], p.spans[firstRewrite])
		p.spans[0].Range = forms.Range{End: len(text)}
	default:
		p.spans = slices.DeleteFunc(p.spans, span.detects) // the next round finds them at their last places
		p.keepJSONWhole()
	}
	return len(p.spans) > 0
}

// runRules returns what the rules find, if there is anything for them to look at.
func (p *pass) runRules(key []byte, stream *rules.Stream) []rules.Match {
	if len(key) == 0 || !p.ruler.WatchesKey(p.rules, key) {
		key = nil
	}
	if len(p.keywords) == 0 && key == nil && !p.seesAll && (stream == nil || stream.Idle()) {
		return nil
	}
	p.unsettled = true
	if len(p.keywords) > 1 {
		slices.SortFunc(p.keywords, func(a, b rules.Hit) int {
			if a.At != b.At {
				return a.At - b.At
			}
			return a.Keyword - b.Keyword
		})
		p.keywords = slices.Compact(p.keywords)
	}
	p.input = rules.Input{
		Text: p.reader.Text, Hits: p.keywords, Opaque: p.opaque(p.input.Opaque[:0]),
		Key: key, Stream: stream, Budget: &p.reader.Budget,
	}
	return p.ruler.Find(p.rules, &p.input)
}
