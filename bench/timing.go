package main

import (
	"context"
	"runtime/pprof"
	"time"

	"golang.org/x/sys/unix"
)

const (
	rounds    = 5
	roundTime = 15 * time.Millisecond
)

// race returns the best speeds over so many bytes. The two take turns, so that a noisy moment hits both alike.
// A nil peer is absent.
func race(size int, ours, peer func()) (best duel) {
	for range rounds {
		best = duel{max(best.ours, turn("ours", size, ours)), max(best.peer, turn("peer", size, peer))}
	}
	return best
}

func turn(name string, size int, run func()) (best speed) {
	pprof.Do(context.Background(), pprof.Labels("turn", name), func(context.Context) {
		for spent := time.Duration(0); run != nil && spent < roundTime; {
			took := timed(run)
			best, spent = max(best, speedOf(size, took)), spent+took
		}
	})
	return best
}

// timed returns the processor time that this process spends while it runs a function.
func timed(run func()) time.Duration {
	const self = 0
	start := cpuTime(self)
	run()
	return cpuTime(self) - start
}

// cpuTime is the processor time so far of all of a process's threads, or 0 once it is gone.
func cpuTime(pid int) time.Duration {
	const schedulerClock = 2 // as in clock_getcpuclockid(3)
	var now unix.Timespec
	if unix.ClockGettime(int32(^pid<<3|schedulerClock), &now) != nil {
		return 0
	}
	return time.Duration(now.Nano())
}

func speedOf(size int, took time.Duration) speed { return speed(float64(size) / 1e6 / took.Seconds()) }
