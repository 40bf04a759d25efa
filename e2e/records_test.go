package e2e

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"
)

// An event is one entry of a batch, as MessagePack.
type event []byte

// eventStart is [[ext 0 time, and wants metadata and a body after it.
var eventStart = []byte{0x92, 0x92, 0xd7, 0, 0x65, 0, 0, 0, 0, 0, 0, 7}

func newEvent(t *testing.T, body string) event { return eventWithMetadata(t, "{}", body) }

func eventWithMetadata(t *testing.T, metadata, body string) event {
	return slices.Concat(eventStart, pack(t, metadata), pack(t, body))
}

func logEvent(text string) event {
	return msgp.AppendString(slices.Concat(eventStart, []byte("\x80\x81\xa3log")), text)
}

// pack turns JSON into MessagePack, keeping the order of keys and the type of numbers.
func pack(t *testing.T, text string) []byte {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader([]byte(text)))
	decoder.UseNumber()
	return packNext(t, decoder)
}

func packNext(t *testing.T, decoder *json.Decoder) []byte {
	token, err := decoder.Token()
	require.NoError(t, err)
	switch token := token.(type) {
	case json.Delim:
		var items []byte
		count := uint32(0)
		for ; decoder.More(); count++ {
			items = append(items, packNext(t, decoder)...)
		}
		_, err = decoder.Token()
		require.NoError(t, err)
		if token == '{' {
			return append(msgp.AppendMapHeader(nil, count/2), items...)
		}
		return append(msgp.AppendArrayHeader(nil, count), items...)
	case json.Number:
		if n, err := token.Int64(); err == nil {
			return msgp.AppendInt64(nil, n)
		}
		if n, err := strconv.ParseUint(token.String(), 10, 64); err == nil {
			return msgp.AppendUint64(nil, n)
		}
		n, err := token.Float64()
		require.NoError(t, err)
		return msgp.AppendFloat64(nil, n)
	case string:
		return msgp.AppendString(nil, token)
	case bool:
		return msgp.AppendBool(nil, token)
	default:
		return msgp.AppendNil(nil)
	}
}

// split leaves out an entry that is still being written.
func split(batch []byte) []event {
	var events []event
	for {
		rest, err := msgp.Skip(batch)
		if err != nil {
			return events
		}
		events, batch = append(events, batch[:len(batch)-len(rest)]), rest
	}
}

// packedBody takes either form of entry.
func (e event) packedBody() []byte {
	_, rest, _ := msgp.ReadArrayHeaderBytes(e)
	rest, _ = msgp.Skip(rest)
	return rest
}

// withMetadata reads [time, body] as Fluent Bit does.
func (e event) withMetadata() event {
	if msgp.NextType(e[1:]) == msgp.ArrayType {
		return e
	}
	body := e.packedBody()
	return slices.Concat([]byte{0x92}, e[:len(e)-len(body)], []byte{0x80}, body)
}

func (e event) body(t *testing.T) string { return toJSON(t, e.packedBody()) }

func (e event) metadata(t *testing.T) string {
	return toJSON(t, e[len(eventStart):len(e)-len(e.packedBody())])
}

// text is the string under a key of the body, byte for byte.
func (e event) text(key string) string {
	text, _, _ := msgp.ReadStringBytes(msgp.Locate(key, e.packedBody()))
	return text
}

func (e event) number(key string) int {
	n, _, _ := msgp.ReadIntBytes(msgp.Locate(key, e.packedBody()))
	return n
}

func (e event) log() string { return e.text("log") }

func (e event) redactionCount() int { return e.number("redaction_count") }

func toJSON(t *testing.T, packed []byte) string {
	t.Helper()
	var text bytes.Buffer
	_, err := msgp.UnmarshalAsJSON(&text, packed)
	require.NoError(t, err)
	return text.String()
}

// forwardMessage is a PackedForward message in the one encoding that the stand-in reads.
// It ends in empty options, without which 3.2 refuses it.
func forwardMessage(tag string, events ...event) []byte {
	batch := slices.Concat(events...)
	message := append([]byte{0x93, 0xd9, byte(len(tag))}, tag...)
	message = binary.BigEndian.AppendUint32(append(message, 0xc6), uint32(len(batch)))
	return append(append(message, batch...), 0x80)
}

// A collector is a Forward server that acknowledges what it is sent.
type collector struct {
	lock   sync.Mutex
	events []event
}

func collect(t *testing.T, port string) *collector {
	c := &collector{}
	serveForward(t, port, func(_ string, batch []byte) {
		c.lock.Lock()
		defer c.lock.Unlock()
		for _, e := range split(batch) {
			c.events = append(c.events, e.withMetadata())
		}
	})
	return c
}

func (c *collector) received() []event {
	c.lock.Lock()
	defer c.lock.Unlock()
	return slices.Clip(c.events)
}

func serveForward(t *testing.T, port string, keep func(tag string, batch []byte)) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+port)
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				reader := msgp.NewReader(conn)
				for serveMessage(reader, conn, keep) == nil {
					continue
				}
				_ = conn.Close()
			}()
		}
	}()
}

func serveMessage(reader *msgp.Reader, reply io.Writer, keep func(string, []byte)) error {
	var message msgp.Raw
	if err := message.DecodeMsg(reader); err != nil {
		return err
	}
	_, fields, _ := msgp.ReadArrayHeaderBytes(message)
	parts := split(fields)
	if len(parts) < 2 {
		return errors.New("not a Forward message")
	}
	_, batch, err := msgp.ReadArrayHeaderBytes(parts[1])
	if err != nil {
		if batch, _, err = msgp.ReadBytesZC(parts[1]); err != nil {
			return err
		}
	}
	tag, _, _ := msgp.ReadStringBytes(parts[0])
	keep(tag, batch)
	if len(parts) > 2 {
		if chunk := msgp.Locate("chunk", parts[2]); len(chunk) > 0 {
			_, err = reply.Write(append([]byte("\x81\xa3ack"), chunk...))
		}
	}
	return err
}
