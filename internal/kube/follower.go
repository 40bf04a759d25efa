package kube

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
)

const (
	// A release is a whole chart, packed: large, many, and never printed. The server leaves them out.
	notHelmRelease = "type!=helm.sh/release.v1"
	pageSize       = 500
	pageTimeout    = 30 * time.Second
)

// retries start soon and stay close together, since a new Secret is not redacted while the watch is down.
var retries = wait.Backoff{Duration: 250 * time.Millisecond, Factor: 2, Jitter: 1, Steps: 5, Cap: 4 * time.Second}

// A follower keeps a store up to date with one namespace, or with all. It is a cache.ListerWatcher.
type follower struct {
	*store
	client    *rest.RESTClient
	namespace string
	selector  string
}

func (f *follower) run(ctx context.Context) {
	for ctx.Err() == nil {
		f.runUntilFault(ctx)
		select {
		case <-ctx.Done():
		case <-time.After(retries.Cap):
		}
	}
}

// runUntilFault keeps a panic from ending Fluent Bit. Its value may hold a secret, so only the type is told.
func (f *follower) runUntilFault(ctx context.Context) {
	defer func() {
		if fault := recover(); fault != nil {
			f.fail(fmt.Errorf("internal fault (%T) while watching Secrets", fault))
		}
	}()
	source := cache.ToListWatcherWithWatchListSemantics(&cache.ListWatch{ListWithContextFunc: f.list, WatchFuncWithContext: f.watch}, f)
	reflector := cache.NewReflectorWithOptions(source, &secret{}, f.store, cache.ReflectorOptions{Backoff: new(retries)})
	reflector.WatchListPageSize = pageSize
	reflector.RunWithContext(ctx)
}

// IsWatchListSemanticsUnSupported has the reflector list in pages and then watch, which every server can do.
func (f *follower) IsWatchListSemanticsUnSupported() bool { return true }

func (f *follower) request(options metav1.ListOptions) *rest.Request {
	options.LabelSelector, options.FieldSelector = f.selector, notHelmRelease
	return f.client.Get().Namespace(f.namespace).Resource("secrets").
		SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion).MaxRetries(0)
}

func (f *follower) list(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	// With a version the server may answer from a stale cache, and all at once.
	options.ResourceVersion = ""
	page := &secretList{}
	if err := f.request(options).Timeout(pageTimeout).Do(ctx).Into(page); err != nil {
		f.report(ctx, "list", err)
		return nil, err
	}
	page.Items = slices.DeleteFunc(page.Items, func(s *secret) bool { return s == nil || !f.wants(s.Namespace) })
	for _, s := range page.Items {
		s.slim()
	}
	return page, nil
}

func (f *follower) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	options.Watch = true
	events, err := f.request(options).Watch(ctx)
	if err != nil {
		f.report(ctx, "watch", err)
		return nil, err
	}
	f.watchBegan()
	return observe(events, func(err error) { f.report(ctx, "watch", err) }), nil
}

func (f *follower) report(ctx context.Context, verb string, err error) {
	if !errors.Is(ctx.Err(), context.Canceled) {
		f.fail(&requestError{verb: verb, namespace: f.namespace, cause: err})
	}
}

// observe tells of the errors among a watch's events, which the reflector handles and keeps to itself.
// watch.Filter would leave a goroutine behind if it was stopped with an event in hand.
func observe(events watch.Interface, tell func(error)) watch.Interface {
	passed := make(chan watch.Event)
	proxy := watch.NewProxyWatcher(passed)
	go func() {
		<-proxy.StopChan()
		events.Stop()
	}()
	go func() {
		defer close(passed)
		for event := range events.ResultChan() {
			if event.Type == watch.Error {
				tell(apierrors.FromObject(event.Object))
			}
			select {
			case passed <- event:
			case <-proxy.StopChan():
				return
			}
		}
	}()
	return proxy
}
