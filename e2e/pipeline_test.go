package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A pipeline is a host with a Forward input, instances of the plugin, and an
// output that the test can read. Its settings may be changed before start.
type pipeline struct {
	folder
	*process
	t *testing.T

	host    host
	plugins string
	syntax  syntax
	service []string
	args    []string
	env     []string
	stdout  *os.File
	workDir string
	// sink, if set, is the options of the output that stands in for the file.
	sink []string

	metricsPort, collectorPort string
	collector                  *collector
	taken                      int // how many events next has returned
}

func newPipeline(t *testing.T, h host) *pipeline {
	p := &pipeline{folder: newFolder(t), t: t, host: h, plugins: pluginDir(t), syntax: classicSyntax}
	if h.real {
		p.syntax, p.metricsPort = yamlSyntax, freePort()
	}
	return p
}

// secrets writes secrets.env, and returns the option that names it.
func (p *pipeline) secrets(lines ...string) string {
	return "secrets_file " + p.write("secrets.env", strings.Join(lines, "\n")+"\n")
}

func (p *pipeline) sections(instances []instance) []section {
	defaults := []string{"metrics_file " + p.path("metrics")}
	if p.host.real {
		defaults = []string{"flush 0.05", "grace 1", "hot_reload on", "scheduler.base 1", "scheduler.cap 2",
			"http_server on", "http_listen 127.0.0.1", "http_port " + p.metricsPort}
	}
	service := section{kind: "service", options: p.service}
	for _, option := range defaults {
		service.options = withDefault(service.options, option)
	}
	input := section{kind: "input", options: []string{"name forward", "unix_path " + p.path("in"), "buffer_max_size 64M"}}
	file := section{kind: "output", options: []string{"name file", "match *", "path " + p.dir, "file out", "format msgpack"}}
	if p.sink != nil {
		file.options = p.sink
	}

	var filters, outputs []section
	for _, i := range instances {
		options := append([]string{"name redact"}, i.options...)
		processor := section{kind: "processor", options: options}
		switch i.place {
		case asFilter:
			filters = append(filters, section{kind: "filter", options: withDefault(options, "match *")})
		case asThreadedProcessor:
			input.options = withDefault(input.options, "threaded on")
			fallthrough
		case asInputProcessor:
			input.processors = append(input.processors, processor)
		case asOutputProcessor:
			file.processors = append(file.processors, processor)
		case asOutput:
			if !has(options, "to") {
				options = append(options, "to forward://127.0.0.1:"+p.startCollector())
			}
			outputs = append(outputs, section{kind: "output", options: withDefault(options, "match *")})
		}
	}
	if outputs == nil {
		outputs = []section{file}
	}
	return slices.Concat([]section{service, input}, filters, outputs)
}

func (p *pipeline) startCollector() (port string) {
	if p.collector == nil {
		p.collectorPort = freePort()
		p.collector = collect(p.t, p.collectorPort)
	}
	return p.collectorPort
}

// configure writes the configuration, and returns the arguments that load it.
func (p *pipeline) configure(instances ...instance) []string {
	if p.syntax.file == "" {
		return renderArguments(p.sections(instances))
	}
	return []string{"-c", p.write(p.syntax.file, p.syntax.render(p.sections(instances)))}
}

func (p *pipeline) start(instances ...instance) {
	cmd := exec.Command(p.host.path, slices.Concat(p.host.args, loadFrom(p.plugins), p.args, p.configure(instances...))...)
	cmd.Env, cmd.Dir = append(os.Environ(), p.env...), p.workDir
	if p.stdout != nil {
		cmd.Stdout = p.stdout
	}
	p.process = startProcess(p.folder, cmd)
}

func loadFrom(dir string) []string {
	return []string{"-e", dir + "/flb-filter_redact.so", "-e", dir + "/out_redact.so", "-e", dir + "/flb-processor_redact.so"}
}

func (p *pipeline) send(tag string, events ...event) { p.sendMessages(forwardMessage(tag, events...)) }

func (p *pipeline) sendMessages(messages []byte) {
	p.t.Helper()
	conn := p.dial("unix", p.path("in"))
	_, err := conn.Write(messages)
	require.NoError(p.t, err)
	require.NoError(p.t, conn.Close())
}

// next waits for count more events to come out.
func (p *pipeline) next(count int) []event {
	p.t.Helper()
	var all []event
	p.waitFor(fmt.Sprintf("%d records", count), func() bool {
		if p.collector != nil {
			all = p.collector.received()
		} else {
			all = split(p.read("out"))
		}
		return len(all) >= p.taken+count
	})
	require.Len(p.t, all, p.taken+count)
	p.taken += count
	return all[p.taken-count:]
}

// redact sends one line through, and returns what it became.
func (p *pipeline) redact(line string) string {
	p.t.Helper()
	p.send("app", logEvent(line))
	return p.next(1)[0].log()
}

func (p *pipeline) metricsPage() []byte {
	if p.host.real {
		return scrape(p.metricsPort)
	}
	return p.read("metrics")
}

func (p *pipeline) metrics() map[string]float64 { return parseMetrics(p.t, p.metricsPage()) }

// waitForMetric waits until a series reaches a value, and returns all the samples of that moment.
func (p *pipeline) waitForMetric(series string, atLeast float64) map[string]float64 {
	p.t.Helper()
	var samples map[string]float64
	p.waitFor(fmt.Sprint(series, " >= ", atLeast), func() bool {
		samples = p.metrics()
		value, found := samples[series]
		return found && value >= atLeast
	})
	return samples
}

// refused checks that the host gives up, says why, and lets nothing through.
func (p *pipeline) refused(reason string) {
	p.t.Helper()
	require.Positive(p.t, p.exitCode(), "a refusal is an exit with an error, not a crash")
	require.Contains(p.t, p.log(), reason)
	require.Empty(p.t, p.read("out"))
}
