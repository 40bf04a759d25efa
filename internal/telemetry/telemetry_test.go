package telemetry

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
	"github.com/flb-redact/flb-redact/registry"
)

const longName = "A_NAME_THAT_IS_LONGER_THAN_ITS_VALUE"

func walkWith(t testing.TB, config record.Config) Walk {
	redactor, err := engine.New([]registry.Secret{
		{Name: "S", Value: "tulip-9042"}, {Name: "PIN", Value: "8841209377"}, {Name: "SPLIT", Value: "qz_7hk2_w91xv"},
		{Name: longName, Value: "lotus-7781"}, {Name: "ID", Value: "0af7651916cd43dd"},
	}, engine.Options{})
	require.NoError(t, err)
	walker, err := record.NewWalker(config)
	require.NoError(t, err)
	return func(batch []byte, use func(record.Result)) { walker.Batch(redactor, []byte("tag"), batch, use) }
}

// pack keeps the order of keys. Every number is a whole one.
func pack(t testing.TB, text string) []byte {
	decoder := json.NewDecoder(strings.NewReader(text))
	var next func() []byte
	next = func() []byte {
		token, err := decoder.Token()
		require.NoError(t, err)
		delimiter, isContainer := token.(json.Delim)
		if number, isNumber := token.(float64); isNumber {
			return msgp.AppendInt64(nil, int64(number))
		} else if !isContainer {
			packed, _ := msgp.AppendIntf(nil, token)
			return packed
		}
		var items [][]byte
		for decoder.More() {
			items = append(items, next())
		}
		_, _ = decoder.Token()
		header := map[json.Delim][]byte{'{': msgp.AppendMapHeader(nil, uint32(len(items)/2)), '[': msgp.AppendArrayHeader(nil, uint32(len(items)))}
		return append(header[delimiter], bytes.Join(items, nil)...)
	}
	return next()
}

// run returns the new payload as JSON, or "" if it is untouched.
func run(t *testing.T, s signal, walk Walk, payload string) (out string, counts record.Result) {
	t.Helper()
	require.NoError(t, redact(s, walk, pack(t, payload), func(result record.Result) {
		var text strings.Builder
		_, err := msgp.UnmarshalAsJSON(&text, result.Out)
		require.NoError(t, err)
		out, counts = text.String(), result
	}))
	return out, counts
}

func spans(members ...string) string {
	for i, own := range members {
		members[i] = `{"trace_id":"0af7651916cd43dd8448eb211c80319c","span_id":"0af7651916cd43dd","parent_span_id":null,"start_time_unix_nano":8841209377,` + own + `}`
	}
	return `{"resourceSpans":[{"resource":{"attributes":{"service.name":"shop"}},"schema_url":null,"scope_spans":[{"scope":null,"spans":[` +
		strings.Join(members, ",") + `]}]}]}`
}

func TestCleanSpansAreUntouchedWhateverTheirIDsAndTimes(t *testing.T) {
	out, counts := run(t, traces{}, walkWith(t, record.Config{}), spans(`"name":"GET","attributes":{"a":[1,"b"]},"events":[]`, `"attributes":{}`))
	assert.Empty(t, out)
	assert.Equal(t, 2, counts.Records)
}

func TestSpans(t *testing.T) {
	long := strings.Repeat("k", 240)
	for name, c := range map[string]struct{ in, want string }{
		"every text, also in a field of a later version": {
			`"name":"tulip-9042","attributes":{},"events":[{"time":1},{"name":"tulip-9042","attributes":{"a":{"b":["tulip-9042"]}}}],"status":{"code":2,"message":"tulip-9042"},"new":["tulip-9042"]`,
			`"name":"[redacted S]","attributes":{},"events":[{"time":1},{"name":"[redacted S]","attributes":{"a":{"b":["[redacted S]"]}}}],"status":{"code":2,"message":"[redacted S]"},"new":["[redacted S]"]`},
		"an attribute that is named like an id":  {`"attributes":{"span_id":"tulip-9042"}`, `"attributes":{"span_id":"[redacted S]"}`},
		"keys that come to be equal":             {`"attributes":{"tulip-9042":1,"dHVsaXAtOTA0Mg==":2}`, `"attributes":{"[redacted S]":1,"[redacted S]_2":2}`},
		"a number, since the host takes no null": {`"attributes":{"n":8841209377,"l":[1000,8841209377]}`, `"attributes":{"n":"[redacted]","l":[1000,"[redacted]"]}`},
		"a key that outgrows the host's limit":   {`"attributes":{"` + long + ` lotus-7781":1}`, `"attributes":{"` + long + ` [redacted A_NA":1}`},
	} {
		out, _ := run(t, traces{}, walkWith(t, record.Config{Annotate: record.AnnotateNever}), spans(c.in))
		assert.Equal(t, spans(c.want), out, name)
	}
}

func TestASpansAuditFieldsAreItsAttributes(t *testing.T) {
	walk := walkWith(t, record.Config{AnnotateIn: record.InMetadata, SkipFields: []string{"metadata:$otlp['attributes']['kept']"}})
	once, counts := run(t, traces{}, walk, spans(`"name":"tulip-9042","attributes":{"kept":"tulip-9042","url":"tulip-9042"}`, `"attributes":{}`))
	assert.Equal(t, spans(`"name":"[redacted S]","attributes":{"kept":"tulip-9042","url":"[redacted S]","redaction_count":2,"redactions":[`+
		`{"field":"metadata:$otlp['attributes']['url']","label":"S","count":1},{"field":"$name","label":"S","count":1}]}`, `"attributes":{}`), once)
	assert.Equal(t, 1, counts.Redacted)

	twice, _ := run(t, traces{}, walk, once)
	assert.Empty(t, twice)
}

func TestASpanThatCannotBeScannedIsWithheld(t *testing.T) {
	deep := strings.Repeat("[", 200) + `"tulip-9042"` + strings.Repeat("]", 200)
	out, counts := run(t, traces{}, walkWith(t, record.Config{}), spans(`"name":"a","attributes":{"d":`+deep+`},"events":[{"attributes":{"b":"c"}}]`, `"name":"next"`))
	assert.Regexp(t, `"name":"\[redacted\]","attributes":\{"redaction_error":"nested[^"]*"\},"events":\[\{"attributes":\{\}\}\].*"name":"next"`, out)
	assert.Equal(t, 1, counts.Errors)
}

func TestAContainerThatIsReplacedWholeLeavesNothingInside(t *testing.T) {
	walk := func(batch []byte, use func(record.Result)) {
		var shown tree
		var out []byte
		for len(batch) > 0 {
			event, _ := shown.read(batch)
			packed := event.packed()
			if events := event.first().sibling().get("events").packed(); events != nil {
				packed = bytes.Replace(packed, events, pack(t, `"[redacted rule:field]"`), 1)
			}
			out, batch = append(out, packed...), batch[event.node().to:]
		}
		use(record.Result{Out: out})
	}
	out, _ := run(t, traces{}, walk, spans(`"events":[{"name":"a","attributes":{"b":"c"}}],"name":"kept"`))
	assert.Equal(t, spans(`"events":[{"name":"[redacted rule:field]","attributes":{"attributes":"[redacted rule:field]"}}],"name":"kept"`), out)
}

func context(external string, families ...string) string {
	return `{"meta":{"cmetrics":{},"external":{` + external + `},"processing":{"static_labels":[]}},"metrics":[` + strings.Join(families, ",") + `]}`
}

// counter takes each point's labels.
func counter(name, labelNames string, points ...string) string {
	for i, labels := range points {
		points[i] = fmt.Sprintf(`{"ts":7,"value":8841209377,"labels":[%s],"hash":0}`, labels)
	}
	return fmt.Sprintf(`{"meta":{"type":0,"opts":{"ns":"","ss":"","name":%q,"desc":"-"},"labels":[%s]},"values":[%s]}`, name, labelNames, strings.Join(points, ","))
}

func runMetrics(t *testing.T, numbers *numbering, payload string) string {
	t.Helper()
	out, _ := run(t, &metrics{numbers: numbers}, walkWith(t, record.Config{Annotate: record.AnnotateAlways}), payload)
	return out
}

func TestMetrics(t *testing.T) {
	const rule = `"[redacted rule:assignment]`
	long := strings.Repeat("k", 1000)
	for name, c := range map[string]struct{ in, want string }{
		"clean, whatever annotate says": {context(`"resource":{"attributes":{"a":1}}`, counter("n", `"password","user"`, `null,"ann"`)), ""},
		"a label under its name": {
			context("", counter("n", `"zone","password"`, `null,"Zq8vN2xLw5Rt"`, `"Zq8vN2xLw5Rt"`)),
			context("", counter("n", `"zone","password"`, `null,`+rule+`"`, `"Zq8vN2xLw5Rt"`))},
		"series that come to be equal, and points of one series": {
			context("", counter("n", `"password","zone"`, `"Zq8vN2xLw5Rt","a"`, `"hT4mB7cYe1Kd","a"`, `"Zq8vN2xLw5Rt","a"`, `"hT4mB7cYe1Kd","b"`)),
			context("", counter("n", `"password","zone"`, rule+`","a"`, rule+`_2","a"`, rule+`","a"`, rule+`","b"`))},
		"a series that already had the label": {
			context("", counter("n", `"a"`, `"tulip-9042"`, `"[redacted S]"`)),
			context("", counter("n", `"a"`, `"[redacted S]_2"`, `"[redacted S]"`))},
		"names that come to be equal": {
			context("", counter("tulip-9042", `"tulip-9042","dHVsaXAtOTA0Mg=="`, `"a","b"`), counter("dHVsaXAtOTA0Mg==", "")),
			context("", counter("[redacted S]", `"[redacted S]","[redacted S]_2"`, `"a","b"`), counter("[redacted S]_2", ""))},
		"a name that the host split": {
			strings.Replace(context("", counter("w91xv_total", "")), `"ns":"","ss":""`, `"ns":"qz","ss":"7hk2"`, 1),
			context("", counter("[redacted SPLIT]_total", ""))},
		"a label that outgrows the host's limit": {
			context("", counter("n", `"a"`, `"`+long+` lotus-7781"`)),
			context("", counter("n", `"a"`, `"`+long+` [redacted A_NAME_THAT_I"`))},
		"the resource and the scope, with no audit fields": {
			context(`"resource":{"attributes":{"a":"tulip-9042"}},"scope":{"metadata":{"name":"tulip-9042"},"attributes":{"b":"tulip-9042"}}`),
			context(`"resource":{"attributes":{"a":"[redacted S]"}},"scope":{"metadata":{"name":"[redacted S]"},"attributes":{"b":"[redacted S]"}}`)},
		"what is filed for a family that is gone": {
			context(`"otlp":{"metrics":{"gauge":{"tulip-9042":{"metadata":{"a":"tulip-9042"}}}}}`),
			context(`"otlp":{"metrics":{"gauge":{"[redacted S]":{"metadata":{"a":"[redacted S]"}}}}}`)},
		"static labels": {
			strings.Replace(context(""), `[]}`, `[["password","Zq8vN2xLw5Rt"]]}`, 1),
			strings.Replace(context(""), `[]}`, `[["password",`+rule+`"]]}`, 1)},
	} {
		assert.Equal(t, c.want, runMetrics(t, new(numbering), c.in), name)
	}
}

func TestASeriesKeepsItsNumberFromOneExportToTheNext(t *testing.T) {
	export := func(numbers *numbering, labels ...string) string {
		return runMetrics(t, numbers, context("", counter("n", `"a"`, labels...)))
	}
	const plain, encoded = `"tulip-9042"`, `"dHVsaXAtOTA0Mg=="`
	numbers := new(numbering)
	export(numbers, plain)
	assert.Equal(t, context("", counter("n", `"a"`, `"[redacted S]_2"`)), export(numbers, encoded))
	numbers.age(time.Now().Add(generationTime))
	assert.Equal(t, context("", counter("n", `"a"`, `"[redacted S]_2"`, `"[redacted S]"`)), export(numbers, encoded, plain))

	numbers.age(time.Now().Add(2 * generationTime))
	numbers.age(time.Now().Add(3 * generationTime))
	assert.Equal(t, context("", counter("n", `"a"`, `"[redacted S]"`)), export(numbers, encoded), "after two idle generations")
}

func TestNoHashOfASecretIsLeftAndExemplarsFollow(t *testing.T) {
	filed := `"otlp":{"metrics":{"counter":{"n":{"datapoints":{"ff:7":{"exemplars":[{"trace_id":"0af7651916cd43dd","filtered_attributes":{"u":"tulip-9042"}}]}}}}}}`
	out := runMetrics(t, new(numbering), strings.Replace(context(filed, counter("n", `"a"`, `"tulip-9042"`)), `"hash":0`, `"hash":255`, 1))

	var hash uint64
	_, digits, _ := strings.Cut(out, `"hash":`)
	_, err := fmt.Sscanf(digits, "%d", &hash)
	require.NoError(t, err)
	assert.NotContains(t, []uint64{0, 255}, hash)
	assert.Contains(t, out, fmt.Sprintf(`{"%x:7":{"exemplars":[{"trace_id":"0af7651916cd43dd","filtered_attributes":{"u":"[redacted S]"}}]}}`, hash))
}

func FuzzPayloads(f *testing.F) {
	f.Add(pack(f, spans(`"name":"tulip-9042","attributes":{"n":8841209377},"events":[{"attributes":{"b":"tulip-9042"}}]`)))
	f.Add(pack(f, context(`"otlp":{"metrics":{"counter":{"tulip-9042":{"datapoints":{"0:7":{}}}}}}`, counter("tulip-9042", `"a"`, `"tulip-9042"`))))
	f.Add(pack(f, `{"resourceSpans":[],"more":"tulip-9042"}`))
	walk := walkWith(f, record.Config{})
	f.Fuzz(func(t *testing.T, payload []byte) {
		for _, redact := range []func(Walk, []byte, func(record.Result)) error{Traces, Metrics} {
			used := false
			err := redact(walk, payload, func(result record.Result) {
				if used = true; result.Out != nil {
					rest, err := msgp.Skip(result.Out)
					require.NoError(t, err)
					require.Empty(t, rest)
				}
			})
			require.Equal(t, err == nil, used)
		}
	})
}
