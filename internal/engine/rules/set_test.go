package rules

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const acmeRules = `
[[rules]]
id = "acme"
regex = '''acme_[a-z]{8}'''
[[rules]]
id = "jwt"
regex = '''j\.w\.t'''
`

func TestChoosingRules(t *testing.T) {
	watched := []string{"acme", "assignment", "email", "jwt", "phone"}
	for _, c := range []struct{ rules, detectOnly, want string }{
		{"", "", "acme assignment jwt"},
		{"identity", "", "acme assignment email jwt phone"},
		{"-email identity", "", "acme assignment jwt phone"},
		{"-credentials assignment -files", "", "assignment"},
		{"-jwt -acme", "", "assignment"},
		{"none", "", "acme jwt"},
		{"identity none email -files", "", "email"},
		{"-phone", "identity jwt", "acme assignment email? jwt?"},
		{"", "credentials -jwt", "acme assignment? jwt"},
	} {
		set, err := Select(Config{Rules: strings.Fields(c.rules), DetectOnly: strings.Fields(c.detectOnly), Files: []File{{Name: "a", Content: []byte(acmeRules)}}})
		require.NoError(t, err)
		var got []string
		for _, rule := range set.Rules() {
			if slices.Contains(watched, rule.ID) {
				got = append(got, rule.ID+map[bool]string{true: "?"}[rule.DetectOnly])
			}
		}
		slices.Sort(got)
		assert.Equal(t, c.want, strings.Join(got, " "), "%+v", c)
	}
}

func TestUnknownNameGetsTheNearest(t *testing.T) {
	for name, want := range map[string]string{"-asignment": "assignment", "github": "github-token", "Identity": "identity", "emial": "email"} {
		_, err := Select(Config{Rules: []string{name}})
		require.ErrorContains(t, err, `the nearest is "`+want+`"`)
	}
	_, err := Select(Config{DetectOnly: []string{"jwts"}})
	require.ErrorContains(t, err, "rules_detect_only")
	_, err = Select(Config{Rules: []string{"-none"}})
	require.Error(t, err)
}

func TestAnIDInBothPlacesRunsBoth(t *testing.T) {
	set, err := Select(Config{Files: []File{{Name: "a", Content: []byte(acmeRules)}}})
	require.NoError(t, err)
	checkExample(t, set, "jwt", fill("«j.w.t» «eyJ{a20}.eyJ{a20}.{a20}»"))
	assert.Equal(t, []string{"rule jwt is both built in and in a rules file; the id stands for both"}, set.Notes())
}

func TestFileRulesSeeThroughEscapesAndStayInTheirString(t *testing.T) {
	set, err := Select(Config{Files: []File{{Name: "a", Content: []byte(`
		[[rules]]
		id = "badge"
		regex = '''badge=(\S+)'''
		[[rules]]
		id = "escaped"
		regex = '''id%3A(\d+)'''
		[[rules]]
		id = "generic-thing"
		regex = '''pw=(\w+)'''
	`)}}})
	require.NoError(t, err)
	for _, want := range []string{
		`{"a":"badge=«x1»","b":"y"}`, `badge%3D«x1»`, `id%3A«12»`, `{"a":"{\"a\":\"badge=«x1»\",\"b\":1}"}`, `{"a":"badge=«x\\»","b":1}`, `[redacted badge]`,
	} {
		got, _ := mark(set, inputFor(set, unmark(want)))
		assert.Equal(t, want, got)
	}
	_, ids := mark(set, inputFor(set, "pw=abc"))
	assert.Equal(t, []string{"assignment"}, ids)
}

func TestDefaultRulesStayOnTheScannersFastPath(t *testing.T) {
	set := mustSelect(t)
	assert.False(t, set.Always())
	assert.True(t, mustSelect(t, "email").Always())
	for _, keyword := range mustSelect(t, "identity").Keywords() {
		assert.Regexp(t, `^[^A-Z"'\\]+$`, keyword)
		assert.GreaterOrEqual(t, len(keyword), 2, keyword)
	}
	assert.Empty(t, mustSelect(t, "none").Keywords())
}

func TestARuleThatIsOffHidesNothingFromAnother(t *testing.T) {
	checkExample(t, mustSelect(t, "-jwt"), "authorization", fill("Authorization: Bearer «eyJ{a20}.eyJ{a20}.{a20}»"))
	checkExample(t, mustSelect(t, "none", "entered-credential"), "entered-credential", "password=x1 with password «demo123»")
}

func TestKeyALineARecord(t *testing.T) {
	const begin, end = "-----BEGIN RSA PRIVATE" + " KEY-----", "-----END RSA PRIVATE" + " KEY-----"
	set := mustSelect(t)
	play := func(t *testing.T, lines ...string) *Carry {
		stream := new(Carry)
		for _, line := range lines {
			want := fill(line)
			in := inputFor(set, unmark(want))
			in.Carry = stream
			got, _ := mark(set, in)
			require.Equal(t, want, got)
		}
		return stream
	}
	for _, frame := range []string{"%", "%\n", "10:00 stdout F %", `{"log":"%\n","stream":"stdout"}`, "level=info msg=%"} {
		var lines []string
		for _, line := range []string{begin, "DEK-Info: «AES-128-CBC,{u32}»", "«{b64}»", "started pod {h64}", "done", "web1", "sent to Lb4z", "2024", "containerID", "Init", "«{b64}»", "«aB3d»", end, "{b64}"} {
			lines = append(lines, strings.Replace(frame, "%", line, 1))
		}
		assert.True(t, play(t, lines...).Idle(), frame)
	}
	assert.False(t, play(t, "«MIIEpAIBAAKCAQEA{b48}»", "«{b64}»", "«{a2}==»").Idle())
	assert.True(t, play(t, "-----BEGIN CERTIFICATE-----", "{b64}").Idle())
	assert.True(t, play(t, slices.Concat([]string{begin}, slices.Repeat([]string{"x"}, announcedPatience))...).Idle())
}

func TestFindAllocatesNothing(t *testing.T) {
	set := mustSelect(t, "identity")
	in := inputFor(set, fill(`{"m":"password=a%20b ghp_{a36} Authorization: Bearer {a20} pg://u:p@h ann@example.com\n `+
		`the password is demo123, secret: not found MIIEpAIBAAKCAQEA{b48} curl -u a:b [redacted X] C:\token=1"}`))
	var finder Finder
	require.NotEmpty(t, finder.Find(set, in))
	assert.Zero(t, testing.AllocsPerRun(20, func() { finder.Find(set, in) }))
}

func TestManualListsEveryRule(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/rules.md")
	require.NoError(t, err)
	_, lists, _ := strings.Cut(string(manual), "\n## The credentials pack")
	lists, _, _ = strings.Cut(lists, "\n## Names and values")
	_, vendorList, _ := strings.Cut(lists, "\n### Vendors")
	vendorList, _, _ = strings.Cut(vendorList, "\n## ")

	var listed, want []string
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\|").FindAllStringSubmatch(lists, -1) {
		listed = append(listed, row[1])
	}
	for _, id := range regexp.MustCompile("`([a-z0-9]+(?:-[a-z0-9]+)+)`").FindAllStringSubmatch(vendorList, -1) {
		listed = append(listed, id[1])
	}
	for _, rule := range builtins[noRule+1:] {
		want = append(want, rule.ID)
	}
	assert.ElementsMatch(t, want, listed)
}
