package record_test

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
)

func usualBody(i int, dirty bool) string {
	text := "ok"
	if dirty {
		text = tulip
	}
	return fmt.Sprintf(`{"log":"2024-05-01 10:00:%02d INFO worker-%d finished GET /orders/%d in %d ms with %s, 3 rows sent to 10.0.0.%d\n","stream":"stdout","pid":%d}`,
		i%60, i%8, i*7919, i%500, text, i%250, i)
}

func usualBatch(tb testing.TB, dirtyEvery int) (batch []byte) {
	tb.Helper()
	for i := range 1000 {
		batch = append(batch, events(tb, usualBody(i, (i+1)%dirtyEvery == 0))...)
	}
	return batch
}

// fewestAllocations allows for the race detector, under which pools drop items at random.
func fewestAllocations(work func()) float64 {
	fewest := math.Inf(1)
	for range 100 {
		if fewest = min(fewest, testing.AllocsPerRun(1, work)); fewest == 0 {
			break
		}
	}
	return fewest
}

func TestNothingIsAllocated(t *testing.T) {
	r := redactor(t, engine.Options{}, "PIN=48213377")
	tag := []byte("a tag that is too long for a buffer on the stack")
	for name, c := range map[string]struct {
		config record.Config
		body   string
	}{
		"clean":               {record.Config{}, usualBody(1, false)},
		"clean, but suspect":  {record.Config{SkipFields: []string{"$a"}}, `{"token_type":"Bearer","log":"password: ****"}`},
		"redacted before":     {record.Config{}, `{"log":"token=[redacted S]",` + audited("$log S 1") + `}`},
		"always":              {always, usualBody(1, false)},
		"dirty, with digests": {digested, usualBody(1, true)},
	} {
		w, batch, line := walker(t, c.config), events(t, c.body, c.body), []byte(c.body)
		assert.Zero(t, fewestAllocations(func() { w.Batch(r, tag, batch, func(record.Result) {}) }), name)
		lines := w.JSONLines()
		assert.Zero(t, fewestAllocations(func() { lines.Redact(r, line) }), name)
	}
}

// awkwardBatches are made to be slow, at about size bytes each.
func awkwardBatches(size int) map[string][]byte {
	many := func(header func([]byte, uint32) []byte, item []byte) []byte {
		return join(header(nil, uint32(size/len(item))), bytes.Repeat(item, size/len(item)))
	}
	repeated := func(text string) []byte { return bytes.Repeat([]byte(text), size/len(text)) }
	return map[string][]byte{
		"one long key over many matches": rawEvent(join("\x81"), str(string(repeated("k'"))), many(msgp.AppendArrayHeader, str(tulip))),
		"a long credential key":          rawEvent(join("\x81"), str(string(repeated("k'"))+"token"), many(msgp.AppendArrayHeader, str(tulip))),
		"a flag before each match":       rawEvent(join("\x81\xa1a"), msgp.AppendArrayHeader(nil, uint32(size/19*2)), bytes.Repeat(join(str("--token"), str(tulip)), size/19)),
		"many fields with a match":       rawEvent(join("\x81\xa1a"), many(msgp.AppendArrayHeader, str(tulip))),
		"many matches in one text":       rawEvent(join("\x81\xa1a"), str(string(repeated(tulip+" ")))),
		"many keys that become equal":    rawEvent(many(msgp.AppendMapHeader, join(str(tulip), join("\x00")))),
		"many misshapen audit fields":    rawEvent(many(msgp.AppendMapHeader, join(str("redactions"), str(tulip)))),
		"rewritten keys at every level":  rawEvent(bytes.Repeat(join(join("\x81"), str(tulip)), 127), many(msgp.AppendArrayHeader, str("x"))),
		"numbers under a credential key": rawEvent(join("\x81"), str("password"), many(msgp.AppendArrayHeader, join("\x63"))),
		"nesting without end":            rawEvent(repeated("\x91")),
		"records without end":            repeated("\x92" + eventTime + "\xdf\x7f\xff\xff\xff"),
		"records inside records":         join(join("\xc1"), repeated("\x92"+eventTime+"\x81\xa0"), join("\xc0")),
		"a stray byte after each record": repeated("\x92" + eventTime + "\x80\xc1"),
	}
}

func TestAwkwardBatchesTakeMemoryInProportion(t *testing.T) {
	const size, factor = 4 << 10, 10
	r := redactor(t, engine.Options{})
	allocated := func(name string, batch []byte) uint64 {
		var before, after runtime.MemStats
		// Two collections empty the pools, so that neither size gains by scratch space that happens to be there.
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&before)
		result := once(walker(t, digested), r, "tag", batch)
		runtime.ReadMemStats(&after)
		assert.True(t, result.Out != nil && !bytes.Contains(result.Out, []byte(tulip)), "%s: %.200q", name, result.Out)
		return after.TotalAlloc - before.TotalAlloc
	}
	small := awkwardBatches(size)
	for name, large := range awkwardBatches(factor * size) {
		assert.Less(t, allocated(name, large), 3*factor*(size+allocated(name, small[name])), name)
	}
}

func benchmarkBatch(b *testing.B, config record.Config, batch []byte) {
	w, r := walker(b, config), redactor(b, engine.Options{})
	b.SetBytes(int64(len(batch)))
	b.ReportAllocs()
	for b.Loop() {
		w.Batch(r, nil, batch, func(record.Result) {})
	}
}

func BenchmarkBatch(b *testing.B) {
	for name, dirtyEvery := range map[string]int{"clean": math.MaxInt, "1 in 100": 100, "all": 1} {
		b.Run(name, func(b *testing.B) { benchmarkBatch(b, record.Config{}, usualBatch(b, dirtyEvery)) })
	}
}

func BenchmarkAwkward(b *testing.B) {
	for _, size := range []int{1_600_000, 16_000_000} {
		for name, batch := range awkwardBatches(size) {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) { benchmarkBatch(b, digested, batch) })
		}
	}
}

func BenchmarkJSONLines(b *testing.B) {
	for name, line := range map[string]string{
		"clean": strings.ReplaceAll(usualBody(1, false), `\n`, ""), "escaped": usualBody(1, false), "dirty": usualBody(1, true),
	} {
		b.Run(name, func(b *testing.B) {
			lines, r, text := walker(b, record.Config{}).JSONLines(), redactor(b, engine.Options{}), []byte(line)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				lines.Redact(r, text)
			}
		})
	}
}
