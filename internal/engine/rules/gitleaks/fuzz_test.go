package gitleaks

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
)

// A file is refused by its name, or each of its rules finds what package regexp does.
func FuzzRuleFile(f *testing.F) {
	f.Add(rule("a", `(?i)[\w.]{0,9}?(?:key|api)=(\d{3})(?: |$)`, "keywords = ['key', 'api']", "entropy = 0.5"), []byte("my_KEY=123 api=111\n"))
	f.Add(rule("a", `\btok_([a-z]+)-(\d)`, "secretGroup = 2", "[rules.allowlist]\nregexTarget = 'line'\nregexes = ['^ok']"), []byte("tok_ab-1\nok tok_c-2"))
	f.Add("[extend]\nuseDefault = true\n"+rule("id", `id\d`)+rule("b", `k=(\w+)`, "[[rules.required]]\nid = 'id'\nwithinLines = 1")+
		"[[allowlists]]\ntargetRules = ['id']\ncondition = 'and'\nstopwords = ['D2']", []byte("k=a id1 id2"))
	f.Fuzz(func(t *testing.T, content string, text []byte) {
		if _, _, err := Load(files(content)); err != nil {
			require.ErrorContains(t, err, "rules file dir/0.toml: ")
			return
		}
		// Keywords and stop words fold only ASCII, and the reference folds all.
		if !bytes.Equal(bytes.Map(keepASCII, text), text) {
			return
		}
		for _, r := range referencesOf(t, content) {
			// The reference knows no required rules, and takes an empty allowlist with the condition AND to excuse everything.
			if len(r.rule.required) == 0 && len(r.rule.allowlists) == len(r.config.Allowlists) {
				r.check(t, text)
			}
		}
	})
}

func keepASCII(r rune) rune { return min(r, '\x7f') }
