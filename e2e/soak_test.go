package e2e

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	soakRotations = 50
	soakReloads   = 20
	soakBatch     = 500
	soakInFlight  = 100 * soakBatch // so that memory shows leaks, and not a queue
)

// A load sends numbered records as fast as they come out again, and checks each.
type load struct {
	generation     atomic.Int64 // the newest value that the plugin is known to have
	sent, received atomic.Int64

	lock  sync.Mutex
	seen  []bool
	wrong []string // the first few
}

func soakValue(generation int64) string { return fmt.Sprintf("tulip-%04d-orchid", generation) }

// soakLine has a secret in one record of ten.
func soakLine(n int64, secret string) string {
	line := strconv.FormatInt(n, 10) + " GET /cart/items?page=3&sort=price 200 in 12ms from 10.2.0.17, worker 4 of 16"
	if n%10 == 0 {
		return line + " with " + secret
	}
	return line
}

func (l *load) run(ctx context.Context, socket string) {
	var conn net.Conn
	for ctx.Err() == nil {
		first := l.sent.Load()
		if first-l.received.Load() > soakInFlight {
			time.Sleep(time.Millisecond)
			continue
		}
		events := make([]event, soakBatch)
		for i := range events {
			n := first + int64(i)
			events[i] = logEvent(soakLine(n, soakValue(n/10%(l.generation.Load()+1))))
		}
		message := forwardMessage("app", events...)
		message = append(message[:len(message)-1], "\x81\xa5chunk\xa1x"...) // options that ask for an acknowledgement
		for conn == nil || !acknowledged(conn, message) {
			if conn != nil {
				_ = conn.Close()
			}
			time.Sleep(10 * time.Millisecond)
			conn, _ = net.Dial("unix", socket)
		}
		l.sent.Add(soakBatch)
	}
}

func acknowledged(conn net.Conn, message []byte) bool {
	_ = conn.SetDeadline(time.Now().Add(10 * time.Second))
	if _, err := conn.Write(message); err != nil {
		return false
	}
	_, err := io.ReadFull(conn, make([]byte, len("\x81\xa3ack\xa1x")))
	return err == nil
}

func (l *load) check(_ string, batch []byte) {
	l.lock.Lock()
	defer l.lock.Unlock()
	for _, e := range split(batch) {
		line := e.log()
		digits, _, _ := strings.Cut(line, " ")
		n, _ := strconv.ParseInt(digits, 10, 64)
		if line != soakLine(n, "[redacted S]") && len(l.wrong) < 10 {
			l.wrong = append(l.wrong, line)
		}
		for int(n) >= len(l.seen) {
			l.seen = append(l.seen, false)
		}
		if !l.seen[n] {
			l.seen[n] = true
			l.received.Add(1)
		}
	}
}

func (l *load) wrongLines() []string {
	l.lock.Lock()
	defer l.lock.Unlock()
	return slices.Clone(l.wrong)
}

// TestSoak is `make soak`: a filter and an output at full load, through rotations and hot reloads.
func TestSoak(t *testing.T) {
	length, err := time.ParseDuration(os.Getenv("REDACT_SOAK"))
	if err != nil {
		t.Skip("run by make soak")
	}
	p := newPipeline(t, realHost(t, "acknowledgements"))
	// The count of secrets tells when a generation has loaded.
	rotate := func(generation int64) string {
		lines := []string{"S=" + soakValue(generation)}
		for i := range 1000 + generation {
			lines = append(lines, fmt.Sprintf("OTHER_%d=lotus-%04d-aspen", i, i))
		}
		return p.secrets(lines...)
	}

	var l load
	port := freePort()
	serveForward(t, port, l.check)
	// No workers: the host starts those of a Go output twice, and on a reload stops only one set.
	p.start(at(asFilter, "alias main", rotate(0)),
		at(asOutput, rotate(0), "retry_limit no_limits", "to forward://127.0.0.1:"+port))
	p.waitForMetric(p.ofSource("secrets"), 1001)

	ctx, stopLoad := context.WithCancel(t.Context())
	defer stopLoad()
	var sender sync.WaitGroup
	sender.Go(func() { l.run(ctx, p.path("in")) })

	var memory, threads, files []int
	began, reloads := time.Now(), 0
	for generation := int64(1); generation <= soakRotations; generation++ {
		rotate(generation)
		p.waitForMetric(p.ofSource("secrets"), float64(1001+generation))
		l.generation.Store(generation)
		if reloads < int(generation)*soakReloads/soakRotations {
			require.True(t, p.reload())
			reloads++
		}
		before := l.received.Load()
		p.waitFor("more records", func() bool { return l.received.Load() > before+soakInFlight })
		require.Empty(t, l.wrongLines(), "generation %d", generation)
		time.Sleep(time.Until(began.Add(length * time.Duration(generation) / soakRotations)))
		memory, threads = append(memory, p.status("VmRSS")>>10), append(threads, p.status("Threads"))
		files = append(files, p.openFiles(""))
	}
	stopLoad()
	sender.Wait()
	t.Logf("%d records in %v, %d rotations, %d reloads\nMiB: %v\nthreads: %v\nopen files: %v",
		l.sent.Load(), time.Since(began).Round(time.Second), soakRotations, reloads, memory, threads, files)

	p.waitFor("every record", func() bool { return l.received.Load() == l.sent.Load() })
	assert.Empty(t, l.wrongLines())
	// The first ten samples are the warm-up.
	assert.LessOrEqual(t, median(memory[40:]), median(memory[10:20])*5/4, "memory")
	assert.LessOrEqual(t, median(threads[40:]), median(threads[10:20])+2, "threads")
	assert.LessOrEqual(t, median(files[40:]), median(files[10:20])+2, "open files")
	p.stop()
}

func median(samples []int) int { return slices.Sorted(slices.Values(samples))[len(samples)/2] }
