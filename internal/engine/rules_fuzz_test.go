package engine_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/flb-redact/flb-redact/internal/cases"
	"github.com/flb-redact/flb-redact/internal/engine"
)

var everyRule = engine.Options{
	Rules: []string{"identity"},
	RuleFiles: []engine.RuleFile{{Name: "greedy.toml", Content: []byte(`
		[[rules]]
		id = "badge"
		regex = '''badge=(\S+)'''`)}},
}

func ruleExamples(tb testing.TB) (examples []string) {
	for _, example := range cases.Examples(tb, "*") {
		examples = append(examples, cases.Unmark(example))
	}
	return examples
}

// checkRules holds the rules to this: hits lie in the output, a second pass changes nothing,
// no short text is too costly, and JSON stays JSON with as many elements.
func checkRules(t require.TestingT, r *engine.Redactor, text string) {
	out, _ := checked(t, r, text)
	require.True(t, strings.Contains(text, "too-costly") || !strings.Contains(out, "too-costly"), "%q", text)
	if json.Valid([]byte(text)) && strings.ContainsAny(text, `{["`) { // a number alone is a line of text
		require.True(t, json.Valid([]byte(out)), "%s\nfrom %s", out, text)
	}

	wrapped, err := json.Marshal([]string{text, "x", text})
	require.NoError(t, err)
	out, _ = checked(t, r, string(wrapped))
	var elements []string
	require.NoError(t, json.Unmarshal([]byte(out), &elements), "%s\nfrom %s", out, wrapped)
	require.Len(t, elements, 3, "%s\nfrom %s", out, wrapped)
}

func FuzzRules(f *testing.F) {
	for _, example := range ruleExamples(f) {
		f.Add(example)
	}
	r := mustNew(f, named{"S": "red fox77"}, everyRule)
	f.Fuzz(func(t *testing.T, text string) { checkRules(t, r, text[:min(len(text), 1<<10)]) })
}

func TestRulesOnExamplesCutAnywhere(t *testing.T) {
	heavy(t)
	r := mustNew(t, nil, everyRule)
	for _, example := range ruleExamples(t) {
		for at := range len(example) {
			checked(t, r, example[:at])
			checked(t, r, example[at:])
		}
	}
}

func TestRulesOnSplicedExamples(t *testing.T) {
	r, examples := mustNew(t, named{"S": "red fox77"}, everyRule), ruleExamples(t)
	glue := []string{"", "", `"`, `'`, `\`, `\"`, "%22", "\n", " ", "red fox77", "[redacted S]", "\x1b[0m", "badge=", "=", ":", "[", "&#34;"}
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 50 {
			var text string
			for range 1 + random.IntN(4) {
				example := examples[random.IntN(len(examples))]
				piece := example[:random.IntN(len(example)+1)]
				if random.IntN(3) == 0 {
					piece = example[len(piece):]
				}
				text += piece + glue[random.IntN(len(glue))]
			}
			checkRules(t, r, text)
		}
	})
}
