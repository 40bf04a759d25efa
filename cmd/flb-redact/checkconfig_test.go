package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCheckConfigLoadsEachInstance(t *testing.T) {
	t.Setenv("TENANT", "tulip-9042")
	inFolder(t, "app.env", "DB=tulip-9042", "main.yaml", `pipeline:
  inputs: [{name: tail, tag: "app.${TENANT}"}]
  filters:
    - {name: redact, match: a, secrets_file: app.env}
    - {name: redact, match: b, secrets_file: gone.env}
    - {name: redact, match: c, secret_file: app.env}
  outputs: [{name: redact, match: none, to: "file:///gone/${UNSET}a.log"}, {name: es, match: "*"}]
`)
	got := cli("", "check", "--config", "main.yaml")
	assert.Equal(t, exitError, got.status)
	assert.Regexp(t, `main.yaml:4: filter redact: 1 secret, \d+ rules`, got.stdout)
	assert.Regexp(t, `main.yaml:5: filter redact: error: .*gone.env`, got.stdout)
	assert.Regexp(t, `main.yaml:6: filter redact: error: .*nearest known one is secrets_file`, got.stdout)
	assert.Contains(t, got.stdout, "their tag app.[redacted DB]")
	assert.Contains(t, got.stderr, "UNSET")

	assert.NotContains(t, cli("", "check", "--config", "main.yaml", "--no-sources").stdout, "gone.env")
	assert.Contains(t, cli("", "check", "--config", "main.yaml", "--rules", "none").stderr, "give no others")
}

func TestCheckConfigFindsMistakesWithNoSources(t *testing.T) {
	for option, want := range map[string]string{
		"secrets_kubernetes_selector: a=b": "needs secrets_kubernetes",
		"secrets_kubernetes: Orders":       "want a namespace",
		"redact_fields: $a.*":              "want a record accessor",
	} {
		inFolder(t, "main.yaml", "pipeline: {filters: [{name: redact, match: '*', "+option+"}]}")
		got := cli("", "check", "--config", "main.yaml", "--no-sources")
		assert.Equal(t, exitError, got.status)
		assert.Contains(t, got.stdout, want)
	}
}
