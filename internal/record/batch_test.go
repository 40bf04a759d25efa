package record_test

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
)

const (
	dirtyBody    = `{"log":"tulip-9042"}`
	redactedBody = `{"log":"[redacted S]"}`
)

func TestResult(t *testing.T) {
	w, r := walker(t, record.Config{}), redactor(t, engine.Options{})
	batch := events(t, `{"a":1}`, `{"a":"tulip-9042 token=abc123xyz tulip-9042"}`, `{"a":2}`, dirtyBody, `{"a":3}`)
	for range 2 {
		result := once(w, r, "tag", batch)
		result.Out = nil
		assert.Equal(t, record.Result{Records: 5, Redacted: 2, Matches: []record.LabelCount{{Label: "S", Count: 3}, {Label: "rule:assignment", Count: 1}}}, result)
	}
	assert.Equal(t, 0, once(w, r, "tag", nil).Records)
}

func TestEveryOtherByteStays(t *testing.T) {
	// None of these is in its shortest form.
	others := join("\xd9\x01a\xdc\x00\x07", "\xd3\x00\x00\x00\x00\x00\x00\x00\x01", "\xca\x3f\xc0\x00\x00", "\xde\x00\x00",
		"\xdb\x00\x00\x00\x02\xff\xfe", "\xc5\x00\x01\x00", "\xc8\x00\x01\x07x", "\xd6\xff\x00\x00\x00\x01", "\xc0\xc3", "\x91\x01\xc2")
	body := func(text string) []byte {
		return join(join("\xde\x00\x07"), others,
			str("s"), str("\xff"+text), str("b"), msgp.AppendBytes(nil, []byte("\x00"+text)),
			msgp.AppendBytes(nil, []byte(text)), join("\x01\x91"), str(text), join("\x02"))
	}
	for name, header := range map[string]string{
		"with metadata":  "\x92\x92" + eventTime + "\x80",
		"forward":        "\x92" + eventTime,
		"whole seconds":  "\x92\xce\x65\x53\xf1\x00",
		"float seconds":  "\x92\x92\xcb\x41\xd9\x54\xfc\x40\x20\x00\x00\x80",
		"zero":           "\x92\x00",
		"long encodings": "\xdc\x00\x02\xdc\x00\x02\xc7\x08" + eventTime[1:] + "\xde\x00\x00",
	} {
		out, result := redactBatch(t, never, redactor(t, engine.Options{}), join(join(header), body(tulip)))
		assert.Equal(t, join(join(header), body("[redacted S]")), out, name)
		assert.Zero(t, result.Errors, name)
	}
}

func TestExtensionsAndNumberKeys(t *testing.T) {
	r := redactor(t, engine.Options{}, "PIN=48213377")
	in := rawEvent(join("\x83\xa1e\xc7\x0a\x07", tulip, "\xa8password", eventTime), msgp.AppendInt64(nil, -48213377), join("\x01"))
	out, _ := redactBatch(t, never, r, in)
	assert.Equal(t, rawEvent(join("\x83\xa1e\xc9\x00\x00\x00\x0c\x07[redacted S]\xa8password", eventTime), str("[redacted PIN]"), join("\x01")), out)
}

func TestNumbersAnywhereInACleanLookingBatch(t *testing.T) {
	r := redactor(t, engine.Options{}, "PIN=48213377")
	out, _ := redactBatch(t, never, r, join(withMetadata(t, `{"n":48213377}`, `{"a":"b"}`), events(t, `{"a":[{"b":48213377}],"c":[]}`)))
	assert.Equal(t, join(withMetadata(t, `{"n":null}`, `{"a":"b"}`), events(t, `{"a":[{"b":null}],"c":[]}`)), out)
}

func TestMapHeaderGrows(t *testing.T) {
	for _, size := range []int{13, 14, 15, 65534} {
		body := `{` + strings.Repeat(`"k":0,`, size-1) + `"log":"%s"%s}`
		out, _ := redactBatch(t, record.Config{}, redactor(t, engine.Options{}), events(t, fmt.Sprintf(body, tulip, "")))
		assert.True(t, bytes.Equal(events(t, fmt.Sprintf(body, "[redacted S]", ","+audited("$log S 1"))), out), size)
	}
}

func TestWhereAuditFieldsGo(t *testing.T) {
	inMetadata := record.Config{AnnotateIn: record.InMetadata}
	audit := audited("$log S 1")
	for _, c := range []struct {
		name     string
		config   record.Config
		secrets  []string
		in, want []byte
	}{
		{name: "a secret in the metadata", in: withMetadata(t, `{"m":["tulip-9042"]}`, dirtyBody),
			want: withMetadata(t, `{"m":["[redacted S]"]}`, `{"log":"[redacted S]",`+audited("metadata:$m[0] S 1", "$log S 1")+`}`)},
		{name: "keys there stay distinct", config: never,
			in: withMetadata(t, `{"tulip-9042":1,"[redacted S]":2}`, `{}`), want: withMetadata(t, `{"[redacted S]_2":1,"[redacted S]":2}`, `{}`)},
		{name: "skipped there alone", config: record.Config{Annotate: record.AnnotateNever, SkipFields: []string{"metadata:$log"}},
			in: withMetadata(t, dirtyBody, dirtyBody), want: withMetadata(t, dirtyBody, redactedBody)},
		{name: "metadata", config: inMetadata, in: withMetadata(t, `{"m":1}`, dirtyBody), want: withMetadata(t, `{"m":1,`+audit+`}`, redactedBody)},
		{name: "metadata that was not there", config: inMetadata,
			in: join(join("\x92", eventTime), pack(t, dirtyBody)), want: withMetadata(t, `{`+audit+`}`, redactedBody)},
		{name: "the body's own are left there", config: inMetadata, secrets: []string{"C=count"},
			in:   events(t, `{"log":"tulip-9042",`+audit+`,"redaction_error":1}`),
			want: withMetadata(t, `{`+audit+`}`, `{"log":"[redacted S]",`+audit+`,"redaction_error":1}`)},
		{name: "the metadata's own are left there", secrets: []string{"C=count"},
			in: withMetadata(t, `{`+audit+`}`, dirtyBody), want: withMetadata(t, `{`+audit+`}`, `{"log":"[redacted S]",`+audit+`}`)},
		{name: "OTLP", in: withMetadata(t, `{"otlp":{"attributes":{"a":"tulip-9042"},"z":1}}`, dirtyBody),
			want: withMetadata(t, `{"otlp":{"attributes":{"a":"[redacted S]",`+audited("metadata:$otlp['attributes']['a'] S 1", "$log S 1")+`},"z":1}}`, redactedBody)},
		{name: "OTLP, and a key right after", in: withMetadata(t, `{"otlp":{"attributes":{},"tulip-9042":1}}`, `{}`),
			want: withMetadata(t, `{"otlp":{"attributes":{`+audited("metadata:$otlp['[redacted S]'] S 1")+`},"[redacted S]":1}}`, `{}`)},
		{name: "OTLP without attributes", config: inMetadata, secrets: []string{"A=attributes", "O=otlp"}, in: withMetadata(t, `{"otlp":{}}`, dirtyBody),
			want: withMetadata(t, `{"otlp":{"attributes":{`+audit+`}}}`, redactedBody)},
		{name: "OTLP, a second stage, skipped", config: record.Config{SkipFields: []string{"metadata:$otlp"}},
			in:   withMetadata(t, `{"otlp":{"attributes":{`+audit+`}}}`, dirtyBody),
			want: withMetadata(t, `{"otlp":{"attributes":{`+audited("$log S 2")+`}}}`, redactedBody)},
		{name: "OTLP, a secret in its audit", in: withMetadata(t, `{"otlp":{"attributes":{"redaction_error":"tulip-9042"}}}`, `{}`),
			want: withMetadata(t, `{"otlp":{"attributes":{"redaction_error":"[redacted S]",`+audited("metadata:$otlp['attributes']['redaction_error'] S 1")+`}}}`, `{}`)},
		{name: "not OTLP after all", in: withMetadata(t, `{"otlp":{"attributes":1}}`, dirtyBody),
			want: withMetadata(t, `{"otlp":{"attributes":1}}`, `{"log":"[redacted S]",`+audit+`}`)},
		{name: "a group", in: group(t, `{"resource":{"attributes":{"a":"tulip-9042"}},"scope":{"name":"tulip-9042"}}`, nil),
			want: group(t, `{"resource":{"attributes":{"a":"[redacted S]",`+audited("$resource['attributes']['a'] S 1", "$scope['name'] S 1")+`}},"scope":{"name":"[redacted S]"}}`, nil)},
		{name: "always is for records", config: always, in: group(t, `{"resource":{}}`, events(t, `{}`)),
			want: group(t, `{"resource":{}}`, events(t, `{"redaction_count":0}`))},
	} {
		t.Run(c.name, func(t *testing.T) {
			out, _ := redactBatch(t, c.config, redactor(t, engine.Options{}, c.secrets...), c.in)
			assert.Equal(t, fmt.Sprintf("%q", c.want), fmt.Sprintf("%q", out))
		})
	}
}

func TestMarkersAreNoRecords(t *testing.T) {
	batch := join(group(t, dirtyBody, events(t, `{}`)), join("\x92\xce\xff\xff\xff\xfe\x80"))
	_, result := redactBatch(t, record.Config{}, redactor(t, engine.Options{}), batch)
	result.Out = nil
	assert.Equal(t, record.Result{Records: 1, Matches: []record.LabelCount{{Label: "S", Count: 1}}}, result)
}

// Where the look-ahead stops depends on the lengths before a secret, so try them all.
func TestSecretAtEveryDistance(t *testing.T) {
	w, r := walker(t, never), redactor(t, engine.Options{})
	for gap := range 1200 {
		batch := func(secret, value string) []byte {
			filler := `"` + strings.Repeat("~", gap) + `"`
			return events(t, `{"a":"`+secret+`","b":`+filler+`,"token":"`+value+`"}`, `{"c":`+filler+`}`, `{"d":"`+secret+`"}`)
		}
		require.Equal(t, batch("[redacted S]", "[redacted rule:assignment]"), once(w, r, "tag", batch(tulip, "abc123xyz")).Out, gap)
	}
}

func TestConcurrentBatches(t *testing.T) {
	w, r := walker(t, digested), redactor(t, engine.Options{})
	var workers sync.WaitGroup
	for worker := range 4 {
		batch := join(events(t, fmt.Sprintf(`{"w%d":"tulip-9042"}`, worker)), keyLines(t, "log", keyBegin, keyBody, keyEnd, keyBegin))
		want := once(walker(t, digested), r, "tag", batch)
		workers.Go(func() {
			for i := range 200 {
				assert.Equal(t, want, once(w, r, fmt.Sprint(worker, "-", i), batch))
			}
		})
	}
	workers.Wait()
}
