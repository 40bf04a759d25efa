# Values for the official chart, fluent/fluent-bit. They keep its inputs and
# outputs, and need an image built from the Dockerfile and a Secret:
#
#   kubectl create secret generic log-secrets --from-env-file=app.env
#   helm install fluent-bit fluent/fluent-bit -f helm-values.yaml
image:
  repository: registry.example.com/fluent-bit-redact
  tag: 5.1.1

extraVolumes:
  - name: log-secrets
    secret:
      secretName: log-secrets

# No subPath: the kubelet does not update such a mount.
extraVolumeMounts:
  - name: log-secrets
    mountPath: /run/log-secrets
    readOnly: true

config:
  service: |
    [SERVICE]
        daemon       off
        plugins_file /usr/local/share/flb-redact/conf/plugins.conf
        parsers_file /fluent-bit/etc/parsers.conf
        parsers_file /fluent-bit/etc/conf/custom_parsers.conf
        http_server  on
        http_listen  0.0.0.0
        http_port    2020
        health_check on

  filters: |
    [FILTER]
        name      kubernetes
        match     kube.*
        kube_url  https://kubernetes.default.svc:443
        merge_log on
        keep_log  off

    [FILTER]
        name              redact
        alias             node
        match             *
        secrets_dir       /run/log-secrets
        rules_skip_fields $kubernetes['labels']
