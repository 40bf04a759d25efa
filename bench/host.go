package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// layout is a pipeline from tail to an output. Each part is YAML on one line.
type layout struct {
	parsed                bool
	input, filter, output string
}

// host is a Fluent Bit that tails a file. It stays up from one measurement to the next, so that none holds its start-up.
type host struct {
	*process
	tailed   *os.File
	written  int
	messages string
}

// fluentBit returns the program's path. If there is none, it prints a note and returns "".
func fluentBit(table string) string {
	path, err := exec.LookPath(cmp.Or(os.Getenv("FLUENT_BIT"), "fluent-bit"))
	if err != nil {
		fmt.Printf("\nThe table %s is left out: neither FLUENT_BIT nor the PATH names a Fluent Bit.\n", table)
	}
	return path
}

func (b *bench) startHost(program string, l layout) (h *host, err error) {
	h = new(host)
	if h.tailed, err = os.CreateTemp(b.scratch.folder, "tailed"); err != nil {
		return nil, err
	}
	if l.parsed {
		l.input += ", parser: object"
	}
	h.messages = h.tailed.Name() + ".messages"
	config := b.scratch.write(filepath.Base(h.tailed.Name())+".yaml", fmt.Appendf(nil, `service: {flush: 0.02, grace: 1, hot_reload: on, log_file: %q, parsers_file: %q}
pipeline:
  inputs: [{name: tail, path: %q, buffer_max_size: 8M%s}]
  filters: [%s]
  outputs: [{match: "*", %s}]
`, h.messages, b.scratch.write("parsers.conf", []byte("[PARSER]\n    name object\n    format json\n")), h.tailed.Name(), l.input, l.filter, cmp.Or(l.output, `name: "null"`)))
	cmd := exec.Command(program, "-e", filepath.Join(b.build, "flb-filter_redact.so"), "-e", filepath.Join(b.build, "out_redact.so"), "-c", config)
	if h.process, err = start(cmd); err != nil {
		return nil, err
	}
	if err := h.awaitMessage(tailing, 1); err != nil {
		h.stop()
		return nil, err
	}
	return h, nil
}

// tailing is what Fluent Bit logs when its engine runs and has reached the file's end.
const tailing = "inotify_fs_add()"

func (h *host) awaitMessage(text string, times int) error {
	var logged []byte
	err := h.await("the message "+text, func() bool {
		logged, _ = os.ReadFile(h.messages) // the host has yet to make the file
		return strings.Count(string(logged), text) >= times
	})
	if err != nil {
		return fmt.Errorf("%w\n%s", err, logged)
	}
	return nil
}

// feed appends lines to the file, and returns the processor time that the host takes for them.
func (h *host) feed(lines []byte) (time.Duration, error) {
	info, read, before := h.infoOf(h.tailed.Name()), h.number("io", "rchar"), h.cpuTime()
	// The host reads the last line only when all that came before it is through the filters.
	for _, content := range [][]byte{lines, []byte("{}\n")} {
		n, err := h.tailed.Write(content)
		h.written += n
		if err = cmp.Or(err, h.await("the file's end", func() bool { return h.number(info, "pos") == h.written })); err != nil {
			return 0, err
		}
	}
	// Outputs and other threads may still be at work.
	last, since := h.cpuTime(), time.Now()
	err := h.await("a pause", func() bool {
		if now := h.cpuTime(); now-last > pollEvery {
			last, since = now, time.Now()
		}
		return time.Since(since) > 25*time.Millisecond // longer than from flush to flush
	})
	took := h.cpuTime() - before
	if read = h.number("io", "rchar") - read; read > len(lines)*5/4 {
		return 0, fmt.Errorf("the host read %d bytes, and was given %d", read, len(lines))
	}
	return took, errors.Join(err, h.freeWhatWasRead())
}

// freeWhatWasRead keeps the file's two ends, since tail reads it all again if it sees them change.
func (h *host) freeWhatWasRead() error {
	const end = 64 << 10
	return unix.Fallocate(int(h.tailed.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, end, int64(max(1, h.written-2*end)))
}
