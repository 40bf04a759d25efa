package main

import (
	"cmp"
	"fmt"
	"os"
	"syscall"
	"time"
)

// memory is what the whole Fluent Bit process has resident.
func (b *bench) memory() error {
	program := fluentBit("memory")
	if program == "" {
		return nil
	}
	b.table("Fluent Bit's resident memory", "Registry", "Peak at start-up", "At rest", "Peak in a rotation", "Peak in a hot reload", "At rest again")
	for _, secrets := range []int{usualSecrets, mostSecrets} {
		if name := (setting{secrets: secrets}).String(); b.wants(name) {
			cells, err := b.memoryWith(program, secrets)
			if err != nil {
				return err
			}
			b.row(name, cells...)
		}
	}
	return nil
}

func (b *bench) memoryWith(program string, count int) (cells []string, err error) {
	h, err := b.startHost(program, layout{filter: asFilter(b.plugin(count))})
	if err != nil {
		return nil, err
	}
	defer h.stop()
	rest := func() error {
		_, err := h.feed(repeated(b.planted(b.kinds[0], loads[0], count), turnSize))
		time.Sleep(2 * time.Second)
		return err
	}
	rotate := func() error {
		secrets := b.secrets(count)
		secrets[0].Value = b.source(2).Secrets(1)[0].Value
		b.scratch.secrets(secrets)
		return h.awaitMessage("secrets reloaded", 1)
	}
	reload := func() error { return cmp.Or(h.Signal(syscall.SIGHUP), h.awaitMessage(tailing, 2)) }
	for _, phase := range []struct {
		run   func() error
		field string
	}{{func() error { return nil }, "VmHWM"}, {rest, "VmRSS"}, {rotate, "VmHWM"}, {reload, "VmHWM"}, {rest, "VmRSS"}} {
		if err := phase.run(); err != nil {
			return nil, err
		}
		cells = append(cells, fmt.Sprintf("%.0f MB", float64(h.number("status", phase.field))*1024/1e6))
		const resetPeak = "5" // as in proc_pid_clear_refs(5)
		if err := os.WriteFile(h.path("clear_refs"), []byte(resetPeak), 0); err != nil {
			return nil, err
		}
	}
	return cells, nil
}
