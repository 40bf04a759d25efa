package main

import (
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/flb-redact/flb-redact/bench/corpus"
	"github.com/flb-redact/flb-redact/redact"
	"github.com/flb-redact/flb-redact/registry"
)

func (b *bench) literals() error {
	return b.lineByLine("Rules off, over Hyperscan with literals", rulesOff, peerWithLiterals)
}

func (b *bench) defaultRules() error {
	return b.lineByLine("Default rules, over Hyperscan with rules", withDefaults, peerWithRules)
}

func (b *bench) identity() error {
	return b.lineByLine("`identity` on, over default rules", withIdentity, withDefaults)
}

func (b *bench) ruleFile() error {
	return b.lineByLine("gitleaks's file loaded, over Hyperscan with rules", withRuleFile, peerWithRules)
}

// lineByLine is Redact a line at a time, with nothing planted.
func (b *bench) lineByLine(title string, ours, peer contender) error {
	b.kindsTable(title, "Registry", "Worst")
	for _, s := range settings {
		if err := b.compare(s.String(), duel.speedRatio, func(k corpus.Kind) (duel, error) { return b.duel(ours, peer, s, k.Lines) }); err != nil {
			return err
		}
	}
	return nil
}

// registries is what it costs that secrets are not random.
func (b *bench) registries() error {
	b.kindsTable("Other registries, over 1,000 random secrets, default rules", "Registry", "Worst")
	versusRandom := func(row, registryName string, secrets []registry.Secret, planted []registry.Secret, every int) error {
		other := contender{registryName, func(b *bench, _ []registry.Secret) (scanner, error) { return withDefaults.build(b, secrets) }}
		return b.compare(row, duel.speedRatio, func(k corpus.Kind) (duel, error) {
			return b.duel(other, withDefaults, setting{secrets: usualSecrets}, b.source(2).Plant(k.Lines, planted, every))
		})
	}
	if err := versusRandom("1,000 awkward secrets", "awkward", b.source(1).AwkwardSecrets(usualSecrets), nil, 0); err != nil {
		return err
	}
	for _, family := range corpus.Registries {
		draw, row := family.Start(b.source(1)), "1,000 "+family.Name
		secrets, strangers := corpus.Named(draw, usualSecrets), corpus.Named(draw, 100)
		if err := errors.Join(versusRandom(row, family.Name, secrets, nil, 0),
			versusRandom(row+", a stranger in 1 line of 100", family.Name, secrets, strangers, 100)); err != nil {
			return err
		}
		delete(b.made, recipe{family.Name, usualSecrets})
	}
	return nil
}

// readiness is the time and memory that the engine takes for a registry.
func (b *bench) readiness() error {
	b.table("Building the engine, default rules", "Registry", "Values", "CPU time", "Heap kept")
	measure := func(name string, secrets []registry.Secret) (err error) {
		if !b.wants(name) {
			return nil
		}
		size, before := 0, heapMegabytes()
		for _, secret := range secrets {
			size += len(secret.Value)
		}
		var r *redact.Redactor
		took := timed(unix.CLOCK_PROCESS_CPUTIME_ID, func() { r, err = redact.New(secrets, redact.Options{}) })
		b.row(name, fmt.Sprintf("%.1f MB", float64(size)/1e6), fmt.Sprintf("%.2f s", took.Seconds()), fmt.Sprintf("%.0f MB", heapMegabytes()-before))
		runtime.KeepAlive(r)
		runtime.KeepAlive(secrets)
		return err
	}
	err := measure(setting{secrets: mostSecrets}.String(), b.secrets(mostSecrets))
	for _, family := range corpus.Registries {
		err = errors.Join(err, measure("1,000 "+family.Name, corpus.Named(family.Start(b.source(1)), usualSecrets)))
	}
	return err
}

func heapMegabytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}

// otherTexts is Redact on generated texts that are not lines of any kind.
func (b *bench) otherTexts() error {
	b.table("Other texts, 1,000 secrets", "Texts", "Rules off, over Hyperscan with literals", "Default rules, over Hyperscan with rules", "gitleaks's file, over the same")
	for _, texts := range []struct {
		name string
		draw func(corpus.Source) string
	}{
		{"JSON inside JSON", corpus.Source.JSONInJSON},
		{"An escaped URL in every line", corpus.Source.AccessLine},
		{"4 KB stack traces", corpus.Source.StackTrace},
		{"1 MB fields", corpus.Source.HugeField},
		{"Base64 blobs", corpus.Source.Blob},
	} {
		if !b.wants(texts.name) {
			continue
		}
		source := b.source(2)
		lines := corpus.Repeat(func() string { return texts.draw(source) }, corpusBytes)
		var cells []string
		for _, pair := range [][2]contender{{rulesOff, peerWithLiterals}, {withDefaults, peerWithRules}, {withRuleFile, peerWithRules}} {
			d, err := b.duel(pair[0], pair[1], setting{secrets: usualSecrets}, lines)
			if err != nil {
				return err
			}
			cells = append(cells, fmt.Sprintf("%s (%s)", d.speedRatio(), d))
		}
		b.row(texts.name, cells...)
	}
	return nil
}
