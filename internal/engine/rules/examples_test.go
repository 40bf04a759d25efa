package rules

import (
	"encoding/json"
	"html"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/cases"
)

func inJSON(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]string{"a": text, "b": "x"})
	return strings.TrimSpace(out.String())
}

var wrappers = map[string]func(string) string{
	"as it is":     func(text string) string { return text },
	"in JSON":      inJSON,
	"in JSON 2x":   func(text string) string { return inJSON(inJSON(text)) },
	"in Go's JSON": func(text string) string { out, _ := json.Marshal([]string{text, "x"}); return string(out) },
	"in a query": func(text string) string {
		escaped := strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
		return "/?q=" + strings.NewReplacer("%C2%AB", "«", "%C2%BB", "»").Replace(escaped) + "&n=1"
	},
	"in HTML":       html.EscapeString,
	"between lines": func(text string) string { return "started\n" + text + "\nstopped" },
}

// checkExample takes a text with «» round each value of the rule, and replays it inside each kind of escape.
func checkExample(t *testing.T, set *Set, id, example string) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(wrappers)) {
		want := wrappers[name](example)
		got, ids := mark(set, inputFor(set, unmark(want)))
		if got != want {
			t.Errorf("%s, %s:\nwant %s\n got %s", id, name, want, got)
			return
		}
		if want != unmark(want) {
			assert.Equal(t, []string{id}, ids, want)
		}
	}
}

func TestExamples(t *testing.T) {
	for _, rule := range builtins[noRule+1 : firstVendor] {
		t.Run(rule.ID, func(t *testing.T) {
			set, err := Select(Config{Rules: []string{strings.Replace(rule.Pack, fromOptions, "", 1), rule.ID}, SensitiveKeys: []string{"unlock_word"}})
			require.NoError(t, err)
			matching, others := 0, 0
			for _, example := range cases.Examples(t, rule.ID) {
				if strings.Contains(example, "«") {
					matching++
				} else {
					others++
				}
				checkExample(t, set, rule.ID, example)
			}
			assert.Positive(t, matching)
			assert.Positive(t, others)
		})
	}
}

func TestOnlyAnUnmistakableTokenMatchesInsideAWord(t *testing.T) {
	set := mustSelect(t)
	checkExample(t, set, "github-token", fill("x«ghp_{a36}»"))
	checkExample(t, set, "telegram-bot-token", fill("/bot«{d10}:AA{a33}»/send"))
	for _, text := range []string{"xAKIA{u16}", "AKIA{u17}", "task_live_{a24}", "xpul-{h40}", "desk-proj-{a60}"} {
		checkExample(t, set, "", fill(text))
	}
}

func TestACommandEndsWithItsLine(t *testing.T) {
	for _, text := range []string{"mysql a\nls -pdemo", `{"script":"mysql a\nls -pdemo"}`} {
		set := mustSelect(t)
		got, _ := mark(set, inputFor(set, text))
		assert.Equal(t, text, got)
	}
}

func TestLongValues(t *testing.T) {
	for _, example := range []string{`password="«{a9000} b»" ok`, "password=«{a9000}» ok"} {
		checkExample(t, mustSelect(t), "assignment", fill(example))
	}
}

func TestVendorExamples(t *testing.T) {
	require.GreaterOrEqual(t, len(vendors), 100)
	set := mustSelect(t)
	for _, v := range vendors {
		context, token, ok := strings.Cut(fill(v.example), "^")
		if !ok {
			context, token = "", context
		}
		for _, around := range []string{"%", "saw % today", "saw (%).", "a=%&b=1"} {
			checkExample(t, set, v.id, strings.Replace(around, "%", context+"«"+token+"»", 1))
		}
		checkExample(t, set, v.id, "saw "+fill(v.nearMiss)+" today")
	}
}
