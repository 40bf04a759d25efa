# The output plugin in place of the filter: Forward over TLS, with a client certificate.
plugins:
  - /usr/local/lib/flb-redact/out_redact.so

pipeline:
  inputs:
    - name: tail
      path: /var/log/app/*.log
      read_from_head: on
      # Stops reading while the peer is down. A disk buffer would hold the secrets.
      mem_buf_limit: 50M

  outputs:
    - name: redact
      match: '*'
      workers: 2
      retry_limit: no_limits
      secrets_dir: /run/log-secrets
      to: forward+tls://store.logging.svc:24225
      to_ca_file: /etc/fluent-bit/tls/ca.crt
      to_cert_file: /etc/fluent-bit/tls/client.crt
      to_key_file: /etc/fluent-bit/tls/client.key
