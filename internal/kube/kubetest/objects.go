package kubetest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// Secret is what [Server.Put] writes.
type Secret struct {
	Namespace, Name, Type string
	Labels, Data          map[string]string
}

// Put creates or replaces a Secret.
func (s *Server) Put(secret Secret) {
	s.t.Helper()
	data := map[string][]byte{}
	for key, value := range secret.Data {
		data[key] = []byte(value)
	}
	encodedData, err := json.Marshal(data)
	require.NoError(s.t, err)
	labels, err := json.Marshal(secret.Labels)
	require.NoError(s.t, err)
	s.Apply(secret.Namespace, fmt.Sprintf(`{"apiVersion":"v1","kind":"Secret","metadata":{"name":%q,"labels":%s},"type":%q,"data":%s}`,
		secret.Name, labels, secret.Type, encodedData))
}

// Delete removes a Secret.
func (s *Server) Delete(namespace, name string) {
	s.t.Helper()
	s.call(http.MethodDelete, "/api/v1/namespaces/"+namespace+"/secrets/"+name, "")
}

// Namespaces creates namespaces.
func (s *Server) Namespaces(names ...string) {
	s.t.Helper()
	for _, name := range names {
		s.Apply("", "{apiVersion: v1, kind: Namespace, metadata: {name: "+name+"}}")
	}
}

// Apply does what kubectl apply --server-side does. The namespace is empty for objects that have none.
func (s *Server) Apply(namespace, manifests string) {
	s.t.Helper()
	for manifest := range strings.SplitSeq(manifests, "\n---\n") {
		var object struct {
			APIVersion string `yaml:"apiVersion"`
			Kind       string
			Metadata   struct{ Name string }
		}
		require.NoError(s.t, yaml.Unmarshal([]byte(manifest), &object))
		path := "/apis/" + object.APIVersion
		if object.APIVersion == "v1" {
			path = "/api/v1"
		}
		if namespace != "" {
			path += "/namespaces/" + namespace
		}
		s.call(http.MethodPatch, path+"/"+strings.ToLower(object.Kind)+"s/"+object.Metadata.Name+"?fieldManager=test", manifest)
	}
}

// Kubeconfig creates a service account in the namespace logging, and returns a file that logs in as it.
func (s *Server) Kubeconfig(account string) string {
	s.t.Helper()
	s.Namespaces("logging")
	s.Apply("logging", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: "+account+"}}")
	var answer struct{ Status struct{ Token string } }
	require.NoError(s.t, json.Unmarshal(s.call(http.MethodPost, "/api/v1/namespaces/logging/serviceaccounts/"+account+"/token", "{}"), &answer))
	return s.write(account+".kubeconfig", KubeconfigFor("https://127.0.0.1:"+s.home, s.path("apiserver.crt"), answer.Status.Token))
}

// KubeconfigFor returns the text of a kubeconfig.
func KubeconfigFor(server, authorityFile, token string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: test,
clusters: [{name: test, cluster: {server: %q, certificate-authority: %q}}],
users: [{name: test, user: {token: %q}}],
contexts: [{name: test, context: {cluster: test, user: test}}]}`, server, authorityFile, token)
}

func (s *Server) call(method, path, body string) []byte {
	s.t.Helper()
	answer, err := s.try(method, path, body)
	require.NoError(s.t, err)
	return answer
}

func (s *Server) try(method, path, body string) ([]byte, error) {
	request, err := http.NewRequestWithContext(s.t.Context(), method, "https://127.0.0.1:"+s.port+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/apply-patch+yaml")
	}
	response, err := s.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s", method, path, answer)
	}
	return answer, err
}
