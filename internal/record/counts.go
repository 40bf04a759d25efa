package record

import (
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
)

// LabelCount is how often one label was found in the records that have the same values for Config.CountBy.
type LabelCount struct {
	Label string
	Count int
	// By is those values, redacted, with BySeparator between them. One that a record lacks is empty.
	By string
}

// BySeparator is in no value of LabelCount.By.
const BySeparator = "\x00"

// counts adds up the findings of a batch. Those of a record join only once it is finished.
type counts struct {
	record, batch []LabelCount
	index         map[LabelCount]int // into batch, with no Count
}

func (c *counts) reset() {
	if len(c.batch) > 0 {
		clear(c.index)
	}
	c.record, c.batch = c.record[:0], c.batch[:0]
}

func (c *counts) add(label string) {
	if last := len(c.record) - 1; last >= 0 && c.record[last].Label == label {
		c.record[last].Count++
	} else {
		c.record = append(c.record, LabelCount{Label: label, Count: 1})
	}
}

func (c *counts) commit(by string) []LabelCount {
	for _, found := range c.record {
		key := LabelCount{Label: found.Label, By: by}
		i, known := c.index[key]
		if !known {
			if i = len(c.batch); c.index == nil {
				c.index = map[LabelCount]int{}
			}
			c.index[key], c.batch = i, append(c.batch, key)
		}
		c.batch[i].Count += found.Count
	}
	c.record = c.record[:0]
	return c.batch
}

// countsBy reports whether e starts a group whose resource may give its records a value for Config.CountBy.
func (p *pass) countsBy(e *event) bool {
	return e.seconds == GroupStart && slices.ContainsFunc(p.walker.countBy, isInResource)
}

// isInResource reports whether a selector names a field of an OpenTelemetry resource, as $resource['attributes']['service.name'] does.
func isInResource(s fields.Selector) bool {
	return Place(s.Root) == InBody && s.Path[0].Key == string(resourceKey)
}

// countedBy returns the current record's values for Config.CountBy. They are shown elsewhere, so
// they are redacted even where the record is not.
func (p *pass) countedBy(findings []engine.Finding) string {
	values := make([]string, len(p.walker.countBy))
	for i, by := range p.walker.countBy {
		p.fields.Visit(by.Root, by.Path, func(node int) {
			n := &p.fields.Nodes[node]
			if values[i] != "" || n.IsContainer() {
				return
			}
			var own []engine.Finding
			if first := slices.IndexFunc(findings, func(f engine.Finding) bool { return int(f.Node) == node }); first >= 0 {
				own, _ = engine.CutNode(findings[first:])
			} else {
				// It is skipped, or clean, or inside a value that is replaced whole.
				own = p.findAlone(n.Text, p.fields.KeyOf(node), fields.Text, n.Flags&fields.Whole, nil)
			}
			value := cutField(p.redacted(n.Text, engine.AsReplaced(slices.Clone(own))))
			values[i] = strings.ReplaceAll(strings.ToValidUTF8(string(value), "\ufffd"), BySeparator, "\ufffd")
		})
		if values[i] == "" && p.groupBy != nil && !p.current.isMarker() && isInResource(by) {
			values[i] = p.groupBy[i]
		}
	}
	if p.current.seconds == GroupStart {
		p.groupBy = values
	}
	return strings.Join(values, BySeparator)
}
