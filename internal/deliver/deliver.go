// Package deliver sends redacted batches to the output plugin's destination.
//
// Delivery is at least once: a batch that fails part of the way is sent again whole.
package deliver

import (
	"errors"
	"time"

	"github.com/flb-redact/flb-redact/internal/options"
)

// A Destination is safe for concurrent use.
type Destination interface {
	// Send takes Fluent Bit's MessagePack and does not keep it. It returns nil
	// only after delivery; any error means that the batch should be sent again.
	Send(tag string, batch []byte) error
	Close() error
}

const (
	dialTimeout = 10 * time.Second
	sendTimeout = 30 * time.Second
)

var errClosed = errors.New("the destination is closed")

// Open checks what it can without a peer, which need not be up yet.
func Open(settings options.Settings) (Destination, error) {
	switch settings.To.Kind {
	case options.ToFile:
		return openFile(settings.To.Address)
	case options.ToForward, options.ToForwardTLS:
		return openForward(settings)
	default:
		return openStdout()
	}
}
