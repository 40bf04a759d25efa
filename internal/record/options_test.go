package record_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/cases"
	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
)

// checkAsTextToo also runs each case's record as a text.
func checkAsTextToo(t *testing.T, options engine.Options, wants map[string]string) {
	t.Helper()
	for in, want := range wants {
		checkBodies(t, []bodyCase{{name: in, config: never, options: options, in: in, want: want}})
		got, _ := redactor(t, options).Redact([]byte(in))
		assert.Equal(t, cmp.Or(want, in), string(got))
	}
}

func TestAllowedValues(t *testing.T) {
	checkAsTextToo(t, engine.Options{AllowValues: []string{"demo*", "a b", "tulip", "tulip-9042"}}, map[string]string{
		`{"password":"demo123","log":"token=demo4 pwd=a%20b"}`:  "",
		`{"log":"pwd=tulip, not pwd=tulip. pwd=tulip."}`:        "",
		`{"password":"tulip.","log":"pwd=tulip! pwd='tulip,'"}`: `{"password":"[redacted rule:assignment]","log":"pwd=[redacted rule:assignment] pwd='[redacted rule:assignment]'"}`,
		`{"password":"xdemo123"}`:                               `{"password":"[redacted rule:assignment]"}`,
		`{"password":"tulip-9042"}`:                             `{"password":"[redacted S]"}`,
	})
	_, err := engine.New(nil, engine.Options{AllowValues: []string{"a", "*"}})
	require.ErrorContains(t, err, "allow_values, item 2")
}

func TestAllowedKeys(t *testing.T) {
	token := cases.Fill("ghp_{a36}")
	checkAsTextToo(t, engine.Options{AllowKeys: []string{"page_secret", "sample*"}}, map[string]string{
		`{"pageSecret":"demo123","samples":{"a":["` + token + `"],"password":"x"}}`:           "",
		`{"name":"PAGE_SECRET","value":"` + token + `"}`:                                      "",
		`{"log":"page_secret=demo123 sample_url=pg://u:demo@db sample: '` + token + `' n=1"}`: "",
		`{"log":"sample=a secret=demo123"}`:                                                   `{"log":"sample=a secret=[redacted rule:assignment]"}`,
		`{"sample":"tulip-9042"}`:                                                             `{"sample":"[redacted S]"}`,
	})
}

func TestSensitiveKeys(t *testing.T) {
	const label = "[redacted rule:sensitive-key]"
	checkAsTextToo(t, engine.Options{SensitiveKeys: []string{"unlock_word", "*_seal"}, Rules: []string{"none"}}, map[string]string{
		`{"unlockWord":"x","word":"x"}`:          `{"unlockWord":"` + label + `","word":"x"}`,
		`{"log":"UNLOCK_WORD=x wax.seal: rose"}`: `{"log":"UNLOCK_WORD=` + label + ` wax.seal: ` + label + `"}`,
		`{"name":"unlock word","value":"x"}`:     `{"name":"unlock word","value":"` + label + `"}`,
		`{"waxSeal":{"a":["x"]}}`:                `{"waxSeal":{"a":["` + label + `"]}}`,
	})
}

func TestAFilesRuleSeesAFieldWithItsKey(t *testing.T) {
	checkAsTextToo(t, engine.Options{RuleFiles: []engine.RuleFile{{Name: "ours.toml", Content: []byte(`
		[[rules]]
		id = "word"
		regex = '''unlock_word=(\w+)'''
		[[rules]]
		id = "badge"
		regex = '''"badge"\s*:\s*"(\d+)"'''`)}}}, map[string]string{
		`{"a":"` + padding + `","unlock_word":"rose and more"}`: `{"a":"` + padding + `","unlock_word":"[redacted rule:word] and more"}`,
		`{"badge":"12","b":{"badge":"x"}}`:                      `{"badge":"[redacted rule:badge]","b":{"badge":"x"}}`,
	})
}

func TestRedactedFields(t *testing.T) {
	const label = `"[redacted rule:field]"`
	config := record.Config{Annotate: record.AnnotateNever, RedactFields: []string{"$a", "$users[*]['mail']", "$[*]['geo'][*]"}}
	checkBodies(t, []bodyCase{
		{name: "a text", config: config, in: `{"a":"x","b":"x"}`, want: `{"a":` + label + `,"b":"x"}`},
		{name: "a secret keeps its label", config: config, in: `{"a":"tulip-9042"}`, want: `{"a":"[redacted S]"}`},
		{name: "an object", config: config, in: `{"a":{"ann":["tulip-9042"]},"n":1}`, want: `{"a":` + label + `,"n":1}`},
		{name: "JSON text", config: config, in: `{"a":"{\"ann\":1}"}`, want: `{"a":` + label + `}`},
		{name: "nothing", config: config, in: `{"a":null,"users":[{"mail":""}]}`},
		{
			name: "wildcards", config: config, in: `{"users":[{"mail":"a","id":1},{"mail":true}],"x":{"geo":{"lat":1.5,"lon":2}}}`,
			want: `{"users":[{"mail":` + label + `,"id":1},{"mail":null}],"x":{"geo":{"lat":null,"lon":null}}}`,
		},
	})
	for _, accessor := range []string{"$a['*']", "$*", "$a*", "$a.*", "$a[**]"} {
		_, err := record.NewWalker(record.Config{RedactFields: []string{accessor}})
		require.ErrorContains(t, err, "redact_fields, item 1", accessor)
	}
}

func TestADryRunListsWhatARealOneReplaces(t *testing.T) {
	const in = `{"log":"tulip-9042 with demo12345","password":"demo12345","j":"{\"pwd\":1234}"`
	checkBodies(t, []bodyCase{{
		name: "all", options: engine.Options{DryRun: true}, in: in + `}`,
		want: in + `,"redaction_detections":[{"field":"$log","label":"S","count":1},{"field":"$log","label":"rule:assignment","count":1},` +
			`{"field":"$password","label":"rule:assignment","count":1},{"field":"$j","label":"rule:assignment","count":1}]}`,
	}})
}

func TestCountsByRedactedValues(t *testing.T) {
	config := record.Config{CountBy: []string{"$k['ns']", "$pod"}, SkipFields: []string{"$pod"}}
	batch := events(t, `{"k":{"ns":"a"},"log":"tulip-9042"}`, `{"k":{"ns":"a"},"log":"tulip-9042"}`, `{"k":{"ns":"tulip-9042"},"pod":"p-tulip-9042"}`)
	want := []record.LabelCount{{Label: "S", Count: 2, By: "a\x00"}, {Label: "S", Count: 1, By: "[redacted S]\x00p-[redacted S]"}}
	assert.Equal(t, want, once(walker(t, config), redactor(t, engine.Options{}), "tag", batch).Matches)
	dry := once(walker(t, config), redactor(t, engine.Options{DryRun: true}), "tag", batch)
	assert.Equal(t, want, dry.Detections)
	assert.Empty(t, dry.Matches)
}

func TestCountsByAGroupsResource(t *testing.T) {
	dirty := events(t, `{"log":"tulip-9042"}`)
	batch := join(group(t, `{"resource":{"app":"shop"},"scope":"a"}`, dirty), dirty, group(t, `{"resource":{"app":"x-tulip-9042"}}`, dirty),
		group(t, `{"resource":{}}`, dirty), group(t, `{"resource":{"app":"shop"}}`, events(t, `{"resource":{"app":"own"},"log":"tulip-9042"}`)))
	want := []record.LabelCount{
		{Label: "S", Count: 1, By: "shop\x00"}, {Label: "S", Count: 2, By: "\x00"},
		{Label: "S", Count: 2, By: "x-[redacted S]\x00"}, {Label: "S", Count: 1, By: "own\x00"},
	}
	w := walker(t, record.Config{CountBy: []string{"$resource['app']", "$scope"}})
	assert.Equal(t, want, once(w, redactor(t, engine.Options{}), "tag", batch).Matches)
	assert.Equal(t, want, once(w, redactor(t, engine.Options{DryRun: true}), "tag", batch).Detections)
}

func TestEchoes(t *testing.T) {
	const label = "[redacted rule:assignment]"
	checkAsTextToo(t, engine.Options{}, map[string]string{
		`{"a":"q=de%2Fmo1234&n=1","password":"de/mo1234","xde/mo1234":1}`: `{"a":"q=` + label + `&n=1","password":"` + label + `","x` + label + `":1}`,
		`{"a":"demo123","password":"demo123"}`:                            `{"a":"demo123","password":"` + label + `"}`,
		`{"a":"swordfishes, a swordfish","password":"swordfish"}`:         `{"a":"swordfishes, a ` + label + `","password":"` + label + `"}`,
		`{"password":"password"}`:                                         `{"password":"` + label + `"}`,
	})
}

func TestAListOfBytesBecomesOneLabel(t *testing.T) {
	checkAsTextToo(t, engine.Options{}, map[string]string{
		`{"password":[86,113,55,109]}`:                      `{"password":["[redacted rule:assignment]"]}`,
		`{"a":[-1,116,117,108,105,112,45,57,48,52,50,200]}`: `{"a":[-1,"[redacted S]",200]}`,
		`{"tokens":[86,113,55,109],"key":[1,2,3,4]}`:        "",
	})
}
