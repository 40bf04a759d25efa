// Package kubetest runs a real Kubernetes API server and etcd on loopback, with RBAC on, for tests.
package kubetest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
)

const startTime = 3 * time.Minute

// A Server is an API server and its etcd. Both end with the test.
type Server struct {
	t          testing.TB
	dir        string
	etcd       string
	adminToken string
	home, port string // the port in kubeconfigs, and the one in use
	http       *http.Client
	stop       func()
}

// Start skips the test if kube-apiserver or etcd is not on the PATH.
func Start(t testing.TB) *Server {
	t.Helper()
	for _, program := range []string{"kube-apiserver", "etcd"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("needs kube-apiserver and etcd on the PATH")
		}
	}
	s := &Server{t: t, dir: t.TempDir(), adminToken: rand.Text()}
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	s.write("accounts.key", string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	s.write("tokens.csv", s.adminToken+",admin,admin,system:masters\n")

	s.etcd = "http://127.0.0.1:" + s.freePort()
	peer := "http://127.0.0.1:" + s.freePort()
	s.run("etcd", "--data-dir", s.path("etcd-data"), "--unsafe-no-fsync", "--listen-client-urls", s.etcd, "--advertise-client-urls", s.etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	s.home = s.freePort()
	s.Resume()
	return s
}

// Stop kills the API server, and leaves etcd running.
func (s *Server) Stop() { s.stop() }

// Resume starts the API server where kubeconfigs expect it.
func (s *Server) Resume() { s.serve(s.home) }

// ResumeElsewhere starts it where only the Server's own methods find it, to make changes that a client misses.
func (s *Server) ResumeElsewhere() { s.serve(s.freePort()) }

func (s *Server) serve(port string) {
	s.t.Helper()
	s.port = port
	s.stop = s.run("kube-apiserver", "--etcd-servers", s.etcd,
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--secure-port", port, "--endpoint-reconciler-type", "none",
		"--cert-dir", s.dir, "--authorization-mode", "RBAC", "--token-auth-file", s.path("tokens.csv"),
		"--service-account-issuer", "https://127.0.0.1", "--service-cluster-ip-range", "10.0.0.0/24",
		"--service-account-key-file", s.path("accounts.key"), "--service-account-signing-key-file", s.path("accounts.key"))
	for deadline := time.Now().Add(startTime); !s.ready(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			log, _ := os.ReadFile(s.path("kube-apiserver.log"))
			s.t.Fatalf("the API server did not start:\n%s", log)
		}
	}
}

func (s *Server) ready() bool {
	if s.http == nil {
		// The server writes its key once its certificate is whole.
		if _, err := os.Stat(s.path("apiserver.key")); err != nil {
			return false
		}
		client, err := rest.HTTPClientFor(&rest.Config{BearerToken: s.adminToken, CAFile: s.path("apiserver.crt")})
		require.NoError(s.t, err)
		s.http = client
	}
	_, err := s.try(http.MethodGet, "/readyz", "")
	return err == nil
}

func (s *Server) run(program string, args ...string) (stop func()) {
	s.t.Helper()
	log, err := os.Create(s.path(program + ".log"))
	require.NoError(s.t, err)
	defer func() { _ = log.Close() }()
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	require.NoError(s.t, cmd.Start())
	stop = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	s.t.Cleanup(stop)
	return stop
}

func (s *Server) freePort() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(s.t, err)
	defer func() { _ = listener.Close() }()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

func (s *Server) path(name string) string { return filepath.Join(s.dir, name) }

func (s *Server) write(name, content string) string {
	require.NoError(s.t, os.WriteFile(s.path(name), []byte(content), 0o600))
	return s.path(name)
}
