package forms

import (
	"regexp"
	"strings"
)

// credentialFiles are formats whose credentials have no key that a rule would know.
var credentialFiles = []struct {
	hint    string
	pattern *regexp.Regexp // the credential is the group that took part
}{
	// .pgpass: host:port:database:user:password
	{":", regexp.MustCompile(`(?m)^[ \t]*(?:\\.|[^\s:#\\])+:(?:\d+|\*)(?::(?:\\.|[^\s:\\])+){2}:(.+)$`)},
	// .netrc
	{"password", regexp.MustCompile(`(?:^|\s)(?:machine\s+\S+|default)(?:\s+(?:login|account|port)\s+\S+)*\s+password\s+(?:"((?:\\.|[^"\\])*)"|(\S+))`)},
	// Docker's config.json
	{`"auth"`, regexp.MustCompile(`"auth"\s*:\s*"([^"]+)"`)},
}

func fileCredentials(text string) (found []string) {
	for _, file := range credentialFiles {
		if !strings.Contains(text, file.hint) {
			continue
		}
		for _, groups := range file.pattern.FindAllStringSubmatch(text, -1) {
			found = append(found, strings.Join(groups[1:], ""))
		}
	}
	return found
}
