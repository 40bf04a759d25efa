package engine_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/cases"
	"github.com/flb-redact/flb-redact/internal/engine"
)

// Cases whose record is more than one line of log run through the record walker's tests.
func TestCases(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, c := range cases.All(t) {
			var in, want named
			if json.Unmarshal(c.In, &in) != nil || len(in) != 1 || in["log"] == "" {
				continue
			}
			require.NoError(t, json.Unmarshal(c.Want, &want))
			t.Run(c.Name, func(t *testing.T) {
				got, hits := checked(t, mustNew(t, c.Secrets, engine.Options{Rules: []string{c.Rules}}), in["log"])
				require.Equal(t, want["log"], got)
				require.Len(t, hits, c.Count)
			})
		}
	})
}
