package options

import (
	"errors"
	"strings"
)

// Fluent Bit takes these options for itself, and would do nothing with them for this output.
var (
	ErrHostAndPort = errors.New("host and port do not say where this output sends: write to: forward://HOST:PORT in their place")
	ErrTLS         = errors.New("tls does not encrypt this output: write to: forward+tls://HOST:PORT in its place")
)

func outputRows() []row {
	return []row{
		single("to", "stdout", "where records go: stdout, file:///path, forward://host:port or forward+tls://host:port", setTo),
		single("to_metadata", "keep", "how forward sends metadata and OpenTelemetry groups: keep, for Fluent Bit, or body, for Fluentd and Vector", setToMetadata),
		path("to_ca_file", "PEM certificates to trust for forward+tls, in place of the system's",
			func(s *Settings) *string { return &s.ToCAFile }),
		path("to_cert_file", "a PEM client certificate for forward+tls",
			func(s *Settings) *string { return &s.ToCertFile }),
		path("to_key_file", "the PEM key of to_cert_file",
			func(s *Settings) *string { return &s.ToKeyFile }),
	}
}

func setToMetadata(s *Settings, value string) error {
	s.ToMetadataInBody = strings.EqualFold(value, "body")
	if !s.ToMetadataInBody && !strings.EqualFold(value, "keep") {
		return errors.New("want keep or body")
	}
	return nil
}
