package main

// #include "bridge.h"
import "C"

import (
	"context"
	"time"
)

const signalPoll = 100 * time.Millisecond

// watchGrace returns a context that ends in the last second of the host's grace after SIGTERM, or on cancel.
// The host itself cannot say so: it stops no output until every flush has returned.
func watchGrace(grace *C.int) (over context.Context, cancel func()) {
	over, end := context.WithCancel(context.Background())
	if grace == nil {
		return over, end
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		told := time.Now()
		for poll := time.Tick(signalPoll); over.Err() == nil; {
			select {
			case <-over.Done():
			case now := <-poll:
				if !C.redact_told_to_stop() {
					told = now
				} else if *grace >= 0 && now.Sub(told) >= time.Duration(*grace-1)*time.Second {
					end()
				}
			}
		}
	}()
	return over, func() {
		end()
		<-done // the host is about to free what grace points to
	}
}
