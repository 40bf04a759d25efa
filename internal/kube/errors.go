package kube

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A requestError says why a list or a watch failed, in words that stay the same from one try to the next.
// It repeats nothing of an answer that could not be decoded, which may hold a Secret's data.
type requestError struct {
	verb, namespace string
	cause           error
}

func (e *requestError) Unwrap() error { return e.cause }

func (e *requestError) Error() string {
	where, grant := "in all namespaces", "a ClusterRole, which a glob needs, as in conf/rbac-cluster.yaml"
	if e.namespace != metav1.NamespaceAll {
		where, grant = "in the namespace "+e.namespace, "a Role there, as in conf/rbac-namespace.yaml"
	}
	if apierrors.IsForbidden(e.cause) {
		return fmt.Sprintf("the permission to %s secrets %s is missing: grant list and watch with %s", e.verb, where, grant)
	}
	return fmt.Sprintf("cannot %s secrets %s: %s", e.verb, where, reason(e.cause))
}

func reason(err error) string {
	status, answered := errors.AsType[*apierrors.StatusError](err)
	transport, unanswered := errors.AsType[*url.Error](err)
	switch {
	case apierrors.IsUnauthorized(err):
		return "the API server does not accept the token or certificate"
	case apierrors.IsResourceExpired(err) || apierrors.IsGone(err):
		return "the watch has expired, so they are listed again"
	case answered:
		return fmt.Sprintf("the API server answered %d %s", status.Status().Code, http.StatusText(int(status.Status().Code)))
	case unanswered:
		return transport.Err.Error() // the URL changes with each try
	}
	return "the answer broke off, or is not that of an API server"
}

// mayPass reports whether a failure is that of a server that is away or busy, and so worth waiting for.
func mayPass(err error) bool {
	if status, answered := errors.AsType[*apierrors.StatusError](err); answered {
		code := status.Status().Code
		return code >= http.StatusInternalServerError || code == http.StatusTooManyRequests || code == http.StatusGone
	}
	_, unreachable := errors.AsType[*net.OpError](err)
	failure, ofNetwork := errors.AsType[net.Error](err)
	return unreachable || ofNetwork && failure.Timeout() || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}
