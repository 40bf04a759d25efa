package e2e

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/binary"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"encoding/json/jsontext"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/cases"
)

func streamCases(t *testing.T, first *pipeline, where place) {
	for group := range slices.Chunk(append(cases.Shapes(t), cases.Forms(t)...), 42) {
		p := newPipeline(t, first.host)
		var instances []instance
		var messages []byte
		sent := 0
		for i, c := range group {
			tag := fmt.Sprint("case", i)
			instances = append(instances, at(where, append(p.caseOptions(tag, c.Secrets, c.Rules), "annotate never")...))
			for _, body := range c.In {
				messages = append(messages, forwardMessage(tag, numbered(sent, pack(t, string(body))))...)
				sent++
			}
		}
		p.start(instances...)
		p.sendMessages(messages)
		out := inOrder(p.next(sent))
		for _, c := range group {
			var bodies []json.RawMessage
			for _, e := range out[:len(c.In)] {
				body := jsontext.Value(e.body(t))
				require.NoError(t, body.Format(jsontext.AllowDuplicateNames(true))) // msgp escapes & and <, and the cases do not
				bodies = append(bodies, body)
			}
			c.Check(t, bodies)
			out = out[len(c.In):]
		}
		p.kill()
	}
}

// pemLines are two keys and a certificate.
var pemLines = sync.OnceValue(func() (lines [3][]string) {
	for i := range lines {
		key, _ := rsa.GenerateKey(rand.Reader, 2048)
		block := &pem.Block{Type: "RSA PRIVATE" + " KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}
		if i == 2 {
			block.Type = "CERTIFICATE"
			block.Bytes, _ = x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, key.Public(), key)
		}
		lines[i] = strings.Split(strings.TrimSpace(string(pem.EncodeToMemory(block))), "\n")
	}
	return lines
})

var lineClock atomic.Uint32

func (p *pipeline) sendLines(lines []string) {
	var events []event
	for _, line := range lines {
		// A batch that comes twice, times and all, is a replay.
		e := logEvent(line)
		binary.BigEndian.PutUint32(e[len(eventStart)-4:], lineClock.Add(1))
		events = append(events, e)
	}
	p.send("app", events...)
}

func assertNoLineOfAKey(t *testing.T, events []event) {
	t.Helper()
	for _, e := range events {
		for _, key := range [][]string{pemLines()[0], pemLines()[1]} {
			assert.NotContains(t, key[1:len(key)-1], e.log())
		}
	}
}

func keyAmongOtherLines(t *testing.T, p *pipeline, where place) {
	p.start(at(where))
	key, other, certificate := pemLines()[0], pemLines()[1], pemLines()[2]
	ordinary := slices.Repeat([]string{"GET /srv/Shop/src/main/java/com/example/shop/orders/OrderServiceImplementation 200 DONE"}, 1001)
	for _, middle := range [][]string{other, certificate, ordinary} {
		for _, part := range [][]string{key[:3], middle, key[3:]} {
			p.sendLines(part)
			out := p.next(len(part))
			if assertNoLineOfAKey(t, out); part[0] == ordinary[0] {
				assert.Equal(t, ordinary[0], out[len(out)-1].log())
			}
		}
	}
	assert.Equal(t, certificate[1], p.redact(certificate[1]), "every key has ended")

	quoting := `tls: no "` + key[0] + `" in key.pem`
	for _, line := range []string{quoting, ordinary[0], "DONE", certificate[1]} {
		assert.Equal(t, line, p.redact(line))
	}
}

func keyThroughAReload(t *testing.T, p *pipeline, where place) {
	p.start(at(where))
	key := pemLines()[0]
	p.sendLines(key[:3])
	assertNoLineOfAKey(t, p.next(3))
	p.configure(at(where, "alias renamed"))
	require.True(t, p.reload())
	p.sendLines(key[3:])
	assertNoLineOfAKey(t, p.next(len(key)-3))
}

func keyThroughRetries(t *testing.T, p *pipeline, where place) {
	port, key := freePort(), pemLines()[0]
	if where == asOutput {
		p.start(at(where, "to forward://127.0.0.1:"+port))
	} else {
		p.sink = []string{"name forward", "match *", "host 127.0.0.1", "port " + port, "retry_limit no_limits"}
		p.start(at(where))
	}
	chunks := map[string]bool{}
	for i, part := range slices.Collect(slices.Chunk(key, 10)) {
		p.sendLines(part)
		p.waitFor("a failed delivery of its own", func() bool {
			for _, after := range strings.Split(p.log(), "failed to flush chunk '")[1:] {
				name, _, _ := strings.Cut(after, "'")
				chunks[name] = true
			}
			return len(chunks) > i
		})
	}
	p.collector = collect(t, port)
	assertNoLineOfAKey(t, p.next(len(key)))
}
