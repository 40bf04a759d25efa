package main

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"sync"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flb-redact/flb-redact/internal/engine"
	"github.com/flb-redact/flb-redact/internal/stage"
)

var scrubCommand = command{
	name:     "scrub",
	summary:  "redact files or a stream, a line at a time",
	operands: "[FLAG...] [FILE...]",
	details: `Writes its input to standard output, with a label in the place of each secret. With --output-dir
it writes a copy of each file, folder or archive there, with the same layout and formats.

With --format json each line is a record, and one that changes gets the filter's audit fields.
A line that is no JSON object is taken as {"log": line}. The flags about fields, annotations and
digests apply only to that format, and only it can list what a dry run finds.

Examples:
  tail -f app.log | flb-redact scrub --secrets-file .env
  flb-redact scrub --secrets-file .env --output-dir clean support-bundle.tar.gz
  flb-redact scrub --format json --secrets-dir /run/secrets --rules identity app.jsonl`,
	declare: func(flags *pflag.FlagSet) action {
		dir := flags.String("output-dir", "", "write redacted copies to the folder `DIR`, in place of standard output")
		run := redacting(flags, scrub)
		return func(c *console, files []string) error {
			if c.outputDir = *dir; *dir == "" && flags.Changed("output-dir") {
				return errors.New("--output-dir is empty (is a variable unset?)")
			}
			if *dir == "" {
				var once sync.Once
				c.inputs.Opened = func(place string) {
					once.Do(func() {
						c.warn(c.placeName(place) + " is an archive, and the output is only its files' text; --output-dir writes an archive")
					})
				}
			}
			return run(c, files)
		}
	},
}

func scrub(in *input, f format, s *stage.Stage) error {
	out := &encodedOutput{in: in, format: f}
	var err error
	if f == formatJSON {
		err = scrubRecords(in, out, s)
	} else {
		err = scrubLines(in, out, s)
	}
	return cmp.Or(err, out.Close())
}

func scrubLines(in *input, out io.Writer, s *stage.Stage) error {
	w := engine.NewWriter(out, s.Redactor, maxLine)
	if _, err := io.CopyBuffer(w, in.text, in.pending[:cap(in.pending)]); err != nil {
		return err // a line that was cut short may hold the start of a secret
	}
	return w.Close()
}

func scrubRecords(in *input, out *encodedOutput, s *stage.Stage) error {
	changes := newChangeFinder(formatJSON, s)
	return in.eachBlock(func(block []byte) {
		copied := 0
		changes(s.Redactor(), block, func(ch change) {
			out.write(block[copied:ch.start])
			out.write(ch.after)
			copied = ch.end
		})
		out.write(block[copied:])
	})
}

// encodedOutput starts as its input started, which is known by the first write.
type encodedOutput struct {
	in      *input
	format  format
	encoder io.Closer
}

func (o *encodedOutput) Write(text []byte) (int, error) {
	if o.encoder == nil {
		o.encoder = o.in.keepEncoding(o.format)
	}
	return o.in.out.Write(text)
}

// write leaves a failure to Close.
func (o *encodedOutput) write(text []byte) { _, _ = o.Write(text) }

func (o *encodedOutput) Close() error {
	if o.encoder == nil {
		return nil
	}
	return cmp.Or(o.in.out.Flush(), o.encoder.Close())
}

// keepEncoding writes the input's byte order mark. Only a copy stays UTF-16, which could not be joined with other files.
func (in *input) keepEncoding(f format) io.Closer {
	if f == formatText && string(in.head) == utf8Mark {
		in.write(in.head)
	}
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if in.console.outputDir != "" && bytes.HasPrefix(in.head, []byte(mark)) {
			encoder := transform.NewWriter(in.sink, unicode.UTF16(order, unicode.UseBOM).NewEncoder())
			in.out.Reset(encoder)
			return encoder
		}
	}
	return io.NopCloser(nil)
}
