package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (s *site) startReceiver() *receiver {
	r := startReceiver(s.t)
	s.change("port: 4319", "port: "+r.port)
	s.mount(map[string]string{"db": shopSecret})
	return r
}

func TestConfOTLP(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	r, port := s.startReceiver(), freePort()
	s.change("port: 4318", "port: "+port)
	p := s.run(s.copy("otlp.yaml"))
	require.Zero(t, startProcess(s.folder, sendOTLP(t, 1, port)).exitCode())
	p.waitFor("all three signals", func() bool {
		return r.count("logs") == logsInARound && r.count("traces") == spansInARound && r.count("metrics") > 0
	})

	all := string(r.read("items"))
	assert.NotContains(t, all, shopSecret)
	assert.Contains(t, all, `"body":{"stringValue":"served [redacted db]"}`, "the body is still a string")
	assert.Contains(t, all, `"name":"GET /cart/[redacted db]"`)
	assert.Contains(t, all, `{"key":"http.route","value":{"stringValue":"/cart/[redacted db]"}}`)
	assert.Contains(t, all, `{"key":"redaction_count","value":{"intValue":"2"}}`)
}

func TestConfTailToOTLP(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	r := s.startReceiver()
	s.write("app.log", "got "+shopSecret+"\n")
	s.run(s.copy("tail-to-otlp.yaml")).waitFor("the record", func() bool { return r.count("logs") == 1 })

	record := r.received()[0]
	assert.Contains(t, string(record.Own), `"body":{"stringValue":"got [redacted db]"}`)
	assert.Contains(t, string(record.Audit), `{"key":"redaction_count","value":{"intValue":"1"}}`)
	assert.Contains(t, string(record.Audit), `{"key":"label","value":{"stringValue":"db"}}`)
}
