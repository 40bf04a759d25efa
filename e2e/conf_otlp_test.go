package e2e

import (
	"encoding/binary"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const otlpRequest = `{"resourceLogs":[{
	"resource":{"attributes":[{"key":"dsn","value":{"stringValue":"at tulip-9042"}}]},
	"scopeLogs":[{"scope":{"name":"shop"},"logRecords":[{
		"timeUnixNano":"1700000000000000000",
		"body":{"stringValue":"got tulip-9042"},
		"attributes":[{"key":"url","value":{"stringValue":"/a?k=tulip-9042"}}]}]}]}]}`

func TestConfOTLP(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	requests := make(chan []byte, 16)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- body
	}))
	defer server.Close()
	port := freePort()
	s.change("4318", port)
	s.change("4319", strings.TrimPrefix(server.URL, "http://127.0.0.1:"))
	s.mount(map[string]string{"db": "tulip-9042"})
	p := s.run(s.copy("otlp.yaml"))

	require.NoError(t, p.dial("tcp", "127.0.0.1:"+port).Close())
	response, err := http.Post("http://127.0.0.1:"+port+"/v1/logs", "application/json", strings.NewReader(otlpRequest))
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	p.waitFor("the export", func() bool { return len(requests) > 0 })

	request := <-requests
	assert.NotContains(t, string(request), "tulip-9042")
	// The numbers are those of opentelemetry-proto's logs.proto and common.proto.
	resourceLogs := protoPath(request, 1)
	assert.Equal(t, "at [redacted db]", string(protoPath(attributes(protoPath(resourceLogs, 1), 1)["dsn"], 1)))
	record := protoPath(resourceLogs, 2, 2)
	assert.Equal(t, "got [redacted db]", string(protoPath(record, 5, 1)), "the body is still a string")
	got := attributes(record, 6)
	assert.Equal(t, "/a?k=[redacted db]", string(protoPath(got["url"], 1)))
	assert.Equal(t, []byte{2}, protoPath(got["redaction_count"], 3))
	assert.Len(t, protoFields(protoPath(got["redactions"], 5), 1), 2)
}

// attributes maps the keys of a repeated KeyValue to their AnyValues.
func attributes(message []byte, number uint64) map[string][]byte {
	all := map[string][]byte{}
	for _, pair := range protoFields(message, number) {
		all[string(protoPath(pair, 1))] = protoPath(pair, 2)
	}
	return all
}

// protoPath follows the first field of each number. It gives nil where there is none.
func protoPath(message []byte, numbers ...uint64) []byte {
	for _, number := range numbers {
		fields := protoFields(message, number)
		if fields == nil {
			return nil
		}
		message = fields[0]
	}
	return message
}

func protoFields(message []byte, number uint64) (values [][]byte) {
	for len(message) > 0 {
		key, n := binary.Uvarint(message)
		message = message[n:]
		next, size := binary.Uvarint(message)
		switch key & 7 {
		case 1:
			size = 8
		case 2:
			message, size = message[size:], int(next)
		case 5:
			size = 4
		}
		if key>>3 == number {
			values = append(values, message[:size])
		}
		message = message[size:]
	}
	return values
}
