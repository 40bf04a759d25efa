package registry_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/registry"
)

type fakeCluster struct {
	secrets []*registry.KubernetesSecret
	err     error
}

func (c *fakeCluster) Secrets(string) ([]*registry.KubernetesSecret, error) {
	return slices.Clone(c.secrets), c.err
}

func (c *fakeCluster) Changed() <-chan struct{} { return nil }

func (c *fakeCluster) put(name string, data map[string]string) {
	c.secrets = slices.DeleteFunc(c.secrets, func(s *registry.KubernetesSecret) bool { return s.Name == name })
	c.secrets = append(c.secrets, &registry.KubernetesSecret{Namespace: "n", Name: name, Data: data})
}

func TestAClusterGivesUnvettedEntries(t *testing.T) {
	t.Setenv("REG_A", "not-the-pod's")
	c := &fakeCluster{}
	c.put("db", map[string]string{"pw": "one\n", "tls.crt": certificate, "noise": "x", "app.env": "a/b=two\na_b=three\nREG_A"})
	r := open(t, registry.Config{Namespaces: []string{"p=n"}, Cluster: c, Ignore: []string{"*.noise", "*.env"}, KeepOldValues: time.Hour})
	holds(t, r, "p.n.db.pw=one", "p.n.db.a_b=two", "p.n.db.a_b=three")
	require.Contains(t, r.Entries(), registry.Entry{Name: "p.n.db.pw", Source: "kubernetes:p=n", Place: "n/db"})
	require.NotContains(t, fmt.Sprintf("%v %#v", c.secrets[0], *c.secrets[0]), "one")

	c.secrets, c.err = nil, errors.New("away")
	require.Len(t, r.Refresh().Errors, 1)
	require.Equal(t, []string{"kubernetes:p=n"}, r.Empty())
	require.Len(t, r.Secrets(), 3)
	for _, secret := range r.Secrets() {
		require.True(t, secret.Unvetted)
	}
}

func TestASecretThatGoesBadKeepsItsLastValues(t *testing.T) {
	c := &fakeCluster{}
	c.put("a", map[string]string{"k": "one"})
	r := open(t, registry.Config{Namespaces: []string{"n"}, Cluster: c})
	c.put("a", map[string]string{".env": strings.Repeat("A=1\n", 10_001)})
	c.put("b", map[string]string{"k": "two"})
	require.ErrorContains(t, r.Refresh().Errors[0], "n/a: the Secret is over the limit")
	holds(t, r, "n.a.k=one", "n.b.k=two")
}

func TestTheLongestNamesOfKubernetesFitALabel(t *testing.T) {
	c := &fakeCluster{}
	for _, middle := range []string{"1", "2"} {
		c.put(strings.Repeat("s", 252)+middle, map[string]string{strings.Repeat("k", 244) + ".password": "tulip-" + middle})
	}
	secrets := open(t, registry.Config{Namespaces: []string{"prefix=n"}, Cluster: c}).Secrets()
	require.Len(t, secrets, 2)
	require.NotEqual(t, secrets[0].Name, secrets[1].Name)
	require.Regexp(t, `^prefix\.n\.s+-[0-9a-f]{8}-k+\.password$`, secrets[0].Name)
}

func TestAnUnvettedTwinDoesNotWeakenAChosenSecret(t *testing.T) {
	c := &fakeCluster{}
	c.put("db", map[string]string{"host": "tulip-9042"})
	path := write(t, t.TempDir()+"/a.env", "n.db.host=tulip-9042\n")
	r := open(t, registry.Config{Files: []string{path}, Namespaces: []string{"n"}, Cluster: c, KeepOldValues: time.Hour})
	chosen := registry.Secret{Name: "n.db.host", Value: "tulip-9042"}
	require.Equal(t, []registry.Secret{chosen}, r.Secrets())
	write(t, path, "A=1\n")
	r.Refresh()
	require.Contains(t, r.Secrets(), chosen)
}
