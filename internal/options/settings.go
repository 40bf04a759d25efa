package options

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

// Settings are parsed options, with the defaults filled in.
type Settings struct {
	SecretsFiles    []string
	SecretsDirs     []string
	SecretsEnv      []string
	SecretsOptional []string
	SecretsIgnore   []string
	RefreshInterval time.Duration // 0 is off
	KeepOldValues   time.Duration
	CacheSize       int

	SecretsKubernetes         []string
	SecretsKubernetesSelector string

	Rules           []string
	RulesFiles      []string
	RulesDetectOnly []string
	RulesSkipFields []string
	AllowValues     []string
	AllowKeys       []string
	SensitiveKeys   []string
	RedactFields    []string
	SkipFields      []string
	DryRun          bool
	MetricsBy       []MetricLabel

	Annotate           Annotate
	AnnotateInMetadata bool
	DigestKeyFile      string
	PseudonymKeyFile   string

	To         Target
	ToCAFile   string
	ToCertFile string
	ToKeyFile  string

	ToMetadataInBody bool
}

// Forever is the KeepOldValues that never runs out.
const Forever time.Duration = math.MaxInt64

// Annotate says which records get audit fields.
type Annotate uint8

// The values of the option annotate.
const (
	AnnotateChanged Annotate = iota
	AnnotateAlways
	AnnotateNever
)

// Shorter intervals would keep a core busy reading.
const minRefreshInterval = 10 * time.Millisecond

func setRefreshInterval(s *Settings, value string) error {
	interval, ok := parseDuration(value)
	if !ok || interval != 0 && interval < minRefreshInterval {
		return errors.New("want a duration of 10ms or more, such as 10s or 5m, or off")
	}
	s.RefreshInterval = interval
	return nil
}

func setKeepOldValues(s *Settings, value string) error {
	keep, ok := parseDuration(value)
	if strings.EqualFold(value, "forever") {
		keep, ok = Forever, true
	}
	if !ok {
		return errors.New("want a duration such as 30m, 24h or 7d, or forever")
	}
	s.KeepOldValues = keep
	return nil
}

// parseDuration adds to Go's syntax what Fluent Bit's own options take: days,
// bare seconds, and off, which a YAML tool may have rewritten as false.
func parseDuration(value string) (time.Duration, bool) {
	value = strings.ToLower(value)
	if value == "off" || value == "false" {
		return 0, true
	}
	scale := time.Duration(1)
	if days, ok := strings.CutSuffix(value, "d"); ok && isNumber(days) {
		value, scale = days+"h", 24
	} else if isNumber(value) {
		value += "s"
	}
	d, err := time.ParseDuration(value)
	return d * scale, err == nil && d >= 0 && d <= Forever/scale
}

func isNumber(text string) bool { return strings.Trim(text, "0123456789.") == "" }

func setCacheSize(s *Settings, value string) error {
	size, err := strconv.ParseInt(value, 10, 32)
	if err != nil || size < 1 {
		return errors.New("want a whole number from 1 to 2147483647")
	}
	s.CacheSize = int(size)
	return nil
}

// ParseSwitch takes the words that Fluent Bit's own options take for on and off.
func ParseSwitch(value string) (on, ok bool) {
	switch strings.ToLower(value) {
	case "on", "true", "yes":
		return true, true
	case "off", "false", "no":
		return false, true
	}
	return false, false
}

func setDryRun(s *Settings, value string) error {
	var ok bool
	if s.DryRun, ok = ParseSwitch(value); !ok {
		return errors.New("want on or off")
	}
	return nil
}

func setAnnotate(s *Settings, value string) error {
	switch strings.ToLower(value) {
	case "changed":
		s.Annotate = AnnotateChanged
	case "always":
		s.Annotate = AnnotateAlways
	case "never":
		s.Annotate = AnnotateNever
	default:
		return errors.New("want changed, always or never")
	}
	return nil
}

func setAnnotateIn(s *Settings, value string) error {
	s.AnnotateInMetadata = strings.EqualFold(value, "metadata")
	if !s.AnnotateInMetadata && !strings.EqualFold(value, "body") {
		return errors.New("want body or metadata")
	}
	return nil
}
