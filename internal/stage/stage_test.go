package stage

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/pprof"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/options"
	"github.com/flb-redact/flb-redact/internal/record"
	"github.com/flb-redact/flb-redact/registry"
)

func write(t *testing.T, path, content string) string {
	t.Helper()
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func open(t *testing.T, config Config, files ...string) *Stage {
	t.Helper()
	s, err := Open(options.Settings{SecretsFiles: files, KeepOldValues: time.Hour}, config)
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func scrub(s *Stage, text string) string {
	out, _ := s.Redactor().Redact([]byte(text))
	return string(out)
}

func TestRotationSwapsTheRedactorAndCloseLeavesNothing(t *testing.T) {
	path := write(t, t.TempDir()+"/a.env", "PW=tulip-9042\n")
	s := open(t, Config{Watch: true}, path)
	write(t, path, "PW=violet-7715\n")
	require.Eventually(t, func() bool { return scrub(s, "tulip-9042 violet-7715") == "[redacted PW] [redacted PW]" }, time.Minute, time.Millisecond)
	s.Close()
	require.Eventually(t, func() bool {
		var stacks strings.Builder
		err := pprof.Lookup("goroutine").WriteTo(&stacks, 1)
		return err == nil && !strings.Contains(stacks.String(), "fsnotify") && !strings.Contains(stacks.String(), ".Watch")
	}, time.Minute, time.Millisecond)
}

func TestUnchangedSecretsKeepTheRedactor(t *testing.T) {
	t.Setenv("STAGE_PW", "tulip-9042")
	synctest.Test(t, func(t *testing.T) {
		s, err := Open(options.Settings{SecretsEnv: []string{"STAGE_PW"}, RefreshInterval: time.Second}, Config{Watch: true})
		require.NoError(t, err)
		defer s.Close()
		first, started := s.Redactor(), time.Now()
		time.Sleep(time.Minute)
		require.Same(t, first, s.Redactor())
		require.True(t, s.Sources()[0].LastSuccess.After(started))
	})
}

func TestValuesOutliveAHotReload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		name := func(n string) Config { return Config{Memory: dir + n} }
		a, b := write(t, dir+"/a.env", "A=tulip-9042\n"), write(t, dir+"/b.env", "B=violet-7715\n")
		old := open(t, name("0"), a)
		write(t, a, "A=aster-3308\n")
		trial := open(t, name("0"), a)
		require.Equal(t, "[redacted A]", scrub(trial, "tulip-9042"), "while the old one lives")
		trial.Close()
		old.Close()

		reopen := func(config Config, file string) string {
			s := open(t, config, file)
			defer s.Close()
			return scrub(s, "tulip-9042")
		}
		require.Equal(t, "tulip-9042", reopen(name("2"), b), "a stranger")
		require.Equal(t, "tulip-9042", reopen(Config{}, a), "no memory")
		time.Sleep(time.Hour - 1)
		require.Equal(t, "[redacted A]", reopen(name("1"), a), "renumbered")
		require.Equal(t, "[redacted A]", reopen(name("0"), b), "its source was taken out")
		time.Sleep(time.Nanosecond)
		require.Equal(t, "tulip-9042", reopen(name("0"), a), "reloads do not lengthen the time")
	})
}

func TestMemoryDropsTheExpiredThenTheOldest(t *testing.T) {
	now := time.Now()
	newer := registry.OldValue{Removed: now.Add(-1), Expires: now.Add(1)}
	m := memory{closed: map[string][]registry.OldValue{
		"expired": {{Removed: now, Expires: now}},
		"oldest":  {{Removed: now.Add(-2), Expires: now.Add(1)}},
		"newer":   {newer, newer},
	}}
	m.forget(now, 1)
	require.Equal(t, map[string][]registry.OldValue{"newer": {newer}}, m.closed)
}

func TestAReloadKeepsOnlyWhatTheNewInstanceLacks(t *testing.T) {
	path := write(t, t.TempDir()+"/a.env", "A=tulip-9042\nB=violet-7715\n")
	config := Config{Memory: path}
	open(t, config, path).Close()
	require.Len(t, processMemory.closed[path], 2)
	heir := open(t, config, path)
	require.Empty(t, processMemory.closed[path])
	write(t, path, "A=aster-3308\n")
	heir.Close()
	require.Equal(t, "[redacted A] [redacted B]", scrub(open(t, config, path), "tulip-9042 violet-7715"))
}

func TestStartUpNotes(t *testing.T) {
	var log bytes.Buffer
	path := write(t, t.TempDir()+"/a.env", "PW=canary-1x\nPW=canary-2x\nBAD=canary[redacted X]\n")
	s := open(t, Config{Log: slog.New(slog.NewTextHandler(&log, nil))}, path)
	s.logNotes()
	require.Equal(t, 1, strings.Count(log.String(), "a prefix"))
	require.Equal(t, 1, strings.Count(log.String(), "a.env:3: BAD is refused"))
	require.NotContains(t, log.String(), "canary")
}

func TestRepeatedProblemsAreHeldBack(t *testing.T) {
	var log bytes.Buffer
	s := Stage{messages: messages{log: slog.New(slog.NewTextHandler(&log, nil))}}
	now := time.Now()
	for _, after := range []time.Duration{0, time.Second, remindAfter - 1, remindAfter, remindAfter + 1} {
		s.messages.problems([]error{errors.New("broken")}, now.Add(after))
	}
	s.messages.problems(nil, now)
	s.messages.problems(nil, now)
	s.surviveFault(func() { panic("canary") })
	require.Equal(t, 2, strings.Count(log.String(), "broken"))
	require.Equal(t, 1, strings.Count(log.String(), "in order again"))
	require.Contains(t, log.String(), "internal fault")
	require.NotContains(t, log.String(), "canary")
}

func TestKeyFiles(t *testing.T) {
	key := strings.Repeat("canary78", 4)
	path := filepath.Join(t.TempDir(), "key")
	_, err := ReadKey(path)
	require.ErrorContains(t, err, path)
	got, err := ReadKey(write(t, path, " "+key+"\r\n"))
	require.NoError(t, err)
	require.Equal(t, key, string(got))

	for mark, warnings := range map[string]int{"": 0, "\ufeff": 1, "\xff\xfe": 1} {
		var log strings.Builder
		s, err := Open(options.Settings{PseudonymKeyFile: write(t, path, mark+key)}, Config{Log: slog.New(slog.NewTextHandler(&log, nil))})
		require.NoError(t, err)
		s.Close()
		require.Equal(t, warnings, strings.Count(log.String(), "pseudonym_key_file: the file has a byte order mark"))
	}

	for _, bad := range []string{write(t, path, key[1:]+"\n"), key, "/" + key + "/x="} {
		for option, settings := range map[string]options.Settings{"digest_key_file": {DigestKeyFile: bad}, "pseudonym_key_file": {PseudonymKeyFile: bad}} {
			_, err = Open(settings, Config{})
			require.ErrorContains(t, err, option)
			require.NotContains(t, err.Error(), "canary")
		}
	}
}

func TestSettingsReachTheWalker(t *testing.T) {
	dir := t.TempDir()
	secrets, key := []string{write(t, dir+"/a.env", "PW=tulip-9042\n")}, write(t, dir+"/key", strings.Repeat("k", 32))
	walk := func(settings options.Settings) (out string) {
		settings.SecretsFiles = secrets
		s, err := Open(settings, Config{})
		require.NoError(t, err)
		defer s.Close()
		s.Walker().Batch(s.Redactor(), nil, []byte("\x92\x92\x01\x80\x81\xa3log\xaatulip-9042"), func(r record.Result) { out = string(r.Out) })
		return out
	}
	require.Regexp(t, `(?s)\[redacted PW].*redaction_count`, walk(options.Settings{}))
	require.Regexp(t, `(?s)redaction_count.*\[redacted PW]`, walk(options.Settings{AnnotateInMetadata: true}))
	require.NotContains(t, walk(options.Settings{Annotate: options.AnnotateNever}), "redaction_count")
	require.Contains(t, walk(options.Settings{DigestKeyFile: key}), "hmac_sha256")
	require.Regexp(t, `(?s)tulip-9042.*redaction_count`, walk(options.Settings{Annotate: options.AnnotateAlways, SkipFields: []string{"$log"}}))
}
