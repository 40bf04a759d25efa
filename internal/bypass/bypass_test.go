package bypass

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/flb-redact/flb-redact/internal/hostconfig"
)

// The end-to-end tests show each kind of way on a real host. These are the edges.
func TestFind(t *testing.T) {
	const (
		all        = `{name: redact, match: "*"}`
		es         = `{name: es, match: "*"}`
		otlp       = `{name: opentelemetry, match: "*"}`
		containers = `{name: tail, tag: kube.*, path: /var/log/containers/*.log}`
		app        = `{name: tail, tag: app}`
	)
	for _, c := range []struct{ name, inputs, filters, outputs, want string }{
		{"the host's own metrics", `{name: fluentbit_metrics}, {name: node_exporter_metrics}, {name: cpu}`, ``, otlp, ""},
		{"scraped metrics", `{name: prometheus_scrape}`, all, otlp, "metrics of the input prometheus_scrape"},
		{"metrics that no output takes", `{name: opentelemetry}`, all, es, ""},
		{"only logs are routed", `{name: opentelemetry}`, all, `{name: opentelemetry, match: v1_logs}`, ""},
		{"an output's processors", `{name: opentelemetry}`, ``,
			`{name: stdout, match: "*", processors: {logs: [{name: redact}], traces: [{name: redact}], metrics: [{name: redact}]}}`, ""},
		{"traces on the forward output", app, all, `{name: forward, match: "*", processors: {traces: [{name: redact}]}}`, "stale memory"},
		{"a tag that older hosts ignore", `{name: opentelemetry, tag: otel}`, `{name: redact, match: otel}`, es, "tag v1_logs"},
		{"a tag that all hosts keep", `{name: opentelemetry, tag: otel, tag_from_uri: off}`, `{name: redact, match: otel}`, es, ""},
		{"the path is in the tag", containers, `{name: redact, match: kube.var.log.containers.*}`, es, ""},
		{"one namespace of many", containers, `{name: redact, match: "kube.*_prod_*"}`, es, "tag kube.var.log.containers.*.log"},
		{"and only that one goes out", containers, `{name: redact, match: "kube.*_prod_*"}`, `{name: es, match: "*.containers.*_prod_*"}`, ""},
		{"the default tag", `{name: dummy}, {name: dummy}`, `{name: redact, match: dummy.0}`, es, "tag dummy.1"},
		{"an input that goes nowhere", app + `, {name: tail, tag: debug}`, `{name: redact, match: app}`, `{name: es, match: app}, {name: "null", match: "*"}`, ""},
		{"a filter with no match", app, `{name: redact}`, es, "tag app"},
		{"a regular expression", containers + "," + app, `{name: redact, match_regex: '^(kube\..*|app)$'}`, es, ""},
		{"one that is too narrow", containers, `{name: redact, match_regex: '^kube\.[a-z.]*$'}`, es, "tag kube."},
		{"one that only the host reads, on both", app, `{name: redact, match_regex: '(?!x).*'}`, `{name: es, match_regex: '(?!x).*'}`, ""},
		{"and on the redactor alone", app, `{name: redact, match_regex: '(?!x).*'}`, es, "tag app"},
		{"Forward's senders", `{name: forward}`, `{name: redact, match: app.*}`, es, "senders choose the tag"},
		{"Forward's prefix", `{name: forward, tag_prefix: app.}`, `{name: redact, match: app.*}`, es, ""},
		{"retagged after redaction", app, `{name: redact, match: app}, {name: rewrite_tag, match: app, rule: "$a b new false"}`, es, ""},
		{"retagged inside the match", app, `{name: rewrite_tag, match: app, rule: "$a b $TAG.$k['x'] false"}, {name: redact, match: app*}`, es, ""},
		{"rules that feed each other", app, `{name: rewrite_tag, match: "*", rule: ["$a b a.$TAG true", "$a c $TAG.b true"]},` + all, es, ""},
		{"multiline among filters", app, `{name: multiline, match: "*"},` + all, es, ""},
		{"multiline before a processor", `{name: tail, processors: {logs: [{name: multiline}, {name: redact}]}}`, ``, es, "multiline sends records past"},
		{"and with no buffer", `{name: tail, processors: {logs: [{name: multiline, buffer: off}, {name: redact}]}}`, ``, es, ""},
		{"log_to_metrics with no label", app, `{name: log_to_metrics, match: app, tag: m},` + all, otlp, ""},
		{"a dry run", app, `{name: redact, match: "*", dry_run: on}`, es, "dry_run"},
		{"a dry run before the real one", app, `{name: redact, match: "*", dry_run: on},` + all, es, ""},
		{"a plain route", `{name: tail, tag: app, routes: {logs: [{name: r, to: {outputs: [es.0]}}]}}`, `{name: redact, match: r}`, `{name: es}`, "tag app"},
		{"inputs and outputs given elsewhere", ``, `{name: redact, match: kube.*}`, ``, "no instance matches"},
	} {
		ways := find(t, c.inputs, c.filters, c.outputs)
		if c.want == "" {
			assert.Empty(t, ways, c.name)
		} else if assert.Len(t, ways, 1, c.name) {
			assert.Contains(t, ways[0].What, c.want, c.name)
			assert.False(t, ways[0].Doubtful, c.name)
		}
	}

	ways := find(t, `{name: forward}`, all, `{name: forward, match: "*"}`)
	require.Len(t, ways, 2)
	assert.True(t, ways[0].Doubtful && ways[1].Doubtful, "traces and metrics, which few senders forward")
}

func find(t *testing.T, inputs, filters, outputs string) []Way {
	path := t.TempDir() + "/main.yaml"
	lines := strings.NewReplacer("}, {name", "},\n {name").Replace("pipeline: {inputs: [" + inputs + "],\n filters: [" + filters + "],\n outputs: [" + outputs + "]}")
	require.NoError(t, os.WriteFile(path, []byte(lines), 0o600))
	config, err := hostconfig.Read(path)
	require.NoError(t, err)
	return Find(config)
}

func TestOverlapMatchesWhatBothGlobsMatch(t *testing.T) {
	matches := func(glob, tag string) bool {
		return regexp.MustCompile("^" + strings.ReplaceAll(glob, "*", ".*") + "$").MatchString(tag)
	}
	globs, tags := rapid.StringMatching(`[ab*]{0,6}`), rapid.StringMatching(`[ab]{0,7}`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := globs.Draw(t, "a"), globs.Draw(t, "b")
		both := overlap(a, b)
		for _, tag := range rapid.SliceOfN(tags, 20, 20).Draw(t, "tags") {
			require.Equal(t, matches(a, tag) && matches(b, tag), slices.ContainsFunc(both, func(glob string) bool { return matches(glob, tag) }))
		}
	})
}
