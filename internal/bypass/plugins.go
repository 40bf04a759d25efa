package bypass

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/hostconfig"
)

type signals = []hostconfig.Signal

// These inputs yield measurements of the machine or of the host itself, and no program's text.
var measuringInputs = strings.Fields(`cpu disk docker fluentbit_metrics gpu_metrics health mem netif nginx_metrics
	node_exporter_metrics podman_metrics proc process_exporter_metrics random thermal windows_exporter_metrics winstat`)

// Every output takes logs but those in takesNoLogs. These take more.
var (
	takesNoLogs = strings.Fields("calyptia counter flowcounter null prometheus_exporter prometheus_remote_write")
	takes       = map[hostconfig.Signal][]string{
		hostconfig.Metrics: strings.Fields(`calyptia cloudwatch_logs file forward influxdb opentelemetry
			prometheus_exporter prometheus_remote_write splunk stdout vivo_exporter`),
		hostconfig.Traces:   strings.Fields("forward opensearch opentelemetry stdout vivo_exporter"),
		hostconfig.Profiles: strings.Fields("opentelemetry stdout"),
		hostconfig.Blobs:    strings.Fields("azure_blob s3 stdout"),
	}
)

func signalsOf(input *hostconfig.Section) signals {
	switch name := input.Plugin(); {
	case slices.Contains(measuringInputs, name):
		return nil
	case name == "opentelemetry" && input.IsOn("profiles_support") && !input.IsOn("encode_profiles_as_log"):
		return signals{hostconfig.Logs, hostconfig.Traces, hostconfig.Metrics, hostconfig.Profiles}
	case name == "opentelemetry", name == "forward":
		return signals{hostconfig.Logs, hostconfig.Traces, hostconfig.Metrics}
	case strings.HasPrefix(name, "prometheus_"), name == "statsd" && input.IsOn("metrics"):
		return signals{hostconfig.Metrics}
	case name == "blob":
		return signals{hostconfig.Blobs}
	}
	return signals{hostconfig.Logs}
}

// Forward can carry traces and metrics, but most senders have only logs.
func isDoubtful(input *hostconfig.Section, signal hostconfig.Signal) bool {
	return input.Plugin() == "forward" && signal != hostconfig.Logs
}

func mendFor(signal hostconfig.Signal) string {
	switch signal {
	case hostconfig.Logs:
		return addFilter
	case hostconfig.Profiles:
		return "no processor can see profiles: set encode_profiles_as_log: on, which makes logs of them, or remove profiles_support"
	case hostconfig.Blobs:
		return "no filter or processor can see blobs: read text files with tail, or run flb-redact scrub over them first"
	}
	return fmt.Sprintf(addProcessor, signal)
}

func letsOut(output *hostconfig.Section, signal hostconfig.Signal) bool {
	if signal == hostconfig.Logs {
		return !slices.Contains(takesNoLogs, output.Plugin())
	}
	if output.Plugin() == "kafka" && strings.HasPrefix(strings.ToLower(output.Get("format")), "otlp") {
		return signal == hostconfig.Metrics || signal == hostconfig.Traces
	}
	return slices.Contains(takes[signal], output.Plugin())
}

// idleness says why an instance does not redact all that it is given, or is empty.
func idleness(redactor *hostconfig.Section) string {
	switch {
	case !redactor.IsActive():
		return "has active: false"
	case redactor.IsOn("dry_run"):
		return "has dry_run: on"
	case slices.Contains(redactor.Nested, "condition"):
		return "has a condition, so it sees only some records, and no OTLP resource or scope"
	}
	return ""
}

func hasEmitter(processor *hostconfig.Section) bool {
	return processor.Plugin() == "rewrite_tag" || processor.Plugin() == "multiline" && !processor.IsOff("buffer")
}

// numberedName is the host's own name for a section, such as tail.1.
func numberedName(all []*hostconfig.Section, s *hostconfig.Section) string {
	number := 0
	for _, earlier := range all[:slices.Index(all, s)] {
		if earlier.Plugin() == s.Plugin() {
			number++
		}
	}
	return fmt.Sprintf("%s.%d", s.Plugin(), number)
}

func isNamed(names []string, outputs []*hostconfig.Section, i int) bool {
	own := []string{outputs[i].Get("alias"), outputs[i].Plugin(), numberedName(outputs, outputs[i])}
	return slices.ContainsFunc(names, func(name string) bool { return name != "" && slices.Contains(own, name) })
}

// An inputTag is a glob for tags that an input may give, with a remark for the message.
type inputTag struct{ glob, remark string }

var (
	pathWildcard = regexp.MustCompile(`\?|\[[^]]*\]`)
	tagCapture   = regexp.MustCompile(`<[^<>]*>`)
)

func tagsOf(config *hostconfig.Config, input *hostconfig.Section, signal hostconfig.Signal) []inputTag {
	const senders = ", whose senders choose the tag,"
	given := input.Get("tag")
	own := inputTag{glob: given}
	if given == "" {
		own.glob = numberedName(config.Inputs, input)
	}
	switch name := input.Plugin(); {
	case name == "http", name == "prometheus_remote_write", input.Get("tag_key") != "":
		return []inputTag{{"*", senders}}
	case name == "forward" && (given == "" || input.Get("tag_prefix") != ""):
		return []inputTag{{input.Get("tag_prefix") + "*", senders}}
	case name == "opentelemetry" && !input.IsOff("tag_from_uri"):
		fromURI := inputTag{glob: "v1_" + string(signal)}
		if signal == hostconfig.Profiles {
			fromURI.glob = "v1development_profiles"
		}
		if given == "" {
			return []inputTag{fromURI}
		}
		fromURI.remark = ", whose tag option 4.2 and older ignore without tag_from_uri: off,"
		return []inputTag{own, fromURI}
	case name == "tail" && input.Get("tag_regex") != "":
		return []inputTag{{glob: tagCapture.ReplaceAllString(own.glob, "*")}}
	case name == "tail" && strings.Contains(given, "*"):
		return tailTags(given, input.Get("path"))
	}
	return []inputTag{own}
}

// tailTags puts each path in place of the tag's star, with dots for its slashes.
func tailTags(tag, paths string) (tags []inputTag) {
	for path := range strings.SplitSeq(paths, ",") {
		if path = strings.TrimSpace(path); !filepath.IsAbs(path) {
			path = "/*"
		}
		dotted := strings.ReplaceAll(pathWildcard.ReplaceAllString(filepath.Clean(path)[1:], "*"), "/", ".")
		tags = append(tags, inputTag{glob: strings.Replace(tag, "*", dotted, 1)})
	}
	return tags
}

var placeholder = regexp.MustCompile(`\$\w+(\[[^]]*\])*`)

// maxRetags bounds the tags that rules which feed each other can make.
const maxRetags = 3

// newTag is a glob for what a rule of rewrite_tag makes of a flow's tags.
func newTag(template string, f flow) string {
	return placeholder.ReplaceAllStringFunc(strings.Trim(template, `"'`), func(use string) string {
		if use == "$TAG" && f.retags < maxRetags {
			return f.tag
		}
		return "*"
	})
}
