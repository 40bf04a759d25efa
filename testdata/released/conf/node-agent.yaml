# A Kubernetes node's agent: container logs, redacted before they reach the disk
# buffer, and balanced over the aggregators in upstream.conf.
plugins:
  - /usr/local/lib/flb-redact/flb-filter_redact.so

service:
  hot_reload: on
  storage.path: /var/lib/fluent-bit/buffer
  http_server: on
  http_listen: 0.0.0.0
  http_port: 2020

pipeline:
  inputs:
    - name: tail
      tag: kube.*
      path: /var/log/containers/*.log
      # Joins the lines that the runtime split, so that a secret arrives whole.
      multiline.parser: docker, cri
      read_from_head: on
      buffer_max_size: 8M
      db: /var/lib/fluent-bit/tail.db
      storage.type: filesystem

  filters:
    - name: kubernetes
      match: kube.*
      kube_url: https://kubernetes.default.svc:443

    # Last, so that it also sees what other filters add, such as annotations.
    - name: redact
      alias: node
      match: '*'
      secrets_dir: /run/log-secrets
      rules_skip_fields: $kubernetes['labels']

  outputs:
    - name: forward
      match: '*'
      # In full: after a hot reload, Fluent Bit no longer looks beside this file.
      upstream: /etc/fluent-bit/upstream.conf
      retry_limit: no_limits
      storage.total_limit_size: 1G
