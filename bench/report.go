package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/bench/corpus"
	"github.com/flb-redact/flb-redact/bench/hyperscan"
	"github.com/flb-redact/flb-redact/internal/engine/scan/kernel"
)

func (b *bench) printSetting() {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // the name is only for the heading
	if name := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); name != nil {
		processor = string(name[1])
	}
	logs := "generated"
	if b.logs != "" {
		logs = "real"
	}
	fmt.Printf("%s, %d cores, the %s kernel, %s, Hyperscan %s, seed %d, %s logs\n", processor, runtime.NumCPU(), kernel.Chosen, runtime.Version(),
		cmp.Or(hyperscan.Version(), "left out (pkg-config finds no libhs)"), b.seed, logs)
}

// table starts a table in Markdown, whose rows follow as they are measured.
func (b *bench) table(title string, columns ...string) {
	b.heading = fmt.Sprintf("\n### %s\n\n| %s |\n|%s\n", title, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

// kindsTable is a table with a column for each kind.
func (b *bench) kindsTable(title, first string, last ...string) {
	b.table(title, slices.Concat([]string{first}, each(b.kinds, func(k corpus.Kind) string { return "`" + k.Name + "`" }), last)...)
}

func (b *bench) wants(row string) bool { return b.rows.MatchString(row) }

func (b *bench) row(name string, cells ...string) {
	if b.wants(name) {
		fmt.Printf("%s| %s | %s |\n", b.heading, name, strings.Join(cells, " | "))
		b.heading = ""
		b.printed++
	}
}

// compare prints a row of a kindsTable: a duel on each kind, and then the worst of them.
func (b *bench) compare(name string, ratioOf func(duel) ratio, measure func(corpus.Kind) (duel, error)) error {
	if !b.wants(name) {
		return nil
	}
	var cells []string
	var worst duel
	var worstKind string
	for i, kind := range b.kinds {
		d, err := measure(kind)
		if err != nil {
			return fmt.Errorf("%s, on %s: %w", name, kind.Name, err)
		}
		cells = append(cells, fmt.Sprintf("%s (%s)", ratioOf(d), d))
		if i == 0 || d.speedRatio() < worst.speedRatio() {
			worst, worstKind = d, kind.Name
		}
	}
	if worst.peer == 0 {
		worstKind = ""
	}
	b.row(name, append(cells, strings.TrimSpace(fmt.Sprintf("**%s** %s", ratioOf(worst), worstKind)))...)
	return nil
}

// duel is our speed and a peer's, on the same input.
type duel struct{ ours, peer speed }

func (d duel) String() string    { return d.ours.String() + " / " + d.peer.String() }
func (d duel) speedRatio() ratio { return d.ours.over(d.peer) }
func (d duel) costRatio() ratio  { return d.peer.over(d.ours) }

// speed is in MB a second of processor time. Zero stands for a peer that is absent.
type speed float64

func (s speed) String() string {
	switch {
	case s == 0:
		return "-"
	case s < 20:
		return fmt.Sprintf("%.1f", float64(s))
	}
	return fmt.Sprintf("%.0f", float64(s))
}

func (s speed) over(peer speed) ratio {
	if peer == 0 {
		return 0
	}
	return ratio(s / peer)
}

// ratio is zero where there was nothing to compare with.
type ratio float64

func (r ratio) String() string {
	if r == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2fx", float64(r))
}

// traits is what the logs hold.
func (b *bench) traits() error {
	b.kindsTable("What the logs hold", "In 1,000 bytes")
	for _, trait := range corpus.Traits {
		b.row(trait.Name, each(b.kinds, func(k corpus.Kind) string { return fmt.Sprintf("%.1f", trait.PerKilobyte(k)) })...)
	}
	return nil
}
