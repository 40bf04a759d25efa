package main

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/flb-redact/flb-redact/internal/bypass"
	"github.com/flb-redact/flb-redact/internal/deliver"
	"github.com/flb-redact/flb-redact/internal/display"
	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/hostconfig"
	"github.com/flb-redact/flb-redact/internal/options"
	"github.com/flb-redact/flb-redact/internal/stage"
)

// A configCheck is one run of check --config.
type configCheck struct {
	*console
	loadsFiles bool
	redactors  []*engine.Redactor // for what it prints, since a ${VARIABLE} can put a secret in a tag
}

func (c *console) checkConfig(path string, loadsFiles bool) error {
	config, err := hostconfig.Read(path)
	if err != nil {
		return err
	}
	if config.Unset != nil {
		c.warn("these variables are not set here, and are read as empty: " + strings.Join(config.Unset, ", "))
	}
	check := &configCheck{console: c, loadsFiles: loadsFiles}
	instances := config.Instances()
	results := make([]string, len(instances))
	for i, instance := range instances {
		if results[i], err = check.options(instance); err != nil {
			c.status, results[i] = exitError, "error: "+err.Error()
		}
	}
	c.printf("%s\n", counted(len(instances), "instance"))
	for i, instance := range instances {
		check.printLine(fmt.Sprintf("%s: %s %s: %s", instance.Place, instance.Role, instance.Title(), results[i]))
	}

	var ways, doubts []bypass.Way
	for _, way := range bypass.Find(config) {
		if way.Doubtful {
			doubts = append(doubts, way)
		} else {
			ways = append(ways, way)
			c.answerNo()
		}
	}
	check.printWays(counted(len(ways), "way")+" round", ways)
	if doubts != nil {
		check.printWays(counted(len(doubts), "note"), doubts)
	}
	return nil
}

// options does what the instance would at start-up, but writes to no destination.
func (c *configCheck) options(instance hostconfig.Instance) (summary string, err error) {
	if !instance.IsActive() && instance.Role != hostconfig.Output {
		return "switched off", nil
	}
	settings, err := instance.Settings()
	if err != nil {
		return "", err
	}
	if !c.loadsFiles {
		return "the options are in order", stage.Check(settings)
	}
	s, err := stage.Open(settings, stage.Config{Log: slog.New(warnings{c.console})})
	if err != nil {
		return "", err
	}
	defer s.Close()
	c.redactors = append(c.redactors, s.Redactor().WithoutDryRun())
	if settings.To.Kind == options.ToForwardTLS {
		destination, err := deliver.Open(settings, deliver.Config{})
		if err != nil {
			return "", err
		}
		defer func() { _ = destination.Close() }() // it has no connection yet
	}
	summary = counted(len(s.Entries()), "secret") + ", " + counted(len(s.Redactor().Rules()), "rule")
	if refused := len(s.Refused()); refused > 0 {
		c.answerNo()
		summary += fmt.Sprintf(", %d refused", refused)
	} else if s.RedactsNothing() {
		return "", errors.New("it has no source of secrets and no rule, so it redacts nothing")
	}
	return summary, nil
}

func (c *configCheck) printWays(heading string, ways []bypass.Way) {
	c.printf("%s\n", heading)
	for _, way := range ways {
		c.printLine(way.Place + ": " + way.What)
		c.printf("    mend: %s\n", way.Mend)
	}
}

func (c *configCheck) printLine(text string) {
	line := []byte(text)
	for _, redactor := range c.redactors {
		line, _ = redactor.Redact(line)
	}
	c.printf("  %s\n", display.Printable(string(line)))
}
