package corpus

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"os"

	"github.com/flb-redact/flb-redact/registry"
)

// Registries are secrets as clusters hold them: the values of one share most of their text.
// A further value that is drawn from one is a stranger of the same family.
var Registries = []struct {
	Name  string
	Start func(Source) (draw func() string)
}{
	{"JWTs", Source.serviceAccountTokens},
	{"signed URLs", Source.signedURLs},
	{"kubeconfigs", Source.kubeconfigs},
	{"key files", Source.keyFiles},
	{"configuration files", Source.configurationFiles},
}

// Named draws n secrets.
func Named(draw func() string, n int) []registry.Secret {
	secrets := make([]registry.Secret, n)
	for i := range secrets {
		secrets[i] = registry.Secret{Name: fmt.Sprint("SECRET_", i), Value: draw()}
	}
	return secrets
}

func (s Source) serviceAccountTokens() func() string {
	encode := base64.RawURLEncoding.EncodeToString
	header := encode([]byte(`{"alg":"RS256","kid":"` + s.text(alnum, 43) + `"}`))
	return func() string {
		claims := os.Expand(`{"aud":["https://kubernetes.default.svc.cluster.local"],"exp":17${num8},"iss":"https://kubernetes.default.svc.cluster.local",`+
			`"kubernetes.io":{"namespace":"shop","pod":{"name":"${pod}","uid":"${uuid}"}},"sub":"system:serviceaccount:shop:${service}"}`, s.fill)
		return header + "." + encode([]byte(claims)) + "." + encode(s.bytes(256))
	}
}

func (s Source) signedURLs() func() string {
	scope := "AKIA" + s.text(upper, 16) + "%2F20260301%2Feu-north-1%2Fs3%2Faws4_request"
	return func() string {
		return os.Expand("https://exports.s3.eu-north-1.amazonaws.com/${service}/${noun}-${num6}.csv?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential="+scope+
			"&X-Amz-Date=20260301T${num6}Z&X-Amz-Expires=3600&X-Amz-SignedHeaders=host&X-Amz-Signature=${hex64}", s.fill)
	}
}

// armoured is a PEM block, which opens as others of its type do.
func (s Source) armoured(kind string, size int) []byte {
	const opening = "\x30\x82\x04\xbd\x02\x01\x00\x30\x0d\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01\x05\x00\x04\x82\x04\xa7"
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: append([]byte(opening), s.bytes(size)...)})
}

func (s Source) kubeconfigs() func() string {
	encode := base64.StdEncoding.EncodeToString
	cluster := "apiVersion: v1\nkind: Config\nclusters:\n- name: shop\n  cluster:\n    server: https://shop.example.com:6443\n    certificate-authority-data: " +
		encode(s.armoured("CERTIFICATE", 750))
	return func() string {
		return fmt.Sprintf("%s\ncontexts:\n- name: shop\n  context: {cluster: shop, user: %[2]s}\ncurrent-context: shop\nusers:\n- name: %[2]s\n  user:\n"+
			"    client-certificate-data: %s\n    client-key-data: %s\n", cluster, s.fill("user"), encode(s.armoured("CERTIFICATE", 780)), encode(s.armoured("PRIVATE KEY", 1190)))
	}
}

func (s Source) keyFiles() func() string {
	return func() string { return string(s.armoured("PRIVATE KEY", 1190)) }
}

func (s Source) configurationFiles() func() string {
	return func() string {
		return os.Expand("server:\n  port: 8080\nspring:\n  application:\n    name: ${service}\n  datasource:\n    url: jdbc:postgresql://db.shop.svc:5432/${service}\n"+
			"    username: ${user}\n    password: "+s.text(alnum, 24)+"\nlogging:\n  level:\n    root: INFO\n", s.fill)
	}
}
