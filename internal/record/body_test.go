package record_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
)

type bodyCase struct {
	name     string
	config   record.Config
	options  engine.Options
	secrets  []string
	in, want string // want is empty if the record must stay untouched
}

// checkBodies runs each case as MessagePack and as JSON, and compares byte for byte.
func checkBodies(t *testing.T, table []bodyCase) {
	t.Helper()
	for _, c := range table {
		t.Run(c.name, func(t *testing.T) {
			r := redactor(t, c.options, c.secrets...)
			out, result := redactBatch(t, c.config, r, events(t, c.in))
			if c.want == "" {
				assert.Nil(t, result.Out)
				c.want = c.in
			}
			assert.Equal(t, render(events(t, c.want)), render(out))
			assert.Equal(t, c.want, redactLine(t, c.config, r, c.in))
		})
	}
}

var (
	never    = record.Config{Annotate: record.AnnotateNever}
	always   = record.Config{Annotate: record.AnnotateAlways}
	digested = record.Config{DigestKey: []byte(digestKey)}
	// padding is long enough to put what follows it beyond the reach of a suspect place before it.
	padding = strings.Repeat("~ ", 50)
)

func TestAValueThatItsNeighbourNames(t *testing.T) {
	const label = `"[redacted rule:assignment]"`
	checkBodies(t, []bodyCase{
		{
			name: "a container's environment",
			in:   `{"env":[{"name":"DB_PASSWORD","pad":"` + padding + `","value":"demo"},{"name":"PORT","value":"80"},{"value":"x"}]}`,
			want: `{"env":[{"name":"DB_PASSWORD","pad":"` + padding + `","value":` + label + `},{"name":"PORT","value":"80"},{"value":"x"}],` + audited("$env[0]['value'] rule:assignment 1") + `}`,
		},
		{name: "a tag", config: never, in: `{"Key":"api_key","Value":"demo","v":"x"}`, want: `{"Key":"api_key","Value":` + label + `,"v":"x"}`},
		{name: "a number", config: never, in: `{"key":"password","value":482133}`, want: `{"key":"password","value":null}`},
		{name: "a short secret's name", config: never, secrets: []string{"CVV=123"}, in: `{"name":"cvv","value":"123"}`, want: `{"name":"cvv","value":"[redacted CVV]"}`},
		{name: "a name that only speaks of one", in: `{"name":"PASSWORD_FILE","value":"db1.txt"}`},
		{name: "no value", in: `{"name":"DB_PASSWORD","value":"$(DB_PASSWORD)"}`},
		{name: "a label is no name", config: never, secrets: []string{"DB_PASSWORD=rose-1177"}, in: `{"name":"rose-1177","value":"x1"}`, want: `{"name":"[redacted DB_PASSWORD]","value":"x1"}`},
		{name: "where rules do not apply", config: record.Config{RulesSkipFields: []string{"$value"}}, in: `{"name":"password","value":"demo"}`},
		{
			name: "a flag", config: never,
			in:   `{"args":["run","--password","demo","next","--token","--verbose","--token-file","a1","--secret=","b2"]}`,
			want: `{"args":["run","--password",` + label + `,"next","--token","--verbose","--token-file","a1","--secret=","b2"]}`,
		},
		{name: "a flag under a rewritten key", config: never, in: `{"tulip-9042":["--password","-demo"]}`, want: `{"[redacted S]":["--password",` + label + `]}`},
		{name: "a name that is left alone", config: record.Config{SkipFields: []string{"$name"}}, in: `{"name":"password","value":"demo"}`},
		{name: "a name that is no string", in: `{"name":{"a":"password"},"value":"demo","l":[["--password"],"demo"]}`},
		{name: "too long for a name", in: `{"name":"` + strings.Repeat("a ", 130) + `password","value":"demo"}`},
		{name: "a name that gains a label", config: never, in: `{"name":"tulip-9042 password","value":"demo"}`, want: `{"name":"[redacted S] password","value":` + label + `}`},
		{name: "a flag under a credential's key", config: never, in: `{"password":["--key-id","demo"]}`, want: `{"password":[` + label + `,` + label + `]}`},
		{name: "a flag in a named value", config: never, in: `{"name":"password","value":["--key-id","demo"]}`, want: `{"name":"password","value":[` + label + `,` + label + `]}`},
		{name: "a list of names", in: `{"columns":["password","email"]}`},
	})
}

func TestKeysTooShortToBeKeywords(t *testing.T) {
	r := redactor(t, engine.Options{})
	for _, key := range []string{"pw", "PW", "auth"} {
		in := `{"a":"` + padding + `","` + key + `":"demo123"}`
		checkBodies(t, []bodyCase{{name: key, config: never, in: in, want: strings.Replace(in, "demo123", "[redacted rule:assignment]", 1)}})
		for shift := range 40 {
			in := `{"a":"` + padding[:shift] + `","` + key + `":"demo123"}`
			assert.NotContains(t, redactLine(t, never, r, in), "demo123")
			_, result := redactBatch(t, never, r, events(t, in))
			assert.Equal(t, 1, result.Redacted, in)
		}
		for _, lead := range []string{"\xd9", "\xda\x00", "\xc4"} { // the longer ways to pack a key
			_, result := redactBatch(t, never, r, join("\x92\x01\x81"+lead+string(rune(len(key)))+key+"\xa7demo123"))
			assert.Equal(t, 1, result.Redacted, "%q %s", lead, key)
		}
	}
}

func TestValues(t *testing.T) {
	checkBodies(t, []bodyCase{
		{name: "clean", in: `{"log":"nothing here","n":1,"e":[],"m":{},"z":null}`},
		{name: "empty", in: `{}`},
		{
			name: "in order of first match",
			in:   `{"b":"tulip-9042 token=abc123xyz tulip-9042","a":{"x y":[0,"tulip-9042"],"it's":"tulip-9042"},"@t":"tulip-9042"}`,
			want: `{"b":"[redacted S] token=[redacted rule:assignment] [redacted S]","a":{"x y":[0,"[redacted S]"],"it's":"[redacted S]"},"@t":"[redacted S]",` +
				audited("$b S 2", "$b rule:assignment 1", "$a['x y'][1] S 1", "$a['it''s'] S 1", "$['@t'] S 1") + `}`,
		},
		{
			name: "repeated keys stay, and share an entry",
			in:   `{"a":"tulip-9042","a":"x","a":"tulip-9042"}`,
			want: `{"a":"[redacted S]","a":"x","a":"[redacted S]",` + audited("$a S 2") + `}`,
		},
		{
			name: "whole numbers, however they are written", config: never, secrets: []string{"PIN=48213377"},
			in:   `{"a":48213377,"b":-48213377,"c":48213377.0,"d":4.8213377e7,"e":48213377.5,"f":148213377}`,
			want: `{"a":null,"b":null,"c":null,"d":null,"e":48213377.5,"f":148213377}`,
		},
		{name: "a number that no look-ahead sees", config: never, secrets: []string{"PIN=48213377"}, in: `{"d":4.8213377e7}`, want: `{"d":null}`},
		{
			name: "a number matches whole or not at all", config: never, secrets: []string{"PIN=48213377"}, options: engine.Options{Rules: []string{"identity"}},
			in: `{"card":4111111111111111,"n":482133770}`, want: `{"card":null,"n":482133770}`,
		},
		{
			name: "a key reaches far elements, but not into a map", config: never,
			in:   `{"password":["demo123","` + padding + `",[7654321,"demo456"],{"hint":"pet"}]}`,
			want: `{"password":["[redacted rule:assignment]","[redacted rule:assignment]",[null,"[redacted rule:assignment]"],{"hint":"pet"}]}`,
		},
		{
			name: "a short secret under its own name", config: never, secrets: []string{"CVV=123"},
			in: `{"cvv":123,"ms":123}`, want: `{"cvv":null,"ms":123}`,
		},
	})
}

func TestKeys(t *testing.T) {
	checkBodies(t, []bodyCase{
		{
			name: "the field shows the new key",
			in:   `{"tulip-9042":{"a":"tulip-9042"},"TULIP-9042":"tulip-9042"}`,
			want: `{"[redacted S]":{"a":"[redacted S]"},"[redacted S]_2":"[redacted S]",` +
				audited("$['[redacted S]'] S 1", "$['[redacted S]']['a'] S 1", "$['[redacted S]_2'] S 2") + `}`,
		},
		{
			name: "a key that did not change keeps its name", config: never,
			in:   `{"tulip-9042":1,"TULIP-9042":2,"[redacted S]":3,"[redacted S]_3":4,"m":{"tulip-9042":5}}`,
			want: `{"[redacted S]_2":1,"[redacted S]_4":2,"[redacted S]":3,"[redacted S]_3":4,"m":{"[redacted S]":5}}`,
		},
		{
			name: "a suffix and a key that came with one", config: never,
			in:   `{"tulip-9042":1,"TULIP-9042":2,"tulip-9042_2":3,"tulip-9042_3":4,"Tulip-9042":5,"tulip-9042_02":6,"tulip-9042_1":7}`,
			want: `{"[redacted S]":1,"[redacted S]_2":2,"[redacted S]_2_2":3,"[redacted S]_3":4,"[redacted S]_4":5,"[redacted S]_02":6,"[redacted S]_1":7}`,
		},
		{
			name: "a suffix is not more of a rule's value", config: never,
			in:   `{"token=abc123xyz":1,"token=def456uvw":2}`,
			want: `{"token=[redacted rule:assignment]":1,"token=[redacted rule:assignment]_2":2}`,
		},
		{
			name: "a suffix is no hiding place", config: never, secrets: []string{"PIN=48213377"},
			in:   `{"[redacted S]_48213377":1,"[redacted S] tulip-9042_2":2}`,
			want: `{"[redacted S]_[redacted PIN]":1,"[redacted S] [redacted S]_2":2}`,
		},
		{
			name: "the old key still makes its value a credential", config: never, secrets: []string{"WEAK=password"},
			in:   `{"password":"demo123","db_password":7654321}`,
			want: `{"[redacted WEAK]":"[redacted rule:assignment]","db_[redacted WEAK]":null}`,
		},
		{
			name: "a secret's name does not", config: never, secrets: []string{"DB_PASSWORD=daisyfield"},
			in:   `{"daisyfield":"demo123","m":{"daisyfield":7654321,"Daisyfield":"demo123"}}`,
			want: `{"[redacted DB_PASSWORD]":"demo123","m":{"[redacted DB_PASSWORD]":7654321,"[redacted DB_PASSWORD]_2":"demo123"}}`,
		},
		{
			name: "what is left of the key may", config: never, secrets: []string{"D=daisyfield", "CVV=123"},
			in:   `{"daisyfieldpass":"a tulip-9042 or demo123","daisyfieldcvv":123}`,
			want: `{"[redacted D]pass":"[redacted rule:assignment][redacted S][redacted rule:assignment]","[redacted D]cvv":null}`,
		},
		{
			name: "a detection under a rewritten key counts once", options: engine.Options{DetectOnly: []string{"email"}},
			in: `{"tulip-9042 x":"ann@example.com"}`,
			want: `{"[redacted S] x":"ann@example.com",` + audited("$['[redacted S] x'] S 1") +
				`,"redaction_detections":[{"field":"$['[redacted S] x']","label":"rule:email","count":1}]}`,
		},
		{
			name: "a key and a value with two passes over it", config: never,
			in:   `{"tulip-9042_token":"demo123","tulip-9042 x":"a\n tulip-9042 \"b\""}`,
			want: `{"[redacted S]_token":"[redacted rule:assignment]","[redacted S] x":"a\n [redacted S] \"b\""}`,
		},
	})
}

func TestSuffixIsNoSecret(t *testing.T) {
	body := `{` + strings.Repeat(`"tulip-9042":0,`, 1300) + `"z":0}`
	out, _ := redactBatch(t, never, redactor(t, engine.Options{}, "PIN=1234"), events(t, body))
	assert.NotContains(t, render(out), "1234")
	assert.Contains(t, render(out), `_1301"`)
}

func TestSkippedFields(t *testing.T) {
	skip := record.Config{Annotate: record.AnnotateNever, SkipFields: []string{"$a", "$b['c'][1]", "$['x y']['it''s']", "$m['tulip-9042']"}}
	skipRules := record.Config{Annotate: record.AnnotateNever, RulesSkipFields: []string{"$k['labels']", "$list[0]", "$tulip-9042"}}
	checkBodies(t, []bodyCase{
		{name: "all that is below", config: skip, in: `{"a":{"tulip-9042":["tulip-9042"]},"x y":{"it's":"tulip-9042"},"m":{"tulip-9042":1}}`},
		{
			name: "and nothing else", config: skip,
			in:   `{"ab":"tulip-9042","b":{"a":"tulip-9042","c":["tulip-9042","tulip-9042"]}}`,
			want: `{"ab":"[redacted S]","b":{"a":"[redacted S]","c":["[redacted S]","tulip-9042"]}}`,
		},
		{
			name: "secrets apply where rules do not", config: skipRules,
			in:   `{"k":{"labels":{"token":"abc123xyz","token=abc123xyz":["tulip-9042"]},"token":"abc123xyz"},"list":["token=abc123xyz","token=abc123xyz"]}`,
			want: `{"k":{"labels":{"token":"abc123xyz","token=abc123xyz":["[redacted S]"]},"token":"[redacted rule:assignment]"},"list":["token=abc123xyz","token=[redacted rule:assignment]"]}`,
		},
		{
			name: "a rewritten key is no longer the one that was named", config: skipRules,
			in: `{"tulip-9042":"token=abc123xyz"}`, want: `{"[redacted S]":"token=[redacted rule:assignment]"}`,
		},
	})
}

func TestBadConfig(t *testing.T) {
	for _, accessor := range []string{"", "log", "$", "$a[", "$a[b]", "$a['b'", "$a['b']c", "$a$b", "['a']", "$[0]", "$a[-1]", "metadata:", "$a$['b']"} {
		_, err := record.NewWalker(record.Config{SkipFields: []string{"$ok", accessor}})
		require.ErrorContains(t, err, "skip_fields, item 2: want a record accessor", accessor)
		_, err = record.NewWalker(record.Config{RulesSkipFields: []string{accessor}})
		require.ErrorContains(t, err, "rules_skip_fields, item 1", accessor)
	}
}

func TestAnnotate(t *testing.T) {
	detect := engine.Options{DetectOnly: []string{"email"}}
	detections := `"redaction_detections":[{"field":"$to","label":"rule:email","count":1}]`
	checkBodies(t, []bodyCase{
		{name: "always, clean", config: always, in: `{"log":"x"}`, want: `{"log":"x","redaction_count":0}`},
		{name: "always, empty", config: always, in: `{}`, want: `{"redaction_count":0}`},
		{name: "always, counted before", config: always, in: `{"redaction_count":4}`},
		{name: "always, after a clean stage", config: always, in: `{"redaction_count":0,"a":"tulip-9042"}`,
			want: `{"redaction_count":1,"a":"[redacted S]","redactions":[{"field":"$a","label":"S","count":1}]}`},
		{name: "a detection alone", options: detect, in: `{"to":"ann@example.com"}`, want: `{"to":"ann@example.com",` + detections + `}`},
		{name: "a detection, never", options: detect, config: never, in: `{"to":"ann@example.com"}`},
		{
			name: "a detection beside a match", options: detect, in: `{"to":"ann@example.com tulip-9042"}`,
			want: `{"to":"ann@example.com [redacted S]",` + audited("$to S 1") + `,` + detections + `}`,
		},
		{
			name: "a later stage detects more", options: detect, in: `{"to":"ann@example.com bob@example.com",` + detections + `}`,
			want: `{"to":"ann@example.com bob@example.com","redaction_detections":[{"field":"$to","label":"rule:email","count":2}]}`,
		},
		{
			name: "digests of a text, a number and a key", config: digested, secrets: []string{"PIN=48213377"},
			in: `{"a":"x\ntulip-9042","b":"clean","n":48213377,"tulip-9042":1,"TULIP-9042":"a tulip-9042"}`,
			want: `{"a":"x\n[redacted S]","b":"clean","n":null,"[redacted S]":1,"[redacted S]_2":"a [redacted S]",` +
				audited("$a S 1", "$n PIN 1", "$['[redacted S]'] S 1", "$['[redacted S]_2'] S 2") + `,"redaction_digests":[` +
				digestEntry("$a", "x\n"+tulip) + "," + digestEntry("$n", "48213377") + "," +
				digestEntry("$['[redacted S]']", tulip) + "," + digestEntry("$['[redacted S]_2']", "a "+tulip) + `]}`,
		},
	})
}

func digestEntry(field, original string) string {
	return `{"field":"` + field + `","hmac_sha256":"` + digest(original) + `"}`
}

func TestSecondStage(t *testing.T) {
	first := digest("first")
	checkBodies(t, []bodyCase{
		{
			name: "adds in place, and keeps the earliest digest", config: digested,
			in: `{` + audited("$a OLD 1", "$a S 2") + `,"redaction_digests":[` + digestEntry("$a", "first") + `],"a":"tulip-9042","b":"tulip-9042"}`,
			want: `{` + audited("$a OLD 1", "$a S 3", "$b S 1") + `,"redaction_digests":[` + digestEntry("$a", "first") + "," + digestEntry("$b", tulip) +
				`],"a":"[redacted S]","b":"[redacted S]"}`,
		},
		{
			name: "after Lua has shuffled keys and made floats",
			in:   `{"redactions":[{"count":1.0,"label":"S","field":"$a"}],"a":"tulip-9042","redaction_count":1.0}`,
			want: `{"redactions":[{"field":"$a","label":"S","count":2}],"a":"[redacted S]","redaction_count":2}`,
		},
		{
			name: "a count cannot overflow", in: `{"a":"tulip-9042","redaction_count":9223372036854775807}`,
			want: `{"a":"[redacted S]","redaction_count":9223372036854775807,"redactions":[{"field":"$a","label":"S","count":1}]}`,
		},
		{
			name:    "keys, numbers, known labels and parts of digests are left alone",
			secrets: []string{"A=field", "B=label", "C=redaction", "D=4821", "MY_NAME=my_name", "E=" + first[8:20], "F=hmac_sha256"},
			in:      `{` + audited("$a MY_NAME 4821") + `,"redaction_digests":[` + digestEntry("$a", "first") + `]}`,
		},
		{
			name: "the rest is no hiding place", secrets: []string{"HEX=" + first},
			in: `{` + audited("$tulip-9042 tulip-9042 1") + `,"redaction_digests":[` + digestEntry("$a", "first") +
				`,{"field":"$b","hmac_sha256":"a tulip-9042"}],"redaction_error":"tulip-9042"}`,
			want: `{"redaction_count":6,"redactions":[{"field":"$[redacted S]","label":"[redacted S]","count":1},` +
				strings.TrimPrefix(audited("$redactions[0]['field'] S 1", "$redactions[0]['label'] S 1", "$redaction_digests[0]['hmac_sha256'] HEX 1",
					"$redaction_digests[1]['hmac_sha256'] S 1", "$redaction_error S 1"), `"redaction_count":5,"redactions":[`) +
				`,"redaction_digests":[{"field":"$a","hmac_sha256":"[redacted HEX]"},{"field":"$b","hmac_sha256":"a [redacted S]"}],"redaction_error":"[redacted S]"}`,
		},
		{
			name: "nor is what only looks like a digest", config: never, secrets: []string{"HEX=" + first[:20]},
			in:   `{"redaction_digests":[{"field":"$a","hmac_sha256":"` + first[:40] + `"},{"field":"$b","hmac_sha256":"` + first[:63] + `z"}]}`,
			want: `{"redaction_digests":[{"field":"$a","hmac_sha256":"[redacted HEX]` + first[20:40] + `"},{"field":"$b","hmac_sha256":"[redacted HEX]` + first[20:63] + `z"}]}`,
		},
		{
			name: "audit fields give no detections", options: engine.Options{DetectOnly: []string{"email"}},
			in:   `{"redaction_error":"ann@example.com tulip-9042"}`,
			want: `{"redaction_error":"ann@example.com [redacted S]",` + audited("$redaction_error S 1") + `}`,
		},
		{
			name: "nor without annotations", config: never,
			in: `{` + audited("$tulip-9042 S 1") + `}`, want: `{` + audited("$[redacted S] S 1") + `}`,
		},
		{
			name: "nor is a nested field of such a name", config: never, secrets: []string{"PIN=48213377", "O=original"},
			in: `{"m":{"redaction_count":48213377,"redactions_original":1}}`, want: `{"m":{"redaction_count":null,"redactions_[redacted O]":1}}`,
		},
	})
}

func TestMisshapenAuditFields(t *testing.T) {
	table := []bodyCase{
		{name: "a clean record stays as it came", in: `{"redaction_count":"many","log":"token: none"}`},
		{
			name: "it is scanned, under its new name", secrets: []string{"O=original"},
			in:   `{"redactions":"tulip-9042"}`,
			want: `{"redactions_original":"[redacted S]",` + audited("$redactions_[redacted O] S 1") + `}`,
		},
		{
			name: "the new name may be taken, and a field may repeat",
			in:   `{"redaction_count":1,"redaction_count":2,"redaction_count_original":3,"a":"tulip-9042"}`,
			want: `{"redaction_count":2,"redaction_count_original_2":2,"redaction_count_original":3,"a":"[redacted S]","redactions":[{"field":"$a","label":"S","count":1}]}`,
		},
		{name: "always", config: always, in: `{"redaction_count":null}`, want: `{"redaction_count_original":null,"redaction_count":0}`},
		{name: "never", config: never, in: `{"redactions":"tulip-9042"}`, want: `{"redactions":"[redacted S]"}`},
	}
	entry := `{"field":"$a","label":"S","count":1}`
	for _, field := range []string{
		`"redaction_count":-1`, `"redaction_count":1.5`, `"redaction_count":"1"`, `"redaction_error":1`, `"redactions":{}`, `"redactions":[1]`,
		`"redactions":[{"field":"$a","label":"S"}]`, `"redactions":[{"field":"$a","label":1,"count":1}]`, `"redactions":[{"label":"S","count":1}]`,
		`"redactions":[{"field":"$a","label":"S","count":"1"}]`, `"redactions":[{"field":"$a","label":"S","count":1,"x":1}]`,
		`"redactions":[{"field":"$a","field":"$a","label":"S","count":1}]`, `"redactions":[{"field":"$a","label":"S","label":"S","count":1}]`,
		`"redaction_digests":[` + entry + `]`, `"redaction_detections":[` + strings.Repeat(entry+",", 100) + entry + `]`,
	} {
		table = append(table, bodyCase{
			name: field[:min(len(field), 70)], in: `{` + field + `,"a":"tulip-9042"}`,
			want: `{` + strings.Replace(field, `":`, `_original":`, 1) + `,"a":"[redacted S]",` + audited("$a S 1") + `}`,
		})
	}
	checkBodies(t, table)
}

func TestListsStopAtOneHundred(t *testing.T) {
	r := redactor(t, engine.Options{DetectOnly: []string{"email"}})
	list := `[` + strings.Repeat(`"ann@example.com tulip-9042",`, 149) + `"ann@example.com tulip-9042"]`
	full := make([]string, 100)
	for i := range full {
		full[i] = fmt.Sprintf("$old[%d] S 1", i)
	}
	for body, count := range map[string]int64{`{"a":` + list + `}`: 150, `{"a":` + list + `,` + audited(full...) + `}`: 250} {
		out, result := redactBatch(t, digested, r, events(t, body))
		audit := auditOf(t, out)
		assert.Equal(t, count, audit.Count)
		assert.Len(t, audit.Redactions, 100)
		assert.Len(t, audit.Detections, 100)
		assert.Len(t, audit.Digests, 100)
		assert.Equal(t, []record.LabelCount{{Label: "S", Count: 150}}, result.Matches)
	}
}

func TestFieldsAreShortAndHoldNoSecret(t *testing.T) {
	long := strings.Repeat("k", 245)
	for _, c := range []struct{ name, secret, in, want string }{
		{"cut", "", `{"` + long + long + `":["tulip-9042","tulip-9042"]}`, "$" + long + "kkkkkkkkkk"},
		{"not in a character", "", `{"` + long + `€€€€":"tulip-9042"}`, "$['" + long + "€€"},
		{"not in a label", "", `{"` + long + ` tulip-9042":0}`, "$['" + long + " "},
		{"spelled by the cut", "WORD=lion", `{"` + long + `___ lioness":"tulip-9042"}`, "$['" + long + "___ "},
		{"spelled by joining", "JOIN=left']['right", `{"a":{"left":{"right":"tulip-9042"}}}`, "$a['[redacted JOIN]']"},
		{"spelled by an index", "PIN=1234", `{"a":[` + strings.Repeat("0,", 1234) + `"tulip-9042"]}`, "$a[[redacted PIN]]"},
		{"from an earlier stage", "", `{"a":"tulip-9042",` + audited("$"+long+long+" S 1") + `}`, "$" + long + "kkkkkkkkkk"},
	} {
		t.Run(c.name, func(t *testing.T) {
			out, _ := redactBatch(t, digested, redactor(t, engine.Options{}, strings.Fields(c.secret)...), events(t, c.in))
			assert.Equal(t, c.want, auditOf(t, out).Redactions[0].Field)
		})
	}
}
