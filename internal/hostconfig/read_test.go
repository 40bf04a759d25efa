package hostconfig

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/flb-redact/flb-redact/internal/options"
)

// read takes names and contents in turn, and reads the first file from outside its folder.
func read(t *testing.T, files ...string) (*Config, error) {
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		require.NoError(t, os.MkdirAll(filepath.Dir("etc/"+files[i]), 0o700))
		require.NoError(t, os.WriteFile("etc/"+files[i], []byte(files[i+1]), 0o600))
	}
	return Read("etc/" + files[0])
}

func summary(sections []*Section) (lines []string) {
	for _, s := range sections {
		line := s.Place
		for _, option := range s.Options {
			line += " " + option.Key + "=" + option.Value
		}
		lines = append(lines, line)
	}
	return lines
}

const classicFile = `# a comment
[SERVICE]
    Enable_Chunk_Trace On
@INCLUDE conf.d/*.conf
[Filter]
    # another
    Name   redact
    Match  ${PREFIX}.${LATE}.${NONE:-x}${GONE}

[PARSER]
    name json
@SET LATE=late
`

func TestClassicAsPeopleSaveIt(t *testing.T) {
	t.Setenv("PREFIX", "app")
	t.Setenv("LATE", "overridden")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(classicFile)
	require.NoError(t, err)
	for _, text := range []string{classicFile, "\ufeff" + strings.ReplaceAll(classicFile, "\n", " \r\n"), utf16} {
		c, err := read(t, "main.conf", text,
			"conf.d/a.conf", "[FILTER]\n\tname grep\n\tregex log a b\n@INCLUDE more.inc", "more.inc", "\tregex log c\n[OUTPUT]\n\tname stdout")
		require.NoError(t, err)
		assert.Equal(t, []string{"etc/conf.d/a.conf:1 name=grep regex=log a b regex=log c", "etc/main.conf:5 name=redact match=app.late.x"}, summary(c.Filters))
		assert.Len(t, c.Outputs, 1)
		assert.True(t, c.Service.IsOn("enable_chunk_trace"))
		assert.Equal(t, []string{"GONE"}, c.Unset)
	}
}

func TestYAML(t *testing.T) {
	c, err := read(t, "main.yaml", `
includes: [sub/first.yml]
pipeline:
  inputs:
    - name: opentelemetry
      routes:
        "logs,traces":
          - {name: slow, condition: {default: true}, to: {outputs: [a, {name: b}]}}
      processors:
        traces:
          - {name: redact, secretsFile: [a.env, "${DIR}/b.env"], condition: {op: and}}
  filters:
    - {Name: redact, matchRegex: ^app, cache_size: 5}
`, "sub/first.yml", "includes: [env.yaml]\npipeline: {filters: [{name: grep}]}", "sub/env.yaml", "env: {DIR: /run}")
	require.NoError(t, err)
	assert.Equal(t, []string{"etc/sub/first.yml:2 name=grep", "etc/main.yaml:13 name=redact match_regex=^app cache_size=5"}, summary(c.Filters))
	assert.Equal(t, []Route{{"slow", []Signal{Logs, Traces}, true, []string{"a", "b"}}}, c.Inputs[0].Routes)

	instances := c.Instances()
	require.Len(t, instances, 2)
	settings, err := instances[0].Settings()
	require.NoError(t, err)
	assert.Equal(t, []string{"a.env", "/run/b.env"}, settings.SecretsFiles)
	settings, err = instances[1].Settings()
	require.NoError(t, err)
	assert.Equal(t, 5, settings.CacheSize)
}

func TestAnOutputsOptions(t *testing.T) {
	for more, want := range map[string]error{
		"workers: 2, retry_limit: 5, net.keepalive: on, tls: off": nil,
		"host: a": options.ErrHostAndPort, "port: 1": options.ErrHostAndPort, "tls: on": options.ErrTLS,
	} {
		c, err := read(t, "main.yaml", "pipeline: {outputs: [{name: redact, match: a, "+more+"}]}")
		require.NoError(t, err)
		_, err = c.Instances()[0].Settings()
		assert.Equal(t, want, err, more)
	}
}

func TestErrorsNameThePlaceAndNeverAValue(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.conf", "[INPUT]\n    §", "a.conf:2: want an option's name"},
		{"a.conf", "[INPUT]\nname §", "a.conf:2: want a [SECTION]"},
		{"a.conf", "[INPUT]\n    name a\n    [FILTER]", "a.conf:3: a section or a command must start"},
		{"a.conf", "pipeline:\n  inputs: §", "must end in .yaml"},
		{"a.conf", "[INPUT]\n    tag §", "a.conf:1: the section has no name"},
		{"a.conf", "[INPUT]\r    name §\r", "a.conf: its lines end in CR alone"},
		{"a.yaml", "pipeline:\n\tinputs: §", "a.yaml:2: not valid YAML; indent with plain spaces"},
		{"a.conf", "@INCLUDE a.conf", "includes itself"},
		{"a.conf", "@INCLUDE gone.conf", "a.conf:1: stat etc/gone.conf"},
		{"a.conf", "@INCLUDE *.inc", "no file matches"},
		{"a.conf", "[SERVICE]\n    flush 1", "has no input, filter or output"},
		{"a.yaml", "", "has no input, filter or output"},
		{"a.yaml", "[INPUT]\n    name §", "must not end in .yaml"},
		{"a.yaml", "pipeline:\n  filters:\n    - match: *§", "not valid YAML"},
		{"a.yaml", "x: &a §\npipeline: {filters: [{name: *a}]}", "a.yaml:2: Fluent Bit takes no YAML alias"},
		{"a.yaml", "pipeline: {filters: {name: §}}", "want a list of plugins"},
		{"a.yaml", "pipeline: {filter: [{name: §}]}", "want only inputs, filters and outputs"},
		{"a.yaml", "pipeline: {inputs: [{name: a, processors: {profiles: []}}]}", "only for logs, metrics and traces"},
	} {
		_, err := read(t, c.name, strings.ReplaceAll(c.text, "§", "canary7x41"))
		require.ErrorContains(t, err, c.want, c.text)
		assert.NotContains(t, err.Error(), "canary")
	}
}
