package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"github.com/flb-redact/flb-redact/internal/display"
	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/options"
	"github.com/flb-redact/flb-redact/internal/stage"
)

var checkCommand = command{
	name:     "check",
	summary:  "list the secrets and rules in force, or the ways round them in a configuration",
	operands: "[FLAG...]",
	details: `Loads the options as the plugin would. Lists each secret's name, its source and how it will
match, and then the rules. It never prints a value. It exits with 1 if an entry was refused.

With --config, it reads a Fluent Bit configuration instead. It loads the options of each instance,
and lists every way round them, with its mend. It exits with 1 if there is one.

Examples:
  flb-redact check --secrets-dir /run/secrets --rules identity
  flb-redact check --config /etc/fluent-bit/fluent-bit.yaml`,
	declare: func(flags *pflag.FlagSet) action {
		config := flags.String("config", "", "a Fluent Bit configuration, YAML or classic, or values for its Helm chart, at `PATH`")
		noFiles := flags.Bool("no-sources", false, "with --config: read no secrets, keys or rule files, as where they are not mounted")
		pairs := optionFlags(flags)
		return func(c *console, files []string) error {
			if len(files) > 0 {
				return errors.New("check reads no logs; name a file of secrets with --secrets-file, or a configuration with --config")
			}
			switch {
			case flags.Changed("config") && len(*pairs) > 0:
				return errors.New("--config takes each instance's options from the file, so give no others")
			case flags.Changed("config"):
				return c.checkConfig(*config, !*noFiles)
			case *noFiles:
				return errors.New("--no-sources needs --config")
			}
			settings, err := options.Parse(options.CommandLine, *pairs)
			if err != nil {
				return err
			}
			s, err := c.openStage(settings, readOnce)
			if err != nil {
				return err
			}
			defer s.Close()
			if err := c.printSecrets(s); err != nil {
				return err
			}
			c.printRules(s.Redactor().Rules())
			return nil
		}
	},
}

func (c *console) printSecrets(s *stage.Stage) error {
	sources := map[string][]string{}
	for _, entry := range s.Entries() {
		if source := c.fileName(entry.Source); !slices.Contains(sources[entry.Name], source) {
			sources[entry.Name] = append(sources[entry.Name], source)
		}
	}
	// One entry can give several values, such as a line read with and without its comment.
	secrets := slices.Compact(s.Redactor().Secrets())
	c.printf("%s\n", counted(len(sources), "secret"))
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	for _, secret := range secrets {
		matches := secret.Matches.String()
		if secret.Derived > 0 {
			matches += ", with " + counted(secret.Derived, "value") + " found inside it"
		}
		if secret.Weak {
			matches += "; it is weak"
		}
		_, _ = fmt.Fprintf(table, "  %s\t%s\t%s\n", display.Printable(secret.Name), strings.Join(sources[secret.Name], ", "), matches)
	}
	for _, entry := range s.Refused() {
		c.answerNo()
		_, _ = fmt.Fprintf(table, "  %s\t%s\trefused: it holds a label\n", display.Printable(entry.Name), c.fileName(entry.Place))
	}
	return table.Flush()
}

func (c *console) printRules(rules []engine.Rule) {
	c.printf("%s\n", counted(len(rules), "rule"))
	byHeading := map[string][]string{}
	for _, rule := range rules {
		heading := display.Printable(rule.Pack)
		if rule.DetectOnly {
			heading += ", detect only"
		}
		byHeading[heading] = append(byHeading[heading], display.Printable(rule.ID))
	}
	for _, heading := range slices.Sorted(maps.Keys(byHeading)) {
		line := "  " + heading + ":"
		for _, id := range byHeading[heading] {
			if len(line)+1+len(id) > helpWidth {
				c.printf("%s\n", line)
				line = "   "
			}
			line += " " + id
		}
		c.printf("%s\n", line)
	}
}
