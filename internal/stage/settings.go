package stage

import (
	"fmt"
	"log/slog"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/options"
	"github.com/flb-redact/flb-redact/internal/record"
)

// Check finds the mistakes in settings that show without reading a file.
func Check(settings options.Settings) error {
	if _, err := record.NewWalker(walkerConfig(settings)); err != nil {
		return err
	}
	if _, err := namespacesOf(settings); err != nil {
		return err
	}
	o := engineOptions(settings)
	if len(settings.RulesFiles) > 0 {
		o.Rules, o.DetectOnly = nil, nil // they may name the files' rules
	}
	_, err := engine.New(nil, o)
	return err
}

// load reads the rule files and the key files.
func load(settings options.Settings, log *slog.Logger) (o engine.Options, config record.Config, err error) {
	o, config = engineOptions(settings), walkerConfig(settings)
	for _, path := range settings.RulesFiles {
		content, err := readFile(path, maxRuleFileBytes)
		if err != nil {
			return o, config, fmt.Errorf("rules_file: %w", err)
		}
		o.RuleFiles = append(o.RuleFiles, engine.RuleFile{Name: path, Content: content})
	}
	if o.PseudonymKey, err = optionalKey("pseudonym_key_file", settings.PseudonymKeyFile, log); err == nil {
		config.DigestKey, err = optionalKey("digest_key_file", settings.DigestKeyFile, log)
	}
	return o, config, err
}

func engineOptions(settings options.Settings) engine.Options {
	return engine.Options{
		Rules: settings.Rules, DetectOnly: settings.RulesDetectOnly,
		AllowValues: settings.AllowValues, AllowKeys: settings.AllowKeys, SensitiveKeys: settings.SensitiveKeys,
		DryRun: settings.DryRun, CacheSize: settings.CacheSize,
	}
}

func walkerConfig(settings options.Settings) record.Config {
	config := record.Config{SkipFields: settings.SkipFields, RulesSkipFields: settings.RulesSkipFields, RedactFields: settings.RedactFields}
	for _, label := range settings.MetricsBy {
		config.CountBy = append(config.CountBy, label.Accessor)
	}
	switch settings.Annotate {
	case options.AnnotateChanged:
		config.Annotate = record.AnnotateChanged
	case options.AnnotateAlways:
		config.Annotate = record.AnnotateAlways
	case options.AnnotateNever:
		config.Annotate = record.AnnotateNever
	}
	if settings.AnnotateInMetadata {
		config.AnnotateIn = record.InMetadata
	}
	return config
}
