package main

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/spf13/pflag"

	"github.com/flb-redact/flb-redact/internal/record"
)

var statsCommand = command{
	name:     "stats",
	summary:  "show how much of a redacted log was rewritten, by what and where",
	operands: "[--by ACCESSOR]... [--json] [FILE...]",
	details: `Reads the audit fields of redacted JSON lines, and prints the share of records that were
rewritten: in all, by label and by field. It needs no secrets. With --by it also says who leaks
what: it counts each label by the value of a field, such as the namespace.

Examples:
  flb-redact stats --by "\$kubernetes['namespace_name']" redacted.jsonl
  flb-redact scrub --format json --secrets-file .env app.log | flb-redact stats`,
	declare: func(flags *pflag.FlagSet) action {
		asJSON := flags.Bool("json", false, "print every row as JSON, in place of the tables")
		accessors := flags.StringArray("by", nil, "count each label by the value of the field `ACCESSOR`; may be repeated")
		return func(c *console, files []string) error {
			by, err := parseGrouping(*accessors)
			if err != nil {
				return err
			}
			t := newTally(by)
			var merging sync.Mutex
			err = c.eachInput(files, func(in *input) error {
				own := newTally(by)
				err := in.eachLine(func(_ int, line []byte) { own.add(line) })
				merging.Lock()
				defer merging.Unlock()
				t.merge(own)
				return err
			})
			switch {
			case err != nil || c.status == exitError && t.Records == 0:
				return err
			case t.Records == 0 && t.OtherLines > 0:
				return errors.New("no line is a JSON object; stats reads one a line, ended by LF or CRLF, as scrub --format json writes them; " +
					"for a JSON array, pipe it through jq -c '.[]'")
			case *asJSON:
				return c.printStatsJSON(t.finish())
			}
			c.printStatsTables(t.finish())
			return nil
		}
	},
}

// stats is the output of stats --json.
type stats struct {
	Records      int64   `json:"records"`
	Redacted     int64   `json:"redacted_records"`
	Share        float64 `json:"share"`
	Replacements int64   `json:"replacements"`
	Errors       int64   `json:"record_errors"`
	Misshapen    int64   `json:"misshapen_records"`
	OtherLines   int64   `json:"other_lines"`
	Labels       []row   `json:"labels"`
	Fields       []row   `json:"fields"`
	Detections   []row   `json:"detections"`
	LabelsBy     []leak  `json:"labels_by,omitzero"`
	DetectionsBy []leak  `json:"detections_by,omitzero"`
}

// row is one label's or one field's part of the records.
type row struct {
	Name    string  `json:"name"`
	Records int64   `json:"records"`
	Share   float64 `json:"share"`
	Count   int64   `json:"count"`

	lastRecord int64
}

type tally struct {
	stats
	labels, fields, detections breakdown
	by                         grouping
	labelsBy, detectionsBy     breakdown
}

func newTally(by grouping) *tally {
	return &tally{labels: breakdown{}, fields: breakdown{}, detections: breakdown{}, by: by, labelsBy: breakdown{}, detectionsBy: breakdown{}}
}

func (t *tally) add(line []byte) {
	audit, isRecord := record.ReadAudit(line)
	if !isRecord {
		if len(bytes.TrimSpace(line)) > 0 {
			t.OtherLines++
		}
		return
	}
	t.Records++
	t.Replacements = record.AddCounts(t.Replacements, audit.Count)
	if audit.Count > 0 || len(audit.Redactions) > 0 {
		t.Redacted++
	}
	if audit.Misshapen {
		t.Misshapen++
	}
	if audit.Error {
		t.Errors++
	}
	for _, e := range audit.Redactions {
		t.labels.add(e.Label, e.Count, t.Records)
		t.fields.add(e.Field, e.Count, t.Records)
	}
	for _, e := range audit.Detections {
		t.detections.add(e.Label, e.Count, t.Records)
	}
	if len(t.by) > 0 && len(audit.Redactions)+len(audit.Detections) > 0 {
		who := t.by.prefix(line, audit)
		for _, e := range audit.Redactions {
			t.labelsBy.add(who+e.Label, e.Count, t.Records)
		}
		for _, e := range audit.Detections {
			t.detectionsBy.add(who+e.Label, e.Count, t.Records)
		}
	}
}

func (t *tally) merge(other *tally) {
	t.Records += other.Records
	t.Redacted += other.Redacted
	t.Replacements = record.AddCounts(t.Replacements, other.Replacements)
	t.Errors += other.Errors
	t.Misshapen += other.Misshapen
	t.OtherLines += other.OtherLines
	t.labels.merge(other.labels)
	t.fields.merge(other.fields)
	t.detections.merge(other.detections)
	t.labelsBy.merge(other.labelsBy)
	t.detectionsBy.merge(other.detectionsBy)
}

func (t *tally) finish() stats {
	t.Share = share(t.Redacted, t.Records)
	t.Labels, t.Fields, t.Detections = t.labels.rows(t.Records), t.fields.rows(t.Records), t.detections.rows(t.Records)
	t.LabelsBy, t.DetectionsBy = t.by.leaks(t.labelsBy.rows(t.Records)), t.by.leaks(t.detectionsBy.rows(t.Records))
	return t.stats
}

func share(part, whole int64) float64 { return float64(part) / float64(max(1, whole)) }

// Keys may hold ids, so there is no end to the fields; past this many, they share one row.
const (
	maxRows  = 100_000
	otherRow = "(other)"
)

type breakdown map[string]*row

func (b breakdown) row(name string) *row {
	if b[name] == nil && len(b) >= maxRows {
		name = otherRow
	}
	if b[name] == nil {
		b[name] = &row{Name: name}
	}
	return b[name]
}

func (b breakdown) add(name string, count, recordNumber int64) {
	r := b.row(name)
	r.Count = record.AddCounts(r.Count, count)
	if r.lastRecord != recordNumber {
		r.Records, r.lastRecord = r.Records+1, recordNumber
	}
}

// merge takes the largest rows first, so that those are the ones to keep their names.
func (b breakdown) merge(other breakdown) {
	rows := other.rows(0)
	if i := slices.IndexFunc(rows, func(r row) bool { return r.Name == otherRow }); i >= 0 {
		rows = append(slices.Delete(rows, i, i+1), *other[otherRow])
	}
	for _, more := range rows {
		r := b.row(more.Name)
		r.Records, r.Count = r.Records+more.Records, record.AddCounts(r.Count, more.Count)
	}
}

// rows puts the name in most records first.
func (b breakdown) rows(records int64) []row {
	rows := make([]row, 0, len(b))
	for _, r := range b {
		r.Share = share(r.Records, records)
		rows = append(rows, *r)
	}
	slices.SortFunc(rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(b.Records, a.Records), cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name))
	})
	return rows
}
