package forms

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

// Scope is where a value matches. Short values and plain settings would shred ordinary text if they matched anywhere.
type Scope uint8

// The scopes, narrowest first.
const (
	Nowhere Scope = iota
	ByOwnName
	BetweenNonDigits
	AsWord
	Anywhere
)

const (
	// maxVeryShort is the longest value that always matches only under its own name.
	maxVeryShort = 3
	// minEncoded is the shortest value that matches inside a word, and as base64 or hex.
	minEncoded = 6
	// minStrong is the shortest value that is not weak.
	minStrong = 8
)

const switches = `true false yes no on off enabled disabled enable disable none null nil undefined`

var (
	switchWords = ascii.WordsOf(switches)
	stockWords  = ascii.WordsOf(switches + ` auto default always never all any required require optional prefer strict lax
		verify-full verify-ca trace debug info notice warn warning error fatal critical verbose quiet silent
		production prod development dev staging stage test testing local sandbox live preview qa release latest stable
		localhost 127.0.0.1 0.0.0.0 ::1 http https tcp udp grpc tls ssl smtp json text plain yaml xml console pretty
		stdout stderr file memory sync async public private utc utf-8 utf8 en_us en-us en_us.utf-8 c.utf-8`)
	// defaultPasswords are what products ship with, and tutorials use. Those that are no part of other words need not be here.
	defaultPasswords = ascii.WordsOf(`password passwd secret admin administrator root guest user default example sample changeme changeit
		postgres postgresql mysql mariadb oracle system manager mongo mongodb redis rabbit rabbitmq elastic elasticsearch kibana
		logstash cassandra couchbase influx influxdb clickhouse minio minioadmin grafana prometheus keycloak airflow superset
		jenkins gitlab harbor sonar tomcat wordpress docker vagrant ubuntu raspberry kafka zabbix nagios master welcome qwerty letmein`)

	quantity  = regexp.MustCompile(`^-?\d+(\.\d+)*(?i:ns|us|ms|[smhd%]|[kmg]i?b?)?$`)
	plainWord = regexp.MustCompile(`^([a-z]{1,16}|[A-Z][a-z]{1,15}|[A-Z]{1,16})([_-]([a-z]{1,16}|[A-Z]{1,16})){0,3}$`)
)

// scopeOf applies the first row of the manual's table that fits.
func scopeOf(name, text string) Scope {
	scope := scopeByShape(text)
	if len(text) > 64 {
		return scope
	}
	stock, number := stockWords.Has([]byte(text)), isQuantity(text)
	word := scope == Anywhere && !strings.ContainsAny(text, "0123456789") && plainWord.MatchString(text)
	if !stock && !number && !word {
		return scope
	}
	part := tellingPart(name)
	switch meaning := names.Of(part); {
	case meaning.Kind == names.Token && switchWords.Has([]byte(text)): // USE_PASSWORD=false
		return Nowhere
	case meaning.Kind.IsCredential():
		return scope
	case stock, number && names.Counts(part):
		return Nowhere
	case word && meaning.Is(names.Identifying):
		return AsWord
	}
	return scope
}

func scopeByShape(text string) Scope {
	switch {
	case len(text) <= maxVeryShort:
		return ByOwnName
	case IsDigits(text):
		return BetweenNonDigits
	case len(text) < minEncoded || isDefaultPassword(text):
		return AsWord
	}
	return Anywhere
}

func isDefaultPassword(text string) bool {
	return len(text) < 16 && defaultPasswords.Has([]byte(text))
}

func isQuantity(text string) bool {
	return (ascii.Digit[text[0]] || text[0] == '-') && quantity.MatchString(text)
}

// isWeak reports a value that ordinary text may hold by chance: a short one, or one plain word.
func isWeak(text string) bool {
	if len(text) < minStrong || isDefaultPassword(text) {
		return true
	}
	return len(text) <= 16 && ascii.Letter.All([]byte(text)) && plainWord.MatchString(text) && guess(text).readsAsWords()
}

const settingRoles = names.Identifying | names.Describing | names.Counting

// isSetting reports a value that its name and its shape both say is no secret, such as a region, a host or a client's id.
func isSetting(name, text string) bool {
	meaning := names.Of(tellingPart(name))
	if meaning.Kind.IsCredential() || !meaning.Is(settingRoles) || strings.ContainsAny(text, "\r\n") {
		return false
	}
	// PAYMENT_SERVICE may well hold the service's key.
	return meaning.Is(names.Naming) || strings.HasSuffix(name, "id") || !isHardToGuess(text) || !hasBothCases(text) || isAddress(text)
}

func hasBothCases(text string) bool {
	return ascii.Lower.Count([]byte(text)) > 0 && ascii.Upper.Count([]byte(text)) > 0
}

// isAddress reports a path, a host's name, a mail address or an ARN.
func isAddress(text string) bool {
	return !strings.Contains(text, " ") &&
		(text[0] == '/' || strings.HasPrefix(text, "arn:") || strings.Count(text, ".") >= 2) && guess(text).readsAsWords()
}

// IsDigits reports whether text holds nothing but digits.
func IsDigits(text string) bool { return ascii.Digit.All([]byte(text)) }

// tellingPart is the last part of a name that says something of the value. Folders and prefixes, such as app-secret, do not.
func tellingPart(name string) []byte {
	for _, part := range slices.Backward(strings.Split(name, ".")) {
		if ascii.Letter.Count([]byte(part)) > 0 && !strings.EqualFold(part, "value") {
			return []byte(part)
		}
	}
	return nil
}

// ownNames are the keys that a value matches under: its name, with and without its prefixes.
func ownNames(name string) []string {
	last := name[strings.LastIndexByte(name, '.')+1:]
	if last == name || IsDigits(last) {
		return []string{name}
	}
	return []string{name, last}
}
