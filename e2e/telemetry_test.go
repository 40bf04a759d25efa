package e2e

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A relay is a host between the SDK and a receiver.
type relay struct {
	*process
	receiver          *receiver
	port, metricsPort string
}

// startRelay takes more options for its input and its output, and its filters.
func startRelay(t *testing.T, input, filters, output string) relay {
	realHost(t, "OTLP")
	r := relay{receiver: startReceiver(t), port: freePort(), metricsPort: freePort()}
	r.process = runYAML(newFolder(t), "http_server: on, http_listen: 127.0.0.1, http_port: "+r.metricsPort, fmt.Sprintf(`
		inputs: [{name: opentelemetry, listen: 127.0.0.1, port: %s, %s}], filters: [%s],
		outputs: [{name: opentelemetry, match: "*", host: 127.0.0.1, port: %s, retry_limit: no_limits, log_response_payload: false, %s}]`,
		r.port, input, filters, r.receiver.port, output))
	return r
}

func startRedactingRelay(t *testing.T, where place) relay {
	options := "name: redact, secrets_file: " + newFolder(t).write("secrets.env", "S="+shopSecret)
	filter := fmt.Sprintf(`{%s, match: "*"}`, options)
	traces, metrics := "traces: [{"+options+", alias: spans}]", "metrics: [{"+options+", alias: points}]"
	processors := "processors: {" + traces + ", " + metrics + "}"
	switch where {
	case asOutputProcessor:
		if hostIsBefore(t, "4.1") {
			return startRelay(t, "processors: {"+metrics+"}", filter, "processors: {"+traces+"}")
		}
		return startRelay(t, "", filter, processors)
	case asThreadedProcessor:
		return startRelay(t, "threaded: on, "+processors, filter, "")
	}
	return startRelay(t, processors, filter, "")
}

var plantedLabels = strings.NewReplacer(shopSecret, "[redacted S]", shopPassword, "[redacted rule:assignment]")

// stopAndCompare returns the items that arrived without the plugin, with labels put in, and those that arrived with it.
// It takes a repeat for none, since the SDK sends again what a reload cut off.
func stopAndCompare(t *testing.T, plain, redacted relay) (want, got []string) {
	t.Helper()
	texts := func(r relay, replacer *strings.Replacer) (all []string) {
		for _, item := range r.receiver.received() {
			all = append(all, replacer.Replace(item.text()))
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
	// A host that stops has delivered all that it took.
	plain.stop()
	redacted.stop()
	for _, signal := range []string{"logs", "traces", "metrics"} {
		require.True(t, slices.ContainsFunc(plain.receiver.received(), func(i otlpItem) bool {
			return i.Signal == signal && strings.Contains(string(i.Own), shopSecret)
		}), "without the plugin, the secret arrives in %s", signal)
	}
	arrived := string(redacted.receiver.read("items"))
	require.False(t, strings.Contains(arrived, shopSecret) || strings.Contains(arrived, shopPassword), "a secret arrived")

	want, got = texts(plain, plantedLabels), texts(redacted, strings.NewReplacer())
	for _, item := range got {
		if i, found := slices.BinarySearch(want, item); !found {
			require.Equal(t, want[min(i, len(want)-1)], item)
		}
	}
	return want, got
}

func TestTelemetry(t *testing.T) {
	t.Parallel()
	for _, where := range []place{asInputProcessor, asThreadedProcessor, asOutputProcessor} {
		t.Run(string(where), func(t *testing.T) {
			t.Parallel()
			const rounds = 3
			plain, redacted := startRelay(t, "", "", ""), startRedactingRelay(t, where)
			require.Zero(t, startProcess(newFolder(t), sendOTLP(t, rounds, plain.port, redacted.port)).exitCode())

			var samples map[string]float64
			redacted.waitFor("the counters", func() bool {
				samples = parseMetrics(t, scrape(redacted.metricsPort))
				return samples[`records_total{name="spans"}`] == rounds*spansInARound && samples[`redacted_records_total{name="points"}`] > 0
			})
			assert.InDelta(t, rounds*spansInARound/2, samples[`redacted_records_total{name="spans"}`], rounds, "and the resource's")
			assert.InDelta(t, rounds*spansInARound/4, samples[`matches_total{name="spans",label="rule:assignment"}`], 0)

			want, got := stopAndCompare(t, plain, redacted)
			assert.Zero(t, len(want)-len(got), "items lost")
			assert.Equal(t, rounds*spansInARound, redacted.receiver.count("traces"))
			assert.Equal(t, rounds*logsInARound, redacted.receiver.count("logs"))
			for _, item := range redacted.receiver.received() {
				if item.Signal != "metrics" {
					assert.Equal(t, strings.Contains(string(item.Own), "[redacted "), strings.Contains(string(item.Audit), "redaction_count"), "%s", item.Own)
				}
			}
		})
	}
}

func TestTelemetryUnderLoadAndThroughReloads(t *testing.T) {
	t.Parallel()
	for _, where := range []place{asInputProcessor, asOutputProcessor} {
		t.Run(string(where), func(t *testing.T) {
			t.Parallel()
			plain, redacted := startRelay(t, "", "", ""), startRedactingRelay(t, where)
			// Each load ends by itself, since 4.2 puts a reload off for as long as data keeps coming.
			for range 3 {
				underWay := redacted.receiver.count("traces") + spansInARound
				sender := startProcess(newFolder(t), sendOTLP(t, 60, plain.port, redacted.port))
				redacted.waitFor("the load", func() bool { return redacted.receiver.count("traces") >= underWay })
				require.True(t, redacted.reload())
				require.Zero(t, sender.exitCode())
			}
			require.Zero(t, startProcess(newFolder(t), sendOTLP(t, 1, plain.port, redacted.port)).exitCode())
			want, got := stopAndCompare(t, plain, redacted)
			t.Log(len(got), "items of", len(want))
			// Older hosts accept what comes while they reload, and drop it, with or without the plugin.
			if !hostIsBefore(t, "5") {
				assert.Zero(t, len(want)-len(got), "items lost")
			}
		})
	}
}

// YAML gives a processor its lists, numbers and truth values in another form than its texts.
func TestProcessorOptions(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	other := f.write("b.env", "OTHER=lotus-7781")
	f.write("a.env", "S="+shopSecret)
	r := startRelay(t, fmt.Sprintf(`processors: {
		traces: [{name: redact, secrets_file: [%s, "${UNSET}%s"], cache_size: 100, keep_old_values: 1.5, refresh_interval: false}],
		metrics: [{name: redact, active: false, secrets_file: gone.env}]}`, other, f.path("a.env")), "", "")
	r.waitForLog("secrets=2")
	r.waitForLog("write each as a quoted text")
	require.True(t, r.reload())
	require.Zero(t, startProcess(f, sendOTLP(t, 1, r.port)).exitCode())
	r.stop()
	require.Equal(t, spansInARound, r.receiver.count("traces"))
	require.Positive(t, r.receiver.count("metrics"))
	for _, item := range r.receiver.received() {
		assert.Equal(t, item.Signal != "traces", strings.Contains(item.text(), shopSecret), item.Signal)
	}
}

func TestProcessorRefusals(t *testing.T) {
	t.Parallel()
	const joins, retags = "{name: multiline, multiline.parser: go, multiline.key_content: log", `{name: rewrite_tag, rule: "$log ^x$ other false"}`
	for processors, reason := range map[string]string{
		"traces: [{name: redact, secrets_dirs: x}]":           "nearest known one is secrets_dir",
		"metrics: [{name: redact, secrets_file: [gone.env]}]": "gone.env",
		"traces: [{name: redact, rules: {a: b}}]":             "holds a map",

		"logs: [" + joins + "}, {name: redact}]":                                   "after multiline",
		"logs: [" + retags + ", {name: modify, add: a b}, {name: redact}]":         "after rewrite_tag",
		"logs: [" + joins + ", buffer: 'off'}, {name: redact}]":                    "",
		"logs: [{name: modify, add: a b}, {name: redact}, " + retags + "]":         "",
		"logs: [" + retags + "], traces: [{name: redact}, {name: redact}]":         "",
		"logs: [{name: content_modifier, action: delete, key: a}, {name: redact}]": "",
	} {
		t.Run(processors, func(t *testing.T) {
			t.Parallel()
			p := runYAML(newFolder(t), "", `inputs: [{name: dummy, processors: {`+processors+`}}], outputs: [{name: stdout, match: "*"}]`)
			if reason == "" {
				p.waitForLog(`"message"=>"dummy"`)
				return
			}
			assert.Positive(t, p.exitCode(), "a refusal is an exit with an error, not a crash")
			assert.Contains(t, p.log(), reason)
			assert.NotContains(t, p.log(), `"message"=>"dummy"`)
		})
	}
}

func TestProcessorRefusesOutputsThatWouldUndoIt(t *testing.T) {
	t.Parallel()
	start := func(signal string) *process {
		return runYAML(newFolder(t), "", fmt.Sprintf(`inputs: [{name: dummy}],
			outputs: [{name: forward, alias: next, match: none, host: 127.0.0.1, processors: {%s: [{name: redact}]}}]`, signal))
	}
	p := start("traces")
	assert.Positive(t, p.exitCode())
	assert.Contains(t, p.log(), "stale memory")

	if p = start("metrics"); hostIsBefore(t, "4.1") {
		assert.Positive(t, p.exitCode())
		assert.Contains(t, p.log(), "loses the metrics")
	} else {
		p.waitForLog("] started")
	}
}

// Without the filter's file the host picks the native processor for logs, and would never call it.
func TestProcessorAloneRefusesLogs(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	config := writeYAML(f, "", `inputs: [{name: dummy, processors: {logs: [{name: redact}]}}], outputs: [{name: stdout, match: "*"}]`)
	p := startProcess(f, exec.Command(realHost(t, "its processors").path, "-e", pluginDir(t)+"/flb-processor_redact.so", "-c", config))
	assert.Positive(t, p.exitCode())
	assert.Contains(t, p.log(), "load flb-filter_redact.so too")
}

func TestProcessorRefusesAHostWithoutEncoders(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	h := standIn(t)
	p := startProcess(f, exec.Command(h.path, slices.Concat(h.args, loadFrom(pluginDir(t)), []string{"-c", f.write("main.conf", "[TRACES]\n    name redact\n")})...))
	assert.Positive(t, p.exitCode())
	assert.Regexp(t, "not supported: .* for traces and metrics", p.log())
}
