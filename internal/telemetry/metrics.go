package telemetry

import (
	"bytes"
	"slices"

	"github.com/tinylib/msgp/msgp"
)

// Before 5.0, the host's decoder takes no longer name or label.
const maxMetricText = 1024

// The names of the types of metric, by their numbers.
var metricTypes = []string{"counter", "gauge", "histogram", "summary", "untyped", "exp_histogram"}

// metrics shows the resource and the scope as a group. Each family is a record of it, and so is each point.
type metrics struct {
	numbers  *numbering
	families []family
	context  []value // the resource's and the scope's attributes
}

// A family is the series of one name.
type family struct {
	opts, labelNames, points value
	name                     []byte // in full
	// What OTLP says beyond the host's own model, such as exemplars, is filed under the family's name.
	filedName, filed value
}

func (m *metrics) show(p *projection, root value) error {
	p.maxText = maxMetricText
	meta, families := root.get("meta"), root.get("metrics")
	if families.kind() != msgp.ArrayType || root.node().size != 2 {
		return errUnknownShape
	}
	external := meta.get("external")
	m.context = []value{external.get("resource").get("attributes"), external.get("scope").get("attributes")}
	showContext(p, meta)

	filed := fileByName(external.get("otlp").get("metrics"))
	filedAs := make(map[filingKey]value, len(filed))
	for _, entry := range filed {
		filedAs[entry.filingKey] = entry.name
	}
	owned := map[value]bool{}
	for v := range families.elements() {
		f := readFamily(v)
		if kind, _, _ := msgp.ReadUintBytes(v.get("meta").get("type").packed()); kind < uint(len(metricTypes)) {
			if name, ok := filedAs[filingKey{metricTypes[kind], string(f.name)}]; ok {
				f.filedName, f.filed, owned[name] = name, name.sibling(), true
			}
		}
		f.show(p, v)
		m.families = append(m.families, f)
	}
	for _, entry := range filed {
		showFiled(p, entry.name, owned[entry.name])
	}
	p.endGroup()
	return nil
}

func showContext(p *projection, meta value) {
	external, processing := meta.get("external"), meta.get("processing")
	otlp, staticLabels := external.get("otlp"), processing.get("static_labels")
	p.startGroup()
	group := p.startMap()
	group.showMembers(external, otlp)
	group.showMembers(otlp, otlp.get("metrics"))
	group.showMembers(meta, external, processing)
	group.showMembers(processing, staticLabels)
	group.key("static_labels")
	labels := p.startMap()
	for pair := range staticLabels.elements() {
		labels.grow()
		p.showText(pair.first())
		p.showText(pair.first().sibling())
	}
}

func readFamily(v value) family {
	meta := v.get("meta")
	f := family{opts: meta.get("opts"), labelNames: meta.get("labels"), points: v.get("values")}
	// The host splits a scraped name at its underscores, and so would split a secret in it.
	for _, part := range []string{"ns", "ss"} {
		if text := f.opts.get(part).text(); len(text) > 0 {
			f.name = append(append(f.name, text...), '_')
		}
	}
	f.name = append(f.name, f.opts.get("name").text()...)
	return f
}

// show takes the labels' names from the family's record alone, since all points share them.
func (f *family) show(p *projection, v value) {
	p.startRecord()
	labels := p.startMap()
	for name := range f.labelNames.elements() {
		if name.isText() {
			labels.grow()
			p.showText(name)
			p.batch = msgp.AppendNil(p.batch)
		}
	}
	body := p.startMap()
	if name := f.opts.get("name"); name.isText() {
		body.key("name")
		p.mark(textSlot, name)
		p.batch = msgp.AppendStringFromBytes(p.batch, f.name)
	}
	body.showMembers(f.opts, f.opts.get("ns"), f.opts.get("ss"), f.opts.get("name"))
	body.showMembers(v.get("meta"), f.opts, f.labelNames, v.get("meta").get("buckets"), v.get("meta").get("quantiles"))
	body.showMembers(v, v.get("meta"), f.points)

	names := slices.Collect(f.labelNames.elements())
	for point := range f.points.elements() {
		showPoint(p, point, names)
	}
}

func showPoint(p *projection, point value, names []value) {
	values := point.get("labels")
	p.startRecord()
	labels := p.startMap()
	i := 0
	for label := range values.elements() {
		if label.isText() {
			if i < len(names) && names[i].isText() {
				labels.grow()
				p.copy(names[i])
			} else {
				labels.key("")
			}
			p.showText(label)
		}
		i++
	}
	p.startMap().showMembers(point, values, point.get("histogram"), point.get("exp_histogram"), point.get("summary"))
}

type filingKey struct{ metricType, family string }

type filing struct {
	filingKey
	name value
}

func fileByName(byType value) (all []filing) {
	for metricType, byName := range byType.members() {
		for name := range byName.members() {
			all = append(all, filing{filingKey{string(metricType.text()), string(name.text())}, name})
		}
	}
	return all
}

// showFiled shows the name too where no family has it, as after a processor that drops metrics.
func showFiled(p *projection, name value, owned bool) {
	filed := name.sibling()
	metadata, points := filed.get("metadata"), filed.get("datapoints")
	p.startRecord()
	p.emptyMap()
	body := p.startMap()
	if !owned {
		body.key("name")
		p.showText(name)
	}
	body.key("metadata")
	p.showAttributes(attributesSlot, metadata)
	body.showMembers(filed, metadata, points)
	for _, point := range points.members() {
		// Most points have only numbers and the word for their type, and need no record.
		if bytes.Contains(point.packed(), []byte("attributes")) {
			p.startRecord()
			p.emptyMap()
			p.startMap().showMembers(point, point.get("number_value_case"))
		}
	}
}
