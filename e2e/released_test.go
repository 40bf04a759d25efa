package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const released = "../testdata/released/"

func TestReleasedConfigurations(t *testing.T) {
	t.Parallel()
	for name, run := range map[string]func(*testing.T, *site){
		"node agent": confNodeAgent, "classic": confClassic, "output": confOutput, "aggregator": releasedAggregator, "OTLP": releasedOTLP,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.from = released + "conf/"
			run(t, s)
		})
	}
}

func releasedAggregator(t *testing.T, s *site) {
	port, storePort := freePort(), freePort()
	s.change("24224", port)
	s.change("24225", storePort)
	s.mount(map[string]string{"db": "tulip-9042"})
	store, p := collect(t, storePort), s.run(s.copy("aggregator.yaml"))
	conn := p.dial("tcp", "127.0.0.1:"+port)
	_, err := conn.Write(forwardMessage("app", logEvent("got tulip-9042")))
	require.NoError(t, err)
	require.NoError(t, conn.Close())
	p.waitFor("the record", func() bool { return len(store.received()) > 0 })
	assert.Equal(t, "got [redacted db]", store.received()[0].log())
}

func releasedOTLP(t *testing.T, s *site) {
	r, port := s.startReceiver(), freePort()
	s.change("port: 4318", "port: "+port)
	p := s.run(s.copy("otlp.yaml"))
	require.Zero(t, startProcess(s.folder, sendOTLP(t, 1, port)).exitCode())
	p.waitFor("the logs", func() bool { return r.count("logs") == logsInARound })
	assert.Contains(t, string(r.read("items")), `"body":{"stringValue":"served [redacted db]"}`)
}

func TestReleasedRecordsPassTheFilterUnchanged(t *testing.T) {
	t.Parallel()
	read := func(name string) []string {
		content, err := os.ReadFile(released + name)
		require.NoError(t, err)
		return strings.Split(strings.TrimSpace(string(content)), "\n")
	}
	var options []string
	for _, flag := range read("flags") {
		name, value, _ := strings.Cut(flag[2:], "=")
		options = append(options, strings.ReplaceAll(name, "-", "_")+" "+value)
	}
	p := newPipeline(t, bestHost(t))
	p.workDir = released
	p.start(at(asFilter, options...))

	var stored []event
	for _, line := range read("stored.jsonl") {
		stored = append(stored, newEvent(t, line))
	}
	p.send("app", stored...)
	assert.Equal(t, stored, p.next(len(stored)))
	assert.Equal(t, "[redacted COMMENTED]", p.redact("tulip-9042"))
}
