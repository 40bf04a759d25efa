package options_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/options"
)

func parse(scope options.Scope, lines ...string) (options.Settings, error) {
	var pairs []options.Pair
	for _, line := range lines {
		key, value, _ := strings.Cut(line, " ")
		pairs = append(pairs, options.Pair{Key: key, Value: value})
	}
	return options.Parse(scope, pairs)
}

func TestDefaults(t *testing.T) {
	settings, err := parse(options.Output)
	require.NoError(t, err)
	require.Equal(t, options.Settings{RefreshInterval: 10 * time.Second, KeepOldValues: 24 * time.Hour, CacheSize: 4096}, settings)
}

func TestEveryOption(t *testing.T) {
	settings, err := parse(options.Output, "Secrets_File a.env, b.env", "secrets_file it's.env,c.env", "secrets_dir d", "secrets_env E",
		"secrets_optional o", "secrets_ignore i", "refresh_interval Off", "keep_old_values forever", "cache_size 1", "rules r", "rules_file f",
		"rules_detect_only do", "rules_skip_fields $r", "skip_fields $a['x,y'], $b['it''],s'],$c", "annotate Never", "annotate_in metadata",
		"digest_key_file dk", "pseudonym_key_file pk", "to forward+tls://[::1]", "to_ca_file ca", "to_cert_file c,d", "to_key_file k",
		"allow_values v*", "allow_keys ak", "sensitive_keys sk", "redact_fields $f[*]", "dry_run True", "metrics_by $m")
	require.NoError(t, err)
	require.Equal(t, options.Settings{
		SecretsFiles: []string{"a.env", "b.env", "it's.env", "c.env"}, SecretsDirs: []string{"d"}, SecretsEnv: []string{"E"},
		SecretsOptional: []string{"o"}, SecretsIgnore: []string{"i"}, KeepOldValues: options.Forever, CacheSize: 1,
		Rules: []string{"r"}, RulesFiles: []string{"f"}, RulesDetectOnly: []string{"do"}, RulesSkipFields: []string{"$r"},
		SkipFields: []string{"$a['x,y']", "$b['it''],s']", "$c"}, Annotate: options.AnnotateNever, AnnotateInMetadata: true,
		AllowValues: []string{"v*"}, AllowKeys: []string{"ak"}, SensitiveKeys: []string{"sk"}, RedactFields: []string{"$f[*]"},
		DryRun: true, MetricsBy: []options.MetricLabel{{Name: "m", Accessor: "$m"}},
		DigestKeyFile: "dk", PseudonymKeyFile: "pk",
		To: options.Target{Kind: options.ToForwardTLS, Address: "[::1]:24224"}, ToCAFile: "ca", ToCertFile: "c,d", ToKeyFile: "k",
	}, settings)
}

func TestNamesOfMetricLabels(t *testing.T) {
	settings, err := parse(options.Filter, "metrics_by $kubernetes['namespace_name'], $pod['name'], $name, $l['app.kubernetes.io/part-of'][0]",
		"metrics_by metadata:$otlp['attributes']['a=b'], team = $l['x'], $other['team'], $['5xx']")
	require.NoError(t, err)
	var names []string
	for _, label := range settings.MetricsBy {
		names = append(names, label.Name)
	}
	require.Equal(t, strings.Fields("namespace_name pod_name field_name app_kubernetes_io_part_of a_b team other_team field_5xx"), names)
	require.Equal(t, "$l['x']", settings.MetricsBy[5].Accessor)
}

func TestDurations(t *testing.T) {
	for value, want := range map[string]time.Duration{"90": 90 * time.Second, "1h30m": 90 * time.Minute, "1.5d": 36 * time.Hour, "0": 0} {
		settings, err := parse(options.CommandLine, "keep-old-values "+value)
		require.NoError(t, err)
		require.Equal(t, want, settings.KeepOldValues)
	}
}

func TestErrorsNameTheCauseAndNeverAValue(t *testing.T) {
	const canary = "canary7x41"
	for line, want := range map[string]string{
		"secret_file §":                         `"secret_file"; the nearest known one is secrets_file`,
		"ignore §":                              "nearest known one is secrets_ignore",
		"§ x":                                   "not shown",
		"secrets_dir ":                          "secrets_dir: the value, or an item in its list, is empty",
		"secrets_env §,":                        "is empty",
		"annotate §":                            "want changed",
		"annotate_in §":                         "want body",
		"dry_run §":                             "want on or off",
		"metrics_by §-=$a":                      "want a label name",
		"metrics_by label=$a":                   "none of name, label",
		"metrics_by a=$a,a=$b":                  "no other item has",
		"metrics_by $a,$b,$c,$d,$e,$f,$g,$h,$i": "at most 8",
		"cache_size 0":                          "want a whole number",
		"refresh_interval 1ms":                  "want a duration",
		"keep_old_values -1h":                   "want a duration",
		"keep_old_values 300000d":               "want a duration",
		"to http://§":                           "want stdout",
		"to forward://u:§@h:1":                  "no user",
		"to forward://h:§":                      "want host:port",
		"to forward://h]:1":                     "want host:port",
		"to forward://h:70000":                  "want a port",
		"to file://§":                           "absolute path",
		"to_ca_file §":                          "need to: forward+tls",
		"to stdout\nto stdout":                  "given twice",

		"to forward+tls://h\nto_key_file §": "together",
	} {
		_, err := parse(options.Output, strings.Split(strings.ReplaceAll(line, "§", canary), "\n")...)
		require.ErrorContains(t, err, want, line)
		require.NotContains(t, err.Error(), canary)
	}
	_, err := parse(options.Filter, "to stdout")
	require.ErrorContains(t, err, "only the output plugin")
	_, err = parse(options.CommandLine, "cache-size x")
	require.ErrorContains(t, err, "--cache-size")
}

func TestTheManualListsTheTable(t *testing.T) {
	manual, err := os.ReadFile("../../docs/options.md")
	require.NoError(t, err)
	var want, got strings.Builder
	for _, option := range options.Table(options.Output) {
		name, byDefault := "`"+option.Name+"`", ""
		if option.Repeats {
			name += " +"
		}
		if option.Default != "" {
			byDefault = "`" + option.Default + "` "
		}
		fmt.Fprintf(&want, "| %s | %s| %s |\n", name, byDefault, option.Help)
	}
	for line := range strings.Lines(string(manual)) {
		if strings.HasPrefix(line, "| `") {
			got.WriteString(line)
		}
	}
	require.Equal(t, want.String(), got.String())
}
