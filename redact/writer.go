package redact

import (
	"fmt"
	"io"
	"sync"

	"github.com/flb-redact/flb-redact/internal/engine"
)

// writerWindow is the most of one line that a Writer holds.
const writerWindow = 4 << 20

// Writer redacts text on its way to another writer, as flb-redact scrub does. A line goes on once its line break
// has come, so a secret is found however it is split between writes. Writer is safe for concurrent use.
//
// A line over 4 MiB goes on in parts, each searched with 512 KiB of the text on either side and never cut inside a
// match. If a single match there runs for more than 1.5 MiB, its label may stand for the rest of the line.
type Writer struct {
	lock   sync.Mutex
	engine *engine.Writer
}

// NewWriter returns a Writer that writes to w what r makes of its input. Close it, or an unended last line is lost.
func NewWriter(w io.Writer, r *Redactor) *Writer {
	return &Writer{engine: engine.NewWriter(w, func() *engine.Redactor { return r.engine }, writerWindow)}
}

// Write passes on every line that p ends, and holds the rest. After a failure, each call returns that error.
func (w *Writer) Write(p []byte) (int, error) {
	w.lock.Lock()
	defer w.lock.Unlock()
	return w.engine.Write(p)
}

// Flush passes on a line that has not ended, such as a prompt. If that ends inside a secret, the
// part before the Flush may go out as it is; the part after it is still replaced.
func (w *Writer) Flush() error {
	w.lock.Lock()
	defer w.lock.Unlock()
	return w.engine.Flush()
}

// Close passes on the last line. It does not close the underlying writer.
func (w *Writer) Close() error {
	w.lock.Lock()
	defer w.lock.Unlock()
	return w.engine.Close()
}

// Format prints nothing of the line that is held, which is not redacted yet.
func (*Writer) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "Writer") }
