# A central aggregator, for secrets that the nodes should not hold. Run as many
# as the load needs: they share nothing but the source of secrets.
#
# Those secrets reach it in the clear. Outside a trusted network, turn on tls
# here and in upstream.conf.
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
    - name: forward
      listen: 0.0.0.0
      port: 24224
      storage.type: filesystem

  filters:
    - name: redact
      alias: central
      match: '*'
      secrets_dir: /run/log-secrets
      rules_skip_fields: $kubernetes['labels']

  # Any of Fluent Bit's outputs can stand here.
  outputs:
    - name: forward
      match: '*'
      host: store.logging.svc
      port: 24225
      require_ack_response: on
      retry_limit: no_limits
      storage.total_limit_size: 10G
