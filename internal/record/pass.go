package record

import (
	"crypto/hmac"
	"crypto/sha256"
	"hash"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
)

// pass is one run of a Walker over a batch or a line. It keeps its buffers from run to run.
type pass struct {
	walker   *Walker
	redactor *engine.Redactor
	mac      hash.Hash // nil without digests
	document
	progress
	cursor engine.Cursor
	stream engine.Stream

	out                 []byte
	result              Result
	matches, detections counts

	// The current record.
	current  *event
	fields   fields.Record
	searched []engine.Finding
	by       string
	edits    edits
	path     path
	layout   layout
	names    keyNames
	found    auditLists // by this pass
	earlier  auditLists // by earlier stages

	// A text that is no field of it.
	alone         fields.Record
	aloneFound    []engine.Finding
	field, packed []byte
}

func (w *Walker) newPass() *pass {
	p := &pass{walker: w}
	p.fields.Selectors = w.selectors
	if len(w.digestKey) > 0 {
		p.mac = hmac.New(sha256.New, w.digestKey)
	}
	return p
}

func (p *pass) begin(r *engine.Redactor, s syntax, data []byte) {
	p.redactor, p.syntax, p.data, p.cursor = r, s, data, r.NewCursor(data)
	p.matches.reset()
	p.detections.reset()
	p.out, p.result = p.out[:0], Result{}
}

// release drops every pointer into the batch, whose memory is the host's, and to the Redactor.
func (p *pass) release() {
	p.redactor, p.data, p.cursor, p.progress = nil, nil, engine.Cursor{}, progress{}
	clear(p.path.steps[:cap(p.path.steps)])
	clear(p.searched[:cap(p.searched)])
	clear(p.aloneFound[:cap(p.aloneFound)])
	p.fields.Reset()
	p.alone.Reset()
}

func (p *pass) beginRecord() {
	p.arena, p.names, p.by = p.arena[:0], keyNames{}, strings.Repeat(BySeparator, max(0, len(p.walker.countBy)-1))
	p.matches.record, p.detections.record = p.matches.record[:0], p.detections.record[:0]
	p.edits.reset()
	p.found.reset()
	p.earlier.reset()
}

// isCandidate reports whether anything in e could match.
func (p *pass) isCandidate(e *event) bool {
	return !p.cursor.IsQuiet(e.start, e.end) || p.mayMatchUnseen(e)
}

// mayMatchUnseen reports whether e could have a finding that a Cursor does not look for.
func (p *pass) mayMatchUnseen(e *event) bool {
	return !p.stream.Idle() || p.walker.takesFields || p.countsBy(e) || e.holds&byteList != 0 || e.holds&number != 0 && p.redactor.MatchesNumbers()
}

// record leaves in p.edits all that changes in e. It reports false if e has too many fields.
func (p *pass) record(e *event, isCandidate bool) bool {
	p.beginRecord()
	p.survey(e)
	if isCandidate {
		if !p.read(e) {
			return false
		}
		p.searched = p.redactor.Find(p.searched[:0], &p.fields, &p.stream)
		if len(p.searched) > 0 && len(p.walker.countBy) > 0 || p.countsBy(e) {
			p.by = p.countedBy(p.searched)
		}
		p.rewrite(p.searched)
	}
	p.readAuditFields()
	p.annotate("")
	return true
}

// commit adds a finished record to the result.
func (p *pass) commit(isRecord bool) {
	if isRecord && p.found.count > 0 {
		p.result.Redacted++
	}
	p.result.Matches, p.result.Detections = p.matches.commit(p.by), p.detections.commit(p.by)
}
