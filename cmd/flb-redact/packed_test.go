package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/mholt/archives"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const dirtyLog, cleanLog = "ok\npw " + tulip + "\n", "ok\npw [redacted S]\n"

func withSecrets(command string, args ...string) outcome {
	return cli("", append([]string{command, "--secrets-file", "s.env"}, args...)...)
}

func compressed(t *testing.T, with archives.Compressor, content string) string {
	t.Helper()
	var packed bytes.Buffer
	w, err := with.OpenWriter(&packed)
	require.NoError(t, err)
	_, err = io.WriteString(w, content)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packed.String()
}

func gzipped(t *testing.T, content string) string { return compressed(t, archives.Gz{}, content) }

func gunzipped(t *testing.T, packed string) string {
	t.Helper()
	r, err := gzip.NewReader(strings.NewReader(packed))
	require.NoError(t, err)
	return readAll(t, r)
}

func readAll(t *testing.T, r io.Reader) string {
	t.Helper()
	content, err := io.ReadAll(r)
	require.NoError(t, err)
	return string(content)
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// tarred takes names and contents. "-> x" is a symbolic link, and "=> x" a hard one.
func tarred(t *testing.T, members ...string) string {
	t.Helper()
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	for i := 0; i < len(members); i += 2 {
		content := members[i+1]
		header := &tar.Header{Name: members[i], Mode: 0o640}
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			header.Typeflag, header.Linkname, content = tar.TypeSymlink, target, ""
		} else if target, ok := strings.CutPrefix(content, "=> "); ok {
			header.Typeflag, header.Linkname, content = tar.TypeLink, target, ""
		}
		header.Size = int64(len(content))
		require.NoError(t, w.WriteHeader(header))
		_, err := io.WriteString(w, content)
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return packed.String()
}

func untarred(t *testing.T, packed string) (members []string) {
	t.Helper()
	r := tar.NewReader(strings.NewReader(packed))
	for header, err := r.Next(); err != io.EOF; header, err = r.Next() {
		require.NoError(t, err)
		arrow := map[byte]string{tar.TypeSymlink: "-> ", tar.TypeLink: "=> "}[header.Typeflag]
		members = append(members, header.Name, arrow+header.Linkname+readAll(t, r))
	}
	return members
}

func zipped(t *testing.T, method uint16, members ...string) string {
	t.Helper()
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for i := 0; i < len(members); i += 2 {
		entry, err := w.CreateHeader(&zip.FileHeader{Name: members[i], Method: method, Comment: tulip})
		require.NoError(t, err)
		_, err = io.WriteString(entry, members[i+1])
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return packed.String()
}

func unzipped(t *testing.T, packed string) (members []string) {
	t.Helper()
	r, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	require.NoError(t, err)
	for _, f := range r.File {
		content, err := f.Open()
		require.NoError(t, err)
		members = append(members, f.Name, f.Comment+readAll(t, content))
	}
	return members
}

// filesIn returns what tarred takes.
func filesIn(t *testing.T, dir string) (members []string) {
	t.Helper()
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if target, linkErr := os.Readlink(filepath.Join(dir, name)); linkErr == nil {
			members = append(members, name, "-> "+target)
		} else if err == nil && !entry.IsDir() {
			members = append(members, name, readFile(t, filepath.Join(dir, name)))
		}
		return err
	}))
	return members
}

func TestEveryCompressionIsReadAndWrittenByItsContent(t *testing.T) {
	for _, format := range []archives.Compression{archives.Gz{}, archives.Zstd{}, archives.Bz2{}, archives.Xz{}, archives.Lz4{}, archives.Sz{}} {
		t.Run(format.Extension(), func(t *testing.T) {
			once := compressed(t, format, dirtyLog)
			inFolder(t, "pg.log.1", once+once, "cut", once[:len(once)-3])
			assert.Equal(t, outcome{1, "pg.log.1:2: S\npg.log.1:4: S\n", ""}, withSecrets("scan", "pg.log.1"))
			assert.Equal(t, outcome{stdout: cleanLog}, runOn(iotest.OneByteReader(strings.NewReader(once)), scrubText...))
			assert.Equal(t, 2, withSecrets("scan", "cut").status)

			require.Equal(t, outcome{}, withSecrets("scrub", "--output-dir", "out", "pg.log.1"))
			copied, err := format.OpenReader(strings.NewReader(readFile(t, "out/pg.log.1")))
			require.NoError(t, err)
			assert.Equal(t, cleanLog+cleanLog, readAll(t, copied))
			require.NoError(t, copied.Close())
		})
	}
}

func TestABundleIsCopiedWithItsLayout(t *testing.T) {
	const binary, wide = "\x89PNG\r\n\x00\xff", "\xff\xfet\x00u\x00l\x00i\x00p\x00-\x009\x000\x004\x002\x00"
	large := strings.Repeat("a clean line of a large file\n", 400_000)
	inner := zipped(t, zip.Deflate, "dir/", "", "dir/old.gz", gzipped(t, dirtyLog), "wide.log", wide)
	inFolder(t, "b.tgz", gzipped(t, tarred(t, "./a.log", dirtyLog, "in.zip", inner, "x.png", binary)+tarred(t, "large.log", large+dirtyLog)))

	assert.Equal(t, outcome{1, "b.tgz!./a.log:2: S\nb.tgz!in.zip!dir/old.gz:2: S\nb.tgz!in.zip!wide.log:1: S\nb.tgz!large.log:400002: S\n", ""}, withSecrets("scan", "b.tgz"))
	assert.Contains(t, withSecrets("scrub", "b.tgz").stderr, "--output-dir writes an archive")
	require.Equal(t, outcome{}, withSecrets("scrub", "--output-dir", "out", "b.tgz"))
	members := untarred(t, gunzipped(t, readFile(t, "out/b.tgz")))
	require.Len(t, members, 8)
	assert.Equal(t, []string{"./a.log", cleanLog, "in.zip", members[3], "x.png", binary, "large.log"}, members[:7])
	assert.True(t, large+cleanLog == members[7]) //nolint:testifylint // a diff of these would not end
	inZip := unzipped(t, members[3])
	assert.Equal(t, []string{"dir/", "", "dir/old.gz", inZip[3], "wide.log", "\xff\xfe" + strings.Join(strings.Split("[redacted S]", ""), "\x00") + "\x00"}, inZip)
	assert.Equal(t, cleanLog, gunzipped(t, inZip[3]))

	assert.Equal(t, outcome{}, withSecrets("scan", "out"))
	require.Equal(t, outcome{}, withSecrets("scrub", "--output-dir", "again", "out/b.tgz"))
	assert.True(t, readFile(t, "out/b.tgz") == readFile(t, "again/b.tgz"), "a second pass") //nolint:testifylint // as above
}

func TestNamesInACopyStayInsideAndHoldNoSecret(t *testing.T) {
	inFolder(t, "s.env", "S="+tulip+"\nS=violet-7715\nT=aster/3308\n", "a.tar", tarred(t,
		"../../up", "1", "/etc/top", "2", `C:\..\win`, "3", "up", "4",
		tulip+"/a.log", "5", "violet-7715/a.log", "6", "d/aster/3308.log", "7", tulip+".log", "8", "violet-7715.log", "9",
		"d/link", "-> ../violet-7715/a.log", "hard", "=> violet-7715.log", "here", "-> .",
		"out1", "-> /etc/hostname", "d/out2", "-> ../..", "out3", "-> here/..", "here/out4", "-> ..", "out5", "=> d/link"))
	got := withSecrets("scrub", "--output-dir", "out", "a.tar")
	assert.Zero(t, got.status)
	assert.Equal(t, 5, strings.Count(got.stderr, "left out"))
	assert.Equal(t, []string{
		"up", "1", "etc/top", "2", "win", "3", "up", "4",
		"[redacted S]/a.log", "5", "[redacted S]~2/a.log", "6", "d/[redacted T].log", "7", "[redacted S].log", "8", "[redacted S]~2.log", "9",
		"d/link", "-> ../[redacted S]~2/a.log", "hard", "=> [redacted S]~2.log", "here", "-> .",
	}, untarred(t, readFile(t, "out/a.tar")))
	assert.Contains(t, withSecrets("scan", "a.tar").stdout, "a.tar!d/[redacted T].log:0: T\n")
}

func TestFolders(t *testing.T) {
	inFolder(t, "outside.log", dirtyLog)
	require.NoError(t, os.MkdirAll("logs/empty", 0o700))
	require.NoError(t, os.WriteFile("logs/"+tulip+".log", []byte(dirtyLog), 0o400))
	then := time.Unix(1e9, 0)
	require.NoError(t, os.Chtimes("logs/"+tulip+".log", then, then))
	require.NoError(t, os.Symlink(tulip+".log", "logs/current"))
	require.NoError(t, os.Symlink("../outside.log", "logs/container.log"))
	require.NoError(t, os.Symlink(".", "logs/loop"))
	require.NoError(t, syscall.Mkfifo("logs/pipe", 0o600))

	assert.Equal(t, "logs/container.log:2: S\nlogs/current:0: S\nlogs/[redacted S].log:0: S\nlogs/[redacted S].log:2: S\n", withSecrets("scan", "logs").stdout)
	got := withSecrets("scrub", "--output-dir", "logs/clean", "logs")
	assert.Zero(t, got.status)
	assert.Contains(t, got.stderr, "logs/container.log: left out")
	assert.Equal(t, []string{"logs/[redacted S].log", cleanLog, "logs/current", "-> [redacted S].log", "logs/loop", "-> ."}, filesIn(t, "logs/clean"))
	assert.DirExists(t, "logs/clean/logs/empty")
	info, err := os.Stat("logs/clean/logs/current")
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o400), info.Mode())
	assert.True(t, info.ModTime().Equal(then))

	require.Zero(t, withSecrets("scrub", "--output-dir", "two", "logs/current", "outside.log").status)
	assert.Equal(t, []string{"logs/current", cleanLog, "outside.log", cleanLog}, filesIn(t, "two"))
}

func TestACopyReplacesNothing(t *testing.T) {
	inFolder(t, "a.log", dirtyLog)
	require.NoError(t, os.Mkdir("out", 0o700))
	require.NoError(t, os.Symlink(".", "same"))
	require.NoError(t, os.WriteFile("out/a.log", []byte("precious"), 0o600))
	before := filesIn(t, ".")
	for _, args := range [][]string{{".", "a.log"}, {"same", "a.log"}, {".", "."}, {"out", "out"}, {"out", "a.log"}, {"a.log", "s.env"}} {
		assert.Equal(t, 2, withSecrets("scrub", append([]string{"--output-dir"}, args...)...).status, args)
	}
	assert.Equal(t, before, filesIn(t, "."))
}

func TestAPackedFileThatCannotBeReadIsAnErrorAndLeavesNoCopy(t *testing.T) {
	archive, stored := tarred(t, "a", dirtyLog, tulip, strings.Repeat("x", 2000)), zipped(t, zip.Store, "a", "some text")
	deep := dirtyLog
	for range 9 {
		deep = gzipped(t, deep)
	}
	var bomb bytes.Buffer
	w, err := zstd.NewWriter(&bomb, zstd.WithEncoderLevel(zstd.SpeedFastest))
	require.NoError(t, err)
	_, err = w.Write([]byte(strings.Repeat(strings.Repeat(".", 1023)+"\n", 8<<10)))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	encrypted := []byte(stored)
	encrypted[strings.Index(stored, "PK\x01\x02")+8] |= 1
	nested := zipped(t, zip.Store, "a", dirtyLog, "b.zip", stored)

	for want, content := range map[string]string{
		"![redacted S]: cannot be read as tar": archive[:2000],
		"as tar: archive/tar: invalid":         archive + strings.Repeat(dirtyLog, 100),
		"!in.gz: cannot be read as gzip":       tarred(t, "a", "fine", "in.gz", gzipped(t, dirtyLog)[:20], "b", "fine"),
		"gzip: invalid checksum":               strings.TrimSuffix(gzipped(t, archive), "\x00\x00") + "\x01\x01",
		"gzip: invalid header":                 "\x00\x01 not what its name says",
		"zip: checksum error":                  strings.Replace(stored, "some", "same", 1),
		"it is encrypted":                      string(encrypted),
		"it was cut short":                     nested[:strings.Index(nested, stored)+len(stored)],
		"packed as RAR":                        "Rar!\x1a\x07\x01\x00",
		"more than 8 layers":                   deep,
		"expands past the limit":               tarred(t, "a.zst", strings.Repeat(bomb.String(), 400)),
	} {
		t.Run(want, func(t *testing.T) {
			inFolder(t, "bad.gz", content, "good.log", dirtyLog)
			for _, got := range []outcome{withSecrets("scan", "bad.gz"), withSecrets("scrub", "--output-dir", "out", "bad.gz", "good.log")} {
				assert.Equal(t, 2, got.status)
				assert.Contains(t, got.stderr, want)
				assert.NotContains(t, got.stderr, tulip)
			}
			assert.Equal(t, []string{"good.log", cleanLog}, filesIn(t, "out"))
		})
	}
}

func TestAnInterruptedCopyLeavesNothing(t *testing.T) {
	program := install(t)
	inFolder(t)
	require.NoError(t, syscall.Mkfifo("pipe", 0o600))
	process := exec.CommandContext(t.Context(), program, "scrub", "--output-dir", "out", "pipe")
	require.NoError(t, process.Start())
	pipe, err := os.OpenFile("pipe", os.O_WRONLY, 0)
	require.NoError(t, err)
	require.NoError(t, process.Process.Signal(os.Interrupt))
	for err == nil {
		_, err = pipe.WriteString("a line\n")
	}
	require.NoError(t, pipe.Close())
	require.Error(t, process.Wait())
	assert.Empty(t, filesIn(t, "out"))
}

func TestMembersComeOutInOrder(t *testing.T) {
	var members []string
	var want strings.Builder
	for i := range 300 {
		content := strings.Repeat(fmt.Sprintln("line of", i), i%7*i*10)
		members = append(members, fmt.Sprint(i), content)
		want.WriteString(content)
	}
	inFolder(t, "a.tar", tarred(t, members...), "b.zip", zipped(t, zip.Deflate, members...))
	assert.True(t, strings.Repeat(want.String(), 3) == withSecrets("scrub", "a.tar", "b.zip", "a.tar").stdout) //nolint:testifylint // a diff of these would not end
	require.Equal(t, outcome{}, withSecrets("scrub", "--output-dir", "out", "a.tar", "b.zip"))
	assert.True(t, assert.ObjectsAreEqual(members, untarred(t, readFile(t, "out/a.tar"))))
	assert.True(t, assert.ObjectsAreEqual(members, unzipped(t, readFile(t, "out/b.zip"))))
}

func TestEveryCommandReadsPackedFiles(t *testing.T) {
	inFolder(t, "original", tulip)
	records := cli(tulip+"\nclean\n", "scrub", "--format=json", "--secrets-file=s.env", "--digest-key-file=digest.key").stdout
	require.NoError(t, os.WriteFile("a.zip", []byte(zipped(t, zip.Deflate, "1.gz", gzipped(t, records), "2", records)), 0o600))
	assert.Contains(t, cli("", "stats", "a.zip").stdout, "2 of 4 records rewritten")
	assert.Equal(t, "a.zip!1.gz:1:9: a redaction label\na.zip!2:1:9: a redaction label\n", cli("", "no-labels", "a.zip").stdout)
	assert.Contains(t, cli("", "verify", "--digest-key-file=digest.key", "--field=$log", "--original=original", "a.zip").stdout, "in a.zip!2 had")
	assert.Equal(t, outcome{stdout: "a\n"}, cli(gzipped(t, "a\n"), "scrub"))
}

func TestScanJSON(t *testing.T) {
	inFolder(t, "a\"\n\u202e.log", dirtyLog)
	assert.Equal(t, outcome{1, `{"file":"a\"\n\u202e.log","line":2,"label":"S"}` + "\n", ""}, withSecrets("scan", "--json", "a\"\n\u202e.log"))
}
