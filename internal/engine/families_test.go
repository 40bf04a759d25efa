package engine_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/registry"
)

func pemOf(kind, body string) string {
	var lines []string
	for ; len(body) > 64; body = body[64:] {
		lines = append(lines, body[:64])
	}
	return "-----BEGIN " + kind + "-----\n" + strings.Join(append(lines, body), "\n") + "\n-----END " + kind + "-----\n"
}

// families each make a member from its number and its own random text.
func families(random *rand.Rand) map[string]func(i int, own string) string {
	part := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	kid, ca, shared := randomText(random, 43), b64(pemOf("CERTIFICATE", randomText(random, 1024))), randomText(random, 300)
	jwt := func(i int, own string) string {
		return part(`{"alg":"RS256","kid":"`+kid+`"}`) + "." + part(fmt.Sprintf(`{"aud":["https://kubernetes.default.svc.cluster.local"],"exp":%d,`+
			`"iss":"https://kubernetes.default.svc.cluster.local","kubernetes.io":{"namespace":"shop"},"sub":"system:serviceaccount:shop:api"}`, 1800000000+i)) + "." + own
	}
	key := func(own string) string {
		return pemOf("PRIVATE"+" KEY", "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQ"+own)
	}
	return map[string]func(int, string) string{
		"JWTs": jwt,
		"signed URLs": func(_ int, own string) string {
			return "https://shop.s3.eu-west-1.amazonaws.com/" + shared[:32] + "/a.csv?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential=" + shared[:20] +
				"%2F20270104%2Feu-west-1%2Fs3%2Faws4_request&X-Amz-Date=20270104T100000Z&X-Amz-Expires=900&X-Amz-Signature=" + own[:64]
		},
		"kubeconfigs": func(i int, own string) string {
			return "apiVersion: v1\nkind: Config\nclusters:\n- cluster:\n    certificate-authority-data: " + ca +
				"\n    server: https://k8s.example.com:6443\n  name: prod\ncurrent-context: prod\nusers:\n- name: ci\n  user:\n    token: " + jwt(i, own)
		},
		"kubeconfigs with keys": func(_ int, own string) string {
			return "kind: Config\nusers:\n- user:\n    client-certificate-data: " + ca + "\n    client-key-data: " + b64(key(own))
		},
		"keys": func(_ int, own string) string { return strings.TrimSpace(key(own)) },
		"key files": func(_ int, own string) string {
			return `{"type":"service_account","project_id":"shop-481233","client_id":"108345092834750928347","private_key":"` + jsonForm(key(own)) +
				`","client_email":"ci@shop-481233.iam.gserviceaccount.com","token_uri":"https://oauth2.googleapis.com/token"}`
		},
		"configuration files": func(_ int, own string) string {
			return "[server]\nhost = orders-db.internal.example.com\npool_size = 20\n; changed for the spring sale\n[auth]\npassword = " + own[:20]
		},
		"no documents": func(_ int, own string) string { return shared + own[:12] + shared[:100] },
	}
}

func TestEachOfAFamilyHasItsOwnLabelAndAStrangerNone(t *testing.T) {
	heavy(t)
	for name, member := range families(rand.New(rand.NewPCG(13, 14))) {
		random := rand.New(rand.NewPCG(19, 20))
		for _, size := range []int{7, 37, 2000} {
			if size < 8 && name == "no documents" {
				continue // so few may as well be one secret that was registered several times
			}
			secrets := named{}
			for i := range size {
				secrets[fmt.Sprint("S", i)] = member(i, randomText(random, 342))
			}
			r := mustNew(t, secrets, noRules)
			for _, encode := range []func(string) string{strings.Clone, jsonForm, url.QueryEscape, b64} {
				for i := 0; i < size; i += 1 + size/20 {
					got, _ := checked(t, r, "<"+encode(secrets[fmt.Sprint("S", i)])+">")
					require.Equal(t, fmt.Sprintf("<[redacted S%d]>", i), got, "%d %s", size, name)
				}
				for range 10 {
					_, hits := checked(t, r, encode(member(size, randomText(random, 342))))
					require.Empty(t, hits, "a stranger among %d %s", size, name)
				}
			}
		}
	}
}

func TestRandomKeysThatAreCutShortAreFound(t *testing.T) {
	heavy(t)
	for alphabet, size := range map[string]int{
		"abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)": 50, base64Letters + "+/": 40, "abcdefghijklmnopqrstuvwxyz": 32, "0123456789abcdef": 32,
	} {
		secrets, random := named{}, rand.New(rand.NewPCG(15, 16))
		for i := range 3000 {
			key := make([]byte, size)
			for j := range key {
				key[j] = alphabet[random.IntN(len(alphabet))]
			}
			secrets[fmt.Sprint("S", i)] = string(key)
		}
		r := mustNew(t, secrets, noRules)
		for name, key := range secrets {
			for _, part := range []string{key[:size-4], key[4:], key[:size*2/3]} {
				got, _ := r.Redact([]byte("key " + part + " ..."))
				require.Equal(t, "key [redacted "+name+"] ...", string(got), key)
			}
		}
	}
}

func TestUnvettedSecrets(t *testing.T) {
	var secrets []registry.Secret
	for name, value := range (named{
		"region": "eu-west-1", "host": "orders-db.internal.example.com", "namespace": "checkout", "username": "orders_app",
		"client-id": "3f2b8c1e-9d4a-4f6b-8e7c-face0123dead", "password": "postgres", "pin": "482133", "api-key": "Vq7mTz41kLp", "note": "sunshine",
		"url": "pg://app:admin@db/shop", "endpoint": "https://example.com/v1", "config.yaml": "level: info\nsecret: Rk8Wq2Zt6Yw",
	}) {
		secrets = append(secrets, registry.Secret{Name: "shop.db." + name, Value: value, Unvetted: true})
	}
	r, err := engine.New(secrets, noRules)
	require.NoError(t, err)
	runExamples(t, r, []example{
		{"settings", "orders_app@orders-db.internal.example.com in eu-west-1/checkout as 3f2b8c1e-9d4a-4f6b-8e7c-face0123dead https://example.com/v1", same},
		{"weak values", "postgres 482133 sunshine admin", same},
		{"a weak value under its name", `DB_PASSWORD="postgres" pin: 482133`, `DB_PASSWORD="[redacted shop.db.password]" pin: [redacted shop.db.pin]`},
		{"under another name", "user=postgres", same},
		{"strong values", "Vq7mTz41kLp Rk8Wq2Zt6Yw pg://app:admin@db/shop", "[redacted shop.db.api-key] [redacted shop.db.config.yaml] [redacted shop.db.url]"},
	})
	got, _ := r.Append(nil, nil, []byte("postgres"), engine.Field{Key: []byte("password")})
	require.Equal(t, "[redacted shop.db.password]", string(got))
	require.Empty(t, r.Notes())
}

func BenchmarkDeriveFromACluster(b *testing.B) {
	random := rand.New(rand.NewPCG(17, 18))
	var secrets []registry.Secret
	for i := range 2000 {
		password := randomText(random, 24)
		for key, value := range (named{
			"username": "app", "password": password, "host": fmt.Sprintf("db-%d.example.com", i), "token": randomText(random, 40), "url": "pg://app:" + password + "@db/x",
		}) {
			secrets = append(secrets, registry.Secret{Name: fmt.Sprintf("ns%d.db.%s", i, key), Value: value, Unvetted: true})
		}
	}
	r := mustNew(b, nil, engine.Options{})
	for b.Loop() {
		_, err := r.Derive(secrets)
		require.NoError(b, err)
	}
}

func TestTheLRULetsGoOfOldValues(t *testing.T) {
	first := mustNew(t, tulip, noRules)
	first.Redact([]byte("tulip-9042"))
	_, err := first.Derive(listOf(named{"S": "maple-77"}))
	require.NoError(t, err)
	first.Redact([]byte("tulip-9042"))
	hits, misses := first.CacheStats()
	require.Equal(t, [2]uint64{0, 2}, [2]uint64{hits, misses})
}
