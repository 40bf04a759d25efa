package registry_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/registry"
)

func ExampleNormalize() {
	secrets, _ := registry.Normalize([]registry.Secret{{Name: "db password", Value: "'tulip-9042'\n"}, {Name: "UNSET"}})
	fmt.Println(secrets, secrets[0].Value)
	// Output: [db_password] tulip-9042
}

func TestNormalizeValues(t *testing.T) {
	const key = "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2Vw\n-----END PRIVATE KEY-----"
	ssh := "ssh-ed25519 AAAA" + strings.Repeat("C3Nz", 16) + " me@host"
	for value, want := range map[string]string{
		"\t\"'x'\"\n": "x", `x"`: `x"`, `"`: `"`, `""`: "", "\ufeffx\x00": "x", "[redacted]": "[redacted]",
		certificate + "\n# Issuer: X\n" + certificate:          "",
		strings.ReplaceAll(certificate, "\n", `\n`):            "",
		base64.StdEncoding.EncodeToString([]byte(certificate)): "",
		base64.StdEncoding.EncodeToString([]byte(key)):         base64.StdEncoding.EncodeToString([]byte(key)),
		certificate + key + "\n" + certificate:                 key,
		"pw=x\n" + certificate:                                 "pw=x",
		ssh + "\nhost " + ssh:                                  "",
		ssh + "\npw":                                           ssh + "\npw",
	} {
		kept, err := registry.Normalize([]registry.Secret{{Name: "S", Value: value}})
		require.NoError(t, err)
		require.Equal(t, want, strings.TrimPrefix(strings.Join(pairs(kept), ""), "S="), value)
	}
}

func TestNormalizeRefuses(t *testing.T) {
	for want, secrets := range map[string][]registry.Secret{
		"become the same": {{Name: "a b", Value: canary}, {Name: "a_b", Value: canary}},
		"redaction label": {{Name: "a", Value: canary + "[redacted B]"}},
		"no name":         {{Name: "", Value: canary}},
		"256 bytes":       {{Name: strings.Repeat("n", 257), Value: canary}},
		"1 MiB":           {{Name: "a", Value: strings.Repeat("v", 1<<20+1)}},
		"1,000,000":       make([]registry.Secret, registry.MaxSecrets+1),
	} {
		_, err := registry.Normalize(secrets)
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), canary)
	}
	kept, err := registry.Normalize([]registry.Secret{{Name: "a b", Value: "1"}, {Name: "a b", Value: "2"}, {Name: strings.Repeat("n", 256), Value: strings.Repeat("v", 1<<20)}})
	require.NoError(t, err)
	require.Len(t, kept, 3)
}

func TestSecretPrintsAsItsName(t *testing.T) {
	secret := registry.Secret{Name: "NAME", Value: canary}
	for _, holder := range []any{secret, &secret, []registry.Secret{secret}, registry.OldValue{Secret: secret}} {
		var out bytes.Buffer
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x", "%d"} {
			require.Contains(t, fmt.Sprintf(verb, holder), "NAME")
			fmt.Fprintf(&out, verb, holder)
		}
		require.NoError(t, json.NewEncoder(&out).Encode(holder))
		slog.New(slog.NewJSONHandler(&out, nil)).Info("", "s", holder)
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "s", holder)
		require.NotContains(t, out.String(), canary)
	}
}

func BenchmarkNormalize100000(b *testing.B) {
	secrets := make([]registry.Secret, 100_000)
	for i := range secrets {
		secrets[i] = registry.Secret{Name: fmt.Sprint("SERVICE_TOKEN_", i), Value: fmt.Sprint(canary, canary, i)}
	}
	for b.Loop() {
		_, err := registry.Normalize(secrets)
		require.NoError(b, err)
	}
}

func TestNormalizeKeepsUnvetted(t *testing.T) {
	kept, err := registry.Normalize([]registry.Secret{{Name: "a b", Value: " tulip-9042\n", Unvetted: true}})
	require.NoError(t, err)
	require.Equal(t, []registry.Secret{{Name: "a_b", Value: "tulip-9042", Unvetted: true}}, kept)
}
