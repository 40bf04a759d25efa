package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/flb-redact/flb-redact/internal/display"
)

const (
	tableRows = 20
	barWidth  = 20
)

func (c *console) printStatsJSON(s stats) error {
	text, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	c.printf("%s", printableJSON(text))
	return nil
}

func (c *console) printStatsTables(s stats) {
	c.printf("%d of %s rewritten (%s), with %s\n",
		s.Redacted, counted(s.Records, "record"), percent(s.Share), counted(s.Replacements, "replacement"))
	if s.Errors > 0 {
		c.printf("%s with redaction_error\n", counted(s.Errors, "record"))
	}
	if s.Misshapen > 0 {
		c.printf("%s with audit fields of another shape, which are not counted\n", counted(s.Misshapen, "record"))
	}
	if s.OtherLines > 0 {
		c.printf("%s left out: no JSON object\n", counted(s.OtherLines, "line"))
	}
	c.printTable("LABEL", s.Labels)
	c.printTable("FIELD", s.Fields)
	c.printTable("DETECTED ONLY", s.Detections)
	c.printLeaks("WHO > LABEL", s.LabelsBy)
	c.printLeaks("WHO > DETECTED ONLY", s.DetectionsBy)
}

// printTable puts the name last, where neither its length nor its script can break the columns.
func (c *console) printTable(title string, rows []row) {
	if len(rows) == 0 {
		return
	}
	c.printf("\n%9s %7s %9s  %-*s  %s\n", "RECORDS", "SHARE", "MATCHES", barWidth, "", title)
	for _, r := range rows[:min(len(rows), tableRows)] {
		bar := strings.Repeat("█", max(1, int(barWidth*share(r.Records, rows[0].Records))))
		c.printf("%9d %7s %9d  %-*s  %s\n", r.Records, percent(r.Share), r.Count, barWidth, bar, display.Printable(r.Name))
	}
	if len(rows) > tableRows {
		c.printf("and %d more, which --json lists\n", len(rows)-tableRows)
	}
}

func percent(share float64) string {
	if share > 0 && share < 0.001 {
		return "<0.1%"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

func counted[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
