// Package decode reads the plainly encoded runs of a text: base64, hex, gzip in either, lists of
// bytes or characters, dumps, and UTF-16.
//
// The prefilter finds a Clue. Each encoding that leaves such a clue tries to read a few bytes of text
// there, which dismisses ids, hashes and tables in nanoseconds. One that can is read as far as it goes.
// No map from the decoded bytes to their places is kept: in the rare case that something is found
// in them, the run is read again.
package decode

import (
	"iter"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/span"
)

// encoding is a way to write bytes as text.
type encoding interface {
	// fits reports whether what starts at a clue's first byte reads as text.
	fits(text []byte, clue int) bool
	// start returns where the run of a clue that fits starts, at floor or later.
	start(text []byte, clue, floor int) int
	// read puts out the run's bytes, and returns its end.
	read(o *output, text []byte, start, clue int) (end int)
}

var encodings = [...]struct {
	encoding
	clues []Clue
}{
	{base64{}, []Clue{Quads}},
	{hex{}, []Clue{Pairs}},
	{gzipped{base64{}, []string{"H4sIA", "H4sIC"}}, []Clue{Signature}},
	{gzipped{hex{}, []string{"1f8b08", "1F8B08"}}, []Clue{Signature}},
	{&decimals, []Clue{Tokens}},
	{&octals, []Clue{Tokens}},
	{&hexBytes, []Clue{Tokens, Triples}},
	{&hexGroups, []Clue{Tokens}},
	{&hexWords, []Clue{Tokens}},
	{wideDump{&hexQuads}, []Clue{Signature}},
	{wideDump{&swappedQuads}, []Clue{Signature}},
	{wideDump{&octalWords}, []Clue{Signature}},
	{characters{}, []Clue{Tokens}},
	{utf16{}, []Clue{Tokens, Nul}},
}

// rowsOf lists the encodings that leave each clue.
var rowsOf = func() (rows [clueKinds][]int) {
	for i, e := range encodings {
		for _, clue := range e.clues {
			rows[clue] = append(rows[clue], i)
		}
	}
	return rows
}()

// Signatures are the texts at which the prefilter reports the clue Signature.
func Signatures() (all []string) {
	for _, e := range encodings {
		if signed, ok := e.encoding.(interface{ signatures() []string }); ok {
			all = append(all, signed.signatures()...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

// lookBack is how far before its clue a run may start. Text that lies further back has a clue of its own.
const lookBack = 64

// IsCandidate reports whether a Decoder may find a run at a clue. It needs no scratch space.
func IsCandidate(text []byte, clue Clue, at int) bool {
	first := clue.first(text, at)
	return first >= 0 && slices.ContainsFunc(rowsOf[clue], func(row int) bool { return encodings[row].fits(text, first) })
}

// Decoder holds scratch space, for one goroutine at a time.
type Decoder struct {
	text []byte
	// done is how far each encoding has read, so that a run is decoded once and not for each of its clues.
	done     [len(encodings)]int
	out      output
	run      Run
	inflater inflater
	// KeepsRows is set while the text is a line of a stream.
	KeepsRows bool
	open      Rows
}

// Run is a stretch of the text, and what it stands for.
type Run struct {
	span.Span
	Data []byte
	// Carried is how many of its first bytes come from the line before.
	Carried int
	// TooLarge says that the run expands past the allowance. It has no Data then.
	TooLarge bool

	encoding encoding
	clue     int
}

// Reset points the decoder at a text. Its clues must then be given in the order of their places.
func (d *Decoder) Reset(text []byte) { d.text, d.done = text, [len(encodings)]int{} }

// Stop lets go of the text, and of scratch space that a huge run has left.
func (d *Decoder) Stop() {
	const most = 1 << 20
	if d.text = nil; cap(d.out.data)+d.inflater.data.Cap() > most {
		*d = Decoder{}
	}
}

// Runs yields the runs at a clue that were not yielded before. Each is valid until the next.
func (d *Decoder) Runs(clue Clue, at int, allowance *Allowance) iter.Seq[*Run] {
	return func(yield func(*Run) bool) {
		first := 0
		for _, row := range rowsOf[clue] {
			if at < d.done[row] {
				continue
			}
			if first == 0 {
				first = clue.first(d.text, at)
			}
			if first >= d.done[row] && encodings[row].fits(d.text, first) && !yield(d.decode(row, first, allowance)) {
				return
			}
		}
	}
}

func (d *Decoder) decode(row, clue int, allowance *Allowance) *Run {
	e := encodings[row].encoding
	start := e.start(d.text, clue, max(0, clue-lookBack, d.done[row]-lookBack/2))
	end := d.read(row, start, clue, "").End
	if d.done[row] = end; d.out.isNoise() { // another run may have begun in the noise
		d.done[row] = max(clue+1, end-lookBack/2)
	}
	if d.KeepsRows {
		d.endsLine(row)
	}
	if _, ok := e.(gzipped); ok {
		d.run.Data, d.run.TooLarge = d.inflater.inflate(d.run.Data, allowance)
	}
	return &d.run
}

func (d *Decoder) read(row, start, clue int, carried string) *Run {
	e := encodings[row].encoding
	d.out = output{mode: keeping, data: append(d.out.data[:0], carried...), rest: span.Span{Start: start, End: len(d.text)}, places: d.out.places}
	end := e.read(&d.out, d.text, start, clue)
	d.run = Run{Start: start, End: end, Data: d.out.data, Carried: len(carried), encoding: e, clue: clue}
	return &d.run
}

// Place is a stretch of the text that holds bits of one of the spans given to Locate.
type Place struct {
	span.Span
	Of int // the span's index
}

// Locate returns where the bits of some spans of the last run's own bytes stand in the text. The spans are in order
// and apart. One that reaches past an end of Data also takes the bits there that make no whole byte.
// A span has several places in a dump. The result is valid until the next call.
func (d *Decoder) Locate(spans []span.Span) []Place {
	d.out = output{mode: locating, data: d.out.data, wanted: spans, places: d.out.places[:0]}
	if _, ok := d.run.encoding.(gzipped); !ok {
		d.run.encoding.read(&d.out, d.text, d.run.Start, d.run.clue)
		return d.out.places
	}
	for i := range spans {
		d.out.places = append(d.out.places, Place{d.run.Span, i})
	}
	return d.out.places
}
