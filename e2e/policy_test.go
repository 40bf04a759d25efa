package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	byNamespace = "metrics_by $kubernetes['namespace_name']"
	byService   = "$resource['attributes']['service.name']"
)

func podEvent(t *testing.T, namespace, text string) event {
	return newEvent(t, fmt.Sprintf(`{"kubernetes":{"namespace_name":%q},"log":%q}`, namespace, text))
}

func exceptionsAndOwnWords(t *testing.T, p *pipeline, where place) {
	p.start(at(where, p.secrets("S=tulip-9042"), "allow_values demo*, tulip*", "allow_keys page_secret", "sensitive_keys unlock_word",
		"redact_fields $users[*]['home'], $json['n']", "rules ip-address"))
	p.send("app", newEvent(t, `{"password":"demo123","pageSecret":"x1","unlockWord":"x1","users":[{"home":{"a":1}},{"home":7}],`+
		`"json":"{\"n\":7}","log":"pwd=demo4 page_secret=x1 UNLOCK_WORD=x1 to 10.1.2.3 tulip-9042"}`))
	first := p.next(1)[0]
	body, _, _ := strings.Cut(first.body(t), `,"redactions"`)
	assert.JSONEq(t, `{"password":"demo123","pageSecret":"x1","unlockWord":"[redacted rule:sensitive-key]",`+
		`"users":[{"home":"[redacted rule:field]"},{"home":null}],"json":"{\"n\":\"[redacted rule:field]\"}",`+
		`"log":"pwd=demo4 page_secret=x1 UNLOCK_WORD=[redacted rule:sensitive-key] to [redacted rule:ip-address] [redacted S]","redaction_count":7}`, body+"}")
	p.send("app", first)
	assert.Equal(t, first, p.next(1)[0])
}

func listsAndRewritesNothing(t *testing.T, p *pipeline, where place) {
	p.start(at(where, "alias main", "dry_run on", byNamespace, p.secrets("S=tulip-9042")))
	p.send("app.tulip-9042", podEvent(t, "n-tulip-9042", "pwd=demo123"))
	first := p.next(1)[0]
	assert.JSONEq(t, `{"kubernetes":{"namespace_name":"n-tulip-9042"},"log":"pwd=demo123","redaction_detections":[
		{"field":"$kubernetes['namespace_name']","label":"S","count":1},{"field":"$log","label":"rule:assignment","count":1}]}`, first.body(t))
	p.send("app", first)
	assert.Equal(t, first, p.next(1)[0])

	got := p.waitForMetric(`detections_total{name="main",label="rule:assignment",namespace_name="n-[redacted S]"}`, 2)
	assert.Zero(t, got[`redacted_records_total{name="main"}`])
	assert.InDelta(t, 1, got[`tag_matches_total{name="main",label="S"}`], 0)
	p.waitForLog("tag=app.[redacted S]")
	assert.Regexp(t, `\[ ?warn\] .* this is a dry run`, p.log())
	assert.NotContains(t, string(p.metricsPage()), "fluentbit_redact_matches_total{")
	assert.NotContains(t, string(p.metricsPage())+p.log(), "tulip-9042")
}

func dryRunKeepsTheTag(t *testing.T, p *pipeline, where place) {
	port, tags := freePort(), make(chan string, 10)
	serveForward(t, port, func(tag string, _ []byte) { tags <- tag })
	p.start(at(where, "dry_run on", p.secrets("S=tulip-9042"), "to forward://127.0.0.1:"+port))
	p.send("app.tulip-9042", logEvent("one"))
	p.waitForLog("a dry run sends it as it is")
	assert.Equal(t, "app.tulip-9042", <-tags)
}

func whoLeaksWhat(t *testing.T, p *pipeline, where place) {
	p.start(at(where, "alias main", byNamespace, "metrics_by app=$labels['name']", "rules_detect_only email", p.secrets("S=tulip-9042")))
	p.send("app", podEvent(t, "orders", "tulip-9042 tulip-9042"), newEvent(t, `{"labels":{"name":7},"log":"tulip-9042 ann@corp.io"}`))
	p.waitForMetric(`matches_total{name="main",label="S",app="(none)",namespace_name="orders"}`, 2)
	p.waitForMetric(`matches_total{name="main",label="S",app="7",namespace_name="(none)"}`, 1)
	p.waitForMetric(`detections_total{name="main",label="rule:email",app="7",namespace_name="(none)"}`, 1)
	if p.host.real {
		p.send("app", podEvent(t, "a\"b\\c\nd", "tulip-9042"))
		p.waitForMetric(`matches_total{name="main",label="S",app="(none)",namespace_name="a\"b\\c\nd"}`, 1)
	}
}

// The host fails for all of its metrics if instances give one of them different labels.
func instancesShareTheirLabels(t *testing.T, p *pipeline, _ place) {
	p.start(at(asInputProcessor, "alias a", p.secrets("S=tulip-9042"), "dry_run on"),
		at(asFilter, "alias b", p.secrets("S=tulip-9042"), "dry_run on", byNamespace),
		at(asOutput, "alias c", p.secrets("S=tulip-9042"), "dry_run on", "metrics_by $log"))
	p.send("app", podEvent(t, "orders", "tulip-9042"))
	p.waitForMetric(`detections_total{name="a",label="S",log="(none)",namespace_name="(none)"}`, 1)
	p.waitForMetric(`detections_total{name="b",label="S",log="(none)",namespace_name="orders"}`, 1)
	p.waitForMetric(`detections_total{name="c",label="S",log="[redacted S]",namespace_name="(none)"}`, 1)
	assert.LessOrEqual(t, strings.Count(string(p.metricsPage()), "# HELP fluentbit_redact_detections_total"), 1)
}

func seriesAreCapped(t *testing.T, p *pipeline, where place) {
	var events []event
	for i := range 2050 {
		events = append(events, podEvent(t, fmt.Sprint("n", i), "tulip-9042"))
	}
	p.start(at(where, "alias main", byNamespace, p.secrets("S=tulip-9042", "T=lotus-7781")))
	p.send("app", append(events, podEvent(t, "n0", "tulip-9042"), podEvent(t, "n0", "lotus-7781"))...)
	p.waitForMetric(`matches_total{name="main",label="S",namespace_name="n0"}`, 2)
	p.waitForMetric(`matches_total{name="main",label="S",namespace_name="(other)"}`, 50)
	p.waitForMetric(`matches_total{name="main",label="T",namespace_name="(other)"}`, 1)
	p.waitFor("no more series than that", func() bool {
		return strings.Count(string(p.metricsPage()), "fluentbit_redact_matches_total{") == 2002
	})
}

func TestPolicyForTracesAndMetrics(t *testing.T) {
	t.Parallel()
	run := func(options string) (relay, map[string]float64) {
		options = fmt.Sprintf(`name: redact, secrets_file: %s, metrics_by: "metadata:$otlp['attributes']['url.full'], %s", %s`,
			newFolder(t).write("secrets.env", "S="+shopSecret), byService, options)
		// The second of each is a second pass.
		r := startRelay(t, fmt.Sprintf(`processors: {traces: [{%s, alias: spans}, {%[1]s, alias: again}], metrics: [{%[1]s, alias: points}, {%[1]s, alias: more}]}`, options), "", "")
		require.Zero(t, startProcess(newFolder(t), sendOTLP(t, 1, r.port)).exitCode())
		var samples map[string]float64
		r.waitFor("the counters", func() bool {
			samples = parseMetrics(t, scrape(r.metricsPort))
			return samples[`records_total{name="again"}`] == spansInARound && samples[`records_total{name="more"}`] > 0
		})
		assert.NotContains(t, string(scrape(r.metricsPort)), shopSecret)
		assert.Zero(t, samples[`redacted_records_total{name="again"}`]+samples[`redacted_records_total{name="more"}`])
		r.stop()
		return r, samples
	}
	texts := func(r relay, signal string) (all string) {
		for _, item := range r.receiver.received() {
			if item.Signal == signal {
				all += item.text() + string(item.Audit)
			}
		}
		return all
	}

	r, _ := run(`allow_keys: db.password, allow_values: "Zq8*", sensitive_keys: zone, redact_fields: "metadata:$otlp['attributes']['http.route'], $events[*]['name']"`)
	spans, points := texts(r, "traces"), texts(r, "metrics")
	for _, kept := range []bool{strings.Contains(spans, shopPassword), strings.Contains(points, shopPassword)} {
		assert.True(t, kept, "what is allowed")
	}
	for _, gone := range []string{shopSecret, "connected to", `"/cart/`} {
		assert.NotContains(t, spans+points, gone)
	}
	assert.Contains(t, points, "[redacted rule:sensitive-key]")

	r, samples := run(`dry_run: "on"`)
	spans, points = texts(r, "traces"), texts(r, "metrics")
	assert.Contains(t, spans, "redaction_detections")
	assert.Contains(t, spans, "GET /cart/"+shopSecret)
	assert.NotContains(t, points, "redact")
	assert.Positive(t, samples[`detections_total{name="spans",label="S",service_name="shop",url_full="https://shop.example/cart/[redacted S]?page=2"}`])
	assert.Positive(t, samples[`detections_total{name="points",label="rule:assignment",service_name="shop",url_full="(none)"}`])
}

func TestOTLPLogsCountByTheirResource(t *testing.T) {
	t.Parallel()
	r := startRelay(t, "", fmt.Sprintf(`{name: redact, alias: logs, match: "*", secrets_file: %s, metrics_by: "%s"}`,
		newFolder(t).write("secrets.env", "S="+shopSecret), byService), "")
	require.Zero(t, startProcess(newFolder(t), sendOTLP(t, 1, r.port)).exitCode())
	r.waitFor("more matches than the resource's own", func() bool {
		return parseMetrics(t, scrape(r.metricsPort))[`matches_total{name="logs",label="S",service_name="shop"}`] > 1
	})
	assert.NotContains(t, string(scrape(r.metricsPort)), `service_name="(none)"`)
}
