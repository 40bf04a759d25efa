package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zricethezav/gitleaks/v8/detect"

	"github.com/flb-redact/flb-redact/bench/corpus"
	"github.com/flb-redact/flb-redact/redact"
)

// catches is the default rules beside gitleaks's, on credentials that nobody registered.
// We catch one if its value is gone from the line. gitleaks catches one if it reports anything in the line.
func (b *bench) catches() error {
	const perFamily = 500
	r, err := redact.New(nil, redact.Options{})
	if err != nil {
		return err
	}
	peer, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		return err
	}
	peer.MaxDecodeDepth = 5 // as its command line has it
	count := func(lines []corpus.Planted) (ours, theirs int) {
		for _, p := range lines {
			if out, _ := r.Redact([]byte(p.Line)); !strings.Contains(string(out), p.Value) {
				ours++
			}
			if len(peer.DetectString(p.Line)) > 0 {
				theirs++
			}
		}
		return ours, theirs
	}
	b.table("Unregistered credentials, on a set of our own", "Lines", "Of", "flb-redact", "gitleaks")
	source, all := b.source(6), []corpus.Planted{}
	for _, family := range corpus.Families {
		for range perFamily {
			all = append(all, family.Draw(source))
		}
		ours, theirs := count(all[len(all)-perFamily:])
		b.row("Caught: "+family.Name, fmt.Sprint(perFamily), fmt.Sprint(ours), fmt.Sprint(theirs))
	}
	ours, theirs := count(all)
	b.row("Caught in all", fmt.Sprint(len(all)), fmt.Sprint(ours), fmt.Sprint(theirs))
	for _, kind := range append(slices.Clone(b.kinds), corpus.Kind{Name: "decoys", Lines: corpus.Repeat(source.Decoy, 200_000)}) {
		ours, theirs := count(each(kind.Lines, func(line string) corpus.Planted { return corpus.Planted{Line: line, Value: line} }))
		b.row("False alarms: "+kind.Name, fmt.Sprint(len(kind.Lines)), fmt.Sprint(ours), fmt.Sprint(theirs))
	}
	return nil
}
