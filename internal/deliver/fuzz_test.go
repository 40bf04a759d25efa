package deliver

import (
	"bytes"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/record"
)

func FuzzAcknowledgement(f *testing.F) {
	const id = "q83vEjRWeJASNFZ4kKvN7w=="
	f.Add(ack(id))
	f.Add(ack("another"))
	f.Add(slices.Concat([]byte("\x82\xa1x\x92\x01\x80\xa3ack\xc4\x18"), []byte(id)))
	f.Add([]byte("\x92\xa4HELO\x81\xa5nonce\xa1n"))
	f.Fuzz(func(t *testing.T, answer []byte) {
		err := awaitAck(bytes.NewReader(answer), id)
		require.Equal(t, err, awaitAck(iotest.OneByteReader(bytes.NewReader(answer)), id), "however it arrives")
		if err == nil {
			require.Equal(t, msgp.MapType, msgp.NextType(answer))
			require.Contains(t, string(answer), "ack")
			require.Contains(t, string(answer), id)
		}
		require.NoError(t, awaitAck(bytes.NewReader(append(ack(id), answer...)), id))
	})
}

func FuzzChunksLoseNoRecord(f *testing.F) {
	group := slices.Concat(groupStart, []byte("\x00\x00\x00\x00\x80\x81\xa8resource\x80"))
	f.Add(slices.Concat(entry("a"), group, entry("b"), entry("c"), endMarker, []byte("\x92\xca\x4e\x00\x00\x00\x81\xacflb_metadata\x01")), uint8(30))
	records := func(batch []byte) (all []string) {
		for len(batch) > 0 {
			var entry []byte
			if entry, batch = cutValue(batch); !bytes.HasPrefix(entry, groupStart) && !bytes.HasPrefix(entry, groupEnd) {
				all = append(all, string(entry))
			}
		}
		return all
	}
	redactor, err := engine.New(nil, engine.Options{Rules: []string{"none"}})
	require.NoError(f, err)
	walker, err := record.NewWalker(record.Config{})
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, batch []byte, limit uint8) {
		// As in the plugin, the walker has made a record of any damaged bytes.
		walker.Batch(redactor, nil, batch, func(result record.Result) {
			if result.Out != nil {
				batch = bytes.Clone(result.Out)
			}
		})
		for _, fold := range []bool{false, true} {
			simple := simplify(batch, fold)
			require.Len(t, records(simple), len(records(batch)))
			var sent []string
			for _, part := range split(simple, int(limit)) {
				sent = append(sent, records(part.entries)...)
			}
			require.Equal(t, records(simple), sent)
		}
	})
}
