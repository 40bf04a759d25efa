package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A leak is a way round, as a pipeline that has it and the same with its mend. In both, %redact stands
// for an instance's name and options, and %dummy for an input that logs the secret.
type leak struct {
	name            string
	since, before   string // the versions that have it
	service         string // of the leaking one
	leaking, mended string
	reported        string
	feed            func(t *testing.T, p *process, port string)
	// afterMend is what shows that the mended pipeline ran. By default it is the secret's label.
	afterMend string
}

const (
	toStdoutOutput = `outputs: [{name: stdout, match: "*"}]`
	everyTag       = `{%redact, match: "*"}`
	otlpInput      = `name: opentelemetry, listen: 127.0.0.1, port: %port`
	// With one input and one output, the host ignores routes.
	route = `inputs: [{%dummy, routes: {logs: [{name: errors, condition: {op: and, rules: [{field: $level, op: eq, value: error}]},
		to: {outputs: [screen]}}]}}], outputs: [{name: stdout, alias: screen}, {name: "null", match: none}], `
	retag     = `{name: rewrite_tag, match: app, rule: "$level ^error$ alerts false"}`
	addKey    = `{name: modify, match: app, add: a b}`
	toMetrics = `{name: log_to_metrics, match: app, tag: counts, metric_mode: counter, metric_name: n, metric_description: n, label_field: log}`
)

// withFilters is a pipeline from the input that logs the secret to standard output.
func withFilters(filters ...string) string {
	return "inputs: [{%dummy}], filters: [" + strings.Join(filters, ", ") + "], " + toStdoutOutput
}

func otlpSignal(signal string) leak {
	pipeline := func(processors string) string {
		return fmt.Sprintf(`inputs: [{%s, %s}], filters: [%s], outputs: [{name: stdout, match: v1_%s}]`, otlpInput, processors, everyTag, signal)
	}
	return leak{name: signal, leaking: pipeline(""), mended: pipeline("processors: {" + signal + ": [{%redact}]}"),
		reported: signal + " of the input opentelemetry", feed: feedOTLP}
}

var leaks = []leak{
	{name: "a tag that no instance matches", reported: "no instance matches their tag app",
		leaking: withFilters(`{%redact, match: "kube.*"}`), mended: withFilters(everyTag)},
	{name: "a tag from a URL", reported: "senders choose the tag", feed: feedHTTP("/other", `{"log":"`+shopSecret+`"}`),
		leaking: `inputs: [{name: http, listen: 127.0.0.1, port: %port, tag: app}], filters: [{%redact, match: app}], ` + toStdoutOutput,
		mended:  `inputs: [{name: http, listen: 127.0.0.1, port: %port, tag: app}], filters: [` + everyTag + `], ` + toStdoutOutput},
	{name: "a new tag", reported: "rewrite_tag emits",
		leaking: withFilters(retag, `{%redact, match: app}`), mended: withFilters(retag, everyTag)},
	{name: "an output beside the redacting one", reported: "reach the output stdout",
		leaking: `inputs: [{%dummy}], outputs: [{%redact, match: "*"}, {name: stdout, match: "*"}]`, mended: withFilters(everyTag)},
	{name: "an instance that is switched off", reported: "active: false",
		leaking: withFilters(`{%redact, match: "*", active: false}`), mended: withFilters(everyTag)},
	{name: "a dry run", reported: "dry_run: on",
		leaking: withFilters(`{%redact, match: "*", dry_run: on}`), mended: withFilters(everyTag)},
	{name: "the stdout filter", reported: "stdout prints",
		leaking: withFilters(`{name: stdout, match: "*"}`, everyTag), mended: withFilters(everyTag, `{name: stdout, match: "*"}`)},
	{name: "log_to_metrics", reported: "labels that log_to_metrics takes",
		leaking: withFilters(toMetrics, everyTag), mended: withFilters(everyTag, toMetrics), afterMend: `{log="[redacted S]"}`},
	{name: "a conditional route", since: "4.2", reported: "conditional route's name",
		leaking: route + `filters: [{%redact, match: app}]`, mended: route + `filters: [` + everyTag + `]`},
	{name: "a condition", since: "5", reported: "has a condition",
		leaking: `inputs: [{%dummy, processors: {logs: [{%redact, condition: {op: and, rules: [{field: $level, op: eq, value: debug}]}}]}}], ` + toStdoutOutput,
		mended:  `inputs: [{%dummy, processors: {logs: [{%redact}]}}], ` + toStdoutOutput},
	{name: "Tap", service: "enable_chunk_trace: on, ", reported: "Tap shows", feed: startTap,
		leaking: withFilters(addKey, everyTag), mended: withFilters(addKey, everyTag)},
	{name: "a tag that the OTLP input ignores", before: "5", reported: "tag v1_logs", feed: feedOTLP,
		leaking: `inputs: [{` + otlpInput + `, tag: app, %both}], filters: [{%redact, match: app}], outputs: [{name: stdout, match: v1_logs}]`,
		mended:  `inputs: [{` + otlpInput + `, tag: app, %both}], filters: [` + everyTag + `], outputs: [{name: stdout, match: v1_logs}]`},
	otlpSignal("traces"),
	otlpSignal("metrics"),
	{name: "profiles", since: "5", reported: "profiles of the input", feed: feedProfile,
		leaking: `inputs: [{` + otlpInput + `, profiles_support: on, %both}], filters: [` + everyTag + `], ` + toStdoutOutput,
		mended:  `inputs: [{` + otlpInput + `, profiles_support: on, encode_profiles_as_log: on, %both}], filters: [` + everyTag + `], ` + toStdoutOutput},
	{name: "blobs", since: "5", reported: "blobs of the input",
		leaking: `inputs: [{name: blob, path: "%folder/*.txt", database_file: %folder/blobs.db}], filters: [` + everyTag + `], ` + toStdoutOutput,
		mended:  `inputs: [{name: tail, path: "%folder/app.log", read_from_head: on}], filters: [` + everyTag + `], ` + toStdoutOutput},
}

func feedOTLP(t *testing.T, _ *process, port string) {
	require.Zero(t, startProcess(newFolder(t), sendOTLP(t, 1, port)).exitCode())
}

func post(t *testing.T, p *process, client *http.Client, port, path, contentType, body string) {
	require.NoError(t, p.dial("tcp", "127.0.0.1:"+port).Close())
	response, err := client.Post("http://127.0.0.1:"+port+path, contentType, strings.NewReader(body))
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
}

func feedHTTP(path, body string) func(*testing.T, *process, string) {
	return func(t *testing.T, p *process, port string) {
		post(t, p, http.DefaultClient, port, path, "application/json", body)
	}
}

func startTap(t *testing.T, p *process, port string) {
	p.waitForLog("[redacted S]")
	feedHTTP("/api/v1/trace/dummy.0", `{"output":"stdout"}`)(t, p, port)
}

// feedProfile sends, by gRPC, a resource whose attribute is the secret. The numbers are those of opentelemetry-proto.
func feedProfile(t *testing.T, p *process, port string) {
	field := func(number byte, content string) string {
		return string([]byte{number<<3 | 2, byte(len(content))}) + content
	}
	request := field(1, field(1, field(1, field(1, "dsn")+field(2, field(1, shopSecret)))))
	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true)
	post(t, p, &http.Client{Transport: &http.Transport{Protocols: &protocols}}, port,
		"/opentelemetry.proto.collector.profiles.v1development.ProfilesService/Export", "application/grpc",
		string([]byte{0, 0, 0, 0, byte(len(request))})+request)
}

func checkConfig(t *testing.T, args ...string) (report string, status int) {
	cmd := cli(t, append([]string{"check", "--config"}, args...)...)
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

// start runs one of the leak's pipelines, and returns what check says of it.
func (l leak) start(t *testing.T, service, pipeline string) (p *process, report string, status int) {
	f, port := newFolder(t), freePort()
	f.write("app.log", shopSecret+"\n")
	f.write(shopSecret+".txt", "of a blob, the stdout output shows the name")
	if !strings.Contains(pipeline, "%port") {
		service += "http_server: on, http_listen: 127.0.0.1, http_port: " + port
	}
	pipeline = strings.ReplaceAll(pipeline, "%both", "processors: {traces: [{%redact}], metrics: [{%redact}]}")
	p = runYAML(f, service, strings.NewReplacer("%port", port, "%folder", f.dir,
		"%redact", "name: redact, secrets_file: "+f.write("secrets.env", "S="+shopSecret),
		"%dummy", `name: dummy, tag: app, rate: 10, dummy: '{"level":"error","log":"`+shopSecret+`"}'`).Replace(pipeline))
	if l.feed != nil {
		l.feed(t, p, port)
	}
	report, status = checkConfig(t, f.path("main.yaml"))
	return p, report, status
}

func TestWaysRoundLeakAndTheirMendsHold(t *testing.T) {
	t.Parallel()
	for _, l := range leaks {
		t.Run(l.name, func(t *testing.T) {
			t.Parallel()
			if hostIsBefore(t, l.since) || l.before != "" && !hostIsBefore(t, l.before) {
				t.Skip("this version does not have it")
			}
			if l.name == "blobs" && !strings.Contains(hostSays(t, realHost(t, ""), "--help"), "\n  blob ") {
				t.Skip("this Fluent Bit was built without the input blob")
			}
			p, report, status := l.start(t, l.service, l.leaking)
			assert.Equal(t, 1, status, report)
			assert.Contains(t, report, "1 way round")
			assert.Contains(t, report, l.reported)
			p.waitForLog(shopSecret)

			p, report, status = l.start(t, "", l.mended)
			assert.Zero(t, status, report)
			p.waitForLog("[redacted S]")
			p.waitForLog(l.afterMend)
			p.stop()
			assert.NotContains(t, p.log(), shopSecret)
		})
	}
}

// The plugin refuses this placement, so another processor stands in for it and shows which records it would miss.
func TestAnEmitterPassesAnInputsProcessorsBy(t *testing.T) {
	t.Parallel()
	const records = 3000
	run := func(processors, filters string) (p *process, config string) {
		f := newFolder(t)
		path := f.write("app.log", strings.Repeat(shopSecret+"\n", records))
		redact := "name: redact, secrets_file: " + f.write("secrets.env", "S="+shopSecret)
		p = runYAML(f, "", strings.ReplaceAll(fmt.Sprintf(`inputs: [{name: tail, path: %s, read_from_head: on, mem_buf_limit: 20k, processors: {logs: [
			{name: rewrite_tag, rule: "$log ^tulip other false"}, %s]}}], filters: [%s], %s`, path, processors, filters, toStdoutOutput), "%redact", redact))
		return p, f.path("main.yaml")
	}
	leaking, _ := run(`{name: modify, set: log gone}`, "")
	leaking.waitForLog(shopSecret)

	refused, config := run(`{%redact}`, "")
	report, status := checkConfig(t, config)
	assert.Equal(t, 1, status)
	assert.Contains(t, report, "rewrite_tag sends records past this processor")
	assert.Positive(t, refused.exitCode())

	mended, config := run("", everyTag)
	report, status = checkConfig(t, config)
	assert.Zero(t, status, report)
	mended.waitFor("every record", func() bool { return strings.Count(mended.log(), `"log"=>"[redacted S]"`) >= records })
	assert.NotContains(t, mended.log(), shopSecret)
}

func TestEveryConfigurationInConfPassesCheck(t *testing.T) {
	t.Parallel()
	inYAML, _ := filepath.Glob("../conf/*.yaml")
	classic, _ := filepath.Glob("../conf/*.conf")
	checked := 0
	for _, path := range slices.Concat(inYAML, classic, []string{"../conf/demo/demo.conf"}) {
		report, status := checkConfig(t, path, "--no-sources")
		if !strings.Contains(report, "has no input, filter or output") {
			checked++
			assert.Zero(t, status, report)
			assert.True(t, strings.HasSuffix(report, "0 ways round\n"), report)
		}
	}
	assert.GreaterOrEqual(t, checked, 8)
}
