package deliver

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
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
	size    string // as JSON
}

func toJSON(packed []byte) string {
	var text strings.Builder
	_, _ = msgp.UnmarshalAsJSON(&text, packed)
	return text.String()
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
				messages <- message{tag, entries, toJSON(msgp.Locate("size", option))}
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
	require.Equal(t, message{"app", batch, "[2]"}, <-messages)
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

func TestForwardSendsTheFormThatEveryReceiverTakes(t *testing.T) {
	const time, body = "\xd7\x00\x65\x00\x00\x00\x1d\xcd\x65\x00", "\x81\xa3log\xa1x"
	settings, messages := serve(t, nil, ack)
	fraction := string(msgp.AppendFloat64(nil, 0x65000000+0.5))
	require.NoError(t, open(t, settings).Send("app", []byte("\x92\x92"+time+"\x80"+body+"\x92"+time+body+"\x92\x92"+fraction+"\xde\x00\x00"+body)))
	require.Equal(t, message{"app", bytes.Repeat([]byte("\x92"+time+body), 3), "3"}, <-messages)
}

func TestForwardFoldsMetadataAndGroupsIntoTheBody(t *testing.T) {
	settings, messages := serve(t, nil, ack)
	settings.ToMetadataInBody = true
	start := slices.Concat(groupStart, []byte("\x00\x00\x00\x00\x80\x81\xa8resource\x01"))
	taken := []byte("\x92\x92\x07\x81\xa1m\x02\x81\xacflb_metadata\xc0")
	require.NoError(t, open(t, settings).Send("app", slices.Concat(start, entry("in"), endMarker, taken)))

	got := <-messages
	first, second := cutValue(got.entries)
	assert.Equal(t, "2", got.size)
	assert.JSONEq(t, `{"log":"in","flb_metadata":{"m":1},"flb_group":{"resource":1}}`, toJSON(first[11:]))
	assert.JSONEq(t, `[7,{"flb_metadata":null,"flb_metadata_2":{"m":2}}]`, toJSON(second))
}

func TestForwardSaysWhyMetadataMayBeRefused(t *testing.T) {
	settings, _ := serve(t, nil, func(string) []byte { return nil })
	require.ErrorContains(t, open(t, settings).Send("app", entry("one")), "to_metadata: body")
}

func TestAfterTheGraceOnlyAStalledPeerIsGivenUp(t *testing.T) {
	graceOver, end := context.WithCancel(t.Context())
	end()
	send := func(answer func(string) []byte) error {
		settings, _ := serve(t, nil, answer)
		d, err := Open(settings, Config{GraceOver: graceOver})
		require.NoError(t, err)
		defer func() { assert.NoError(t, d.Close()) }()
		return errors.Join(d.Send("t", entry("one")), d.Send("t", entry("two")))
	}
	require.NoError(t, send(ack))
	require.ErrorIs(t, send(nil), errClosed)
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
		_, err := Open(settings, Config{})
		require.ErrorContains(t, err, "to_key_file")
		require.NotContains(t, err.Error(), "canary")
	}
}

func TestSplitKeepsRecordsInTheirGroups(t *testing.T) {
	start := slices.Concat(groupStart, []byte("\x00\x00\x00\x00\x80\x81\xa8resource\x80"))
	a, b, c := entry(strings.Repeat("a", 99)), entry(strings.Repeat("b", 99)), entry(strings.Repeat("c", 99))
	batch := slices.Concat(start, a, b, endMarker, c)
	require.Equal(t, []chunk{{batch, 5, true}}, split(batch, len(batch)))
	require.Equal(t, []chunk{{slices.Concat(start, a, endMarker), 3, true}, {slices.Concat(start, b, endMarker), 3, true}, {c, 1, true}}, split(batch, 1))
	require.Empty(t, split(nil, 1))
}
