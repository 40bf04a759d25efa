package record_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"testing"

	"encoding/json/jsontext"
	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
	"github.com/flb-redact/flb-redact/registry"
)

const (
	tulip     = "tulip-9042"
	digestKey = "a key of thirty-two bytes or more"
	// eventTime is 1700000000.000000005.
	eventTime = "\xd7\x00\x65\x53\xf1\x00\x00\x00\x00\x05"
	dated     = `{"date":1700000000.000000005,`
)

// redactor has the default rules, the secret S, and more secrets written NAME=value.
func redactor(tb testing.TB, options engine.Options, more ...string) *engine.Redactor {
	tb.Helper()
	secrets := []registry.Secret{{Name: "S", Value: tulip}}
	for _, pair := range more {
		name, value, _ := strings.Cut(pair, "=")
		secrets = append(secrets, registry.Secret{Name: name, Value: value})
	}
	r, err := engine.New(secrets, options)
	require.NoError(tb, err)
	return r
}

func walker(tb testing.TB, config record.Config) *record.Walker {
	tb.Helper()
	w, err := record.NewWalker(config)
	require.NoError(tb, err)
	return w
}

// pack turns JSON into MessagePack, keeping order and repeated keys.
func pack(tb testing.TB, text string) []byte {
	tb.Helper()
	return packNext(tb, jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true)))
}

func packNext(tb testing.TB, decoder *jsontext.Decoder) []byte {
	t, err := decoder.ReadToken()
	require.NoError(tb, err)
	switch kind := t.Kind(); kind {
	case '{', '[':
		var children []byte
		var count uint32
		for ; decoder.PeekKind() != '}' && decoder.PeekKind() != ']'; count++ {
			children = append(children, packNext(tb, decoder)...)
		}
		_, err = decoder.ReadToken()
		require.NoError(tb, err)
		if kind == '{' {
			return append(msgp.AppendMapHeader(nil, count/2), children...)
		}
		return append(msgp.AppendArrayHeader(nil, count), children...)
	case '"':
		return str(t.String())
	case '0':
		if whole, err := strconv.ParseInt(t.String(), 10, 64); err == nil {
			return msgp.AppendInt64(nil, whole)
		}
		f, err := strconv.ParseFloat(t.String(), 64)
		require.NoError(tb, err)
		return msgp.AppendFloat64(nil, f)
	case 'n':
		return msgp.AppendNil(nil)
	default:
		return msgp.AppendBool(nil, t.Bool())
	}
}

func str(text string) []byte { return msgp.AppendString(nil, text) }

// join concatenates raw bytes, given as strings or slices.
func join[T string | []byte](parts ...T) (all []byte) {
	for _, part := range parts {
		all = append(all, part...)
	}
	return all
}

func rawEvent(body ...[]byte) []byte { return join(join("\x92\x92", eventTime, "\x80"), join(body...)) }

func events(tb testing.TB, bodies ...string) (batch []byte) {
	tb.Helper()
	for _, body := range bodies {
		batch = append(batch, rawEvent(pack(tb, body))...)
	}
	return batch
}

func withMetadata(tb testing.TB, metadata, body string) []byte {
	tb.Helper()
	return join(join("\x92\x92", eventTime), pack(tb, metadata), pack(tb, body))
}

func group(tb testing.TB, attributes string, inside []byte) []byte {
	tb.Helper()
	return join(join("\x92\x92\xd7\x00\xff\xff\xff\xff\x00\x00\x00\x00"), pack(tb, `{"schema":"otlp"}`), pack(tb, attributes),
		inside, join("\x92\x92\xd7\x00\xff\xff\xff\xfe\x00\x00\x00\x00\x80\x80"))
}

// once returns a result that outlives the call.
func once(w *record.Walker, r *engine.Redactor, tag string, batch []byte) (result record.Result) {
	w.Batch(r, []byte(tag), batch, func(got record.Result) {
		result = got
		result.Out, result.Matches = bytes.Clone(got.Out), slices.Clone(got.Matches)
		result.Detections = slices.Clone(got.Detections)
	})
	return result
}

// redactBatch returns the batch as it goes on, and checks that a second pass would leave it so.
func redactBatch(tb testing.TB, config record.Config, r *engine.Redactor, batch []byte) ([]byte, record.Result) {
	tb.Helper()
	result := once(walker(tb, config), r, "tag", batch)
	if result.Out != nil {
		batch = result.Out
	}
	again := once(walker(tb, config), r, "tag", batch)
	if again.Out != nil {
		require.Failf(tb, "a second pass changed the batch", "from %s\nto   %s", render(batch), render(again.Out))
	}
	require.Equal(tb, result.Records, again.Records)
	return batch, result
}

// redactLine is redactBatch for a line of JSON.
func redactLine(tb testing.TB, config record.Config, r *engine.Redactor, line string) string {
	tb.Helper()
	if out := walker(tb, config).JSONLines().Redact(r, []byte(line)).Out; out != nil {
		line = string(out)
	}
	require.Empty(tb, string(walker(tb, config).JSONLines().Redact(r, []byte(line)).Out), "a second pass changed %s", line)
	return line
}

func render(batch []byte) string { return string(record.AppendJSONLines(nil, batch)) }

// auditOf reads the audit fields of a batch of one record.
func auditOf(tb testing.TB, batch []byte) record.Audit {
	tb.Helper()
	audit, ok := record.ReadAudit(record.AppendJSONLines(nil, batch))
	require.True(tb, ok)
	return audit
}

func digest(original string) string {
	mac := hmac.New(sha256.New, []byte(digestKey))
	mac.Write([]byte(original))
	return hex.EncodeToString(mac.Sum(nil))
}

// audited is the audit fields for entries written "field label count", split at the last two spaces.
func audited(entries ...string) string {
	total := 0
	for i, e := range entries {
		words := strings.Split(e, " ")
		last := len(words) - 1
		count, _ := strconv.Atoi(words[last])
		total += count
		entries[i] = `{"field":"` + strings.Join(words[:last-1], " ") + `","label":"` + words[last-1] + `","count":` + words[last] + `}`
	}
	return `"redaction_count":` + strconv.Itoa(total) + `,"redactions":[` + strings.Join(entries, ",") + `]`
}
