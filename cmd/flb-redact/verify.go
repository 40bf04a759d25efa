package main

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"encoding/json/jsontext"
	"github.com/spf13/pflag"

	"github.com/flb-redact/flb-redact/internal/display"
	"github.com/flb-redact/flb-redact/internal/record"
	"github.com/flb-redact/flb-redact/internal/stage"
)

var verifyCommand = command{
	name:     "verify",
	summary:  "say whether a record's field had some original text",
	operands: "--digest-key-file PATH --field ACCESSOR --original PATH [FILE...]",
	details: `Reads redacted JSON records and compares one field's keyed digest with that of a file's bytes.
It exits with 0 if a record had that text, with 1 if none had, and with 2 if no record has a
digest of the field.

Example:
  flb-redact verify --digest-key-file digest.key --field '$log' --original line.txt record.json`,
	declare: func(flags *pflag.FlagSet) action {
		keyFile := flags.String("digest-key-file", "", "the `PATH` of the key that the digests were made with")
		field := flags.String("field", "", "the field's `ACCESSOR`, as redaction_digests has it")
		original := flags.String("original", "", "the `PATH` of a file that holds the text, byte for byte")
		return func(c *console, files []string) error {
			if *keyFile == "" || *field == "" || *original == "" {
				return errors.New("verify needs --digest-key-file, --field and --original; put a field in single quotes, as in '$log'")
			}
			key, err := stage.ReadKey(*keyFile)
			if err != nil {
				return fmt.Errorf("--digest-key-file: %w", err)
			}
			text, err := os.ReadFile(*original)
			if err != nil {
				return fmt.Errorf("--original: %w", display.WithoutPath(err))
			}
			v := newVerifier(key, *field, text)
			c.inputs.InTurn = true
			if err := c.eachInput(files, v.read); err != nil || c.status == exitError {
				return err
			}
			return v.conclude(c)
		}
	},
}

const maxFieldsShown = 10

// verifier compares the digests of one field with that of a text.
type verifier struct {
	field      string
	want       string
	nearMisses map[string]string // digests of the text as an editor may have changed it, and how

	compared    bool
	matched     bool
	hint        string
	otherFields []string
}

func newVerifier(key []byte, field string, text []byte) *verifier {
	digest := func(parts ...[]byte) string {
		mac := hmac.New(sha256.New, key)
		mac.Write(bytes.Join(parts, nil))
		return hex.EncodeToString(mac.Sum(nil))
	}
	bare := withoutBreak(bytes.TrimPrefix(text, []byte(utf8Mark)))
	return &verifier{field: field, want: digest(text), nearMisses: map[string]string{
		digest(bare):               "; it had that text without the file's final line break or byte order mark",
		digest(bare, []byte("\n")): `; it had that text with \n alone at its end`,
	}}
}

// read takes JSON values, not lines, so that a record may come pretty-printed.
func (v *verifier) read(in *input) error {
	decoder := jsontext.NewDecoder(in.text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for number := 1; ; number++ {
		value, err := decoder.ReadValue()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if _, badSyntax := errors.AsType[*jsontext.SyntacticError](err); err != nil && !badSyntax {
			return err
		}
		audit, isRecord := record.ReadAudit(value)
		if !isRecord {
			return fmt.Errorf("record %d is no JSON object", number) // the decoder's error would quote it
		}
		if v.compare(audit.Digests) {
			in.printf("yes: %s of record %d in %s had that text\n", display.Printable(v.field), number, in.name())
		}
	}
}

func (v *verifier) compare(digests []record.Digest) (matched bool) {
	for _, d := range digests {
		if d.Field == v.field {
			v.compared, v.hint = true, cmp.Or(v.hint, v.nearMisses[d.HMAC])
			matched = matched || hmac.Equal([]byte(d.HMAC), []byte(v.want))
		} else if len(v.otherFields) < maxFieldsShown && !slices.Contains(v.otherFields, d.Field) {
			v.otherFields = append(v.otherFields, d.Field)
		}
	}
	v.matched = v.matched || matched
	return matched
}

func (v *verifier) conclude(c *console) error {
	switch {
	case v.matched:
	case v.compared:
		c.answerNo()
		c.printf("no: %s did not have that text%s\n", display.Printable(v.field), cmp.Or(v.hint, ", or the key is another"))
	case len(v.otherFields) > 0:
		return fmt.Errorf("no record has a digest of that field; there are digests of %s", display.Printable(strings.Join(v.otherFields, ", ")))
	default:
		return errors.New("no record has redaction_digests, which a stage writes if it has digest_key_file")
	}
	return nil
}
