package stage

import (
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/kube/kubetest"
)

// BenchmarkKubernetesRotation rotates ten of 10,000 Secrets a second, and reports how long a value
// takes from the start of its write to being redacted. Run it with -benchtime 300x.
func BenchmarkKubernetesRotation(b *testing.B) {
	const secrets, namespaces, pace = 10_000, 100, 100 * time.Millisecond
	server := kubetest.Start(b)
	b.Setenv("KUBECONFIG", server.Kubeconfig("log-aggregator"))
	server.Apply("", conf(b, "rbac-cluster.yaml"))
	put := func(i int, password string) {
		server.Put(kubetest.Secret{Namespace: fmt.Sprint("team-", i%namespaces), Name: fmt.Sprint("app-", i),
			Data: data{"password": password, "token": rand.Text() + rand.Text()[:14], "username": fmt.Sprint("app", i)}})
	}
	for i := range secrets {
		if i < namespaces {
			server.Namespaces(fmt.Sprint("team-", i))
		}
		put(i, rand.Text())
	}
	settings, began := inCluster("", "*"), time.Now()
	settings.Rules = nil
	s, _ := follow(b, settings)
	ready := time.Since(began)

	var delays []time.Duration
	var waiting sync.WaitGroup
	var mu sync.Mutex
	ticker := time.NewTicker(pace)
	defer ticker.Stop()
	cpuBefore := cpuTime(b)
	for i := 0; b.Loop(); i++ {
		<-ticker.C
		password, written := rand.Text(), time.Now()
		put(i%secrets, password)
		waiting.Go(func() {
			for scrub(s, password) == password && time.Since(written) < time.Minute {
				time.Sleep(10 * time.Millisecond)
			}
			mu.Lock()
			defer mu.Unlock()
			delays = append(delays, time.Since(written))
		})
	}
	b.ReportMetric((cpuTime(b)-cpuBefore).Seconds()/b.Elapsed().Seconds(), "cores")
	waiting.Wait()
	slices.Sort(delays)
	b.ReportMetric(ready.Seconds(), "s-ready")
	b.ReportMetric(delays[len(delays)/2].Seconds(), "s-median")
	b.ReportMetric(delays[len(delays)-1].Seconds(), "s-worst")
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
