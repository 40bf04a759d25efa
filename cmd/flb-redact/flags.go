package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flb-redact/flb-redact/internal/options"
)

// optionFlag collects one row of the table of options, which is what checks the values.
type optionFlag struct {
	option options.Option
	pairs  *[]options.Pair
}

func (f optionFlag) String() string { return f.option.Default }

func (f optionFlag) Set(value string) error {
	*f.pairs = append(*f.pairs, options.Pair{Key: f.option.Name, Value: value})
	return nil
}

// Type is the value's placeholder in the help.
func (f optionFlag) Type() string {
	if f.option.Switch {
		return "on|off"
	}
	placeholder := "VALUE"
	if strings.HasSuffix(f.option.Name, "_file") || strings.HasSuffix(f.option.Name, "_dir") {
		placeholder = "PATH"
	}
	if f.option.Repeats {
		placeholder += ",..."
	}
	return placeholder
}

// optionFlags declares the plugin's options, under their own spelling too.
func optionFlags(flags *pflag.FlagSet) *[]options.Pair {
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	pairs := new([]options.Pair)
	for _, option := range options.Table(options.CommandLine) {
		if flag := flags.VarPF(optionFlag{option, pairs}, option.Flag(), "", option.Help); option.Switch {
			flag.NoOptDefVal = "on"
		}
	}
	return pairs
}

// joinSwitches makes one argument of --dry-run off, which pflag would take for a dry run over a file named off.
func joinSwitches(flags *pflag.FlagSet, args []string) (joined []string) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return append(joined, args[i:]...)
		}
		joined = append(joined, args[i])
		name, isFlag := strings.CutPrefix(args[i], "--")
		if flag := flags.Lookup(name); isFlag && flag != nil && flag.NoOptDefVal == "on" && i+1 < len(args) {
			if _, ok := options.ParseSwitch(args[i+1]); ok {
				i++
				joined[len(joined)-1] += "=" + args[i]
			}
		}
	}
	return joined
}

// format is the value of --format.
type format string

const (
	formatText format = "text"
	formatJSON format = "json"
)

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return "text|json" }

func (f *format) Set(value string) error {
	if *f = format(strings.ToLower(value)); *f != formatText && *f != formatJSON {
		return errors.New("unknown format")
	}
	return nil
}

func formatFlag(flags *pflag.FlagSet) *format {
	f := formatText
	flags.Var(&f, "format", "how to read each line: as text, or as a JSON record")
	return &f
}

// flagError rewords those of pflag's errors that repeat an argument, which may be a secret.
func flagError(flags *pflag.FlagSet, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s: want %s", invalid.GetFlag().Name, invalid.GetFlag().Value.Type())
	}
	if _, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return err
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return errors.New("unknown flag; a flag starts with two dashes")
	}
	if flags.Lookup("secrets-file") != nil {
		if _, err := options.Parse(options.CommandLine, []options.Pair{{Key: unknown.GetSpecifiedName()}}); err != nil {
			return err
		}
	}
	var known []string
	flags.VisitAll(func(f *pflag.Flag) { known = append(known, "--"+f.Name) })
	return fmt.Errorf("unknown flag; this command takes %s", strings.Join(known, ", "))
}
