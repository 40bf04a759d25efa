package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/label"
	"github.com/flb-redact/flb-redact/internal/record"
)

// leak is a row of stats --by: a label, and the values of the fields in the records that have it.
type leak struct {
	Values []string `json:"values"`
	row
}

// A grouping is the fields of --by.
type grouping []fields.Selector

func parseGrouping(accessors []string) (g grouping, err error) {
	for _, accessor := range accessors {
		selector, err := record.ParseAccessor(accessor)
		if err != nil {
			return nil, fmt.Errorf("--by: %w; keep the shell from expanding its $", err)
		}
		g = append(g, selector)
	}
	return g, nil
}

// prefix starts the name of a record's rows with its values.
func (g grouping) prefix(line []byte, audit record.Audit) string {
	var prefix strings.Builder
	for _, selector := range g {
		value, field := record.LookUp(line, selector)
		// A dry run leaves what it finds in the record, and a report is passed around.
		if i := slices.IndexFunc(audit.Detections, func(e record.Entry) bool {
			return field == e.Field || strings.HasPrefix(field, e.Field+"[")
		}); i >= 0 {
			value = label.Prefix + audit.Detections[i].Label + "]"
		}
		prefix.WriteString(strings.ReplaceAll(value, record.BySeparator, "\ufffd") + record.BySeparator)
	}
	return prefix.String()
}

func (g grouping) leaks(rows []row) []leak {
	if len(g) == 0 {
		return nil
	}
	leaks := make([]leak, len(rows))
	for i, r := range rows {
		parts := strings.SplitN(r.Name, record.BySeparator, len(g)+1)
		if len(parts) <= len(g) { // the row of all the others
			parts = slices.Repeat(parts, len(g)+1)
		}
		r.Name = parts[len(g)]
		leaks[i] = leak{parts[:len(g)], r}
	}
	return leaks
}

func (c *console) printLeaks(title string, leaks []leak) {
	rows := make([]row, len(leaks))
	for i, l := range leaks {
		rows[i] = l.row
		for _, value := range slices.Backward(l.Values) {
			rows[i].Name = cmp.Or(value, "(none)") + " > " + rows[i].Name
		}
	}
	c.printTable(title, rows)
}
