package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/kube/kubetest"
)

func TestSecretsFromKubernetes(t *testing.T) {
	server := kubetest.Start(t)
	server.Namespaces("orders")
	server.Apply("orders", readConf(t, "rbac-namespace.yaml"))
	kubeconfig := server.Kubeconfig("log-aggregator")
	rotate := func(password string) {
		server.Put(kubetest.Secret{Namespace: "orders", Name: "db", Labels: map[string]string{"redact": "true"}, Data: map[string]string{"password": password}})
	}
	const both = "[redacted orders.db.password] [redacted orders.db.password]"

	for name, where := range map[string]place{"filter": asFilter, "output": asOutput} {
		t.Run(name, func(t *testing.T) {
			p := newPipeline(t, bestHost(t))
			p.env = []string{"KUBECONFIG=" + kubeconfig}
			rotate("tulip-9042")
			p.start(at(where, "secrets_kubernetes orders", "secrets_kubernetes_selector redact=true,tier!=test", "refresh_interval off"))
			require.Equal(t, "[redacted orders.db.password] lotus-7781", p.redact("tulip-9042 lotus-7781"))
			rotate("lotus-7781")
			p.waitUntilRedacted("lotus-7781")
			require.True(t, p.reload())
			assert.Equal(t, both, p.redact("tulip-9042 lotus-7781"))
			rotate("aster-3308")
			p.waitUntilRedacted("aster-3308")
			p.stop()
			assert.NotRegexp(t, "tulip|lotus|aster-", p.log())
		})
	}
	t.Run("command line", func(t *testing.T) {
		rotate("tulip-9042")
		scrub := cli(t, "scrub", "--secrets-kubernetes", "orders", "--secrets-kubernetes-selector", "redact=true")
		scrub.Env, scrub.Stdin = []string{"KUBECONFIG=" + kubeconfig}, strings.NewReader("tulip-9042 dHVsaXAtOTA0Mg==")
		out, err := scrub.CombinedOutput()
		require.NoError(t, err, "%s", out)
		assert.Equal(t, both, string(out))
	})
}
