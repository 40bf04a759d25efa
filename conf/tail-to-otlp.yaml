# Log files to OTLP, with the audit fields as attributes.
plugins:
  - /usr/local/lib/flb-redact/flb-filter_redact.so

pipeline:
  inputs:
    - name: tail
      path: /var/log/app/*.log
      read_from_head: on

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
      # Without these, the output sends the text under log and drops every other field.
      logs_body_key: $log
      logs_body_key_attributes: on
