// Command bench measures flb-redact through each of its interfaces, beside its peers, as ratios in one run.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/pprof"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/bench/corpus"
)

const corpusBytes = 1 << 20

// bench is one run.
type bench struct {
	seed    uint64
	logs    string
	rows    regexp.Regexp
	kinds   []corpus.Kind
	build   string // where make build left the plugin and the command
	scratch files
	heading string // of the current table, until its first row is printed
	printed int
	made    made
}

type section struct {
	name string
	run  func(*bench) error
}

var sections = []section{
	{"logs", (*bench).traits},
	{"literals", (*bench).literals},
	{"rules", (*bench).defaultRules},
	{"identity", (*bench).identity},
	{"gitleaks", (*bench).ruleFile},
	{"registries", (*bench).registries},
	{"readiness", (*bench).readiness},
	{"texts", (*bench).otherTexts},
	{"records", (*bench).records},
	{"scrub", (*bench).scrub},
	{"pipeline", (*bench).pipeline},
	{"places", (*bench).places},
	{"memory", (*bench).memory},
	{"catches", (*bench).catches},
}

func (s section) String() string { return s.name }

func main() {
	b := bench{made: made{}}
	flag.Uint64Var(&b.seed, "seed", 1, "the seed of the secrets and the generated logs")
	flag.StringVar(&b.logs, "logs", "", "a folder with a subfolder of *.log files for each kind, in place of the generated logs")
	flag.TextVar(&b.rows, "rows", regexp.MustCompile(""), "run only the rows whose names match this `regexp`")
	only := flag.String("only", "", fmt.Sprint("tables to run, with commas, of ", sections))
	kinds := flag.String("kinds", "", "kinds of log to run, with commas")
	profile := flag.String("cpuprofile", "", "write a CPU profile of this process to a `file`; flb-redact's turns have the tag turn=ours")
	flag.Parse()
	if err := b.run(*only, *kinds, *profile); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(only, kinds, profile string) error {
	chosen, err := choose(sections, only, section.String)
	if err != nil {
		return err
	}
	if err := b.loadKinds(kinds); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	b.build = filepath.Dir(self)
	if b.scratch.folder, err = os.MkdirTemp("", "flb-redact-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch.folder) //nolint:errcheck // what is left is in the system's temporary folder
	if profile != "" {
		out, err := os.Create(profile)
		if err != nil {
			return err
		}
		if err := pprof.StartCPUProfile(out); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
		roundTime *= 20
	}
	b.printSetting()
	for _, section := range chosen {
		if err := errors.Join(section.run(b), b.scratch.err); err != nil {
			return fmt.Errorf("%s: %w", section.name, err)
		}
	}
	if b.printed == 0 {
		return errors.New("no row was run")
	}
	return nil
}

func (b *bench) loadKinds(names string) (err error) {
	if b.logs == "" {
		b.kinds = b.source(0).GeneratedKinds(corpusBytes)
	} else if b.kinds, err = corpus.ReadKinds(b.logs); err != nil {
		return err
	}
	b.kinds, err = choose(b.kinds, names, func(k corpus.Kind) string { return k.Name })
	return err
}

// choose returns the items that a list with commas names, or all of them if it is empty.
func choose[T any](all []T, list string, nameOf func(T) string) (chosen []T, err error) {
	if list == "" {
		return all, nil
	}
	names := each(all, nameOf)
	for name := range strings.SplitSeq(list, ",") {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("%q is none of %s", name, strings.Join(names, ", "))
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func each[From, To any](all []From, convert func(From) To) []To {
	converted := make([]To, len(all))
	for i, one := range all {
		converted[i] = convert(one)
	}
	return converted
}

// source gives each use its own stream, so that a row's input does not depend on which others run.
func (b *bench) source(stream uint64) corpus.Source { return corpus.NewSource(b.seed, stream) }
