package record_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"
	"golang.org/x/sys/unix"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
)

const (
	malformed = `"redaction_error":"not a log record; scanned as raw text"`
	tooDeep   = `"redaction_error":"nested deeper than 128 levels; scanned as raw text"`
	fault     = `"redaction_error":"internal fault; the record's content was withheld"`
)

func nested(depth int, inner string) string {
	return `{"a":` + strings.Repeat("[", depth-1) + inner + strings.Repeat("]", depth-1) + `}`
}

func TestDamageBetweenRecords(t *testing.T) {
	for name, damage := range map[string]string{
		"text":              "plain tulip-9042 text",
		"a reserved byte":   "\x92\x92" + eventTime + "\x80\x82\xa1a\xaatulip-9042\xc1",
		"two in a row":      "\xc1\x92\x92" + eventTime + "\x80\x82\xa1a\xaatulip-9042\xc1",
		"a body of text":    "\x92" + eventTime + "\xaatulip-9042",
		"metadata of text":  "\x92\x92" + eventTime + "\xaatulip-9042\x80",
		"no time":           "\x92\xaatulip-9042\x80",
		"another extension": "\x92\xd7\x01" + eventTime[2:] + "\x81\xa1a\xaatulip-9042",
		"three parts":       "\x93" + eventTime + "\x80\xaatulip-9042",
		"a bare map":        "\x81\xa1a\xaatulip-9042",
		"a huge length":     "\x92" + eventTime + "\x81\xa1a\xdb\xff\xff\xff\xfftulip-9042",
		"a huge count":      "\x92" + eventTime + "\xdf\xff\xff\xff\xff\xaatulip-9042",
		"a pair inside":     "\x92" + eventTime + "\x82\xa1a\x92\x01\x80\xaatulip-9042\xc1",
		"a damaged marker":  "\x92\xd7\x00\xff\xff\xff\xff\x00\x00\x00\x00\xaatulip-9042",
	} {
		t.Run(name, func(t *testing.T) {
			batch := join(events(t, `{"n":1}`), join(damage), events(t, dirtyBody, `{"n":2}`))
			out, result := redactBatch(t, never, redactor(t, engine.Options{}), batch)
			lines := strings.Split(render(out), "\n")
			require.Len(t, lines, 5)
			assert.Equal(t, []string{dated + `"n":1}`, dated + `"log":"[redacted S]"}`, dated + `"n":2}`}, []string{lines[0], lines[2], lines[3]})
			assert.True(t, strings.HasPrefix(lines[1], dated+`"log":"`), lines[1])
			assert.Contains(t, lines[1], "[redacted S]")
			assert.Contains(t, lines[1], malformed)
			assert.NotContains(t, string(out), tulip)
			assert.Equal(t, []int{4, 2, 1}, []int{result.Records, result.Redacted, result.Errors})
		})
	}
}

func TestSearchForTheNextRecordGivesUp(t *testing.T) {
	endless := bytes.Repeat(join("\x92", eventTime, "\xdf\x7f\xff\xff\xff"), 100)
	out, result := redactBatch(t, never, redactor(t, engine.Options{}), join(endless, events(t, dirtyBody)))
	assert.Equal(t, 1, result.Records)
	assert.Contains(t, string(out), "[redacted S]")
}

func TestDamageIsAudited(t *testing.T) {
	config := record.Config{DigestKey: []byte(digestKey), SkipFields: []string{"$log"}}
	r := redactor(t, engine.Options{DetectOnly: []string{"email"}})
	for raw, want := range map[string]string{
		"a tulip-9042":              "\"a [redacted S]\"," + audited("$log S 1") + `,"redaction_digests":[` + digestEntry("$log", "a "+tulip) + `]`,
		"clean":                     `"clean"`,
		"\x91\xb1 ann@example.com ": `"\udc91\udcb1 ann@example.com ","redaction_detections":[{"field":"$log","label":"rule:email","count":1}]`,
	} {
		out, _ := redactBatch(t, config, r, join(events(t, `{"n":1}`), join(raw)))
		assert.Equal(t, dated+"\"n\":1}\n"+dated+`"log":`+want+","+malformed+"}\n", render(out))
	}
}

func TestEveryTruncation(t *testing.T) {
	r := redactor(t, engine.Options{}, "PIN=48213377", "WORD=lion", "M=malformed record")
	// The length byte of the third value is a letter, which would join the word after it.
	whole := events(t, `{"password":["demo123","demo456"],"n":48213377,"w":"lion`+strings.Repeat(" ", 'a'-4)+`","keep":"this","log":"tulip-9042 `+padding+`"}`)
	for size := 1; size < len(whole); size++ {
		out, result := redactBatch(t, record.Config{}, r, whole[:size])
		require.Equal(t, []int{1, 1}, []int{result.Records, result.Errors}, size)
		for _, secret := range []string{tulip, string(msgp.AppendInt64(nil, 48213377)), "demo123", "demo456", "lion"} {
			require.NotContains(t, string(out), secret, size)
		}
		require.Equal(t, bytes.Contains(whole[:size], []byte("keep\xa4this")), bytes.Contains(out, []byte("keep\xa4this")), size)
	}
}

func TestDepth(t *testing.T) {
	r := redactor(t, engine.Options{}, "W=levels")
	out, _ := redactBatch(t, never, r, events(t, nested(128, `"tulip-9042"`)))
	assert.Equal(t, events(t, nested(128, `"[redacted S]"`)), out)
	assert.Equal(t, nested(128, `"[redacted S]"`), redactLine(t, never, r, nested(128, `"tulip-9042"`)))

	out, result := redactBatch(t, never, r, events(t, nested(129, `"tulip-9042"`)))
	assert.Equal(t, rawEvent(join("\x82\xa3log"), str(string(events(t, nested(129, `"[redacted S]"`)))), pack(t, `{`+tooDeep+`}`)[1:]), out)
	assert.Equal(t, 1, result.Errors)

	for _, depth := range []int{129, 20_000} {
		want := strings.ReplaceAll(nested(depth, `{"token":["[redacted rule:assignment]"]},"[redacted S]"`), `"`, `\"`)
		got := redactLine(t, never, r, nested(depth, `{"token":["abc123xyz"]},"tulip-9042"`))
		assert.Equal(t, `{"log":"`+want+`",`+tooDeep+`}`, got)
	}
}

func TestEveryRecordFailsClosed(t *testing.T) {
	w := walker(t, never)
	result := once(w, nil, "tag", events(t, dirtyBody, `{"n":1}`))
	assert.Equal(t, record.Result{Out: events(t, `{`+fault+`}`, `{`+fault+`}`), Records: 2, Errors: 2}, result)
	assert.Equal(t, record.Result{Out: []byte(`{` + fault + `}`), Records: 1, Errors: 1}, w.JSONLines().Redact(nil, []byte(dirtyBody)))
	assert.Equal(t, events(t, redactedBody), once(w, redactor(t, engine.Options{}), "tag", events(t, dirtyBody)).Out)
}

// withHole copies batch to memory whose second page cannot be read, like a truncated mapped file.
func withHole(t *testing.T, batch []byte) []byte {
	t.Helper()
	page := os.Getpagesize()
	memory, err := unix.Mmap(-1, 0, len(batch), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, unix.Munmap(memory)) })
	copy(memory, batch)
	require.NoError(t, unix.Mprotect(memory[page:2*page], unix.PROT_NONE))
	return memory
}

func TestFaultCostsOneRecord(t *testing.T) {
	// Without a secret before the hole, the look-ahead from the first record is what runs into it.
	for _, before := range []string{tulip, ""} {
		unreadable := `{"a":"` + before + `","b":"` + strings.Repeat("~", 3*os.Getpagesize()) + `"}`
		batch := withHole(t, events(t, `{"n":1}`, unreadable, dirtyBody, `{"n":2}`))
		assert.Equal(t, record.Result{
			Out:     events(t, `{"n":1}`, `{`+fault+`}`, redactedBody, `{"n":2}`),
			Records: 4, Redacted: 1, Errors: 1, Matches: []record.LabelCount{{Label: "S", Count: 1}},
		}, once(walker(t, never), redactor(t, engine.Options{}), "tag", batch))
	}
}

func TestUnreadableBatch(t *testing.T) {
	batch := withHole(t, bytes.Repeat(events(t, dirtyBody), os.Getpagesize()))
	result := once(walker(t, never), redactor(t, engine.Options{}), "tag", batch)
	assert.NotContains(t, string(result.Out), tulip)
	assert.True(t, strings.HasSuffix(render(result.Out), fault+"}\n"))
	assert.Equal(t, 1, result.Errors)
}
