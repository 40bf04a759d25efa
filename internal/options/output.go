package options

func outputRows() []row {
	return []row{
		single("to", "stdout", "where records go: stdout, file:///path, forward://host:port or forward+tls://host:port", setTo),
		path("to_ca_file", "PEM certificates to trust for forward+tls, in place of the system's",
			func(s *Settings) *string { return &s.ToCAFile }),
		path("to_cert_file", "a PEM client certificate for forward+tls",
			func(s *Settings) *string { return &s.ToCertFile }),
		path("to_key_file", "the PEM key of to_cert_file",
			func(s *Settings) *string { return &s.ToKeyFile }),
	}
}
