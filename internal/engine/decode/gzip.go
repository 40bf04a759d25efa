package decode

import (
	"bytes"
	"compress/gzip"
	"io"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// gzipped is gzip inside another encoding. Every bit of it depends on those before, so its only place is the whole run.
type gzipped struct {
	outer  encoding
	magics []string
}

func (g gzipped) signatures() []string { return g.magics }

func (g gzipped) fits(text []byte, clue int) bool {
	return slices.ContainsFunc(g.magics, func(s string) bool { return ascii.Has(text, clue, s) })
}

func (gzipped) start(_ []byte, clue, _ int) int { return clue }

func (g gzipped) read(o *output, text []byte, start, clue int) int {
	o.binary = true
	return g.outer.read(o, text, start, clue)
}

// Allowance is how many bytes the compressed runs of a text, and those inside them, may still expand to.
type Allowance int

// AllowanceFor returns the allowance of a text of n bytes. JSON and logs shrink to a twentieth at best, and a bomb to a thousandth.
func AllowanceFor(n int) Allowance { return Allowance(min(256<<10+128*n, 16<<20+n)) }

type inflater struct {
	packed bytes.Reader
	reader gzip.Reader
	data   bytes.Buffer
}

// inflate returns as much as can be read, since logs cut long values short.
func (f *inflater) inflate(packed []byte, allowance *Allowance) (data []byte, tooLarge bool) {
	f.packed.Reset(packed)
	f.data.Reset()
	if f.reader.Reset(&f.packed) != nil {
		return nil, false
	}
	size, _ := f.data.ReadFrom(io.LimitReader(&f.reader, int64(*allowance)+1))
	if Allowance(size) > *allowance {
		*allowance, f.data = 0, bytes.Buffer{}
		return nil, true
	}
	*allowance -= Allowance(size)
	return f.data.Bytes(), false
}
