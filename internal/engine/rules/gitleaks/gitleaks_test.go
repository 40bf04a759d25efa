package gitleaks

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/flb-redact/flb-redact/internal/engine/work"
)

func files(contents ...string) (list []File) {
	for i, content := range contents {
		list = append(list, File{fmt.Sprintf("dir/%d.toml", i), []byte(content)})
	}
	return list
}

func rule(id, regex string, more ...string) string {
	return fmt.Sprintf("[[rules]]\nid = %q\nregex = '''%s'''\n%s\n", id, regex, strings.Join(more, "\n"))
}

func secretsIn(t require.TestingT, text string, contents ...string) (secrets []string) {
	rules, _, err := Load(files(contents...))
	require.NoError(t, err)
	var s Scratch
	budget := work.For(len(text))
	s.Reset([]byte(text), &budget)
	for _, r := range rules {
		for _, found := range s.Find(r, nil) {
			secrets = append(secrets, text[found.Start:found.End])
		}
	}
	require.False(t, budget.Exhausted())
	return secrets
}

func TestMatching(t *testing.T) {
	pair := rule("a", `k=(\w+)`)
	id := rule("id", `id\d`, "skipReport = true")
	for name, c := range map[string]struct {
		text, want string
		files      []string
	}{
		"whole match":     {"x ab1 ab2", "ab1 ab2", []string{rule("a", `ab\d`)}},
		"first group":     {"a=1 b=2", "1 2", []string{rule("a", `a=(\d)|b=(\d)`)}},
		"secretGroup":     {"a=1 a=", "1", []string{rule("a", `(a)=(\d)?`, "secretGroup = 2")}},
		"entropy":         {"k=aabb k=abcd", "abcd", []string{pair + "entropy = 1"}},
		"keys, any case":  {"a=1", "1", []string{rule("a", `(a)=(\d)`, "SECRETGROUP = 2")}},
		"stop word":       {"k=aTESTb k=x", "x", []string{pair + "[[rules.allowlists]]\nstopwords = ['Test']"}},
		"regex on secret": {"k=ab k=ba", "ba", []string{pair + "[rules.allowlist]\nregexes = ['^a']"}},
		"regex on match":  {"k=ab k=ba", "ab", []string{pair + "[rules.allowlist]\nregexTarget = 'match'\nregexes = ['k=b']"}},
		"regex on line":   {"k=a\nok k=b k=c\nk=d", "a d", []string{pair + "[rules.allowlist]\nregexTarget = 'line'\nregexes = ['^ok']"}},
		"either":          {"k=a k=b k=c", "c", []string{pair + "[rules.allowlist]\nregexes = ['a']\nstopwords = ['b']"}},
		"both":            {"k=a k=b k=ab", "a b", []string{pair + "[rules.allowlist]\ncondition = 'and'\nregexes = ['a']\nstopwords = ['b']"}},
		"with a path":     {"k=a", "a", []string{pair + "[rules.allowlist]\ncondition = 'AND'\nregexes = ['a']\npaths = ['.*']"}},
		"global":          {"k=a k=b", "b", []string{pair + "[allowlist]\nregexes = ['a']"}},
		"targetRules":     {"k=a", "k=a", []string{pair + rule("b", `k=a`) + "[[allowlists]]\ntargetRules = ['a']\nregexes = ['a']"}},
		"another file's":  {"k=a", "a", []string{pair, rule("b", `k=a`) + "[allowlist]\nregexes = ['a']"}},
		"extended":        {"k=a k=b k=c", "c", []string{pair, "[extend]\npath = '0.toml'\n[allowlist]\nregexes = ['a']\n[[rules]]\nid = 'a'\n[rules.allowlist]\nregexes = ['b']"}},
		"disabledRules":   {"k=a", "", []string{pair, "[extend]\nuseDefault = true\ndisabledRules = ['a']"}},
		"path rule":       {"k=a", "", []string{pair + "path = '.*'"}},
		"required":        {"k=a id1", "a", []string{id + pair + "[[rules.required]]\nid = 'id'"}},
		"required, none":  {"k=a", "", []string{id + pair + "[[rules.required]]\nid = 'id'"}},
		"withinLines":     {"k=a\n\nid1\nk=b", "b", []string{id + pair + "[[rules.required]]\nid = 'id'\nwithinLines = 1"}},
		"withinColumns":   {"k=a k=b id1", "b", []string{id + pair + "[[rules.required]]\nid = 'id'\nwithinColumns = 4"}},
		"no way out":      {"k=a gitleaks:allow", "a", []string{pair}},
	} {
		assert.Equal(t, c.want, strings.Join(secretsIn(t, c.text, c.files...), " "), name)
	}
}

func TestKeywords(t *testing.T) {
	rules, _, err := Load(files(rule("a", `x\d`, "keywords = ['ACME', 'acme']") + rule("b", `(?i)(?:Foo|fab)_\d+`) + rule("c", `\d{9}`)))
	require.NoError(t, err)
	assert.Equal(t, []string{"acme"}, rules[0].Keywords)
	assert.Equal(t, []string{"fab_", "foo_"}, rules[1].Keywords)
	assert.Empty(t, rules[2].Keywords)
}

func TestBadFilesNameTheCauseAndNotTheText(t *testing.T) {
	var many strings.Builder
	for i := range MaxRules + 1 {
		many.WriteString(rule(fmt.Sprint(i), "x"))
	}
	for content, want := range map[string]string{
		"":                                    "holds no [[rules]]",
		"a = 1\rb = 2":                        "CR alone",
		"a\u00a0= 1":                          "no-break space",
		"\n\ncanary canary":                   "line 3",
		"[[rules]]\nregex = \"canary\\d\"":    "between ''' quotes",
		"[[rules]]\nid = ['canary']":          "wrong type",
		"[[rules]]\nregex = 'x'":              "rule number 1 has no id",
		"[[rules]]\nid = 'a'":                 "rule a: it has no regex",
		"[extend]\npath = 'base.toml'":        `list "base.toml" in rules_file`,
		rule("a", `canary(`):                  "rule a: bad regex: missing closing )",
		rule("a b", "x"):                      `rule "a b": an id appears in labels`,
		rule("identity", "x"):                 "reserved",
		rule("a", "x") + rule("a", "y"):       "used twice",
		rule("a", "(x)", "secretGroup = 2"):   "rule a: secretGroup is 2",
		rule("a", "x", "[extend]\nurl = 'u'"): "not fetched",
		many.String():                         "limit of 10000 rules",

		rule("a", "x", "[[rules.required]]\nid = 'b'"):             `rule a: it requires "b"`,
		rule("a", "x", "[rules.allowlist]\nregexes = ['canary[']"): "rule a: an allowlist has a bad regex",
		rule("a", "x", "[allowlist]\ncondition = 'xor'"):           "AND or OR",
		rule("a", "x", "[allowlist]\nregexTarget = 'file'"):        "secret, match or line",
		rule("a", "x", "[[allowlists]]\ntargetRules = ['b']"):      `names "b"`,
	} {
		_, _, err := Load(files(content))
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, "dir/0.toml")
		assert.NotContains(t, err.Error(), "canary")
	}
}

func TestNotes(t *testing.T) {
	_, notes, err := Load(files("[extend]\nuseDefault = true\ndisabledRules = ['gone']\n[allowlist]\ncommits = ['c']\n[[rules]]\nid = 'theirs'\n" +
		rule("p", "x", "path = 'y'") + rule("q", "x", "keyword = 'x'", "[rules.allowlist]\npaths = ['y']")))
	require.NoError(t, err)
	for _, want := range []string{"useDefault", `"gone"`, "an allowlist's paths", "rule theirs is skipped", "rule p is skipped", "line 15", "rule q: its allowlist"} {
		assert.Contains(t, strings.Join(notes, "\n"), want)
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	content := strings.ReplaceAll(rule("a", `é=(\d)`), "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
	require.NoError(t, err)
	for _, saved := range []string{content, "\ufeff" + content, wide} {
		assert.Equal(t, []string{"1"}, secretsIn(t, "é=1", saved))
	}
}

func TestAPatternThatReadsOnAfterEachMatchRunsOutOfBudget(t *testing.T) {
	rules, _, err := Load(files(rule("a", `a.*z|a`)))
	require.NoError(t, err)
	text := []byte(strings.Repeat("a", 20_000))
	budget := work.For(len(text))
	var s Scratch
	s.Reset(text, &budget)
	assert.Less(t, len(s.Find(rules[0], nil)), 100)
	assert.True(t, budget.Exhausted())
}
