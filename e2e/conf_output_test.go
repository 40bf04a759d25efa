package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// The peer is Fluent Bit's own Forward input.
func TestConfOutput(t *testing.T) {
	t.Parallel()
	confOutput(t, newSite(t))
}

func confOutput(t *testing.T, s *site) {
	ca, caKey := s.certificate("ca", nil, nil)
	s.certificate("server", ca, caKey)
	s.certificate("client", ca, caKey)

	port := freePort()
	store := s.run(s.write("store.conf", renderClassic([]section{
		{kind: "input", options: []string{
			"name forward", "listen 127.0.0.1", "port " + port, "tls on", "tls.verify on",
			"tls.ca_file " + s.path("ca.crt"), "tls.crt_file " + s.path("server.crt"), "tls.key_file " + s.path("server.key"),
		}},
		{kind: "output", options: []string{"name stdout", "match *", "format json_lines"}},
	})))
	require.NoError(t, store.dial("tcp", "127.0.0.1:"+port).Close())

	s.change("24225", port)
	s.mount(map[string]string{"db": "tulip-9042"})
	s.write("app.log", "got tulip-9042\n")
	s.run(s.copy("output.yaml"))
	store.waitForLog(`"log":"got [redacted db]","redaction_count":1`)
}

// certificate writes NAME.crt and NAME.key. Without an issuer, it makes an authority.
func (f folder) certificate(name string, issuer *x509.Certificate, issuerKey *ecdsa.PrivateKey) (*x509.Certificate, *ecdsa.PrivateKey) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(f.t, err)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(time.Now().UnixNano()), Subject: pkix.Name{CommonName: name},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: issuer == nil, BasicConstraintsValid: true,
	}
	if issuer == nil {
		issuer, issuerKey = template, key
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, issuer, key.Public(), issuerKey)
	require.NoError(f.t, err)
	packedKey, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(f.t, err)
	f.write(name+".crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	f.write(name+".key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: packedKey})))
	return template, key
}
