package record_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flb-redact/flb-redact/internal/engine"
)

// In two parts, so that secret scanners do not take this file for a key.
const (
	keyBegin = "-----BEGIN PRIVATE" + " KEY-----"
	keyBody  = "q7Rk2LmZx9Vb4NcT1yHs8WdE5uJo3PaG6fKi0XrQ7tYv2BnM9zLw4CeS1hDj8UgA"
	keyEnd   = "-----END PRIVATE" + " KEY-----"
)

func keyLines(tb testing.TB, field string, lines ...string) (batch []byte) {
	tb.Helper()
	for _, line := range lines {
		batch = append(batch, events(tb, fmt.Sprintf(`{"stream":"stdout",%q:%q,"time":"2024-05-01 10:00"}`, field, line))...)
	}
	return batch
}

func TestKeyOverSeveralRecords(t *testing.T) {
	w, r := walker(t, never), redactor(t, engine.Options{})
	redacts := func(tag, field string) bool { return once(w, r, tag, keyLines(t, field, keyBody)).Redacted == 1 }

	out, _ := redactBatch(t, never, r, keyLines(t, "log", keyBegin, keyBody, keyBody, keyEnd, "after"))
	assert.NotContains(t, string(out), keyBody)
	assert.True(t, bytes.HasSuffix(out, keyLines(t, "log", "after")))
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
	t.Run("records without the field", func(t *testing.T) {
		w, others := walker(t, never), bytes.Repeat(events(t, `{}`), 60_000)
		once(w, r, "tag", keyLines(t, "log", keyBegin))
		for range 2 {
			once(w, r, "tag", others)
			assert.Equal(t, 1, once(w, r, "tag", body("log")).Redacted)
		}
		once(w, r, "tag", join(others, others))
		assert.Zero(t, once(w, r, "tag", body("log")).Redacted)
	})
}
