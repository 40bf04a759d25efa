package record_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
)

func TestJSONKeepsItsSpelling(t *testing.T) {
	r := redactor(t, engine.Options{}, "RAW=bin\xff\xfeary", "EMOJI=smile😀now", "HALF=\xa9-second")
	for _, c := range []struct{ in, want string }{
		{` { "a" : 1.50E+2 , "b":[ -0, 123456789012345678901234567890 ],"c" :"tulip-9042"	} `, ` { "a" : 1.50E+2 , "b":[ -0, 123456789012345678901234567890 ],"c" :"[redacted S]"	} `},
		{`{"a":"\u00E9\/\ud800 tulip-9042 \u003c\\ tulip\u002d9042 \uD83D\uDE00\\"}`, `{"a":"\u00E9\/\ud800 [redacted S] \u003c\\ [redacted S] \uD83D\uDE00\\"}`},
		{`{"\u0074ulip-9042\/":"\"}"}`, `{"[redacted S]\/":"\"}"}`},
		{`{"p\u0061ssword":"demo123"}`, `{"p\u0061ssword":"[redacted rule:assignment]"}`},
		{"{\"a\":\"\xc0 bin\xff\xfeary\\n\"}", "{\"a\":\"\xc0 [redacted RAW]\\n\"}"},
		{`{"a":"bin\udcff\udcfeary smile\ud83d\ude00now"}`, `{"a":"[redacted RAW] [redacted EMOJI]"}`},
		{`{"a":"\u00e9-second\t"}`, `{"a":"[redacted HALF]\t"}`},
		// Three levels of escapes inside JSON's own.
		{`{"a":"tulip\u002525252d9042"}`, `{"a":"[redacted S]"}`},
	} {
		assert.Equal(t, c.want, redactLine(t, never, r, c.in))
	}
}

func TestJSONAuditFieldsFitIn(t *testing.T) {
	r := redactor(t, engine.Options{})
	assert.Equal(t, `{ "redaction_count":0} `, redactLine(t, always, r, `{ } `))
	assert.Equal(t, `{"a":"[redacted S]",`+audited("$a S 1")+`}`, redactLine(t, record.Config{AnnotateIn: record.InMetadata}, r, `{"a":"tulip-9042"}`))
	assert.Equal(t, `{"\u0072edaction_count": 3}`, redactLine(t, always, r, `{"\u0072edaction_count": 3}`))
}

func TestOtherLinesBecomeRecords(t *testing.T) {
	r := redactor(t, engine.Options{})
	for in, want := range map[string]string{
		"":                     `{"log":""}`,
		"a \"b\"\t\x1b\xff\\":  "{\"log\":\"a \\\"b\\\"\\t\\u001b\xff\\\\\"}",
		`["tulip-9042"]`:       `{"log":"[\"[redacted S]\"]",` + audited("$log S 1") + `}`,
		`{"token":"abc123xyz"`: `{"log":"{\"token\":\"[redacted rule:assignment]\"",` + audited("$log rule:assignment 1") + `}`,
		`{} tulip-9042`:        `{"log":"{} [redacted S]",` + audited("$log S 1") + `}`,
	} {
		assert.Equal(t, want, redactLine(t, record.Config{}, r, in))
	}
}
