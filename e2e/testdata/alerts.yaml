# For promtool test rules.
rule_files: [../../conf/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'fluentbit_redact_matches_total{instance="a",label="DB",namespace_name="orders"}', values: 1+1x30}
      - {series: 'fluentbit_redact_matches_total{instance="b",label="DB",namespace_name="orders"}', values: 1+1x30}
      - {series: 'fluentbit_redact_matches_total{instance="a",label="KEY",namespace_name="new"}', values: _x25 1x5}
      - {series: 'fluentbit_redact_matches_total{instance="a",label="DB",namespace_name="mended"}', values: 9x30}
      - {series: 'fluentbit_redact_matches_total{instance="a",label="rule:jwt",namespace_name="orders"}', values: 1+1x30}
      - {series: 'fluentbit_redact_matches_total{instance="a",label="DB",namespace_name="(none)"}', values: 1+1x30}
      - {series: 'fluentbit_redact_matches_total{instance="c",label="DB"}', values: 1+1x30}
      - {series: 'fluentbit_redact_detections_total{label="DB",namespace_name="trial"}', values: 1+1x30}
      - {series: 'fluentbit_redact_detections_total{label="rule:email",namespace_name="trial"}', values: 1+1x30}
    alert_rule_test:
      - alertname: RedactNamespaceLogsSecret
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: info, label: DB, namespace_name: orders}
            exp_annotations: {summary: 'The namespace orders logs DB. It was redacted here, but is still in the original file'}
          - exp_labels: {severity: info, label: KEY, namespace_name: new}
            exp_annotations: {summary: 'The namespace new logs KEY. It was redacted here, but is still in the original file'}
      - alertname: RedactSecretLogged
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: info, instance: a, label: DB, namespace_name: (none)}
            exp_annotations: &nameless {summary: 'Something logs DB. It was redacted here, but is still in the original file'}
          - exp_labels: {severity: info, instance: c, label: DB}
            exp_annotations: *nameless
      - alertname: RedactDryRunPassesSecret
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, label: DB, namespace_name: trial}
            exp_annotations: {summary: 'A dry run lets DB through, from the namespace trial'}
