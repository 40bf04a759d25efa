package record_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/cases"
	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
	"github.com/flb-redact/flb-redact/registry"
)

func TestWorkedCases(t *testing.T) {
	for _, c := range cases.All(t) {
		t.Run(c.Name, func(t *testing.T) {
			r := caseRedactor(t, c.Secrets, c.Rules)
			// Clean neighbours make the walker look ahead, as it does in a real batch.
			neighbour := `{"n":"` + strings.Repeat("~ ", 60) + `"}`
			out, _ := redactBatch(t, record.Config{Annotate: record.AnnotateNever}, r, events(t, neighbour, string(c.In), neighbour))
			assert.Equal(t, render(events(t, neighbour, string(c.Want), neighbour)), render(out))

			out, result := redactBatch(t, record.Config{}, r, events(t, string(c.In)))
			assert.EqualValues(t, c.Count, auditOf(t, out).Count)
			assert.Equal(t, c.Count == 0, result.Out == nil)
		})
	}
}

// Each case runs as one batch, as a batch a record, and as lines of JSON.
func TestShapesAndForms(t *testing.T) {
	for _, c := range append(cases.Shapes(t), cases.Forms(t)...) {
		t.Run(c.Name, func(t *testing.T) {
			r := caseRedactor(t, c.Secrets, c.Rules)
			w, lines := walker(t, never), walker(t, never).JSONLines()
			var batch, apart []byte
			var asLines []json.RawMessage
			for _, body := range c.In {
				event := events(t, string(body))
				batch = append(batch, event...)
				if out := once(w, r, "tag", event).Out; out != nil {
					event = out
				}
				apart = append(apart, event...)
				if out := lines.Redact(r, body).Out; out != nil {
					body = bytes.Clone(out)
				}
				asLines = append(asLines, body)
			}
			c.Check(t, asLines)

			together, _ := redactBatch(t, never, r, batch)
			assert.Equal(t, render(together), render(apart))
			var bodies []json.RawMessage
			for line := range strings.Lines(render(together)) {
				bodies = append(bodies, json.RawMessage("{"+strings.TrimPrefix(line, dated)))
			}
			c.Check(t, bodies)
		})
	}
}

func caseRedactor(t *testing.T, named map[string]string, rules string) *engine.Redactor {
	var secrets []registry.Secret
	for name, value := range named {
		secrets = append(secrets, registry.Secret{Name: name, Value: value})
	}
	r, err := engine.New(secrets, engine.Options{Rules: strings.Split(rules, ",")})
	require.NoError(t, err)
	return r
}
