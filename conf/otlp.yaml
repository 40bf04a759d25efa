# OTLP in and out, with logs, traces and metrics redacted. The audit fields arrive
# as attributes of each log record and span.
plugins:
  - /usr/local/lib/flb-redact/flb-filter_redact.so
  - /usr/local/lib/flb-redact/flb-processor_redact.so

pipeline:
  inputs:
    - name: opentelemetry
      listen: 127.0.0.1
      port: 4318
      # Traces and metrics never reach a filter.
      processors:
        traces:
          - name: redact
            alias: traces
            secrets_dir: /run/log-secrets
        metrics:
          - name: redact
            alias: metrics
            secrets_dir: /run/log-secrets

  filters:
    - name: redact
      alias: logs
      match: '*'
      secrets_dir: /run/log-secrets

  outputs:
    - name: opentelemetry
      match: '*'
      host: collector.logging.svc
      port: 4319
      retry_limit: no_limits
