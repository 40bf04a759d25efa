package deliver

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/options"
)

type message struct {
	tag     string
	entries []byte
	size    int
}

func ack(id string) []byte { return msgp.AppendString([]byte("\x81\xa3ack"), id) }

// serve answers one message a connection and hangs up; with no answer it waits for the client to.
func serve(t *testing.T, config *tls.Config, answer func(id string) []byte) (options.Settings, <-chan message) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	settings := options.Settings{To: options.Target{Kind: options.ToForward, Address: listener.Addr().String()}}
	if config != nil {
		listener, settings.To.Kind = tls.NewListener(listener, config), options.ToForwardTLS
	}
	messages := make(chan message, 100)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			var raw msgp.Raw
			if raw.DecodeMsg(msgp.NewReader(conn)) == nil {
				tag, rest, _ := msgp.ReadStringBytes(raw[1:])
				entries, option, _ := msgp.ReadBytesZC(rest)
				id, _, _ := msgp.ReadStringBytes(msgp.Locate("chunk", option))
				size, _, _ := msgp.ReadIntBytes(msgp.Locate("size", option))
				messages <- message{tag, entries, size}
				if answer == nil {
					_, _ = conn.Read(make([]byte, 1))
				} else {
					_, _ = conn.Write(answer(id))
				}
			}
			_ = conn.Close()
		}
	}()
	return settings, messages
}

func TestForwardDeliversForWorkersOverConnectionsThatDrop(t *testing.T) {
	settings, messages := serve(t, nil, ack)
	d := open(t, settings)
	batch := slices.Concat(entry("one"), entry("two"))
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for range 3 {
				assert.NoError(t, d.Send("app", batch))
			}
		})
	}
	workers.Wait()
	require.Len(t, messages, 12)
	require.Equal(t, message{"app", batch, 2}, <-messages)
}

func TestForwardFailsWithoutItsAcknowledgement(t *testing.T) {
	for name, answer := range map[string]func(string) []byte{
		"hangs up":      func(string) []byte { return nil },
		"another chunk": func(string) []byte { return ack("other") },
		"cut short":     func(id string) []byte { return ack(id)[:9] },
		"a handshake":   func(string) []byte { return []byte("\x92\xa4HELO\x80") },
		"endless":       func(string) []byte { return bytes.Repeat([]byte{0x91}, 5000) },
		"silent":        nil,
	} {
		settings, _ := serve(t, nil, answer)
		d := open(t, settings)
		d.(*forward).timeout = 100 * time.Millisecond
		require.Error(t, d.Send("t", entry("one")), name)
	}
}

func TestCloseEndsASend(t *testing.T) {
	settings, messages := serve(t, nil, nil)
	d := open(t, settings)
	go func() {
		<-messages
		assert.NoError(t, d.Close())
	}()
	require.ErrorIs(t, d.Send("t", entry("one")), net.ErrClosed)
	require.ErrorIs(t, d.Send("t", entry("one")), errClosed)
}

// identity writes a self-signed certificate and its key to one file.
func identity(t *testing.T) (string, *tls.Config) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	both := slices.Concat(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	path := t.TempDir() + "/identity.pem"
	require.NoError(t, os.WriteFile(path, both, 0o600))
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM(both)
	return path, &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{cert}, PrivateKey: private}},
		ClientAuth:   tls.RequireAndVerifyClientCert, ClientCAs: pool,
	}
}

func TestForwardOverTLS(t *testing.T) {
	trusted, config := identity(t)
	stranger, _ := identity(t)
	settings, messages := serve(t, config, ack)
	send := func(ca, cert string) error {
		settings.ToCAFile, settings.ToCertFile, settings.ToKeyFile = ca, cert, cert
		return open(t, settings).Send("t", entry("one"))
	}
	require.Error(t, send(stranger, trusted))
	require.Error(t, send(trusted, ""))
	require.Empty(t, messages)
	require.NoError(t, send(trusted, trusted))

	for _, key := range []string{stranger, "canary7x41"} {
		settings.ToKeyFile = key
		_, err := Open(settings)
		require.ErrorContains(t, err, "to_key_file")
		require.NotContains(t, err.Error(), "canary")
	}
}

func TestSplitKeepsRecordsInTheirGroups(t *testing.T) {
	start := slices.Concat(groupStart, []byte("\x00\x00\x00\x00\x80\x81\xa8resource\x80"))
	a, b, c := entry(strings.Repeat("a", 99)), entry(strings.Repeat("b", 99)), entry(strings.Repeat("c", 99))
	batch := slices.Concat(start, a, b, endMarker, c)
	require.Equal(t, []chunk{{batch, 5}}, split(batch, len(batch)))
	require.Equal(t, []chunk{{slices.Concat(start, a, endMarker), 3}, {slices.Concat(start, b, endMarker), 3}, {c, 1}}, split(batch, 1))
	require.Empty(t, split(nil, 1))
}
