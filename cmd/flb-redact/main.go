// Command flb-redact takes secrets out of log files and pipes, with the engine and the options
// of the Fluent Bit plugin, and reads the audit fields that either one leaves.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/flb-redact/flb-redact/internal/bundle"
	"github.com/flb-redact/flb-redact/internal/version"
)

const (
	exitYes   = 0
	exitNo    = 1
	exitError = 2
)

// command is a row of the help, and what it runs.
type command struct {
	name     string
	summary  string
	operands string
	details  string
	// declare adds the command's flags, and returns what to run once they are parsed.
	declare func(flags *pflag.FlagSet) action
}

// An action answers "no" by setting the console's status.
type action func(c *console, files []string) error

var commands = []command{scrubCommand, scanCommand, checkCommand, statsCommand, verifyCommand, noLabelsCommand}

func main() {
	signal.Ignore(syscall.SIGPIPE)
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	c := newConsole(stdin, stdout, stderr)
	defer func() {
		if recover() != nil { // its value may quote a secret
			c.fail(bundle.ErrFault)
			status = exitError
		}
	}()
	err := dispatch(c, args)
	if flushErr := c.out.Flush(); err == nil {
		err = flushErr
	}
	// A reader that has seen enough, such as head, is no error.
	if err != nil && !errors.Is(err, syscall.EPIPE) {
		c.fail(err)
	}
	c.progress.erase()
	return c.status
}

func dispatch(c *console, args []string) error {
	if len(args) == 0 {
		c.status = exitError
		_, err := io.WriteString(c.stderr, overview())
		return err
	}
	switch args[0] {
	case "--version", "version":
		c.printf("flb-redact %s\n", version.Version)
		return nil
	case "--help", "-h", "help":
		if len(args) == 1 || strings.HasPrefix(args[1], "-") {
			c.printf("%s", overview())
			return nil
		}
		args = []string{args[1], "--help"}
	}
	i := slices.IndexFunc(commands, func(cmd command) bool { return cmd.name == args[0] })
	if i < 0 {
		return errors.New("the first argument must be a command: scrub, scan, check, stats, verify or no-labels")
	}
	return commands[i].run(c, args[1:])
}

func (cmd command) run(c *console, args []string) error {
	flags := pflag.NewFlagSet(cmd.name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	act := cmd.declare(flags)
	help := flags.BoolP("help", "h", false, "print this help")
	if err := flags.Parse(joinSwitches(flags, args)); err != nil {
		return fmt.Errorf("%w; see flb-redact %s --help", flagError(flags, err), cmd.name)
	}
	if *help {
		c.printf("%s", cmd.help(flags))
		return nil
	}
	return act(c, flags.Args())
}
