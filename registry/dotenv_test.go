package registry_test

import (
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/registry"
)

func TestWhatAShellReadsIsASecret(t *testing.T) {
	for _, file := range []string{
		`A=my\ pass\!word`,
		`A=my\ #pass`,
		`A=my\ pass # note`,
		"A=tulip\\\n-9042",
		"A=tulip\\\nx=y\\\nZ=9042==",
		"A=\"tulip \\\n  9042\"",
		"A='tulip'\\\n\"-9042\"",
		"export B=1 \\\n  A=tulip-9042",
		"export B=1; export A=tulip-9042",
		`A=${X:-tulip-9042}`,
		`A=${X-tulip 9042}`,
		`A="${X:=tu\"lip}"`,
		`A=${X:-"tulip 9042"}`,
		`A=${X:-my\ pass\}word}`,
		`A=${X:-${Y:-tulip}}-9042`,
		"X=\nA=${X:-tulip}",
		"X=1\nA=${X:+tulip}",
		"X=tulip\nY=$X-90\nA=\"${Y}42\"",
		`A=Xk9!d$efg-hij`,
		`A="tulip\$X"`,
	} {
		path := write(t, t.TempDir()+"/a.env", file+"\n")
		shell := exec.CommandContext(t.Context(), "/bin/sh", "-c", `. "$0" && printf %s "$A"`, path)
		shell.Env = []string{}
		want, err := shell.Output()
		require.NoError(t, err, file)
		require.Contains(t, pairs(open(t, registry.Config{Files: []string{path}}).Secrets()), "A="+string(want), file)
	}
}

func TestABareNameTakesItsValueFromTheEnvironment(t *testing.T) {
	t.Setenv("REG_A", "tulip-9042")
	dir := t.TempDir()
	holds(t, open(t, registry.Config{Files: []string{write(t, dir+"/a.env", "REG_A\n")}}), "REG_A=tulip-9042")
	manifest := write(t, dir+"/a.yaml", "kind: Secret\nmetadata: {name: n}\nstringData: {.env: REG_A}\n")
	holds(t, open(t, registry.Config{Files: []string{manifest}}), "n..env=REG_A")
}

func TestANameThatGainsItsNamespaceStaysIgnored(t *testing.T) {
	const secret = "---\nkind: Secret\nmetadata: {name: db, namespace: %s}\nstringData: {host: h, pw: p}\n"
	path := write(t, t.TempDir()+"/a.yaml", fmt.Sprintf(secret+secret, "orders", "billing"))
	holds(t, open(t, registry.Config{Files: []string{path}, Ignore: []string{"db.host", "billing.*"}}), "orders.db.pw=p")
}

func TestAValueDoesNotKeepItsFileInMemory(t *testing.T) {
	const rotations, size = 30, 1 << 20
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	content := func(i int) string { return fmt.Sprintf("# %s\nA%d=tulip-%d\n", strings.Repeat("x", size), i, i) }
	path := write(t, t.TempDir()+"/a.env", content(0))
	r := open(t, registry.Config{Files: []string{path}, KeepOldValues: time.Hour})
	before := heap()
	var cached [][]registry.Secret
	for i := range rotations {
		replace(t, path, content(i+1))
		require.True(t, r.Refresh().Changed)
		cached = append(cached, r.Secrets())
	}
	require.Less(t, heap()-before, 3*size)
	require.Len(t, cached[rotations-1], rotations+1)
}
