package main

import (
	_ "embed"
	"fmt"
	"time"

	"github.com/flb-redact/flb-redact/bench/corpus"
)

//go:embed redact.lua
var luaRedactor string

const modify = `{name: modify, match: "*", add: "checked yes"}`

func (b *bench) plugin(secrets int) string {
	return fmt.Sprintf("name: redact, refresh_interval: 1h, secrets_file: %q", b.scratch.secrets(b.secrets(secrets)))
}

func asFilter(plugin string) string { return `{match: "*", ` + plugin + "}" }

// hosts starts each pipeline when it is first needed.
type hosts struct {
	*bench
	program string
	running map[layout]*host
}

func (h hosts) stop() {
	for _, host := range h.running {
		host.stop()
	}
	clear(h.running)
}

// race feeds two pipelines the same lines in turns. The turns are added up, so that the garbage collector counts.
func (h hosts) race(ours, peer layout, lines []string, turnSize int) (duel, error) {
	const turns = 3
	content := repeated(lines, turnSize)
	var took [2]time.Duration
	for range turns {
		for i, l := range []layout{ours, peer} {
			if h.running[l] == nil {
				started, err := h.startHost(h.program, l)
				if err != nil {
					return duel{}, err
				}
				h.running[l] = started
				if _, err := started.feed(content); err != nil {
					return duel{}, err
				}
			}
			spent, err := h.running[l].feed(content)
			if err != nil {
				return duel{}, err
			}
			took[i] += spent
		}
	}
	return duel{speedOf(turns*len(content), took[0]), speedOf(turns*len(content), took[1])}, nil
}

const turnSize = 4 << 20

// pipeline is a real Fluent Bit with the filter, beside one whose filter only adds a key.
func (b *bench) pipeline() error {
	h := hosts{b, fluentBit("pipeline"), map[layout]*host{}}
	if h.program == "" {
		return nil
	}
	defer h.stop()
	b.kindsTable("In Fluent Bit, default rules: CPU time over `modify`'s", "Records", "Worst")
	for _, s := range settings {
		if !s.keepsBreak {
			h.stop() // the next registry has hosts of its own
		}
		filter := asFilter(b.plugin(s.secrets))
		for _, l := range loads {
			parsed := l.parsed || s.keepsBreak // tail cuts a line break off, unless it is inside JSON, where Docker puts it
			err := b.compare(l.name+", "+s.String(), duel.costRatio, func(k corpus.Kind) (duel, error) {
				lines := b.planted(k, l, s.secrets)
				if parsed {
					lines = b.objects(k, l, s)
				}
				return h.race(layout{parsed: parsed, filter: filter}, layout{parsed: parsed, filter: modify}, lines, turnSize)
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// places is the plugin's other places in a pipeline, and other pipelines, beside the filter.
func (b *bench) places() error {
	h := hosts{b, fluentBit("places"), map[layout]*host{}}
	if h.program == "" {
		return nil
	}
	defer h.stop()
	b.kindsTable("Other pipelines, text, 1 in 100 dirty, 1,000 secrets: CPU time over the filter's", "Pipeline", "Most")
	plugin := b.plugin(usualSecrets)
	filter, processor := layout{filter: asFilter(plugin)}, ", processors: {logs: [{"+plugin+"}]}"
	for _, other := range []struct {
		name     string
		layout   layout
		turnSize int
	}{
		{"No filter", layout{}, turnSize},
		{"As an input's processor", layout{input: processor}, turnSize},
		{"As an output's processor", layout{output: `name: "null"` + processor}, turnSize},
		{"The `redact` output, to standard output", layout{output: plugin + ", to: stdout"}, turnSize},
		{"No filter, the `stdout` output as JSON lines", layout{output: "name: stdout, format: json_lines"}, turnSize},
		{"A Lua redactor", layout{filter: fmt.Sprintf(`{name: lua, match: "*", call: redact, script: %q}`, b.luaScript())}, 0},
	} {
		err := b.compare(other.name, duel.costRatio, func(k corpus.Kind) (duel, error) {
			lines := b.planted(k, loads[0], usualSecrets)
			return h.race(other.layout, filter, lines, other.turnSize)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) luaScript() string {
	script := []byte("local secrets = {\n")
	for _, secret := range b.secrets(usualSecrets) {
		script = fmt.Appendf(script, "{%q, %q},\n", secret.Name, secret.Value)
	}
	return b.scratch.write("redact.lua", append(script, "}\n"+luaRedactor...))
}
