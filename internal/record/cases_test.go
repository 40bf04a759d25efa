package record_test

import (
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
			var secrets []registry.Secret
			for name, value := range c.Secrets {
				secrets = append(secrets, registry.Secret{Name: name, Value: value})
			}
			r, err := engine.New(secrets, engine.Options{Rules: strings.Split(c.Rules, ",")})
			require.NoError(t, err)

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
