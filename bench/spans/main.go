// Command spans times the processor in a real Fluent Bit, beside the same pipeline without it, and
// beside the OpenTelemetry Collector's redactionprocessor. It is a module of its own for that peer's sake.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/flb-redact/flb-redact/bench/corpus"
)

// Each figure is the least of this many runs, taken in turn.
const runs = 3

// A contender returns the CPU time that it takes for a span.
type contender func(load) (time.Duration, error)

func main() {
	seed := flag.Uint64("seed", 1, "the seed of the secrets and the spans")
	build := flag.String("build", "../../build", "where make build left the plugin")
	flag.Parse()
	path, err := exec.LookPath(cmp.Or(os.Getenv("FLUENT_BIT"), "fluent-bit"))
	if err != nil {
		fmt.Println("\nSpans are left out: neither FLUENT_BIT nor the PATH names a Fluent Bit.")
	} else if err := run(host{path, *build}, *seed); err != nil {
		fmt.Fprintln(os.Stderr, "spans:", err)
		os.Exit(1)
	}
}

func run(h host, seed uint64) error {
	fmt.Printf("\n### Spans by OTLP, %d a request, µs of CPU a span\n\n", spansInARequest)
	fmt.Println("| Secrets | Dirty spans | Fluent Bit alone | With `redact` | Collector's decoding alone | With `redactionprocessor` | Its total over ours | What it adds over what we add |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	for _, c := range []struct{ secrets, dirtyEvery int }{{1000, 0}, {1000, 100}, {1000, 1}, {100, 100}, {10, 100}} {
		source := corpus.NewSource(seed, 0)
		l, err := newLoad(source, source.Secrets(c.secrets), c.dirtyEvery)
		if err != nil {
			return err
		}
		t, err := race(l, h.alone, h.redacting, collectorAlone, collector(expressionEach), collector(oneExpression))
		if err != nil {
			return err
		}
		dirty, peer := "none", min(t[3], t[4])
		if c.dirtyEvery > 0 {
			dirty = fmt.Sprint("1 in ", c.dirtyEvery)
		}
		fmt.Printf("| %d | %s | %.1f | %.1f | %.1f | %.1f | %.1fx | %.1fx |\n", c.secrets, dirty, t[0], t[1], t[2], peer, peer/t[1], (peer-t[2])/(t[1]-t[0]))
	}
	return nil
}

// race returns microseconds.
func race(l load, contenders ...contender) ([]float64, error) {
	least := make([]float64, len(contenders))
	for run := range runs {
		for i, c := range contenders {
			took, err := c(l)
			if err != nil {
				return nil, err
			}
			if micros := took.Seconds() * 1e6; run == 0 || micros < least[i] {
				least[i] = micros
			}
		}
	}
	return least, nil
}
