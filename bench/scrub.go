package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/flb-redact/flb-redact/bench/corpus"
)

// scrub is the command line on a large file, beside Redact on the same lines.
// The file always has its line breaks: the setting says whether Redact gets them too.
func (b *bench) scrub() error {
	b.kindsTable("`scrub`, over `Redact`, 1 line in 100 dirty, default rules", "Registry", "Worst")
	measured := map[recipe]speed{}
	for _, s := range settings {
		err := b.compare(s.String(), duel.speedRatio, func(k corpus.Kind) (duel, error) {
			lines, key := b.planted(k, loads[0], s.secrets), recipe{k.Name, s.secrets}
			engine, err := b.scanner(withDefaults, s.secrets)
			if err == nil && measured[key] == 0 {
				measured[key], err = b.scrubSpeed(lines, s.secrets)
			}
			if err != nil {
				return duel{}, err
			}
			texts := corpus.Join(lines, s.keepsBreak)
			return duel{measured[key], race(len(texts.Buffer), engine(texts), nil).ours}, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// scrubSpeed leaves the start-up out: it reads the command's clock as the command moves through its input.
// Stretches of the input count as Redact's turns do.
func (b *bench) scrubSpeed(lines []string, secrets int) (speed, error) {
	const stretch = 16 << 20
	content := repeated(lines, 8*stretch)
	input, err := os.Open(b.scratch.write("scrub.log", content))
	if err != nil {
		return 0, err
	}
	defer input.Close() //nolint:errcheck // it is only read
	cmd := exec.Command(filepath.Join(b.build, "flb-redact"), "scrub", "--secrets-file", b.scratch.secrets(b.secrets(secrets)))
	cmd.Stdin, cmd.Stderr = input, os.Stderr
	p, err := start(cmd)
	if err != nil {
		return 0, err
	}
	var speeds []speed
	var from int64
	var since time.Duration
	for p.running() {
		before := p.cpuTime()
		at, err := input.Seek(0, io.SeekCurrent) // the command shares this offset
		now := p.cpuTime()
		switch {
		case err != nil:
			p.stop()
			return 0, err
		case now == 0 || now-before > pollEvery/4 || at == int64(len(content)): // no true reading
		case from == 0:
			from, since = at, now
		case at-from >= stretch:
			speeds, from, since = append(speeds, speedOf(int(at-from), now-since)), at, now
		}
		time.Sleep(pollEvery)
	}
	if p.err != nil || len(speeds) < 2 {
		return 0, cmp.Or(p.err, errors.New("scrub ended before its speed was seen"))
	}
	return secondBest(speeds), nil
}
