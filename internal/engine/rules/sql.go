package rules

import (
	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

var sqlTriggers = []trigger{
	{keywords: "identified", serves: []builtinID{enteredCredential}, find: (*search).identifiedBy},
	{keywords: "insert␣into␣ ce␣into␣ re␣into␣", serves: []builtinID{enteredCredential}, find: (*search).insert},
}

var (
	sqlSubjects = []string{"user ", "grant ", "role ", "connect to "}
	sqlWords    = ascii.WordsOf("password values random")
)

// identifiedBy reads SQL's IDENTIFIED [WITH plugin] BY 'x' [REPLACE 'y'].
func (s *search) identifiedBy(start, at int) {
	text := s.Text
	if !ascii.Has(text, start, "IDENTIFIED") && !holdsAny(text[max(0, start-128):start], sqlSubjects) {
		return
	}
	wrap := s.Ambient(start).Max(s.Wrap(at))
	if at = s.skipSpace(at, wrap); ascii.HasFold(text, at, "with ") {
		at += len("with ")
		at = s.skipSpace(names.Bytes.Skip(text, ascii.Quote.Skip(text, at, 1), 64)+1, wrap)
	}
	if !ascii.HasFold(text, at, "by") && !ascii.HasFold(text, at, "as") {
		return
	}
	at = s.skipSpace(at+len("by"), wrap)
	if word := ascii.Letter.Skip(text, at, 16); sqlWords.Has(text[at:word]) && ascii.Byte(text, word) == ' ' {
		at = word + 1
	}
	k := key{rule: enteredCredential, kind: names.Password}
	if !s.opensQuote(at) {
		end := s.wordEnd(at, inProse, wrap)
		isStatement := ascii.Has(text, start, "IDENTIFIED") || ascii.Byte(text, end) == ';'
		if word := text[at:end]; !isNonValue(word) && !sqlWords.Has(word) && isSpokenValue(word, names.Password, isStatement, true) {
			s.report(enteredCredential, at, end)
		}
		return
	}
	if end := s.quoted(k, at, wrap); ascii.HasFold(text, end+1, " replace ") && s.opensQuote(end+1+len(" replace ")) {
		s.quoted(k, end+1+len(" replace "), wrap)
	}
}

const maxColumns = 64

var (
	tableName  = names.Bytes.With("\"`[] ")
	bareColumn = names.Bytes.With("$?:@+ ")
)

// insert matches the values of INSERT INTO t (…) VALUES (…), (…) whose columns name a credential.
func (s *search) insert(start, at int) {
	text := s.Text
	if at = tableName.Skip(text, at, 128); ascii.Byte(text, at) != '(' {
		return
	}
	var columns [maxColumns]names.Kind
	wrap, count := s.Ambient(start).Max(s.Wrap(at)), 0
	for ; count < maxColumns && (count == 0 || ascii.Byte(text, at) == ','); count++ {
		name := s.skipSpace(at+1, wrap)
		at = tableName.Skip(text, name, 64)
		columns[count] = s.set.names.Of(text[name:at]).Kind
		s.budget.Spend(8)
	}
	if ascii.Byte(text, at) != ')' {
		return
	}
	if at = s.skipSpace(at+1, wrap); !ascii.HasFold(text, at, "values") {
		return
	}
	for at += len("values"); at >= 0; at++ {
		if at = s.row(columns[:count], s.skipSpace(at, wrap), wrap); ascii.Byte(text, at) != ',' {
			return
		}
	}
}

// row reads the values in the brackets that open at a place, and returns the place after them, or -1.
func (s *search) row(columns []names.Kind, at int, wrap view.Wrap) int {
	text := s.Text
	for n, column := range columns {
		if c := ascii.Byte(text, at); n == 0 && c != '(' || n > 0 && c != ',' {
			return -1
		}
		k := key{kind: column}
		if column.IsCredential() {
			k.rule = enteredCredential
		}
		at = s.pastStringPrefix(s.skipSpace(at+1, wrap))
		if st, ok := s.structureAt(at); ok {
			at = s.readUnder(k, st)
		} else if s.opensQuote(at) {
			at = max(at, s.quoted(k, at, wrap)) + 1
		}
		at = bareColumn.Skip(text, min(at, len(text)), 64)
	}
	return at + 1
}
