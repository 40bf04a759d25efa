package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

const (
	progressDelay    = time.Second // a shorter run shows nothing
	progressInterval = 200 * time.Millisecond
	progressBar      = 24
	eraseLine        = "\r\x1b[K"
)

// progress is a line on a terminal that says how much of the files has been read.
type progress struct {
	terminal    io.Writer // nil if there is none
	total, done int64
	began, due  time.Time

	drawing sync.Mutex // files are read at once, and a source's watcher may write a warning at any time
	visible bool
}

func (p *progress) start(total int64, now time.Time) {
	p.total, p.began, p.due = total, now, now.Add(progressDelay)
}

func (p *progress) advance(n int, now time.Time) {
	if p.terminal == nil || p.total == 0 {
		return
	}
	p.drawing.Lock()
	defer p.drawing.Unlock()
	if p.done += int64(n); now.Before(p.due) {
		return
	}
	p.due = now.Add(progressInterval)
	share := min(1, float64(p.done)/float64(p.total))
	const megabyte = 1e6
	p.visible = true
	_, _ = fmt.Fprintf(p.terminal, "%s[%-*s] %3.0f%% of %.0f MB, %.0f MB/s", eraseLine,
		progressBar, strings.Repeat("#", int(share*progressBar)), 100*share,
		float64(p.total)/megabyte, float64(p.done)/megabyte/now.Sub(p.began).Seconds())
}

func (p *progress) erase() {
	p.drawing.Lock()
	defer p.drawing.Unlock()
	if p.visible {
		p.visible = false
		_, _ = io.WriteString(p.terminal, eraseLine)
	}
}

// above returns a writer to the same terminal that takes the line away first.
func (p *progress) above(w io.Writer) io.Writer { return erasingWriter{p, w} }

type erasingWriter struct {
	progress *progress
	to       io.Writer
}

func (w erasingWriter) Write(data []byte) (int, error) {
	w.progress.erase()
	return w.to.Write(data)
}
