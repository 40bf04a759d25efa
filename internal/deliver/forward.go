package deliver

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/tinylib/msgp/msgp"

	"github.com/flb-redact/flb-redact/internal/options"
)

const maxAckBytes = 1024

var (
	errNoAck  = errors.New("no acknowledgement")
	errBadAck = errors.New("the answer is not this chunk's acknowledgement (a receiver with shared_key is not supported)")
)

const metadataAdvice = "records with metadata go in a form that only Fluent Bit takes; for Fluentd or Vector, set to_metadata: body"

// forward speaks the Forward protocol's PackedForward mode.
type forward struct {
	address string
	fold    bool      // metadata and groups into the body
	advise  func()    // at the first record that keeps them
	tls     *tlsFiles // nil for plain TCP
	timeout time.Duration
	closed  context.Context
	close   context.CancelFunc

	mu   sync.Mutex
	idle []net.Conn // at most one a worker
}

func openForward(settings options.Settings, log *slog.Logger) (Destination, error) {
	f := &forward{address: settings.To.Address, fold: settings.ToMetadataInBody, timeout: sendTimeout}
	f.advise = sync.OnceFunc(func() { log.Info(metadataAdvice) })
	if settings.To.Kind == options.ToForwardTLS {
		f.tls = &tlsFiles{ca: settings.ToCAFile, cert: settings.ToCertFile, key: settings.ToKeyFile}
		if _, err := f.tls.config(); err != nil {
			return nil, err
		}
	}
	f.closed, f.close = context.WithCancel(context.Background())
	return f, nil
}

func (f *forward) Send(tag string, batch []byte) error {
	for _, part := range split(simplify(batch, f.fold), maxChunkBytes) {
		if part.hasMetadata {
			f.advise()
		}
		err := f.sendChunk(tag, part)
		if errors.Is(err, errNoAck) && part.hasMetadata {
			err = fmt.Errorf("%w (%s)", err, metadataAdvice)
		}
		if err != nil {
			return fmt.Errorf("forward to %s: %w", f.address, err)
		}
	}
	return nil
}

func (f *forward) sendChunk(tag string, part chunk) error {
	if f.closed.Err() != nil {
		return errClosed
	}
	var unique [16]byte
	_, _ = rand.Read(unique[:]) // it never fails
	id := base64.StdEncoding.EncodeToString(unique[:])
	message := packedForward(tag, part, id)
	if conn := f.takeIdle(); conn != nil {
		// The peer may have closed it since, which says nothing about a new one.
		if err := f.exchange(conn, message, id); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
			return err
		}
	}
	conn, err := f.dial()
	if err != nil {
		return err
	}
	return f.exchange(conn, message, id)
}

func packedForward(tag string, part chunk, id string) []byte {
	b := msgp.AppendArrayHeader(make([]byte, 0, len(tag)+len(part.entries)+64), 3)
	b = msgp.AppendBytes(msgp.AppendString(b, tag), part.entries)
	b = msgp.AppendMapHeader(b, 2)
	b = msgp.AppendString(msgp.AppendString(b, "chunk"), id)
	b = msgp.AppendString(b, "size")
	if part.hasMetadata {
		// Fluentd would drop these entries and acknowledge them. A size that is no number makes
		// it refuse the message instead, so they wait for a retry. Fluent Bit never reads the size.
		b = msgp.AppendArrayHeader(b, 1)
	}
	return msgp.AppendInt(b, part.count)
}

func (f *forward) dial() (net.Conn, error) {
	dialer := &net.Dialer{Timeout: min(dialTimeout, f.timeout)}
	if f.tls == nil {
		return dialer.DialContext(f.closed, "tcp", f.address)
	}
	config, err := f.tls.config()
	if err != nil {
		return nil, err
	}
	return (&tls.Dialer{NetDialer: dialer, Config: config}).DialContext(f.closed, "tcp", f.address)
}

// exchange takes over conn, and keeps it for the next chunk if all went well.
func (f *forward) exchange(conn net.Conn, message []byte, id string) error {
	defer context.AfterFunc(f.closed, func() { _ = conn.Close() })()
	err := conn.SetDeadline(time.Now().Add(f.timeout))
	if err == nil {
		_, err = conn.Write(message)
	}
	if err == nil {
		err = awaitAck(conn, id)
	}
	if err != nil || !f.keepIdle(conn) {
		_ = conn.Close()
	}
	return err
}

func awaitAck(conn io.Reader, id string) error {
	answer := make([]byte, maxAckBytes)
	for n := 0; n < len(answer); {
		more, err := conn.Read(answer[n:])
		n += more
		if _, skipErr := msgp.Skip(answer[:n]); skipErr == nil {
			if acked, _, err := msgp.ReadMapKeyZC(msgp.Locate("ack", answer[:n])); err == nil && string(acked) == id {
				return nil
			}
			break
		}
		if err != nil {
			return fmt.Errorf("%w: %w", errNoAck, err)
		}
	}
	return errBadAck
}

func (f *forward) takeIdle() net.Conn {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.idle) == 0 {
		return nil
	}
	conn := f.idle[0]
	f.idle = slices.Delete(f.idle, 0, 1)
	return conn
}

func (f *forward) keepIdle(conn net.Conn) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed.Err() != nil {
		return false
	}
	f.idle = append(f.idle, conn)
	return true
}

func (f *forward) Close() error {
	f.close()
	for conn := f.takeIdle(); conn != nil; conn = f.takeIdle() {
		_ = conn.Close() // all that it carried was acknowledged
	}
	return nil
}
