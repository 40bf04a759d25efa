# Prometheus alert rules. Scrape /api/v2/metrics/prometheus on Fluent Bit's HTTP port.
groups:
  - name: flb-redact
    rules:
      - alert: RedactSourceFailing
        expr: increase(fluentbit_redact_source_errors_total[5m]) > 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.source }} cannot be read, so a new value in it would not be redacted'

      # Leave this one out with refresh_interval off.
      - alert: RedactSourceStale
        expr: time() - fluentbit_redact_source_last_success_seconds > 900
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.source }} has not been read for {{ $value | humanizeDuration }}'

      - alert: RedactSourceShrank
        expr: fluentbit_redact_secrets < 0.5 * fluentbit_redact_secrets offset 1h
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.source }} has lost more than half of its secrets in an hour'

      - alert: RedactRecordErrors
        expr: increase(fluentbit_redact_record_errors_total[10m]) > 0
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.name }} met records that it could not scan as usual; look for redaction_error'

      # A series starts at its first match, which increase() alone would miss.
      - alert: RedactSecretLogged
        expr: |
          increase(fluentbit_redact_matches_total{label!~"rule:.*", namespace_name=~"|[(].*"}[15m]) > 0
          or (fluentbit_redact_matches_total{label!~"rule:.*", namespace_name=~"|[(].*"} unless fluentbit_redact_matches_total offset 15m)
        labels:
          severity: info
        annotations:
          summary: 'Something logs {{ $labels.label }}. It was redacted here, but is still in the original file'

      # The same, once for a namespace on all nodes. It needs metrics_by: $kubernetes['namespace_name'].
      - alert: RedactNamespaceLogsSecret
        expr: |
          sum by (namespace_name, label) (
            increase(fluentbit_redact_matches_total{label!~"rule:.*", namespace_name=~"[^(].*"}[15m]) > 0
            or (fluentbit_redact_matches_total{label!~"rule:.*", namespace_name=~"[^(].*"} unless fluentbit_redact_matches_total offset 15m)
          )
        labels:
          severity: info
        annotations:
          summary: 'The namespace {{ $labels.namespace_name }} logs {{ $labels.label }}. It was redacted here, but is still in the original file'

      # Only a dry run leaves a registered secret in place.
      - alert: RedactDryRunPassesSecret
        expr: |
          sum by (namespace_name, label) (
            increase(fluentbit_redact_detections_total{label!~"rule:.*|other"}[15m]) > 0
            or (fluentbit_redact_detections_total{label!~"rule:.*|other"} unless fluentbit_redact_detections_total offset 15m)
          )
        labels:
          severity: warning
        annotations:
          summary: 'A dry run lets {{ $labels.label }} through{{ with $labels.namespace_name }}, from the namespace {{ . }}{{ end }}'

      - alert: RedactCacheTooSmall
        expr: |
          rate(fluentbit_redact_cache_misses_total[15m]) > 100
          and rate(fluentbit_redact_cache_misses_total[15m]) > rate(fluentbit_redact_cache_hits_total[15m])
        for: 30m
        labels:
          severity: info
        annotations:
          summary: '{{ $labels.name }} spends its time building variants again; raise cache_size'
