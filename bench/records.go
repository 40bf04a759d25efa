package main

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
)

// batchesOf packs JSON objects as Fluent Bit's events, so many to a batch.
func batchesOf(objects []string, perBatch int) (batches [][]byte, size int, err error) {
	for some := range slices.Chunk(objects, perBatch) {
		var batch []byte
		for _, object := range some {
			var body map[string]any
			if err := json.Unmarshal([]byte(object), &body); err != nil {
				return nil, 0, err
			}
			batch = append(batch, "\x92\x92\xd7\x00\x69\xa4\x10\x00\x00\x01\x02\x03\xdf\x00\x00\x00\x00"...) // [[time, {}], body], as tail packs it
			if batch, err = msgp.AppendMapStrIntf(batch, body); err != nil {
				return nil, 0, err
			}
		}
		batches, size = append(batches, batch), size+len(batch)
	}
	return batches, size, nil
}

func logObject(line string) string {
	quoted, _ := json.Marshal(line) // a string always marshals
	return `{"log":` + string(quoted) + "}"
}

func each(lines []string, wrap func(string) string) []string {
	wrapped := make([]string, len(lines))
	for i, line := range lines {
		wrapped[i] = wrap(line)
	}
	return wrapped
}

func walkEach(w *record.Walker, r *engine.Redactor, batches [][]byte) func() {
	tag := []byte("app")
	return func() {
		for _, batch := range batches {
			w.Batch(r, tag, batch, func(record.Result) {})
		}
	}
}

// records is the filter's own work on MessagePack, with no host round it.
func (b *bench) records() error {
	secrets, source := b.secrets(usualSecrets), b.source(3)
	r, err := engine.New(secrets, engine.Options{})
	if err != nil {
		return err
	}
	walker, err := record.NewWalker(record.Config{})
	if err != nil {
		return err
	}
	digesting, err := record.NewWalker(record.Config{DigestKey: []byte(strings.Repeat("k", 32))})
	if err != nil {
		return err
	}
	table("The record walker, 1,000 secrets, default rules, MB/s of MessagePack", "Records", "To a batch", "None dirty", "1 in 100", "All", "All, with digests")
	for _, shape := range []struct {
		name string
		wrap func(string) string
	}{{"One field", logObject}, {"With Kubernetes metadata", source.KubernetesRecord}} {
		for _, perBatch := range []int{1, 2000} {
			cells := []string{shape.name, fmt.Sprint(perBatch)}
			for _, run := range []struct {
				every  int
				walker *record.Walker
			}{{0, walker}, {100, walker}, {1, walker}, {1, digesting}} {
				batches, size, err := batchesOf(each(source.Plant(b.lines, secrets, run.every), shape.wrap), perBatch)
				if err != nil {
					return err
				}
				cells = append(cells, race(size, walkEach(run.walker, r, batches))[0].String())
			}
			row(cells...)
		}
	}
	return b.twoThreads(walker, r)
}

// twoThreads gives two threads clean batches of one record, and one walker to share.
func (b *bench) twoThreads(w *record.Walker, r *engine.Redactor) error {
	batches, size, err := batchesOf(each(b.lines, logObject), 1)
	if err != nil {
		return err
	}
	walk := walkEach(w, r, batches)
	defer runtime.SetMutexProfileFraction(runtime.SetMutexProfileFraction(1))
	s := race(2*size, func() { walk(); walk() }, func() {
		var group sync.WaitGroup
		group.Go(walk)
		group.Go(walk)
		group.Wait()
	})
	table("Two threads on clean records, MB/s", "One thread", "Two threads", "Ratio", "Waits for a lock in flb-redact")
	row(s[0].String(), s[1].String(), s[1].over(s[0]).String(), fmt.Sprint(lockWaits()))
	return nil
}

// lockWaits counts the waits for a sync.Mutex that the mutex profile saw below the walker.
func lockWaits() (waits int64) {
	profile := make([]runtime.BlockProfileRecord, 1<<12)
	n, _ := runtime.MutexProfile(profile)
	for _, wait := range profile[:min(n, len(profile))] {
		var stack string
		for _, pc := range wait.Stack() {
			stack += runtime.FuncForPC(pc).Name() + " "
		}
		if strings.Contains(stack, "Mutex).Unlock") && strings.Contains(stack, "internal/record") {
			waits += wait.Count
		}
	}
	return waits
}
