package stage

import (
	"errors"

	"github.com/flb-redact/flb-redact/internal/kube"
	"github.com/flb-redact/flb-redact/internal/options"
	"github.com/flb-redact/flb-redact/registry"
)

var errSelectorAlone = errors.New("secrets_kubernetes_selector needs secrets_kubernetes, which names the namespaces; '*' is all of them")

func namespacesOf(settings options.Settings) ([]string, error) {
	if len(settings.SecretsKubernetes) == 0 && settings.SecretsKubernetesSelector != "" {
		return nil, errSelectorAlone
	}
	return registry.NamespacesOf(settings.SecretsKubernetes)
}

// openSources leaves nothing running if it fails.
func (s *Stage) openSources(settings options.Settings) error {
	config := registry.Config{
		Files:         settings.SecretsFiles,
		Dirs:          settings.SecretsDirs,
		Env:           settings.SecretsEnv,
		Namespaces:    settings.SecretsKubernetes,
		Optional:      settings.SecretsOptional,
		Ignore:        settings.SecretsIgnore,
		KeepOldValues: settings.KeepOldValues,
	}
	namespaces, err := namespacesOf(settings)
	if err != nil {
		return err
	}
	if len(namespaces) > 0 {
		if s.cluster, err = kube.Open(namespaces, settings.SecretsKubernetesSelector); err != nil {
			return err
		}
		config.Cluster = s.cluster
	}
	if s.registry, err = registry.Open(config); err != nil {
		s.cluster.Close()
	}
	return err
}
