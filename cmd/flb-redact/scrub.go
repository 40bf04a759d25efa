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
)

var scrubCommand = command{
	name:     "scrub",
	summary:  "redact files or a stream, a line at a time",
	operands: "[FLAG...] [FILE...]",
	details: `Writes its input to standard output, with a label in the place of each secret. With --output-dir
it writes a copy of each file, folder or archive there, with the same layout and formats.

With --format json each line is a record, and one that changes gets the filter's audit fields.
A line that is no JSON object is taken as {"log": line}. The flags about fields, annotations and
digests apply only to that format.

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

func scrub(in *input, f format, changes changeFinder) error {
	var encoder io.Closer = io.NopCloser(nil)
	first := true
	err := in.eachBlock(func(block []byte) {
		if first {
			encoder, first = in.keepEncoding(f), false
		}
		copied := 0
		changes(block, func(ch change) {
			in.write(block[copied:ch.start])
			in.write(ch.after)
			copied = ch.end
		})
		in.write(block[copied:])
	})
	return cmp.Or(err, in.out.Flush(), encoder.Close())
}

// keepEncoding starts the output as the input started. Only a copy stays UTF-16, which could not be joined with other files.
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
