package record_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
)

// In two parts, so that secret scanners do not take this file for a key.
const (
	keyBegin = "-----BEGIN PRIVATE" + " KEY-----"
	keyBody  = "q7Rk2LmZx9Vb4NcT1yHs8WdE5uJo3PaG6fKi0XrQ7tYv2BnM9zLw4CeS1hDj8UgA"
	keyEnd   = "-----END PRIVATE" + " KEY-----"
)

var keyClock int

// keyLines gives each record a time of its own, as a log has: a batch that comes twice is a replay.
func keyLines(tb testing.TB, field string, lines ...string) (batch []byte) {
	tb.Helper()
	for _, line := range lines {
		keyClock++
		batch = append(batch, events(tb, fmt.Sprintf(`{"stream":"stdout",%q:%q,"time":"10:00:%d"}`, field, line, keyClock))...)
	}
	return batch
}

func TestKeyOverSeveralRecords(t *testing.T) {
	w, r := walker(t, never), redactor(t, engine.Options{})
	redacts := func(tag, field string) bool { return once(w, r, tag, keyLines(t, field, keyBody)).Redacted == 1 }

	after := keyLines(t, "log", keyBody)
	out, result := redactBatch(t, never, r, append(keyLines(t, "log", keyBegin, keyBody, keyBody, keyEnd), after...))
	assert.Equal(t, 2, result.Redacted)
	assert.True(t, bytes.HasSuffix(out, after))
	assert.Equal(t, 5, bytes.Count(out, []byte("stdout")))

	assert.False(t, redacts("a", "log"))
	once(w, r, "a", keyLines(t, "log", keyBegin))
	assert.False(t, redacts("b", "log"), "another tag")
	assert.False(t, redacts("a", "message"), "another field")
	assert.True(t, redacts("a", "log"))
	assert.True(t, redacts("a", "log"))
	once(w, r, "a", keyLines(t, "log", keyEnd))
	assert.False(t, redacts("a", "log"))
}

func TestNothingInTheMiddleOfAKeyLetsALineThrough(t *testing.T) {
	const last = "Zr8Kq2Vn5Xw1Bt7Lm4Hc9Q=="
	r := redactor(t, engine.Options{})
	for name, middle := range map[string][]string{
		"another key":   {keyBegin, keyBody, last, keyEnd},
		"a certificate": {"-----BEGIN CERTIFICATE-----", keyBody, "-----END CERTIFICATE-----"},
		"other lines":   slices.Repeat([]string{"GET /srv/Shop/src/main/java/com/example/shop/orders/OrderServiceImplementation 200 DONE"}, 20_000),
	} {
		out, _ := redactBatch(t, never, r, keyLines(t, "log", slices.Concat([]string{keyBegin, keyBody}, middle, []string{keyBody, last, keyEnd})...))
		assert.NotContains(t, string(out), keyBody, name)
		assert.NotContains(t, string(out), last, name)
		assert.Equal(t, name == "other lines", bytes.Count(out, []byte("Implementation 200 DONE")) == len(middle), name)
	}
}

func TestAReplayedBatchGivesWhatItGaveBefore(t *testing.T) {
	w, r := walker(t, never), redactor(t, engine.Options{})
	batches := [][]byte{
		keyLines(t, "log", keyBegin, keyBody), keyLines(t, "log", keyBody), keyLines(t, "log", keyBody, keyEnd, keyBody, "- name: DB_PASSWORD"),
		keyLines(t, "log", "  value: demo", keyBegin),
	}
	var first [][]byte
	for _, batch := range batches {
		first = append(first, once(w, r, "a", batch).Out)
		require.NotNil(t, first[len(first)-1])
	}
	heir := walker(t, never)
	heir.Streams().Adopt(w.Streams())
	for _, w := range []*record.Walker{w, heir} {
		for _, i := range []int{2, 3, 1, 2} {
			assert.Equal(t, render(first[i]), render(once(w, r, "a", batches[i]).Out))
		}
		assert.Equal(t, 1, once(w, r, "a", keyLines(t, "log", keyBody)).Redacted, "a replayed END closes no later key")
	}
}

func TestAQuotedFirstLineCostsNoOtherText(t *testing.T) {
	r := redactor(t, engine.Options{})
	for _, quoting := range []string{`expected "` + keyBegin + `"`, "no " + keyBegin + " line in key.pem", keyBegin} {
		batch := keyLines(t, "log", quoting, "INFO", "Init", "done=", "aB3d", "sum h1:q7Rk2LmZx9Vb4NcT1yHs8WdE5uJo3PaG6fKi0XrQ7tY=",
			"/home/travis/build/Example/shop/src/main/java/com/example/OrderService", "at /var/lib/Docker/overlay2/"+keyBody[:40]+"/merged")
		_, result := redactBatch(t, never, r, batch)
		assert.Zero(t, result.Redacted, quoting)
	}
}

func TestOpenKeysDoNotMix(t *testing.T) {
	w, r := walker(t, never), redactor(t, engine.Options{})
	next := fmt.Sprintf(`"other":%q`, keyBody)
	assert.Contains(t, render(once(w, r, "a", events(t, fmt.Sprintf(`{"a":%q,"s":"tulip-9042",%s}`, keyBegin, next))).Out), next)
	assert.Contains(t, redactLine(t, never, r, fmt.Sprintf(`{"a":%q,"b":"%s\n"}`, keyBegin, keyBody)), keyBody)
	once(w, r, "b", keyLines(t, "b", keyBegin))
	assert.Equal(t, 1, once(w, r, "a", keyLines(t, "a", keyBody)).Redacted)
}

func TestKeyAsAnArrayOfLines(t *testing.T) {
	line := fmt.Sprintf(`{"lines":[%q,%q,%q,%q]}`, keyBegin, keyBody, keyBody, keyEnd)
	assert.NotContains(t, redactLine(t, never, redactor(t, engine.Options{}), line), keyBody)
}

func TestKeyOverSeveralLinesOfJSON(t *testing.T) {
	lines, r := walker(t, never).JSONLines(), redactor(t, engine.Options{})
	lines.Redact(r, fmt.Appendf(nil, `{"log":"%s\n"}`, keyBegin))
	for _, layout := range []string{`{"log":"%s\n"}`, `{"log":"%s"}`, `%s`} {
		assert.Equal(t, 1, lines.Redact(r, fmt.Appendf(nil, layout, keyBody)).Redacted, layout)
	}
}

func TestOpenKeysAreBounded(t *testing.T) {
	r := redactor(t, engine.Options{})
	body := func(field string) []byte { return keyLines(t, field, keyBody) }

	t.Run("tags", func(t *testing.T) {
		w, begin := walker(t, never), keyLines(t, "log", keyBegin)
		for tag := range 1025 {
			once(w, r, fmt.Sprint(tag), begin)
		}
		assert.Zero(t, once(w, r, "0", body("log")).Redacted)
		assert.Equal(t, 1, once(w, r, "1", body("log")).Redacted)
	})
	t.Run("fields", func(t *testing.T) {
		w := walker(t, never)
		for field := range 33 {
			once(w, r, "tag", keyLines(t, fmt.Sprint("f", field), keyBegin))
		}
		assert.Zero(t, once(w, r, "tag", body("f0")).Redacted)
		assert.Equal(t, 1, once(w, r, "tag", body("f1")).Redacted)
	})
}
