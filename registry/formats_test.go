package registry_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/flb-redact/flb-redact/registry"
)

var goodFiles = []struct {
	name, content string
	want          []string
}{
	{"plain.env", "# note\n\nexport A=one\n  B = two \nC=\nD= # fill in\nexport A\nE: three\n", []string{"A=one", "B=two", "E=three"}},
	{".env.local", "A=pa$WORD1x\nB=abc#1x\nC=#x1\nD=a=b==", []string{"A=pa$WORD1x", "B=abc#1x", "C=#x1", "D=a=b=="}},
	{"UPPER.ENV", "A=1\nA=2\nb/c=3\n", []string{"A=1", "A=2", "b_c=3"}},
	{"remark.env", "A=one # note\nB='two' # it's so\n", []string{"A=one", "A=one # note", "B=two"}},
	{"node.env", "A=tulip-9042#x\nB=password#1\n", []string{"A=tulip-9042#x", "A=tulip-9042", "B=password#1"}},
	{"escapes.env", `A="x\ny"` + "\n" + `B=p\$q` + "\nC=p$$q\n", []string{"A=x\ny", `A=x\ny`, `B=p\$q`, "B=p$q", "C=p$$q", "C=p$q"}},
	{"shell.env", `A='it'\''s'` + "\nexport B=1x C='y z'\n", []string{`A=it'\''s`, "A=it's", "A=it'''s", "B=1x C='y z'", "B=1x", "C=y z"}},
	{"bash.env", `declare -x A=$'x\ty'`, []string{`A=$'x\ty'`, `A=$x\ty`, "A=$'xty'", "A=x\ty"}},
	{"docker.env", "REG_UNSET\nreg_unset \nA=1\nRegUnset__Too\n", []string{"A=1"}},
	{"systemd.env", `A=my pass\!word`, []string{`A=my pass\!word`, "A=my pass!word"}},
	{"continued.env", "A=tulip\\\n-90\\\n42\nB=x\\\\\nC=y\n", []string{"A=tulip-9042", `A=tulip\`, `B=x\\`, `B=x\`, "C=y"}},
	{"query.env", "A=db?\\\nssl=require\nB=k\\\nVq7mTz41=tulip-9042\n", []string{"A=db?ssl=require", `A=db?\`, "B=kVq7mTz41=tulip-9042", `B=k\`, "B=tulip-9042"}},
	{"folder.env", "A=C:\\\npw=word\n", []string{`A=C:\`, "A=C:pw=word", "pw=word"}},
	{"default.env", "A=${X:-tulip}\nB='${X:-as typed}'\nC=${X:?is not set 1}\nD=${A}\nE=$HOME/bin/tools\n",
		[]string{"A=${X:-tulip}", "A=tulip", "B=${X:-as typed}", "C=${X:?is not set 1}", "D=${A}", "E=$HOME/bin/tools"}},
	{"parts.env", "A=${U}:${PW:-tulip-9042}@${HOST:-db}\n", []string{"A=${U}:${PW:-tulip-9042}@${HOST:-db}", "A=${U}:tulip-9042@db", "PW=tulip-9042"}},
	{"namespaces.json", `{"kind":"SecretList","items":[{"metadata":{"name":"db","namespace":"orders"},"stringData":{"pw":"1","a":"2"}},` +
		`{"metadata":{"name":"db","namespace":"billing"},"stringData":{"pw":"3"}}]}`, []string{"orders.db.pw=1", "db.a=2", "billing.db.pw=3"}},
	{"windows.yaml", "apiVersion: v1\nkind: secret\nmetadata: {name: n}\ndata: {k: //5wAHcA}\n", []string{"n.k=pw"}},
	{"backslash.env", `A='C:\d\'` + "\nB='x'\n", []string{`A=C:\d\`, "B=x"}},
	{"lines.env", "A=\"one\n# two\nthree\"\nB=`x`\n", []string{"A=one\n# two\nthree", "B=x"}},
	{"a.json", `{"db":{"pw":"x\u00e9","n":12345678901234567890,"z":null},"l":["a",{"k":1e5000}],"d":"1","d":"2"}` + "\n{\"e\":\"f\"}",
		[]string{"db.pw=xé", "db.n=12345678901234567890", "l.0=a", "l.1.k=1e5000", "d=1", "d=2", "e=f"}},
	{"a.YML", "a: 0123456\nb: 1e5000\nc: ~\nd: 'null'\na: again\n---\n---\ne: |\n  x\n  y\n", []string{"a=0123456", "b=1e5000", "d=null", "a=again", "e=x\ny"}},
	{"anchors.yaml", "a: &x {p: one}\nb:\n  <<: *x\nc:\n  <<: [*x]\nd: [*x]\n", []string{"a.p=one", "b.p=one", "c.p=one", "d.0.p=one"}},
	{"secret.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: db, namespace: n}\ntype: Opaque\ndata:\n  pw: dHVsaXAK\n  .env: QT1i\n" +
		"stringData: {user: app}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {k: v}\n",
		[]string{"db.pw=tulip", "db..env=A=b", "db.A=b", "db.user=app"}},
	{"list.json", `{"kind":"List","items":[{"kind":"Secret","metadata":{"name":"a"},"data":{"k":"eA=="}},{"kind":"ConfigMap","data":{"k":"v"}}]}` +
		`{"kind":"SecretList","items":[{"metadata":{"name":"b"},"data":{"k":"eQ"}}]}`, []string{"a.k=x", "b.k=y"}},
	{"kubeconfig.yaml", "apiVersion: v1\nkind: Config\ntoken: abc\n", []string{"apiVersion=v1", "kind=Config", "token=abc"}},
}

func TestFilesLoadHoweverTheyAreSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			require.NoError(t, err)
			return encoded
		}
	}
	for way, save := range map[string]func(string) string{
		"clean":    strings.Clone,
		"CRLF":     strings.NewReplacer("\n", "\r\n").Replace,
		"CR":       strings.NewReplacer("\n", "\r").Replace,
		"BOM":      func(text string) string { return "\ufeff" + text },
		"no end":   strings.TrimSpace,
		"UTF-16LE": utf16(unicode.LittleEndian),
		"UTF-16BE": utf16(unicode.BigEndian),
	} {
		for _, file := range goodFiles {
			t.Run(way+"/"+file.name, func(t *testing.T) {
				path := write(t, filepath.Join(t.TempDir(), file.name), save(file.content))
				holds(t, open(t, registry.Config{Files: []string{path}}), file.want...)
			})
		}
	}
}

func TestBadFilesNameTheLineAndNeverTheText(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 10; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	for i, file := range []struct{ name, content, want string }{
		{"a.env", "A=\"1\n2\"\n§\n", ":3: want NAME=value"},
		{"a.env", "A=1\npostgres://u:§@h/a=b\n", ":2: want NAME=value"},
		{"a.env", "A=1\nVq7mTz41kLpXw9\n", ":2: want NAME=value"},
		{"a.env", "A=1\\\n2\nAKIAIOSFODNN7EXAMPLE\n", ":3: want NAME=value"},
		{"a.env", "A=§\n" + strings.Repeat("A=$A$A\n", 40), "expand past the limit"},
		{"a.env", "A=1\n§==\n", ":2: want NAME=value"},
		{"a.env", "A=1\nB=\"§\nC=\"x\"\n", ":2: the value's quote"},
		{"a.env", "A=1\nB=§\xe9\n", ":2: this is not UTF-8"},
		{"a.env", "A\x00=\x00§", ":1: this is not UTF-8"},
		{"a.env", "A=1\nB=" + strings.Repeat("§", 100_000), ":2: the value is over the limit of 1 MiB"},
		{"a.env", strings.Repeat("§", 30) + "=1", ":1: the name is over the limit of 256 bytes"},
		{"a.env", "a/b=§\na_b=2\n", ":2: different names become the same"},
		{"a.env", "# §\nA=\n", "holds no secrets"},
		{"a.txt", "A=§", "must end in .env"},
		{"a.json", "{\n\"a\": \"x\",\n\"b\": §}", ":3: this is not valid JSON"},
		{"a.json", "{\n\"a\": \"§", ":2: this is not valid JSON"},
		{"a.json", `"§"`, ":1: want names"},
		{"a.json", strings.Repeat("[", 5000), "over the limit of 256 bytes"},
		{"a.yaml", "a: 1\nb: *§\n", ":2: this is not valid YAML"},
		{"a.yaml", "a: 1\nb: @§\n", ":2: this is not valid YAML"},
		{"a.yaml", "a: 1\nb: !§\n", ":2: YAML reads"},
		{"a.yaml", "a: 1\nb: &§\n", ":2: YAML reads"},
		{"a.yaml", "a: 1\nb: {§}\n", ":2: YAML reads"},
		{"a.yaml", "a: &x [§, *x]\n", ":1: the anchor holds itself"},
		{"a.yaml", "A=§\n", ":1: want names"},
		{"a.yaml", "kind: Secret\ndata:\n  k: §\n", ":3: a Secret's data must be base64"},
		{"a.yaml", bomb, "limit of 1,000,000 secrets"},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			path := write(t, filepath.Join(t.TempDir(), file.name), strings.ReplaceAll(file.content, "§", canary))
			_, err := registry.Open(registry.Config{Files: []string{path}})
			require.ErrorContains(t, err, path)
			require.ErrorContains(t, err, file.want)
			require.NotContains(t, err.Error(), canary)
		})
	}
}
