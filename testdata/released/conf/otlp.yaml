# OTLP in and out. The audit fields arrive as each log record's attributes.
# Only logs are redacted: traces and metrics pass through as they are.
plugins:
  - /usr/local/lib/flb-redact/flb-filter_redact.so

pipeline:
  inputs:
    - name: opentelemetry
      listen: 127.0.0.1
      port: 4318

  filters:
    - name: redact
      match: '*'
      secrets_dir: /run/log-secrets

  outputs:
    - name: opentelemetry
      match: '*'
      host: collector.logging.svc
      port: 4319
      retry_limit: no_limits
