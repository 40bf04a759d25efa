package e2e

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestObject(t *testing.T) {
	t.Parallel()
	dir := pluginDir(t)
	object, err := elf.Open(dir + "/flb-filter_redact.so")
	require.NoError(t, err)
	defer func() { require.NoError(t, object.Close()) }()

	t.Run("is one file under three names", func(t *testing.T) {
		for _, link := range []string{"out_redact.so", "flb-processor_redact.so"} {
			target, err := os.Readlink(dir + "/" + link)
			require.NoError(t, err)
			assert.Equal(t, "flb-filter_redact.so", target)
		}
	})

	t.Run("survives dlclose, and binds no symbol on a small stack", func(t *testing.T) {
		flags, err := object.DynValue(elf.DT_FLAGS_1)
		require.NoError(t, err)
		require.Len(t, flags, 1)
		const want = elf.DF_1_NODELETE | elf.DF_1_NOW
		assert.Equal(t, want, elf.DynFlag1(flags[0])&want)
	})

	t.Run("needs only glibc, and none newer than the images have", func(t *testing.T) {
		libraries, err := object.ImportedLibraries()
		require.NoError(t, err)
		assert.Subset(t, []string{"libc.so.6", "libpthread.so.0", "libdl.so.2", "libresolv.so.2"}, libraries)

		symbols, err := object.ImportedSymbols()
		require.NoError(t, err)
		newest := 0
		for _, symbol := range symbols {
			var minor int
			if _, err := fmt.Sscanf(symbol.Version, "GLIBC_2.%d", &minor); err == nil {
				newest = max(newest, minor)
			}
		}
		assert.Positive(t, newest)
		assert.LessOrEqual(t, newest, 36)
	})
}

func TestInstall(t *testing.T) {
	t.Parallel()
	p := newPipeline(t, bestHost(t))
	require.NoError(t, runTool("make", "-C", "..", "install",
		"VERSION=v1.2.3", "BUILD="+p.path("build"), "DESTDIR="+p.path("root"), "PREFIX=/opt/x"))
	require.NoError(t, os.RemoveAll(p.path("build")))

	version, err := exec.Command(p.path("root/opt/x/bin/flb-redact"), "--version").Output()
	require.NoError(t, err)
	assert.Contains(t, string(version), "v1.2.3")
	assert.FileExists(t, p.path("root/opt/x/share/flb-redact/conf/plugins.conf"))

	p.plugins = p.path("root/opt/x/lib/flb-redact")
	p.start(at(asFilter, p.secrets("A=tulip-9042")), at(asOutput, "secrets_file "+p.write("b.env", "B=lotus-7781")))
	assert.Equal(t, "[redacted A] [redacted B]", p.redact("tulip-9042 lotus-7781"))
	p.waitForLog("v1.2.3")
}
