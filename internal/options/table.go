// Package options declares every option once. The filter, the output, the
// command line and the manual's list all come from its table.
//
// Fluent Bit expands ${X} in every value, so a slip can put a secret where a
// name belongs. No error from this package repeats a value.
package options

import "strings"

// Scope is a place where options are given.
type Scope uint8

// The scopes. Output has the filter's options and those of its destination.
const (
	Filter Scope = iota
	Output
	CommandLine
)

// Option is a row of the table.
type Option struct {
	Name    string // as Fluent Bit spells it, in every scope
	Default string
	Help    string
	Repeats bool // it may be repeated, or be a list with commas
	Switch  bool // it is on or off, and as a flag it needs no value
}

// Flag is the name on the command line, without the leading dashes.
func (o Option) Flag() string { return strings.ReplaceAll(o.Name, "_", "-") }

// Table lists a scope's options in the manual's order.
func Table(scope Scope) []Option {
	var table []Option
	for _, r := range rowsOf(scope) {
		table = append(table, r.Option)
	}
	return table
}

// A setter stores one value, or one item of a list.
type setter func(s *Settings, value string) error

type row struct {
	Option
	set setter
}

func rowsOf(scope Scope) []row {
	if scope == Output {
		return append(commonRows(), outputRows()...)
	}
	return commonRows()
}

func commonRows() []row {
	return []row{
		list("secrets_file", "a .env, .json, .yaml or .yml file of secrets; NAME=PATH puts NAME. before their names",
			func(s *Settings) *[]string { return &s.SecretsFiles }),
		list("secrets_dir", "a folder with one file a secret, as Kubernetes and Docker mount them; also NAME=PATH",
			func(s *Settings) *[]string { return &s.SecretsDirs }),
		list("secrets_env", "names or globs of environment variables that hold secrets",
			func(s *Settings) *[]string { return &s.SecretsEnv }),
		list("secrets_kubernetes", "namespaces or globs whose Secrets are read from the Kubernetes API server, and watched",
			func(s *Settings) *[]string { return &s.SecretsKubernetes }),
		single("secrets_kubernetes_selector", "", "a label selector that narrows those Secrets, as in redact=true,tier!=test",
			func(s *Settings, value string) error {
				s.SecretsKubernetesSelector = value
				return nil
			}),
		list("secrets_optional", "those of the sources that may be missing or empty",
			func(s *Settings) *[]string { return &s.SecretsOptional }),
		list("secrets_ignore", "names or globs of secrets to leave out",
			func(s *Settings) *[]string { return &s.SecretsIgnore }),
		single("refresh_interval", "10s", "how often sources are read again, besides on a file notification; or off", setRefreshInterval),
		single("keep_old_values", "24h", "how long a rotated or removed value stays redacted; or forever", setKeepOldValues),
		single("cache_size", "4096", "entries in the cache of encoded variants", setCacheSize),
		list("rules", "packs or rule ids to add to credentials; -id or -pack takes away, and none takes all away",
			func(s *Settings) *[]string { return &s.Rules }),
		list("rules_file", "a file of more rules, in gitleaks's TOML format",
			func(s *Settings) *[]string { return &s.RulesFiles }),
		list("rules_detect_only", "packs or rule ids that rewrite nothing and are listed in redaction_detections",
			func(s *Settings) *[]string { return &s.RulesDetectOnly }),
		list("rules_skip_fields", "record accessors where rules do not apply, and registered secrets do",
			func(s *Settings) *[]string { return &s.RulesSkipFields }),
		list("allow_values", "values or globs that rules leave alone; never a registered secret",
			func(s *Settings) *[]string { return &s.AllowValues }),
		list("allow_keys", "names or globs under which rules match nothing, in text and in records",
			func(s *Settings) *[]string { return &s.AllowKeys }),
		list("sensitive_keys", "names or globs whose values go as a password's do, as rule:sensitive-key",
			func(s *Settings) *[]string { return &s.SensitiveKeys }),
		list("redact_fields", "record accessors whose values are replaced whole, as rule:field",
			func(s *Settings) *[]string { return &s.RedactFields }),
		list("skip_fields", "record accessors that are left wholly alone",
			func(s *Settings) *[]string { return &s.SkipFields }),
		{Option{Name: "dry_run", Default: "off", Switch: true, Help: "on rewrites nothing, and lists all that it finds in redaction_detections"}, setDryRun},
		{Option{Name: "metrics_by", Repeats: true, Help: "record accessors, such as a namespace, whose values label the counts of matches; also NAME=ACCESSOR"}, addMetricsBy},
		single("annotate", "changed", "which records get audit fields: changed, always or never", setAnnotate),
		single("annotate_in", "body", "where the audit fields go: body or metadata", setAnnotateIn),
		path("digest_key_file", "a key of 32 bytes or more; turns on keyed digests of the original text",
			func(s *Settings) *string { return &s.DigestKeyFile }),
		path("pseudonym_key_file", "a key of 32 bytes or more; turns on keyed pseudonyms for rule matches",
			func(s *Settings) *string { return &s.PseudonymKeyFile }),
	}
}

func single(name, byDefault, help string, set setter) row {
	return row{Option{Name: name, Default: byDefault, Help: help}, set}
}

func path(name, help string, field func(*Settings) *string) row {
	return single(name, "", help, func(s *Settings, value string) error {
		*field(s) = value
		return nil
	})
}

func list(name, help string, field func(*Settings) *[]string) row {
	return row{Option{Name: name, Help: help, Repeats: true}, func(s *Settings, item string) error {
		*field(s) = append(*field(s), item)
		return nil
	}}
}
