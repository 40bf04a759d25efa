package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"syscall"
	"time"
)

const pollEvery = time.Millisecond

// process is a running program.
type process struct {
	*os.Process
	ended chan struct{}
	err   error // once it has ended
}

func start(cmd *exec.Cmd) (*process, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &process{Process: cmd.Process, ended: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		close(p.ended)
	}()
	return p, nil
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

func (p *process) stop() {
	_ = p.Kill() // it fails only if the process has ended
	<-p.ended
}

// cpuTime is the processor time so far of all the process's threads.
func (p *process) cpuTime() time.Duration {
	const schedulerClock = 2 // the kernel's number for the clock is as clock_getcpuclockid(3) makes it
	return read(int32(^p.Pid<<3 | schedulerClock))
}

func (p *process) await(what string, happened func() bool) error {
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(pollEvery) {
		if !p.running() {
			return errors.Join(fmt.Errorf("the process ended before %s", what), p.err)
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("gave up waiting for %s", what)
		}
	}
	return nil
}

func (p *process) path(name string) string { return fmt.Sprintf("/proc/%d/%s", p.Pid, name) }

var numberedField = regexp.MustCompile(`(?m)^(\w+):\s*(\d+)`)

// number reads a field of one of the process's files in /proc. It is 0 if there is none.
func (p *process) number(file, field string) int {
	content, _ := os.ReadFile(p.path(file)) // a process that is gone has no fields
	for _, match := range numberedField.FindAllStringSubmatch(string(content), -1) {
		if n, err := strconv.Atoi(match[2]); err == nil && match[1] == field {
			return n
		}
	}
	return 0
}

// infoOf returns the name in /proc of the file that says how far the process has read another, or "".
func (p *process) infoOf(path string) string {
	open, _ := os.ReadDir(p.path("fd")) // as above
	for _, entry := range open {
		if target, _ := os.Readlink(p.path("fd/" + entry.Name())); target == path {
			return "fdinfo/" + entry.Name()
		}
	}
	return ""
}
