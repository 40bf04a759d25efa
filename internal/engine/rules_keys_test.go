package engine_test

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"
	"testing/cryptotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine"
)

// realKeys returns keys of each kind in each encoding, and what may be published of them.
func realKeys(t *testing.T) (private, public []*pem.Block) {
	cryptotest.SetGlobalRandom(t, 1)
	add := func(list *[]*pem.Block, kind string) func([]byte, error) {
		return func(der []byte, err error) {
			require.NoError(t, err)
			*list = append(*list, &pem.Block{Type: kind, Bytes: der})
		}
	}
	const secret = "PRIVATE" + " KEY"
	rsaKey, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	add(&private, "RSA "+secret)(x509.MarshalPKCS1PrivateKey(rsaKey), nil)
	add(&public, "RSA PUBLIC KEY")(x509.MarshalPKCS1PublicKey(&rsaKey.PublicKey), nil)
	_, edKey, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	keys := []crypto.Signer{rsaKey, edKey}
	for _, curve := range []elliptic.Curve{elliptic.P256(), elliptic.P384(), elliptic.P521()} {
		key, err := ecdsa.GenerateKey(curve, rand.Reader)
		require.NoError(t, err)
		add(&private, "EC "+secret)(x509.MarshalECPrivateKey(key))
		keys = append(keys, key)
	}
	for _, key := range keys {
		add(&private, secret)(x509.MarshalPKCS8PrivateKey(key))
		add(&public, "PUBLIC KEY")(x509.MarshalPKIXPublicKey(key.Public()))
		add(&public, "CERTIFICATE")(x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, key.Public(), key))
		add(&public, "CERTIFICATE REQUEST")(x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{}, key))
	}
	return private, public
}

func TestRealKeys(t *testing.T) {
	const label = "[redacted rule:private-key]"
	r := mustNew(t, nil, engine.Options{})
	private, public := realKeys(t)
	for _, block := range private {
		text := strings.TrimSpace(string(pem.EncodeToMemory(block)))
		for _, whole := range []string{text, base64.StdEncoding.EncodeToString(block.Bytes), base64.StdEncoding.EncodeToString([]byte(text))} {
			out, _ := checked(t, r, whole)
			assert.Equal(t, label, out, block.Type)
		}
		lines := strings.Split(text, "\n")
		for _, first := range []int{0, 1} { // also with the BEGIN line lost
			var stream engine.Stream
			for _, line := range lines[first:] {
				out, _ := r.Append(nil, nil, []byte("web-1 | "+line), engine.Field{Stream: &stream})
				if !strings.HasPrefix(line, "-") {
					assert.Equal(t, "web-1 | "+label, string(out), "%s: %s", block.Type, line)
				}
			}
			assert.True(t, stream.Idle())
		}
	}
	for _, block := range public {
		_, hits := checked(t, r, string(pem.EncodeToMemory(block)))
		assert.Empty(t, hits, block.Type)
	}
}
