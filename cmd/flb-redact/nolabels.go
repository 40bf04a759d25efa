package main

import (
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/flb-redact/flb-redact/redact"
)

var noLabelsCommand = command{
	name:     "no-labels",
	summary:  "fail if the input holds a label",
	operands: "[FILE...]",
	details: `Prints FILE:LINE:COLUMN for each line that holds a label, escaped or not, and exits with 1 if
there is any. Use it to keep text that was copied from a redacted log out of real settings.

Example:
  flb-redact no-labels deploy/*.yaml`,
	declare: func(*pflag.FlagSet) action {
		return func(c *console, files []string) error {
			return c.eachInput(files, func(in *input) error {
				return in.eachLine(func(number int, line []byte) {
					// The label is not shown: anything may stand between its brackets.
					if at := redact.IndexLabel(line); at >= 0 {
						c.answerNo()
						in.printf("%s:%d:%d: a redaction label\n", in.name(), number, utf8.RuneCount(line[:at])+1)
					}
				})
			})
		}
	},
}
