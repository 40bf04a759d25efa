package main

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

const helpWidth = 100

func overview() string {
	var list strings.Builder
	for _, cmd := range commands {
		fmt.Fprintf(&list, "  %-10s %s\n", cmd.name, cmd.summary)
	}
	return `flb-redact takes secrets out of logs, as the Fluent Bit plugin of the same name does.

Usage: flb-redact COMMAND [FLAG...] [FILE...]

Commands:
` + list.String() + `
A command reads its files in order, or standard input if there are none or for -.
A file may be a folder, or be packed: gzip, zstd, tar, zip and more.
It exits with 0, with 1 for "no", or with 2 for an error.

Example:
  tail -f app.log | flb-redact scrub --secrets-file .env

Run flb-redact COMMAND --help for a command's flags, and flb-redact --version for the version.
`
}

func (cmd command) help(flags *pflag.FlagSet) string {
	return fmt.Sprintf("Usage: flb-redact %s %s\n\n%s\n\nFlags:\n%s",
		cmd.name, cmd.operands, cmd.details, flags.FlagUsagesWrapped(helpWidth))
}
