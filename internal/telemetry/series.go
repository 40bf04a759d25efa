package telemetry

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"

	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/record"
)

// settle keeps apart what the labels made equal, and leaves no hash of an old text.
func (m *metrics) settle(p *projection, result *record.Result) {
	result.Records, result.Redacted = 0, 0
	for _, f := range m.families {
		result.Records += f.points.node().size
	}
	if len(p.edits) == 0 {
		return
	}
	var context []byte
	for _, attributes := range m.context {
		context = append(context, attributes.packed()...)
	}
	m.keepNamesApart(p, context)
	for _, f := range m.families {
		changed := m.keepSeriesApart(p, f, slices.Concat(context, f.name))
		if p.isEdited(f.opts.get("name")) {
			f.rename(p)
			changed = slices.Collect(f.points.elements())
		}
		f.rehash(p, changed)
		result.Redacted += len(changed)
	}
}

func (m *metrics) keepNamesApart(p *projection, context []byte) {
	var rewritten []rewrittenName
	taken := map[string]bool{}
	for _, f := range m.families {
		if name := f.opts.get("name"); p.isEdited(name) {
			rewritten = append(rewritten, rewrittenName{before: f.name, parts: []value{name}, last: name})
		} else {
			taken[string(msgp.AppendStringFromBytes(nil, f.name))] = true
		}
	}
	m.numbers.keepApart(p, context, rewritten, taken)
}

// keepSeriesApart returns the points whose labels changed.
func (m *metrics) keepSeriesApart(p *projection, f family, context []byte) (changed []value) {
	var rewritten []rewrittenName
	var untouched []value
	for point := range f.points.elements() {
		labels := point.get("labels")
		var last value
		for label := range labels.elements() {
			if p.isEdited(label) {
				last = label
			}
		}
		if last.tree == nil {
			untouched = append(untouched, labels)
			continue
		}
		changed = append(changed, point)
		rewritten = append(rewritten, rewrittenName{labels.packed(), slices.Collect(labels.elements()), last})
	}
	if len(changed) > 0 {
		taken := map[string]bool{}
		for _, labels := range untouched {
			taken[p.join(slices.Collect(labels.elements()))] = true
		}
		m.numbers.keepApart(p, context, rewritten, taken)
	}
	return changed
}

func (p *projection) join(parts []value) string {
	var joined []byte
	for _, part := range parts {
		joined = append(joined, p.final(part)...)
	}
	return string(joined)
}

// rename follows the new name, which is a full one.
func (f *family) rename(p *projection) {
	for _, part := range []value{f.opts.get("ns"), f.opts.get("ss")} {
		if part.isText() {
			p.edits[part.index] = msgp.AppendString(nil, "")
		}
	}
	if f.filedName.isText() {
		p.edits[f.filedName.index] = p.final(f.opts.get("name"))
	}
}

// rehash replaces each changed point's hash, which is of its old name and labels and would confirm a guess.
// The host files a point's exemplars under "HASH:TIME", so those keys follow.
func (f *family) rehash(p *projection, changed []value) {
	hashes := map[uint64]uint64{}
	for _, point := range changed {
		if old := hashOf(point); old != 0 {
			sum := fnv.New64a()
			_, _ = sum.Write([]byte(p.join(slices.AppendSeq([]value{f.opts.get("name")}, point.get("labels").elements()))))
			hashes[old] = sum.Sum64()
		}
	}
	if len(hashes) == 0 {
		return
	}
	for point := range f.points.elements() {
		if hash, ok := hashes[hashOf(point)]; ok {
			p.edits[point.get("hash").index] = msgp.AppendUint64(nil, hash)
		}
	}
	for key := range f.filed.get("datapoints").members() {
		hex, time, _ := bytes.Cut(key.text(), []byte(":"))
		old, _ := strconv.ParseUint(string(hex), 16, 64)
		if hash, ok := hashes[old]; ok {
			p.edits[key.index] = msgp.AppendString(nil, fmt.Sprintf("%x:%s", hash, time))
		}
	}
}

func hashOf(point value) uint64 {
	hash, _, _ := msgp.ReadUint64Bytes(point.get("hash").packed())
	return hash
}
