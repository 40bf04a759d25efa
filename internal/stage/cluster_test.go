package stage

import (
	"encoding/base64"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime/pprof"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/kube/kubetest"
	"github.com/flb-redact/flb-redact/internal/options"
)

type data = map[string]string

func conf(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile("../../conf/" + name)
	require.NoError(t, err)
	return string(content)
}

func inCluster(selector string, namespaces ...string) options.Settings {
	return options.Settings{SecretsKubernetes: namespaces, SecretsKubernetesSelector: selector, KeepOldValues: time.Hour, Rules: []string{"none"}}
}

// follow has no interval, so only the watch can bring a change. It waits for a new grant to take effect.
func follow(t testing.TB, settings options.Settings) (s *Stage, log func() string) {
	t.Helper()
	file, err := os.Create(t.TempDir() + "/log")
	require.NoError(t, err)
	eventually(t, func() bool {
		s, err = Open(settings, Config{Watch: true, Log: slog.New(slog.NewTextHandler(file, nil))})
		return err == nil
	})
	t.Cleanup(func() {
		s.Close()
		require.NoError(t, file.Close())
	})
	return s, func() string {
		content, _ := os.ReadFile(file.Name())
		return string(content)
	}
}

func eventually(t testing.TB, done func() bool) {
	t.Helper()
	require.Eventually(t, done, time.Minute, 10*time.Millisecond)
}

func awaitScrub(t testing.TB, s *Stage, text, want string) {
	t.Helper()
	eventually(t, func() bool { return scrub(s, text) == want })
}

func TestKubernetes(t *testing.T) {
	server := kubetest.Start(t)
	t.Setenv("KUBECONFIG", server.Kubeconfig("log-aggregator"))
	server.Namespaces("orders", "billing", "team-a", "team-b")
	put := func(namespace, name string, content data) {
		server.Put(kubetest.Secret{Namespace: namespace, Name: name, Data: content})
	}
	put("orders", "db", data{"password": "tulip-9042\n"})
	put("billing", "db", data{"password": "violet-7715"})

	t.Run("start-up names the missing permission", func(t *testing.T) {
		refusal := func(namespace string) string {
			_, err := Open(inCluster("", namespace), Config{})
			return fmt.Sprint(err)
		}
		require.Contains(t, refusal("orders"), "permission to list secrets in the namespace orders")
		server.Apply("orders", strings.Replace(conf(t, "rbac-namespace.yaml"), "[list, watch]", "[list]", 1))
		eventually(t, func() bool {
			return strings.Contains(refusal("orders"), "permission to watch secrets in the namespace orders")
		})
		require.Contains(t, refusal("order?"), "permission to list secrets in all namespaces")
	})

	t.Run("a Role is enough for a namespace", func(t *testing.T) {
		server.Apply("orders", conf(t, "rbac-namespace.yaml"))
		s, _ := follow(t, inCluster("", "orders"))
		require.Equal(t, "[redacted orders.db.password] violet-7715", scrub(s, "tulip-9042 violet-7715"))
		put("orders", "db", data{"password": "aster-3308"})
		awaitScrub(t, s, "tulip-9042 aster-3308", "[redacted orders.db.password] [redacted orders.db.password]")
	})

	server.Apply("", conf(t, "rbac-cluster.yaml"))

	t.Run("globs, a selector and Helm", func(t *testing.T) {
		chosen := data{"redact": "true"}
		server.Put(kubetest.Secret{Namespace: "billing", Name: "api", Labels: chosen, Data: data{"key": "peony-4410"}})
		server.Put(kubetest.Secret{Namespace: "team-a", Name: "release", Type: "helm.sh/release.v1", Labels: chosen, Data: data{"release": "poppy-2299"}})
		put("team-a", "api", data{"key": "lotus-7781"})
		settings := inCluster("redact=true,tier!=test", "team-*")
		settings.KeepOldValues = 0
		s, log := follow(t, settings)
		require.Contains(t, log(), "no Secret is selected in kubernetes:team-*")
		const text = "peony-4410 poppy-2299 lotus-7781"
		server.Put(kubetest.Secret{Namespace: "team-a", Name: "api", Labels: chosen, Data: data{"key": "lotus-7781"}})
		awaitScrub(t, s, text, "peony-4410 poppy-2299 [redacted team-a.api.key]")
		server.Delete("team-a", "api")
		awaitScrub(t, s, text, text)
		require.Zero(t, s.Sources()[0].Errors)
	})

	t.Run("settings and weak values leave ordinary text alone", func(t *testing.T) {
		put("team-a", "db", data{"host": "db.team-a.svc", "region": "eu-west-1", "namespace": "team-a", "username": "orders_app",
			"password": "postgres", "uri": "postgres://orders_app:Hn4rW8sKq2@db.team-a.svc/orders"})
		s, _ := follow(t, inCluster("", "team-a"))
		const ordinary = "orders_app reached postgres at db.team-a.svc in eu-west-1, from team-a"
		require.Equal(t, ordinary, scrub(s, ordinary))
		require.Equal(t, "password=[redacted team-a.db.password] [redacted team-a.db.uri]", scrub(s, "password=postgres Hn4rW8sKq2"))
	})

	t.Run("one bad Secret holds up no other", func(t *testing.T) {
		put("team-b", "crowd", data{".env": strings.Repeat("A=1\n", 20_000)})
		put("team-b", "copied", data{"old": "x[redacted y]", "new": "lilac-90210"})
		s, log := follow(t, inCluster("", "team-b"))
		require.Contains(t, log(), "team-b/crowd: the Secret is over the limit")
		require.Contains(t, log(), "team-b.copied.old is refused")
		put("team-b", "good", data{"key": "daisy-1177"})
		awaitScrub(t, s, "lilac-90210 daisy-1177", "[redacted team-b.copied.new] [redacted team-b.good.key]")
		server.Delete("team-b", "crowd")
		eventually(t, func() bool { return strings.Contains(log(), "in order again") })
	})

	t.Run("a restart of the server", func(t *testing.T) {
		s, log := follow(t, inCluster("", "billing"))
		server.Stop()
		eventually(t, func() bool { return s.Sources()[0].Errors > 0 })
		require.Equal(t, "[redacted billing.db.password]", scrub(s, "violet-7715"))
		server.ResumeElsewhere()
		put("billing", "db", data{"password": "missed-5512"})
		server.Stop()
		server.Resume()
		awaitScrub(t, s, "violet-7715 missed-5512", "[redacted billing.db.password] [redacted billing.db.password]")
		put("billing", "later", data{"key": "iris-66012"})
		awaitScrub(t, s, "iris-66012", "[redacted billing.later.key]")
		eventually(t, func() bool { return strings.Contains(log(), "in order again") })
		require.Contains(t, log(), "connection refused")
	})

	eventually(t, func() bool {
		var stacks strings.Builder
		err := pprof.Lookup("goroutine").WriteTo(&stacks, 1)
		return err == nil && !strings.Contains(stacks.String(), "internal/kube.") && !strings.Contains(stacks.String(), "Reflector")
	})
}

func TestAnExpiredWatchIsCountedAndListedAgain(t *testing.T) {
	var lists atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case !r.URL.Query().Has("watch"):
			value := base64.StdEncoding.EncodeToString(fmt.Append(nil, "tulip-904", lists.Add(1)))
			_, _ = fmt.Fprintf(w, `{"apiVersion":"v1","kind":"SecretList","metadata":{"resourceVersion":"7"},
				"items":[{"metadata":{"namespace":"orders","name":"db"},"data":{"password":%q}}]}`, value)
		case lists.Load() == 1:
			_, _ = fmt.Fprint(w, `{"type":"ERROR","object":{"apiVersion":"v1","kind":"Status","status":"Failure","reason":"Expired","code":410}}`)
		default:
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("KUBECONFIG", write(t, t.TempDir()+"/config", kubetest.KubeconfigFor(server.URL, "", "")))
	s, log := follow(t, inCluster("", "orders"))
	awaitScrub(t, s, "tulip-9041 tulip-9042", "[redacted orders.db.password] [redacted orders.db.password]")
	eventually(t, func() bool { return strings.Contains(log(), "in order again") })
	require.Contains(t, log(), "the watch has expired")
	require.Positive(t, s.Sources()[0].Errors)
}

func TestKubernetesErrorsQuoteNothing(t *testing.T) {
	const canary = "Canary_7Qx41!"
	impostor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if strings.Contains(r.URL.Path, "unknown") {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = fmt.Fprintf(w, `{"items":[{"data":{"k":%q}}]}`, canary)
	}))
	defer impostor.Close()
	dir := t.TempDir()
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	good := write(t, dir+"/good", kubetest.KubeconfigFor(impostor.URL, "", canary))
	for _, c := range []struct {
		kubeconfig string
		settings   options.Settings
		want       string
	}{
		{good, inCluster("", "orders"), "not that of an API server"},
		{good, inCluster("", "unknown"), "does not accept the token"},
		{good, inCluster("", canary), "secrets_kubernetes entry 1: want a namespace"},
		{good, inCluster(canary, "orders"), "want a label selector"},
		{good, inCluster("a=b"), "needs secrets_kubernetes"},
		{dir + "/none", inCluster("", "orders"), "no API server is known"},
		{write(t, dir+"/bad", "users: *"+canary), inCluster("", "orders"), "the kubeconfig cannot be read"},
	} {
		t.Setenv("KUBECONFIG", c.kubeconfig)
		_, err := Open(c.settings, Config{})
		require.ErrorContains(t, err, c.want)
		require.NotContains(t, err.Error(), canary[:8])
	}
}

func TestOnlyTheLightPartsOfClientGoAreLinked(t *testing.T) {
	for pkg, unwanted := range map[string]string{"../../redact": "k8s.io/", "../../plugin": "k8s.io/api/"} {
		imports, err := exec.CommandContext(t.Context(), "go", "list", "-deps", pkg).Output()
		require.NoError(t, err)
		require.NotContains(t, string(imports), unwanted)
	}
}
