package options

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// MetricLabel is an item of metrics_by.
type MetricLabel struct {
	Name     string // as Prometheus takes it
	Accessor string
}

const maxMetricLabels = 8

var (
	// The plugin's own labels, and those that Prometheus sets.
	reservedLabels = []string{"name", "label", "job", "instance"}
	labelName      = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,127}$`)
	namedAccessor  = regexp.MustCompile(`^([^$=]*)=\s*(.*)$`)
	accessorKey    = regexp.MustCompile(`\$[^\[]+|\['(?:[^']|'')*'\]`)
	labelWord      = regexp.MustCompile(`[A-Za-z0-9]+`)
)

func addMetricsBy(s *Settings, item string) error {
	if len(s.MetricsBy) == maxMetricLabels {
		return fmt.Errorf("want at most %d fields", maxMetricLabels)
	}
	accessor, names := item, namesFor(item)
	if parts := namedAccessor.FindStringSubmatch(item); parts != nil {
		accessor, names = parts[2], []string{strings.TrimSpace(parts[1])}
	}
	for _, name := range names {
		isTaken := slices.ContainsFunc(s.MetricsBy, func(l MetricLabel) bool { return l.Name == name })
		if labelName.MatchString(name) && !isTaken && !slices.Contains(reservedLabels, name) {
			s.MetricsBy = append(s.MetricsBy, MetricLabel{name, accessor})
			return nil
		}
	}
	return errors.New("want a label name of letters, digits and _, as in team=$labels['team'], that no other item has and that is none of " +
		strings.Join(reservedLabels, ", "))
}

// namesFor gives label names for an accessor, shortest first: for $pod['name'], name, pod_name and field_pod_name.
func namesFor(accessor string) []string {
	var all, last []string
	for _, key := range accessorKey.FindAllString(accessor, -1) {
		last = labelWord.FindAllString(key, -1)
		all = append(all, last...)
	}
	return []string{strings.Join(last, "_"), strings.Join(all, "_"), strings.Join(append([]string{"field"}, all...), "_")}
}
