package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// A query comes with the text that shows its result, which may name labels too.
type query struct{ title, expr, shown string }

func alertQueries(t *testing.T) (queries []query) {
	var file struct {
		Groups []struct {
			Rules []struct {
				Alert, Expr string
				Annotations struct{ Summary string }
			}
		}
	}
	require.NoError(t, yaml.Unmarshal([]byte(readConf(t, "alerts.yaml")), &file))
	for _, rule := range file.Groups[0].Rules {
		queries = append(queries, query{rule.Alert, rule.Expr, rule.Annotations.Summary})
	}
	require.NotEmpty(t, queries)
	return queries
}

var labelValues = regexp.MustCompile(`^label_values\((.*), (\w+)\)$`)

// dashboardQueries fills in the variables as Grafana would.
func dashboardQueries(t *testing.T) (queries []query) {
	var dashboard struct {
		Templating struct {
			List []struct{ Name, Type, Query, AllValue string }
		}
		Panels []struct {
			Title   string
			Targets []struct{ Expr, LegendFormat string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(readConf(t, "dashboard.json")), &dashboard))
	variables := []string{"$__rate_interval", "1m", "$__range", "6h"}
	for _, v := range dashboard.Templating.List {
		if v.Type == "query" {
			variables = append(variables, `"$`+v.Name+`"`, `"`+v.AllValue+`"`)
			queries = append(queries, query{v.Name, labelValues.ReplaceAllString(v.Query, "count by ($2) ($1)"), ""})
		}
	}
	for _, panel := range dashboard.Panels {
		require.NotEmpty(t, panel.Targets, panel.Title)
		for _, target := range panel.Targets {
			expr := strings.NewReplacer(variables...).Replace(target.Expr)
			require.NotContains(t, expr, "$", panel.Title)
			queries = append(queries, query{panel.Title, expr, target.LegendFormat})
		}
	}
	return queries
}

var (
	metricInQuery = regexp.MustCompile(`fluentbit_\w+`)
	labelsInQuery = regexp.MustCompile(`\b([a-z]\w*)[=!]~?"|by \(([^)]*)\)|\{\{(\w+)}}|\$labels\.(\w+)`)
)

func TestConfQueriesNameRealSeries(t *testing.T) {
	t.Parallel()
	p := newPipeline(t, bestHost(t))
	p.start(at(asFilter, "alias main", p.secrets("S=tulip-9042"), byNamespace, "rules_detect_only email"))
	p.send("tulip-9042", podEvent(t, "orders", "tulip-9042 ann@corp.io"))
	p.waitForMetric(`tag_matches_total{name="main",label="S"}`, 1)
	p.waitForMetric(`matches_total{name="main",label="S",namespace_name="orders"}`, 1)
	p.waitForMetric(`detections_total{name="main",label="rule:email",namespace_name="orders"}`, 1)
	page := string(p.metricsPage())

	for _, q := range append(alertQueries(t), dashboardQueries(t)...) {
		metrics := metricInQuery.FindAllString(q.expr, -1)
		assert.NotEmpty(t, metrics, q.title)
		for _, metric := range metrics {
			series := regexp.MustCompile(`(?m)^` + metric + `\{.*`).FindString(page)
			require.NotEmpty(t, series, "%s: %s", q.title, metric)
			for _, names := range labelsInQuery.FindAllStringSubmatch(q.expr+q.shown, -1) {
				for name := range strings.SplitSeq(strings.Join(names[1:], ""), ", ") {
					assert.Regexp(t, `[{,]`+name+`="`, series, q.title)
				}
			}
		}
	}
}

func TestConfQueriesWithPromtool(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("promtool"); err != nil {
		t.Skip("promtool is not on the PATH")
	}
	rules := "groups:\n- name: dashboard\n  rules:\n"
	for i, q := range dashboardQueries(t) {
		rules += fmt.Sprintf("  - {record: query%d, expr: %q}\n", i, q.expr)
	}
	require.NoError(t, runTool("promtool", "check", "rules", "../conf/alerts.yaml", newFolder(t).write("dashboard.yaml", rules)))
	require.NoError(t, runTool("promtool", "test", "rules", "testdata/alerts.yaml"))
}
