package gitleaks

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/work"
)

// reference is a rule as it is written, run by package regexp alone, beside the rule with all its short cuts.
type reference struct {
	config  *ruleConfig
	rule    *Rule
	regexes map[string]*regexp.Regexp
}

func referencesOf(t require.TestingT, content string) (all []reference) {
	l := loader{byID: map[string]*ruleConfig{}}
	require.NoError(t, l.add(files(content)[0]))
	rules, err := l.compile()
	require.NoError(t, err)
	regexes := map[string]*regexp.Regexp{}
	for _, rule := range rules {
		all = append(all, reference{l.byID[rule.ID], rule, regexes})
	}
	return all
}

func (r reference) regex(expr string) *regexp.Regexp {
	if r.regexes[expr] == nil {
		r.regexes[expr] = regexp.MustCompile(expr)
	}
	return r.regexes[expr]
}

func (r reference) find(text []byte) (secrets []Span) {
	s := Scratch{text: text}
	for _, groups := range r.regex(r.config.Regex).FindAllSubmatchIndex(text, -1) {
		match, secret := s.trimmed(groups[0], groups[1]), s.secretOf(r.rule, groups, 0)
		if secret.Start >= secret.End || r.config.Entropy != 0 && entropy(text[secret.Start:secret.End]) <= r.config.Entropy {
			continue
		}
		excuses := func(list allowlistConfig) bool {
			target := map[string]Span{"": secret, "secret": secret, "match": match, "line": s.linesOf(match)}[list.RegexTarget]
			byRegex := slices.ContainsFunc(list.Regexes, func(expr string) bool { return r.regex(expr).Match(text[target.Start:target.End]) })
			byWord := slices.ContainsFunc(list.StopWords, func(word string) bool {
				return bytes.Contains(bytes.ToLower(text[secret.Start:secret.End]), []byte(strings.ToLower(word)))
			})
			if strings.EqualFold(list.Condition, "and") {
				return !list.namesFiles() && (byRegex || len(list.Regexes) == 0) && (byWord || len(list.StopWords) == 0)
			}
			return byRegex || byWord
		}
		if !slices.ContainsFunc(r.config.Allowlists, excuses) {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}

// check holds the rule to the reference, both on the whole text and from the keywords that may start a match.
// It returns how many secrets there are.
func (r reference) check(t require.TestingT, text []byte) int {
	var places []int
	prompted, folded := len(r.rule.Keywords) == 0, ascii.AppendFold(nil, text)
	for _, keyword := range r.rule.Keywords {
		for at := 0; bytes.Contains(folded[at:], []byte(keyword)); at++ {
			at += bytes.Index(folded[at:], []byte(keyword))
			if prompted = true; r.rule.MayMatchAt(keyword, text[at+len(keyword):], new(ascii.Set), false) {
				places = append(places, at)
			}
		}
	}
	if !prompted {
		return 0
	}
	slices.Sort(places)
	want := r.find(text)
	require.True(t, len(want) == 0 || len(places) > 0 || len(r.rule.Keywords) == 0, "no keyword wakes %s in %q", r.config.Regex, text)
	for _, keywords := range [][]int{nil, places} {
		var s Scratch
		budget := work.For(1 << 30)
		s.Reset(text, &budget)
		require.Equal(t, want, append([]Span(nil), s.Find(r.rule, keywords)...), "%s in %q, from %v", r.config.Regex, text, keywords)
	}
	return len(want)
}

func joined(pieces []string, least, most int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), least, most), func(some []string) string { return strings.Join(some, "") })
}

func TestShortCutsFindWhatTheExpressionDoes(t *testing.T) {
	pieces := []string{`ab`, `(?:ab|ac)`, `(?i:AB)`, `[Aa]c`, `([a-c]{3})`, `[a-cé]{2,4}`, `\b`, `\B`, `^`, `$`, `(?m:^)`, `(?m:$)`, `=`, `c*`, `\w{0,3}?`,
		`(=|[bc]{2})`, `(\d+)`, `(?:ab)?`, `é`, `(?i:É)`, `[^ ]`, `.*?`, `(?:\s|$)`, `|`}
	words := []string{"ab", "AB", "ac", "c", "=", " ", "1", "é", "É", "\n", "\xff", "\xc3", "ab=1", "ccc", strings.Repeat("-", 40), strings.Repeat("c", shortWindow)}
	found := 0
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			content := rule("a", joined([]string{`\w{0,3}?`, `[^=]{0,9}?`, `\w{0,3}`}, 0, 1).Draw(t, "lead")+joined(pieces, 1, 5).Draw(t, "expr"),
				rapid.SampledFrom([]string{"", "keywords = ['ab']", "keywords = ['ab', 'ac', 'b=']", "keywords = ['c']"}).Draw(t, "keywords"))
			if rapid.Bool().Draw(t, "has an allowlist") {
				content += fmt.Sprintf("[rules.allowlist]\nregexTarget = %q\nregexes = ['^c', '%s']\nstopwords = ['b1', 'CA', 'cab', 'c=']",
					rapid.SampledFrom([]string{"secret", "match", "line"}).Draw(t, "target"), joined(pieces, 1, 3).Draw(t, "allowed"))
			}
			r := referencesOf(t, content)[0]
			for range 10 {
				found += r.check(t, []byte(joined(words, 0, 20).Draw(t, "text")))
			}
		}
	})
	assert.Greater(t, found, 500)
}

func TestMostKeywordsWakeNoRule(t *testing.T) {
	r := referencesOf(t, rule("a", `(?i)[\w.]{0,50}?(?:key|api)\w{0,9}=(\d{3})(?: |$)`, "keywords = ['key', 'api']"))[0].rule
	backslash := ascii.Of(`\`)
	for rest, want := range map[string]bool{"": false, "board ": false, "s=12": false, "=1234": false, `s \`: false, "=123": true, "_id=123 x": true, `=1\x323`: true} {
		assert.Equal(t, want, r.MayMatchAt("key", []byte(rest), backslash, false), rest)
	}
	assert.True(t, r.MayMatchAt("key", []byte("=1234"), backslash, true), "the text may end after the third digit")

	apart := referencesOf(t, rule("a", `\d{9}`, "keywords = ['key']"))[0].rule
	assert.True(t, apart.MayMatchAt("key", nil, backslash, false), "the match may be anywhere else")
}

func TestASecondReadingIsSearchedOnlyWhereItDiffers(t *testing.T) {
	for _, c := range []struct {
		allowlist, tried, text string
		want                   int
	}{
		{"regexTarget = 'match'", "a b_k=1 ", "x b_k=1 ", 0},
		{"regexTarget = 'match'", "a b_k=1 ", "a c_k=1 ", 1},
		{"regexTarget = 'line'", "b_ x k=1 ", "c_ x k=1 ", 1},
	} {
		r := referencesOf(t, rule("a", `\w{0,9}?k=(\d)`, "[rules.allowlist]\nregexes = ['b_']", c.allowlist))[0].rule
		var first, second Scratch
		budget := work.For(0)
		first.Reset([]byte(c.tried), &budget)
		second.Reset([]byte(c.text), &budget)
		require.Empty(t, first.Find(r, nil))
		before := budget
		assert.Len(t, second.FindAfter(&first, r, nil), c.want, c.text)
		assert.Equal(t, c.want == 0, budget == before, "an allowlist's work is paid for")
	}
}

// GITLEAKS_TEXTS may be a glob of files, such as real logs, on each line of which the rules are compared too.
func TestGitleaksOwnConfiguration(t *testing.T) {
	name := os.Getenv("GITLEAKS_CONFIG")
	if name == "" {
		t.Skip("set GITLEAKS_CONFIG to the path of gitleaks's config/gitleaks.toml")
	}
	content, err := os.ReadFile(name)
	require.NoError(t, err)
	rules, notes, err := Load(files(string(content)))
	require.NoError(t, err)
	assert.Greater(t, len(rules), 200)
	assert.NotContains(t, strings.Join(notes, "\n"), "unknown")
	const value = "Zr8Kq2Vn5Xw1Bt7Lm4Hc"
	assert.Equal(t, []string{value}, secretsIn(t, "my_api_key = "+value+" other_key = example12345678", string(content)))

	paths, err := filepath.Glob(os.Getenv("GITLEAKS_TEXTS"))
	require.NoError(t, err)
	references := referencesOf(t, string(content))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		found := 0
		for _, r := range references {
			for line := range bytes.Lines(text) {
				found += r.check(t, bytes.TrimSuffix(line, []byte("\n")))
			}
			found += r.check(t, text[:min(len(text), 64<<10)])
		}
		t.Logf("%s: %d secrets", path, found)
	}
}
