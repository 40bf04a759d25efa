package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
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
	p.start(at(where, p.secrets("S=tulip-9042"), "to file://"+p.path("app.json")))
	p.send("app", logEvent("kept tulip-9042"))
	p.waitForLog(retryMessage)

	require.NoError(t, os.Remove(p.path("app.json")))
	p.waitForText("app.json", "kept [redacted S]")
}

func toLatePeer(t *testing.T, p *pipeline, where place) {
	port := freePort()
	p.start(at(where, "alias main", p.secrets("S=tulip-9042"), "to forward://127.0.0.1:"+port))
	for i := range 3 {
		p.send(fmt.Sprint("app", i), logEvent("kept tulip-9042"))
	}
	p.waitForLog(retryMessage)
	if p.host.real {
		p.waitFor("more retries than the host's default", func() bool { return strings.Count(p.log(), "failed to flush chunk") > 6 })
	}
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

func ownRetryLimit(_ *testing.T, p *pipeline, where place) {
	p.start(at(where, "retry_limit 2", "to forward://127.0.0.1:"+freePort()))
	p.send("app", logEvent("one"))
	p.waitForLog("cannot be retried")
}

func hostsOwnOptions(t *testing.T, p *pipeline, where place) {
	for option, reason := range map[string]string{
		"host 127.0.0.1": "to: forward://HOST:PORT",
		"port 24224":     "to: forward://HOST:PORT",
		"tls on":         "(?i)does not (support|encrypt)",
	} {
		p.start(at(where, option))
		p.refused("")
		assert.Regexp(t, reason, p.log())
	}
}

// Each batch would wait half a minute for its acknowledgement.
func exitWithSilentPeer(workers string) func(*testing.T, *pipeline, place) {
	return func(t *testing.T, p *pipeline, where place) {
		port, heard := freePort(), make(chan struct{}, 100)
		serveForward(t, port, func(string, []byte) {
			heard <- struct{}{}
			<-t.Context().Done()
		})
		p.start(at(where, workers, "to forward://127.0.0.1:"+port))
		p.waitForLog("started")
		require.True(t, p.reload(), "the grace is found anew in each pipeline")
		var messages []byte
		for i := range 20 {
			messages = append(messages, forwardMessage(fmt.Sprint("app", i), logEvent("one"))...)
		}
		p.sendMessages(messages)
		p.waitFor("a batch at the peer", func() bool { return len(heard) > 0 })
		p.stop()
		assert.NotContains(t, p.log(), "i/o timeout")
	}
}

func sendsPlainEntriesAndACleanTag(t *testing.T, p *pipeline, where place) {
	type message struct {
		tag   string
		batch event
	}
	port, messages := freePort(), make(chan message, 10)
	serveForward(t, port, func(tag string, batch []byte) { messages <- message{tag, batch} })
	p.start(at(where, "alias main", p.secrets("S=tulip-9042"), "to forward://127.0.0.1:"+port))
	p.send("app.tulip-9042.x", logEvent("one"))
	p.waitForMetric(`tag_matches_total{name="main",label="S"}`, 1)
	assert.Equal(t, message{"app.[redacted S].x", slices.Concat(eventStart[1:], logEvent("one").packedBody())}, <-messages)
}

func secretInATag(t *testing.T, p *pipeline, where place) {
	p.start(at(where, "alias main", p.secrets("S=tulip-9042")))
	p.redact("clean")
	p.send("app.tulip-9042", logEvent("kept"))
	assert.Equal(t, "kept", p.next(1)[0].log())
	assert.InDelta(t, 1, p.waitForMetric(`tag_matches_total{name="main",label="S"}`, 1)[`tag_matches_total{name="main",label="S"}`], 0)
	p.waitForLog("tag=app.[redacted S]")
	assert.Regexp(t, `\[error\] .* a tag holds a secret`, p.log())
	assert.NotContains(t, p.log(), "tulip-9042")
}

// The peer is Fluent Bit's own Forward input.
func metadataReachesFluentBit(t *testing.T, p *pipeline, where place) {
	store, port := newFolder(t), freePort()
	peer := startProcess(store, exec.Command(p.host.path, "-f", "0.05", "-i", "forward", "-p", "listen=127.0.0.1", "-p", "port="+port, "-o", "stdout"))
	require.NoError(t, peer.dial("tcp", "127.0.0.1:"+port).Close())
	p.start(at(where, "to forward://127.0.0.1:"+port))
	p.send("app", eventWithMetadata(t, `{"zone":"a"}`, `{"log":"one"}`), logEvent("two"))
	peer.waitForLog(`{"zone"=>"a"}], {"log"=>"one"}`)
	peer.waitForLog(`.000000007, {}], {"log"=>"two"}`)
}
