package options

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
)

// Target is the parsed option to.
type Target struct {
	Kind    TargetKind
	Address string // a path, or host:port
}

// TargetKind is a way to deliver records.
type TargetKind uint8

// The schemes of the option to.
const (
	ToStdout TargetKind = iota
	ToFile
	ToForward
	ToForwardTLS
)

const defaultForwardPort = "24224"

func setTo(s *Settings, value string) (err error) {
	scheme, rest, _ := strings.Cut(value, "://")
	switch scheme = strings.ToLower(scheme); {
	case strings.EqualFold(value, "stdout"):
		s.To = Target{Kind: ToStdout}
	case scheme == "file":
		if !strings.HasPrefix(rest, "/") || strings.HasSuffix(rest, "/") {
			return errors.New("want file:// and then a file's absolute path, as in file:///var/log/clean.log")
		}
		s.To = Target{Kind: ToFile, Address: rest}
	case scheme == "forward":
		s.To.Kind = ToForward
		s.To.Address, err = parseHostPort(rest)
	case scheme == "forward+tls":
		s.To.Kind = ToForwardTLS
		s.To.Address, err = parseHostPort(rest)
	default:
		return errors.New("want stdout, file:///path, forward://host:port or forward+tls://host:port; " +
			"for other destinations, put the redact filter in front of Fluent Bit's own output")
	}
	return err
}

func parseHostPort(text string) (string, error) {
	text = strings.TrimSuffix(text, "/")
	u, err := url.Parse("forward://" + text)
	if err != nil || u.Hostname() == "" || strings.ContainsAny(text, "@/?#") || strings.ContainsAny(u.Hostname(), "[]") {
		return "", errors.New("want host:port after the scheme, with no user, password, path or query")
	}
	port := cmp.Or(u.Port(), defaultForwardPort)
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 {
		return "", errors.New("want a port from 1 to 65535")
	}
	return net.JoinHostPort(u.Hostname(), port), nil
}

func checkTLSFiles(s *Settings) error {
	if s.To.Kind != ToForwardTLS && s.ToCAFile+s.ToCertFile+s.ToKeyFile != "" {
		return errors.New("to_ca_file, to_cert_file and to_key_file need to: forward+tls://host:port")
	}
	if (s.ToCertFile == "") != (s.ToKeyFile == "") {
		return errors.New("to_cert_file and to_key_file must be given together")
	}
	return nil
}
