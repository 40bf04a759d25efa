package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// What otel/shop.go plants.
const (
	shopSecret   = "tulip-9042-orchid"
	shopPassword = "Zq8vN2xLw5Rt"
)

// The spans and the log records in a round of otel/send.go.
const spansInARound, logsInARound = 40, 20

func otelCommand(t *testing.T, args ...string) *exec.Cmd {
	dir := buildOnce(t, "otel", func(dir string) error {
		_, _ = os.ReadDir("otel") // go test keeps a result until something that the test looked at changes
		return runTool("go", "build", "-C", "otel", "-o", dir+"/otel", ".")
	})
	return exec.Command(dir+"/otel", args...)
}

// sendOTLP has the OpenTelemetry SDK send some rounds, the same to each port.
func sendOTLP(t *testing.T, rounds int, ports ...string) *exec.Cmd {
	cmd := otelCommand(t, "send", fmt.Sprint(rounds))
	for _, port := range ports {
		cmd.Args = append(cmd.Args, "127.0.0.1:"+port)
	}
	return cmd
}

// An otlpItem is a log record, a span or a metric, as otel/receive.go prints it.
type otlpItem struct {
	Signal                      string
	Resource, Scope, Own, Audit json.RawMessage
	Schemas                     json.RawMessage
}

// text is all but the audit fields.
func (i otlpItem) text() string {
	return fmt.Sprintf("%s %s %s %s %s", i.Signal, i.Resource, i.Scope, i.Own, i.Schemas)
}

// A receiver is an OTLP server.
type receiver struct {
	folder
	port  string
	items []otlpItem
	taken int // bytes of its output
}

func startReceiver(t *testing.T) *receiver {
	r := &receiver{folder: newFolder(t), port: freePort()}
	cmd := otelCommand(t, "receive", "127.0.0.1:"+r.port)
	out, err := os.Create(r.path("items"))
	require.NoError(t, err)
	cmd.Stdout = out
	require.NoError(t, startProcess(r.folder, cmd).dial("tcp", "127.0.0.1:"+r.port).Close())
	require.NoError(t, out.Close())
	return r
}

func (r *receiver) received() []otlpItem {
	for line := range bytes.Lines(r.read("items")[r.taken:]) {
		if bytes.HasSuffix(line, []byte("\n")) {
			var item otlpItem
			require.NoError(r.t, json.Unmarshal(line, &item))
			r.items, r.taken = append(r.items, item), r.taken+len(line)
		}
	}
	return r.items
}

func (r *receiver) count(signal string) (count int) {
	for _, item := range r.received() {
		if item.Signal == signal {
			count++
		}
	}
	return count
}

// runYAML starts a real host with the plugin. The pipeline is a YAML map's content, in flow style.
func runYAML(f folder, service, pipeline string) *process {
	return startProcess(f, exec.Command(realHost(f.t, "its processors").path,
		append(loadFrom(pluginDir(f.t)), "-c", writeYAML(f, service, pipeline))...))
}

func writeYAML(f folder, service, pipeline string) string {
	return f.write("main.yaml", fmt.Sprintf("service: {flush: 0.05, grace: 2, hot_reload: on, %s}\npipeline: {%s}\n",
		service, strings.ReplaceAll(pipeline, "\t", "  ")))
}
