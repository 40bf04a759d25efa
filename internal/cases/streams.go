package cases

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	//go:embed shapes.jsonl
	shapeCases []byte
	//go:embed forms.jsonl
	formCases []byte
)

// StreamCase is the records of one stream, and what must and must not be left of them.
// With neither Gone nor Kept, nothing may change.
type StreamCase struct {
	Name    string            `json:"name"`
	Secrets map[string]string `json:"secrets"`
	Rules   string            `json:"rules"` // the option's value
	In      []json.RawMessage `json:"in"`
	Gone    []string          `json:"gone"`
	Kept    []string          `json:"kept"`
	// asText is set if each record of In holds one of the case's as JSON text.
	asText bool
}

// Shapes returns the cases for rules. Each comes twice: as it is, and with its records as JSON text in a field.
func Shapes(tb testing.TB) []StreamCase { return streamCases(tb, shapeCases) }

// Forms is Shapes for the forms of registered secrets.
func Forms(tb testing.TB) []StreamCase { return streamCases(tb, formCases) }

func streamCases(tb testing.TB, lines []byte) (all []StreamCase) {
	tb.Helper()
	for line := range bytes.Lines(lines) {
		var c StreamCase
		require.NoError(tb, json.Unmarshal(line, &c))
		wrapped := c
		wrapped.Name, wrapped.In, wrapped.asText = c.Name+", as text", nil, true
		for i, record := range c.In {
			c.In[i] = compact(tb, record)
			field, err := json.Marshal(map[string]string{"log": string(c.In[i])})
			require.NoError(tb, err)
			wrapped.In = append(wrapped.In, field)
		}
		all = append(all, c, wrapped)
	}
	return all
}

var label = regexp.MustCompile(`\[redacted [^\]]*\]`)

// Check takes the records' bodies as they came out, as JSON without audit fields.
func (c StreamCase) Check(tb testing.TB, out []json.RawMessage) {
	tb.Helper()
	require.Len(tb, out, len(c.In), c.Name)
	got := c.textOf(tb, out)
	if len(c.Gone)+len(c.Kept) == 0 {
		assert.Equal(tb, c.textOf(tb, c.In), got, c.Name)
	}
	for _, kept := range c.Kept {
		assert.Contains(tb, got, kept, c.Name)
	}
	const telling = 6
	outside := label.ReplaceAllString(got, "\xff")
	for _, gone := range c.Gone {
		for at := 0; at+telling <= len(gone); at++ {
			if !assert.NotContains(tb, outside, gone[at:at+telling], c.Name) {
				break
			}
		}
	}
}

// textOf reads a record that has only log as that text, and any other as compact JSON.
func (c StreamCase) textOf(tb testing.TB, records []json.RawMessage) string {
	var texts []string
	for _, record := range records {
		text, isLog := onlyLog(record)
		if c.asText {
			require.True(tb, isLog && json.Valid([]byte(text)), "%s: %s", c.Name, record)
			record = json.RawMessage(text)
			text, isLog = onlyLog(record)
		}
		if !isLog {
			text = string(compact(tb, record))
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "\n")
}

func onlyLog(record json.RawMessage) (string, bool) {
	var fields map[string]string
	err := json.Unmarshal(record, &fields)
	text, ok := fields["log"]
	return text, err == nil && ok && len(fields) == 1
}

func compact(tb testing.TB, record json.RawMessage) json.RawMessage {
	var out bytes.Buffer
	require.NoError(tb, json.Compact(&out, record))
	return out.Bytes()
}
