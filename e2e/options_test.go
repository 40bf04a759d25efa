package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func repeatedOptions(t *testing.T, p *pipeline, where place) {
	p.env = []string{"APP_KEY=maple-3317", "OTHER=birch-5528"}
	p.start(at(where,
		"secrets_file "+p.write("a.env", "A=tulip-9042"),
		"secrets_file "+p.write("b.env", "B=lotus-7781")+","+p.write("c.env", "C=aspen-6604"),
		"Secrets_Env APP_*"))
	assert.Equal(t, "[redacted A] [redacted B] [redacted C] [redacted APP_KEY] birch-5528",
		p.redact("tulip-9042 lotus-7781 aspen-6604 maple-3317 birch-5528"))
}

func inSyntax(s syntax) func(*testing.T, *pipeline, place) {
	return func(t *testing.T, p *pipeline, where place) {
		p.syntax = s
		repeatedOptions(t, p, where)
	}
}

func unknownOption(t *testing.T, p *pipeline, where place) {
	p.start(at(where, p.secrets("S=tulip-9042"), "secrets_dirs "+p.dir))
	p.refused("secrets_dirs")
	assert.Regexp(t, `secrets_dir\b`, p.log(), "the nearest known option")
}

func missingSource(_ *testing.T, p *pipeline, where place) {
	p.start(at(where, "secrets_file "+p.path("gone.env")))
	p.refused("gone.env")
}

func switchedOff(t *testing.T, p *pipeline, where place) {
	p.start(
		at(where, "active false", "secrets_file "+p.path("gone.env")),
		at(where, "active true", p.secrets("S=tulip-9042")))
	assert.Equal(t, "[redacted S]", p.redact("tulip-9042"))
	require.True(t, p.reload())
	assert.Equal(t, "[redacted S]", p.redact("tulip-9042"))
}

func dryRun(t *testing.T, p *pipeline, where place) {
	p.args = []string{"--dry-run"}
	p.start(at(where, p.secrets("S=tulip-9042")))
	require.Zero(t, p.exitCode())

	if p.host.real && hostIsBefore(t, "5") {
		t.Skip("--dry-run does not ask filters before 5.0")
	}
	p.start(at(where, "secrets_file "+p.path("gone.env")))
	p.refused("gone.env")
}

func hostIsBefore(t *testing.T, version string) bool {
	return hostSays(t, realHost(t, "its version"), "--version") < "Fluent Bit v"+version
}

func hostSays(t *testing.T, h host, flag string) string {
	out, err := exec.Command(h.path, flag).Output()
	require.NoError(t, err)
	return strings.TrimSpace(string(out))
}
