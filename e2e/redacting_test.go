package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/cases"
)

func redactsAndAnnotates(t *testing.T, p *pipeline, where place) {
	p.start(at(where, p.secrets("DB_PASSWORD=p@ss/w:rd!9")))

	clean := eventWithMetadata(t, `{"zone":"a"}`, `{"z":1,"log":"all is well","a":[null,1.5,{}]}`)
	p.send("app", clean)
	assert.Equal(t, clean, p.next(1)[0])

	p.send("app", clean,
		newEvent(t, `{"log":"GET /login?pw=p%40ss%2Fw%3Ard%219 failed, retry with token=9f8e7d6c5b4a"}`),
		eventWithMetadata(t, `{"url":"p@ss/w:rd!9"}`, `{"log":"ok"}`))
	out := p.next(3)
	assert.Equal(t, clean, out[0])
	assert.Equal(t, event(eventStart), out[1][:len(eventStart)], "the timestamp")
	assert.JSONEq(t, `{"log":"GET /login?pw=[redacted DB_PASSWORD] failed, retry with token=[redacted rule:assignment]",
		"redaction_count":2,
		"redactions":[{"field":"$log","label":"DB_PASSWORD","count":1},{"field":"$log","label":"rule:assignment","count":1}]}`,
		out[1].body(t))
	assert.JSONEq(t, `{"url":"[redacted DB_PASSWORD]"}`, out[2].metadata(t))
	p.stop()
}

// Each case has an instance and a tag of its own. They run a few dozen to a
// host, to stay inside the kernel's limit on file watchers.
func workedCases(t *testing.T, first *pipeline, where place) {
	for group := range slices.Chunk(cases.All(t), 42) {
		p := newPipeline(t, first.host)
		var instances []instance
		var messages []byte
		for i, c := range group {
			tag := fmt.Sprint("case", i)
			instances = append(instances, at(where, p.caseOptions(tag, c.Secrets, c.Rules)...))
			messages = append(messages, forwardMessage(tag, numbered(i, pack(t, string(c.In))))...)
		}
		p.start(instances...)

		p.sendMessages(messages)
		once := inOrder(p.next(len(group)))
		messages = nil
		for i, c := range group {
			body := once[i].packedBody()
			for _, audit := range []string{"redaction_count", "redactions"} {
				body = msgp.Remove(audit, slices.Clone(body))
			}
			assert.Equal(t, toJSON(t, pack(t, string(c.Want))), toJSON(t, body), c.Name)
			assert.Equal(t, c.Count, once[i].redactionCount(), c.Name)
			messages = append(messages, forwardMessage(fmt.Sprint("case", i), once[i])...)
		}

		p.sendMessages(messages)
		for i, twice := range inOrder(p.next(len(group))) {
			assert.Equal(t, once[i], twice, "second pass: %s", group[i].Name)
		}
		p.kill()
	}
}

func (p *pipeline) caseOptions(tag string, secrets map[string]string, rules string) []string {
	options := []string{"match " + tag, "rules " + cmp.Or(rules, "credentials"), "refresh_interval off", "log_level error"}
	if len(secrets) > 0 {
		file, err := json.Marshal(secrets)
		require.NoError(p.t, err)
		options = append(options, "secrets_file "+p.write(tag+".json", string(file)))
	}
	return options
}

// numbered puts n in the nanoseconds, since tags come out in any order.
func numbered(n int, body []byte) event {
	return slices.Concat(eventStart[:len(eventStart)-1], []byte{byte(n), 0x80}, body)
}

func inOrder(events []event) []event {
	return slices.SortedFunc(slices.Values(events), func(a, b event) int { return bytes.Compare(a, b) })
}

// Both run on a coroutine's stack in an output, and behind the Forward input of 5.1.
func largeAndDeepRecords(t *testing.T, p *pipeline, where place) {
	p.start(at(where, p.secrets("S=tulip-9042")))

	filler := strings.Repeat("nothing to see \xff here ", 200_000)
	got := p.redact(filler + "tulip-9042" + filler)
	assert.Equal(t, [2]int{len(filler), 2*len(filler) + len("[redacted S]")},
		[2]int{strings.Index(got, "[redacted S]"), len(got)})

	nest := func(text string) string { return strings.Repeat(`{"a":`, 25) + text + strings.Repeat("}", 25) }
	p.send("app", newEvent(t, nest(`"tulip-9042"`)))
	assert.Contains(t, p.next(1)[0].body(t), strings.TrimSuffix(nest(`"[redacted S]"`), "}"))
}

func undecodableBytes(t *testing.T, p *pipeline, where place) {
	p.start(at(where, p.secrets("S=tulip-9042")))

	cutShort := logEvent("before tulip-9042 and after")
	p.send("app", cutShort[:len(cutShort)-3])
	p.send("app", logEvent("the end"))
	p.waitFor("the last record", func() bool { return bytes.Contains(p.read("out"), []byte("the end")) })

	out := string(p.read("out"))
	assert.NotContains(t, out, "tulip-9042")
	// Some real hosts refuse the message before any filter sees it.
	if !p.host.real || strings.Contains(out, "before") {
		assert.Contains(t, out, "before [redacted S] and af")
		assert.Contains(t, out, "redaction_error")
	}
}
