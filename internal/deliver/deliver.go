// Package deliver sends redacted batches to the output plugin's destination.
//
// Delivery is at least once: a batch that fails part of the way is sent again whole.
package deliver

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/flb-redact/flb-redact/internal/options"
)

// A Destination is safe for concurrent use.
type Destination interface {
	// Send takes Fluent Bit's MessagePack and does not keep it. It returns nil
	// only after delivery; any error means that the batch should be sent again.
	Send(tag string, batch []byte) error
	// Close also ends any Send that is under way. It may be called again.
	Close() error
}

const (
	dialTimeout = 10 * time.Second
	sendTimeout = 30 * time.Second
)

var errClosed = errors.New("the destination is closed")

// Config is what a Destination needs besides the options.
type Config struct {
	Log *slog.Logger // nil for no messages
	// GraceOver, if set, ends when the host wants to exit. From then on, a Send that stalls closes the destination.
	GraceOver context.Context
}

// Open checks what it can without a peer, which need not be up yet.
func Open(settings options.Settings, config Config) (d Destination, err error) {
	switch settings.To.Kind {
	case options.ToFile:
		d, err = openFile(settings.To.Address)
	case options.ToForward, options.ToForwardTLS:
		d, err = openForward(settings, cmp.Or(config.Log, slog.New(slog.DiscardHandler)))
	default:
		d, err = openStdout()
	}
	if err == nil && config.GraceOver != nil {
		d = hurried{d, config.GraceOver}
	}
	return d, err
}
