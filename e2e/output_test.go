package e2e

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const retryMessage = "asked for a retry"

func (p *pipeline) waitForText(file, text string) {
	p.t.Helper()
	p.waitFor(text+" in "+file, func() bool { return bytes.Contains(p.read(file), []byte(text)) })
}

func toStdout(t *testing.T, p *pipeline, where place) {
	var err error
	p.stdout, err = os.Create(p.path("stdout"))
	require.NoError(t, err)
	p.start(at(where, p.secrets("S=tulip-9042"), "to stdout"))
	require.NoError(t, p.stdout.Close())

	p.send("app", logEvent("got tulip-9042"))
	p.waitForText("stdout", `"log":"got [redacted S]"`)
}

func toClosedStdout(t *testing.T, p *pipeline, where place) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	p.stdout = writer
	p.start(at(where, "to stdout"))
	require.NoError(t, writer.Close())

	p.send("app", logEvent("one"))
	p.waitForLog("broken pipe")
	assert.False(t, p.hasEnded())
}

func toRotatedFile(t *testing.T, p *pipeline, where place) {
	p.start(at(where, p.secrets("S=tulip-9042"), "to file://"+p.path("app.json")))
	p.send("app", logEvent("first tulip-9042"))
	p.waitForText("app.json", "first [redacted S]")

	require.NoError(t, os.Rename(p.path("app.json"), p.path("app.json.1")))
	p.send("app", logEvent("second tulip-9042"))
	p.waitForText("app.json", "second [redacted S]")
	assert.NotContains(t, string(p.read("app.json.1")), "second")
}

func toFullDisk(t *testing.T, p *pipeline, where place) {
	require.NoError(t, os.Symlink("/dev/full", p.path("app.json")))
	p.start(at(where, p.secrets("S=tulip-9042"), "retry_limit no_limits", "to file://"+p.path("app.json")))
	p.send("app", logEvent("kept tulip-9042"))
	p.waitForLog(retryMessage)

	require.NoError(t, os.Remove(p.path("app.json")))
	p.waitForText("app.json", "kept [redacted S]")
}

func toLatePeer(t *testing.T, p *pipeline, where place) {
	port := freePort()
	p.start(at(where, "alias main", p.secrets("S=tulip-9042"), "retry_limit no_limits", "to forward://127.0.0.1:"+port))
	for i := range 3 {
		p.send(fmt.Sprint("app", i), logEvent("kept tulip-9042"))
	}
	p.waitForLog(retryMessage)
	assert.Zero(t, p.waitForMetric(`records_total{name="main"}`, 0)[`records_total{name="main"}`])

	p.collector = collect(t, port)
	for _, e := range p.next(3) {
		assert.Equal(t, "kept [redacted S]", e.log())
	}
	assert.InDelta(t, 3, p.waitForMetric(`records_total{name="main"}`, 3)[`records_total{name="main"}`], 0)
	assert.Equal(t, 1, strings.Count(p.log(), "connection refused")-strings.Count(p.log(), "more since"), "repeats are held back")
}

func withWorkers(t *testing.T, p *pipeline, where place) {
	p.start(at(where, p.secrets("S=tulip-9042"), "workers 4"))
	var messages []byte
	var want, got []string
	for tag := range 100 {
		var events []event
		for i := range 50 {
			events = append(events, logEvent(fmt.Sprintf("%d.%d tulip-9042", tag, i)))
			want = append(want, fmt.Sprintf("%d.%d [redacted S]", tag, i))
		}
		messages = append(messages, forwardMessage(fmt.Sprint("app", tag), events...)...)
	}
	p.sendMessages(messages)
	for _, e := range p.next(len(want)) {
		got = append(got, e.log())
	}
	slices.Sort(want)
	slices.Sort(got)
	assert.Equal(t, want, got)
	p.stop()
}
