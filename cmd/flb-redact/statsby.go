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
		if i := slices.IndexFunc(audit.Detections, func(e record.Entry) bool { return mayBeIn(field, e.Field) }); i >= 0 {
			value = label.Prefix + audit.Detections[i].Label + "]"
		} else if field != "" && len(audit.Detections) >= record.MaxEntries {
			value = unknownValue
		}
		prefix.WriteString(strings.ReplaceAll(value, record.BySeparator, "\ufffd") + record.BySeparator)
	}
	return prefix.String()
}

// unknownValue stands for a value that a full list of detections may have had no room for.
const unknownValue = "(unknown)"

// mayBeIn reports whether a field is a listed one, or below it. A listed key may have a label where the record's has its text.
func mayBeIn(field, listed string) bool {
	if before, _, found := strings.Cut(listed, label.Prefix); found {
		return field != "" && (strings.HasPrefix(field, before) || strings.HasPrefix(field, strings.Replace(before, "$['", "$", 1)))
	}
	return field == listed || strings.HasPrefix(field, listed+"[")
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
