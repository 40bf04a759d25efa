package record

import (
	"crypto/hmac"
	"crypto/sha256"
	"hash"

	"github.com/flb-redact/flb-redact/internal/clean"
	"github.com/flb-redact/flb-redact/internal/engine"
)

// pass is one run of a Walker over a batch or a line. It keeps its buffers from run to run.
type pass struct {
	walker   *Walker
	redactor *engine.Redactor
	mac      hash.Hash // nil without digests
	document
	progress
	cursor  clean.Cursor
	streams []fieldStream
	stream  engine.Stream // for a field that has none open

	out        []byte
	result     Result
	matchIndex map[string]int // into result.Matches

	// The current record.
	current *event
	edits   edits
	path    path
	layout  layout
	names   keyNames
	found   findings // by this pass
	earlier findings // by earlier stages
	matches []LabelCount

	// The current text.
	hits                   []engine.Hit
	redacted, spare, field []byte
	packed                 []byte
}

func newPass(w *Walker, digestKey []byte) *pass {
	p := &pass{walker: w, matchIndex: map[string]int{}}
	if len(digestKey) > 0 {
		p.mac = hmac.New(sha256.New, digestKey)
	}
	return p
}

func (p *pass) begin(r *engine.Redactor, s syntax, data []byte) {
	p.redactor, p.syntax, p.data, p.cursor = r, s, data, clean.NewCursor(r, data)
	if len(p.result.Matches) > 0 {
		clear(p.matchIndex)
	}
	p.out, p.result = p.out[:0], Result{Matches: p.result.Matches[:0]}
}

// release drops every pointer into the batch, whose memory is the host's, and to the Redactor.
func (p *pass) release() {
	p.redactor, p.data, p.cursor, p.progress = nil, nil, clean.Cursor{}, progress{}
	clear(p.path.steps[:cap(p.path.steps)])
}

func (p *pass) beginRecord() {
	p.arena, p.matches, p.names = p.arena[:0], p.matches[:0], keyNames{}
	p.edits.reset()
	p.found.reset()
	p.earlier.reset()
}

// isSuspect reports whether anything in e could match.
func (p *pass) isSuspect(e *event) bool {
	return !p.cursor.Covers(e.start, e.end) || p.matchesUnseen(e)
}

// matchesUnseen reports whether e could have a match that Redactor.Clean does not look for.
func (p *pass) matchesUnseen(e *event) bool {
	return len(p.streams) > 0 || e.numbers && p.redactor.MatchesNumbers()
}

// record leaves in p.edits all that changes in e.
func (p *pass) record(e *event, suspect bool) {
	p.beginRecord()
	p.survey(e)
	if suspect {
		if e.metadata > 0 {
			p.walk(InMetadata, e.metadata)
		}
		p.walk(InBody, e.body)
	}
	p.readAuditFields()
	p.annotate("")
}

// commit adds a finished record to the result.
func (p *pass) commit(isRecord bool) {
	if isRecord && p.found.count > 0 {
		p.result.Redacted++
	}
	for _, match := range p.matches {
		i, known := p.matchIndex[match.Label]
		if !known {
			i = len(p.result.Matches)
			p.matchIndex[match.Label] = i
			p.result.Matches = append(p.result.Matches, LabelCount{Label: match.Label})
		}
		p.result.Matches[i].Count += match.Count
	}
}
