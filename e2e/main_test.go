package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// A host is a program that loads the plugin.
type host struct {
	path string
	args []string
	real bool
}

var (
	// scratch has a short path, since a socket's may not exceed 107 bytes.
	scratch string
	// fluentBit is empty where there is none.
	fluentBit string
)

func TestMain(m *testing.M) {
	// The tests mostly wait for timers in the host, so more than one a core can run.
	_ = flag.Set("test.parallel", "6")
	flag.Parse()

	var err error
	if scratch, err = os.MkdirTemp("", "e2e"); err != nil {
		panic(err)
	}
	switch fluentBit = os.Getenv("FLUENT_BIT"); fluentBit {
	case "":
		fluentBit, _ = exec.LookPath("fluent-bit")
	case "none":
		fluentBit = ""
	}
	if fluentBit == "" {
		fmt.Println("No Fluent Bit in FLUENT_BIT or on the PATH: using the stand-in host, and skipping what needs a real one.")
	} else {
		fmt.Println("Using", fluentBit)
	}
	code := m.Run()
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

// bestHost is the real one where there is one.
func bestHost(t *testing.T) host {
	if fluentBit != "" {
		return realHost(t, "")
	}
	return standIn(t)
}

func realHost(t *testing.T, needs string) host {
	t.Helper()
	_ = os.Getenv("FLUENT_BIT") // go test's cache does not see what TestMain reads
	if fluentBit == "" {
		t.Skip("needs a real Fluent Bit for " + needs)
	}
	return host{path: fluentBit, real: true}
}

// standIn is built here, unless REDACT_STANDIN has a command for one, as for another processor.
func standIn(t *testing.T, defines ...string) host {
	if command := strings.Fields(os.Getenv("REDACT_STANDIN")); len(command) > 0 && defines == nil {
		return host{path: command[0], args: command[1:]}
	}
	dir := buildOnce(t, "standin"+strings.Join(defines, ""), func(dir string) error {
		sources, _ := filepath.Glob("testdata/standin/*.c")
		args := append([]string{"-O1", "-Wall", "-Wextra", "-rdynamic", "-pthread", "-o", dir + "/standin"}, defines...)
		return runTool("cc", append(append(args, sources...), "-ldl")...)
	})
	return host{path: dir + "/standin"}
}

// pluginDir holds the object under its three names: those in REDACT_PLUGIN_DIR, or a fresh build.
func pluginDir(t *testing.T) string {
	if dir := os.Getenv("REDACT_PLUGIN_DIR"); dir != "" {
		return dir
	}
	return buildOnce(t, "plugin", func(dir string) error { return buildPlugin(dir, "") })
}

func buildPlugin(dir, goFlags string) error {
	// go test keeps a result until a file that the test looked at changes.
	for _, source := range []string{"../plugin", "../internal", "../redact", "../registry"} {
		_ = filepath.WalkDir(source, func(string, fs.DirEntry, error) error { return nil })
	}
	return runTool("make", "-C", "..", "plugin", "BUILD="+dir, "GO_BUILD_FLAGS="+goFlags)
}

// cli is a run of a fresh build of flb-redact.
func cli(t *testing.T, args ...string) *exec.Cmd {
	dir := buildOnce(t, "cli", func(dir string) error {
		_ = filepath.WalkDir("../cmd", func(string, fs.DirEntry, error) error { return nil }) // for go test's cache
		return runTool("make", "-C", "..", "cli", "BUILD="+dir)
	})
	return exec.Command(dir+"/flb-redact", args...)
}

var (
	buildsLock sync.Mutex
	builds     = map[string]func() error{}
)

// buildOnce returns the folder that build filled, the first time it was asked for by that name.
func buildOnce(t *testing.T, name string, build func(dir string) error) string {
	t.Helper()
	dir := filepath.Join(scratch, name)
	buildsLock.Lock()
	if builds[name] == nil {
		builds[name] = sync.OnceValue(func() error {
			if err := os.Mkdir(dir, 0o700); err != nil {
				return err
			}
			return build(dir)
		})
	}
	result := builds[name]
	buildsLock.Unlock()
	require.NoError(t, result())
	return dir
}

func runTool(name string, args ...string) error {
	if out, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, out)
	}
	return nil
}
