// Package kube lists and watches Secrets on a Kubernetes API server, for a registry to read.
//
// It uses client-go's REST client and reflector, with a Secret type of its own: the typed clients
// and informers would put every API group in the memory of every plugin, used or not.
package kube

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/flb-redact/flb-redact/registry"
)

const (
	// How long start-up goes on trying a server that is away, and how long it waits for one that answers.
	patience     = 30 * time.Second
	startTimeout = 5 * time.Minute
)

var errSelector = errors.New("secrets_kubernetes_selector: want a label selector, as in redact=true, tier!=test or 'team in (a,b)'")

// A Cluster is a [registry.Cluster] that follows an API server until it is closed.
type Cluster struct {
	followers map[string]*follower // by namespace, or one under metav1.NamespaceAll
	changed   chan struct{}
	http      *http.Client
	stop      context.CancelFunc
	running   sync.WaitGroup
}

// Open returns once the Secrets of the namespaces, which may be globs, are listed and being watched.
func Open(namespaces []string, selector string) (*Cluster, error) {
	if _, err := labels.Parse(selector); err != nil {
		return nil, errSelector // the library's error quotes the value
	}
	client, err := connect()
	if err != nil {
		return nil, fmt.Errorf("secrets_kubernetes: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	c := &Cluster{followers: map[string]*follower{}, changed: make(chan struct{}, 1), http: client.Client, stop: stop}
	scopes := slices.Compact(slices.Sorted(slices.Values(namespaces)))
	// The server knows no globs. Without one, a Role in each namespace is enough.
	if slices.ContainsFunc(namespaces, func(pattern string) bool { return strings.ContainsAny(pattern, "*?[") }) {
		scopes = []string{metav1.NamespaceAll}
	}
	for _, scope := range scopes {
		f := &follower{client: client, namespace: scope, selector: selector, store: newStore(namespaces, c.notify)}
		c.followers[scope] = f
		c.running.Go(func() { f.run(ctx) })
	}
	if err := c.awaitStart(scopes); err != nil {
		c.Close()
		return nil, fmt.Errorf("secrets_kubernetes: %w", err)
	}
	return c, nil
}

func (c *Cluster) awaitStart(scopes []string) error {
	began, timeout := time.Now(), time.After(startTimeout)
	for _, scope := range scopes {
		for {
			watching, err := c.followers[scope].started()
			if watching {
				break
			}
			if err != nil && (!mayPass(err) || time.Since(began) > patience) {
				return err
			}
			select {
			case <-c.changed:
			case <-time.After(time.Second):
			case <-timeout:
				return fmt.Errorf("the API server did not give its Secrets within %v", startTimeout)
			}
		}
	}
	return nil
}

func (c *Cluster) notify() {
	select {
	case c.changed <- struct{}{}:
	default:
	}
}

// Changed receives after a change to a Secret, or to the health of a watch.
func (c *Cluster) Changed() <-chan struct{} { return c.changed }

// Secrets returns the last good Secrets for one of the namespaces that Open was given, and why they may be out of date.
func (c *Cluster) Secrets(pattern string) ([]*registry.KubernetesSecret, error) {
	f := c.followers[pattern]
	if f == nil {
		f = c.followers[metav1.NamespaceAll]
	}
	return f.read(pattern)
}

// Close returns once nothing is being watched. A nil Cluster has nothing to close.
func (c *Cluster) Close() {
	if c == nil {
		return
	}
	c.stop()
	c.running.Wait()
	if c.http != nil {
		utilnet.CloseIdleConnectionsFor(c.http.Transport)
	}
}

func matches(pattern, namespace string) bool {
	matched, _ := path.Match(pattern, namespace)
	return matched
}
