package main

import (
	"context"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

const rounds = 5

// roundTime is how long a turn lasts at least. It is longer for a profile.
var roundTime = 15 * time.Millisecond

// race returns two speeds over so many bytes. The two take turns, so that a noisy moment hits both alike.
// A nil peer is absent.
func race(size int, ours, peer func()) duel {
	var first, second []speed
	for range rounds {
		first, second = append(first, turn("ours", size, ours)), append(second, turn("peer", size, peer))
	}
	return duel{secondBest(first), secondBest(second)}
}

// secondBest passes over the best, since a virtual machine's CPU clock now and then misses some time.
func secondBest(speeds []speed) speed { return slices.Sorted(slices.Values(speeds))[len(speeds)-2] }

// turn is timed by its thread's clock, since that of the process is coarse while a profile is taken.
func turn(name string, size int, run func()) (best speed) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	pprof.Do(context.Background(), pprof.Labels("turn", name), func(context.Context) {
		for spent := time.Duration(0); run != nil && spent < roundTime; {
			took := timed(unix.CLOCK_THREAD_CPUTIME_ID, run)
			best, spent = max(best, speedOf(size, took)), spent+took
		}
	})
	return best
}

func timed(clock int32, run func()) time.Duration {
	start := read(clock)
	run()
	return read(clock) - start
}

// read returns a clock's time, or 0 if its process is gone.
func read(clock int32) time.Duration {
	var now unix.Timespec
	if unix.ClockGettime(clock, &now) != nil {
		return 0
	}
	return time.Duration(now.Nano())
}

func speedOf(size int, took time.Duration) speed { return speed(float64(size) / 1e6 / took.Seconds()) }
