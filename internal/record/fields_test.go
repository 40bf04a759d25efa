package record_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
)

func TestRedactedFieldsInsideJSONText(t *testing.T) {
	const label = `\"[redacted rule:field]\"`
	config := record.Config{Annotate: record.AnnotateNever, RedactFields: []string{"$log['u'][*]", "$log['in']['x']", "$b"}, SkipFields: []string{"$log['s']"}}
	checkBodies(t, []bodyCase{
		{
			name: "every kind", config: config, in: `{"log":"{\"u\":[\"a\",1.5,true,null,{\"k\":[1]},[1,2,3,4]],\"v\":\"a\"}"}`,
			want: `{"log":"{\"u\":[` + label + `,` + label + `,` + label + `,null,` + label + `,` + label + `],\"v\":\"a\"}"}`,
		},
		{
			name: "two deep", config: config, in: `{"log":"{\"in\":\"{\\\"x\\\":\\\"a\\\",\\\"y\\\":1}\"}"}`,
			want: `{"log":"{\"in\":\"{\\\"x\\\":\\\"[redacted rule:field]\\\",\\\"y\\\":1}\"}"}`,
		},
		{name: "a text that is no JSON", config: config, in: `{"log":"u"}`},
		{name: "nothing in a text is skipped", config: config, in: `{"log":"{\"s\":\"tulip-9042\"}"}`, want: `{"log":"{\"s\":\"[redacted S]\"}"}`},
		{name: "a list of bytes", config: config, in: `{"b":[1,2,3,4]}`, want: `{"b":"[redacted rule:field]"}`},
	})
}

func TestAccessorsThatWouldMiss(t *testing.T) {
	for want, config := range map[string]record.Config{
		"redact_fields, item 1: a key is matched as it is written": {RedactFields: []string{"$labels['app*']"}},
		"metrics_by, item 2: $TAG is the tag":                      {CountBy: []string{"$['TAG']", "$TAG[1]"}},
		"redact_fields, item 2: it can never match":                {RedactFields: []string{"$a", "$a['b'][0]"}, SkipFields: []string{"$a[*]"}},
	} {
		_, err := record.NewWalker(config)
		require.ErrorContains(t, err, want)
	}
}

func TestADryRunListsNoKeyThatItWouldReplace(t *testing.T) {
	const in = `{"tulip-9042":{"a":"tulip-9042"}`
	checkBodies(t, []bodyCase{{
		name: "a key", options: engine.Options{DryRun: true}, in: in + `}`,
		want: in + `,"redaction_detections":[{"field":"$['[redacted S]']","label":"S","count":1},{"field":"$['[redacted S]']['a']","label":"S","count":1}]}`,
	}})
}

func TestCountsShowNothingOfAValueThatIsReplacedWhole(t *testing.T) {
	config := record.Config{CountBy: []string{"$user['name']"}, RedactFields: []string{"$user"}}
	got := once(walker(t, config), redactor(t, engine.Options{}), "tag", events(t, `{"user":{"name":"ann"}}`))
	assert.Equal(t, []record.LabelCount{{Label: "rule:field", Count: 1, By: "[redacted rule:field]"}}, got.Matches)
}
