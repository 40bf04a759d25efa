package main

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"

	"github.com/flb-redact/flb-redact/bench/corpus"
	"github.com/flb-redact/flb-redact/bench/hyperscan"
	"github.com/flb-redact/flb-redact/redact"
	"github.com/flb-redact/flb-redact/registry"
)

const (
	usualSecrets = 1000
	mostSecrets  = 100_000
)

// setting is what varies from row to row in most tables.
type setting struct {
	secrets    int
	keepsBreak bool
}

var settings = []setting{{10, false}, {10, true}, {usualSecrets, false}, {usualSecrets, true}, {mostSecrets, false}, {mostSecrets, true}}

func (s setting) String() string {
	name := strings.Replace(fmt.Sprint(s.secrets, " secrets"), "000 ", ",000 ", 1)
	if s.keepsBreak {
		name += ", line break"
	}
	return name
}

func (b *bench) secrets(n int) []registry.Secret { return b.source(1).Secrets(n) }

// scanner returns a function that goes over texts once, or nil if it stands for a peer that is absent.
type scanner func(corpus.Texts) func()

// contender is a way to scan for secrets.
type contender struct {
	name  string
	build func(b *bench, secrets []registry.Secret) (scanner, error)
}

var (
	rulesOff     = ours("rules off", redact.Options{Rules: []string{"none"}})
	withDefaults = ours("default rules", redact.Options{})
	withIdentity = ours("identity", redact.Options{Rules: []string{"credentials", "identity"}})
	withRuleFile = ours("gitleaks's file", redact.Options{RuleFiles: []redact.RuleFile{{Name: "gitleaks.toml", Content: []byte(gitleaks.DefaultConfig)}}})

	peerWithLiterals = peer("Hyperscan with literals", "")
	peerWithRules    = peer("Hyperscan with rules", gitleaks.DefaultConfig)
)

func ours(name string, options redact.Options) contender {
	return contender{name, func(_ *bench, secrets []registry.Secret) (scanner, error) {
		r, err := redact.New(secrets, options)
		return func(texts corpus.Texts) func() {
			return func() {
				for _, text := range texts.Each {
					r.Redact(text)
				}
			}
		}, err
	}}
}

// peer is Hyperscan with the secrets' forms and the expressions of a file of rules in one database.
func peer(name, ruleFile string) contender {
	return contender{name, func(b *bench, secrets []registry.Secret) (scanner, error) {
		var file struct{ Rules []struct{ Regex string } }
		if err := toml.Unmarshal([]byte(ruleFile), &file); err != nil {
			return nil, err
		}
		patterns := hyperscan.Patterns{Literals: corpus.Literals(secrets)}
		for _, rule := range file.Rules {
			if rule.Regex != "" { // The optional opening changes nothing but where a match starts, and slows Hyperscan down.
				patterns.Expressions = append(patterns.Expressions, strings.ReplaceAll(rule.Regex, `[\w.-]{0,50}?`, ""))
			}
		}
		matcher, err := hyperscan.Compile(patterns, b.build)
		return func(texts corpus.Texts) func() {
			if matcher == nil {
				return nil
			}
			count := matcher.Prepare(texts.Buffer, texts.Each)
			return func() { count() }
		}, err
	}}
}

// made holds the scanners that were built, since a large one takes seconds.
type made map[recipe]scanner

type recipe struct {
	contender string
	secrets   int
}

func (b *bench) scanner(c contender, secrets int) (s scanner, err error) {
	key := recipe{c.name, secrets}
	if b.made[key] == nil {
		if b.made[key], err = c.build(b, b.secrets(secrets)); err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		runtime.GC() // or else it runs in the first turns
	}
	return b.made[key], nil
}

// duel races two contenders on the same texts.
func (b *bench) duel(ours, peer contender, s setting, lines []string) (duel, error) {
	first, err := b.scanner(ours, s.secrets)
	if err != nil {
		return duel{}, err
	}
	second, err := b.scanner(peer, s.secrets)
	if err != nil {
		return duel{}, err
	}
	texts := corpus.Join(lines, s.keepsBreak)
	return race(len(texts.Buffer), first(texts), second(texts)), nil
}
