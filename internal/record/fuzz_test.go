package record_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"encoding/json/jsontext"
	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
)

var fuzzBodies = []string{
	`{"log":"a tulip-9042 token=abc123xyz ann@example.com\n","n":48213377,"l":[1.5,null,{"password":["x1y2z3"]}]}`,
	`{"tulip-9042":1,"TULIP-9042":{"[redacted S]":"tulip\u002d9042 \/"},"[redacted S]_2":2,"cvv":123}`,
	`{"a":"tulip-9042",` + audited("$a S 1") + `,"redaction_digests":[` + digestEntry("$a", "x") + `],"redaction_error":[]}`,
	`{"log":"` + keyBegin + `","l":["` + keyBody + `"]}`,
	`{"name":"DB_PASSWORD","value":"demo","args":["--token","x1y2z3","-v"]}`,
	`{"otlp":{"attributes":{"redaction_count":2}},"resource":{}}`,
}

func fuzzRedactor(f *testing.F) *engine.Redactor {
	return redactor(f, engine.Options{DetectOnly: []string{"email"}}, "PIN=48213377", "CVV=123")
}

func fuzzConfig(mode uint8) record.Config {
	config := record.Config{Annotate: record.Annotate(mode % 3), AnnotateIn: record.Place(mode / 3 % 2)}
	if mode/6%2 == 1 {
		config.DigestKey, config.RulesSkipFields = []byte(digestKey), []string{"$l"}
	}
	return config
}

// packedScalars lists a batch's tokens with nothing but msgp. Texts come without their headers.
func packedScalars(t *testing.T, batch []byte) (tokens []string) {
	for len(batch) > 0 {
		var text []byte
		var err error
		before := batch
		switch msgp.NextType(batch) {
		case msgp.MapType:
			_, batch, err = msgp.ReadMapHeaderBytes(batch)
		case msgp.ArrayType:
			_, batch, err = msgp.ReadArrayHeaderBytes(batch)
		case msgp.StrType:
			text, batch, err = msgp.ReadStringZC(batch)
		case msgp.BinType:
			text, batch, err = msgp.ReadBytesZC(batch)
		default:
			batch, err = msgp.Skip(batch)
		}
		require.NoError(t, err)
		if text == nil {
			tokens = append(tokens, "raw "+string(before[:len(before)-len(batch)]))
		} else {
			tokens = append(tokens, "text "+string(text))
		}
	}
	return tokens
}

func jsonScalars(t *testing.T, line string) (tokens []string) {
	decoder := jsontext.NewDecoder(strings.NewReader(line), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for len(tokens) == 0 || decoder.StackDepth() > 0 {
		token, err := decoder.ReadToken()
		require.NoError(t, err)
		if token.Kind() == '"' {
			tokens = append(tokens, "text "+token.String())
		} else {
			tokens = append(tokens, "raw "+token.String())
		}
	}
	return tokens
}

func requireNoMatch(t *testing.T, r *engine.Redactor, tokens []string) {
	for _, token := range tokens {
		if text, isText := strings.CutPrefix(token, "text "); isText {
			_, hits := r.Append(nil, nil, []byte(text), engine.Field{SkipRules: true})
			isDigest := len(text) == 64 && strings.Trim(text, "0123456789abcdef") == ""
			require.True(t, len(hits) == 0 || isDigest, "a secret is left in %q", text)
		}
	}
}

// requireOnlyMatchesChanged checks records without annotations, token by token.
func requireOnlyMatchesChanged(t *testing.T, before, after []string, result record.Result) {
	require.Len(t, after, len(before))
	changed := 0
	for i, token := range after {
		if token != before[i] {
			changed++
			require.True(t, token == "raw \xc0" || token == "raw null" || engine.IndexLabel([]byte(token)) >= 0, "%q became %q", before[i], token)
			if kept, _, _ := strings.Cut(token, "[redacted "); strings.HasPrefix(before[i], "text ") && utf8.ValidString(before[i]) {
				require.True(t, strings.HasPrefix(before[i], strings.TrimRight(kept, "\ufffd")), "%q became %q", before[i], token)
			}
		}
	}
	require.LessOrEqual(t, changed, replacements(result))
	require.Equal(t, changed == 0, result.Out == nil)
}

func replacements(result record.Result) (total int) {
	for _, match := range result.Matches {
		total += match.Count
	}
	return total
}

func requireCounted(t *testing.T, config record.Config, in []byte, lines string, result record.Result) {
	if config.Annotate == record.AnnotateNever || bytes.Contains(in, []byte("redaction")) || bytes.Contains(in, []byte(`\u`)) || bytes.Contains(in, []byte("__internal__")) {
		return
	}
	var counted int64
	for line := range strings.Lines(lines) {
		audit, ok := record.ReadAudit([]byte(line))
		require.True(t, ok, line)
		counted += audit.Count
	}
	require.EqualValues(t, replacements(result), counted)
}

func FuzzBatch(f *testing.F) {
	for i, body := range fuzzBodies {
		f.Add(events(f, body, `{"n":1}`), uint8(i))
		f.Add(join(withMetadata(f, body, dirtyBody), join("\x92\x01"), pack(f, body)), uint8(i+6))
		f.Add(join(group(f, body, events(f, body)[:40]), events(f, body)), uint8(i+2))
	}
	r := fuzzRedactor(f)
	f.Fuzz(func(t *testing.T, batch []byte, mode uint8) {
		config := fuzzConfig(mode)
		out, result := redactBatch(t, config, r, batch)
		require.NotContains(t, string(out), "internal fault; the record's content")
		require.Zero(t, once(walker(t, config), r, "tag", out).Errors, "the output does not decode")
		requireNoMatch(t, r, packedScalars(t, out))

		lines := render(out)
		require.Equal(t, result.Records, strings.Count(lines, "\n"))
		for line := range strings.Lines(lines) {
			require.True(t, json.Valid([]byte(line)) && utf8.ValidString(line), line)
		}
		if !bytes.Contains(batch, []byte("\xff\xff\xff")) { // a marker's count is in no line, or in many
			requireCounted(t, config, batch, lines, result)
		}
		if config.Annotate == record.AnnotateNever && result.Errors == 0 {
			requireOnlyMatchesChanged(t, packedScalars(t, batch), packedScalars(t, out), result)
		}
	})
}

func FuzzJSONLines(f *testing.F) {
	for i, body := range fuzzBodies {
		f.Add(body, uint8(i))
		f.Add(body, uint8(2))
		f.Add(body[:40], uint8(i+6))
	}
	r, wordsOnly := fuzzRedactor(f), redactor(f, engine.Options{})
	f.Fuzz(func(t *testing.T, line string, mode uint8) {
		config := fuzzConfig(mode)
		result := walker(t, config).JSONLines().Redact(r, []byte(line))
		cursor := wordsOnly.NewLineCursor([]byte(line))
		if walker(t, config).JSONLines().PassesOver(wordsOnly, []byte(line), func() bool { return cursor.IsQuiet(0, len(line)) }) {
			require.Nil(t, walker(t, config).JSONLines().Redact(wordsOnly, []byte(line)).Out)
		}
		out := redactLine(t, config, r, line)
		require.NotContains(t, out, "internal fault; the record's content")
		require.True(t, json.Valid([]byte(out)), out)
		if utf8.ValidString(out) && !strings.Contains(strings.ToLower(out), `\ud`) { // or jsontext changes the texts
			requireNoMatch(t, r, jsonScalars(t, out))
		}
		requireCounted(t, config, []byte(line), fmt.Sprintln(strings.ReplaceAll(out, "\n", " ")), result)
		if _, isObject := record.ReadAudit([]byte(line)); isObject && config.Annotate == record.AnnotateNever && result.Errors == 0 {
			requireOnlyMatchesChanged(t, jsonScalars(t, line), jsonScalars(t, out), result)
		}
	})
}
