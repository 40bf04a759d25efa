package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

// structure is a value with brackets: a list, an object, a wrapper such as Some("x"), or a call.
type structure struct {
	name Span // of its type or function; it may be empty
	open int
	// close is the place of its closing bracket, or -1 if that is not in sight.
	close int
	// flat is set if it holds only plain words, as Go prints a list: no quote, bracket or key.
	flat bool
}

// maxLookAhead is how far a closing bracket is looked for, to tell a structure from a password with a bracket in it.
const (
	maxLookAhead = 512
	maxNested    = 8
)

var (
	typeName     = ascii.Alnum.With(".:_$\\?")
	closerOf     = [256]byte{'(': ')', '[': ']', '{': '}'}
	wrapperNames = ascii.WordsOf("some optional option just ok secret secretstr secretbytes secretstring sensitive masked redacted string str bytes cow owned borrowed")
	listMarks    = ascii.Blank.With(",")
)

// structureAt reports whether a structure starts at a place.
func (s *search) structureAt(at int) (st structure, ok bool) {
	text := s.Text
	st.name.Start = at
	if c := ascii.Byte(text, at); c == '&' || c == '*' || c == '#' || c == '%' {
		st.name.Start++
	}
	st.name.End = typeEnd(text, st.name.Start)
	st.open = st.name.End
	if ascii.Byte(text, st.open) == ' ' && ascii.Byte(text, st.open+1) == '{' && ascii.Upper.At(text, st.name.Start) {
		st.open++
	}
	if size := ascii.Digit.Skip(text, min(st.open+1, len(text)), 8); ascii.Byte(text, st.open) == '(' && (ascii.Has(text, size, ") {") || ascii.Has(text, size, ") [")) {
		st.open = size + len(") ") // Node's Map(0) {} and Uint8Array(2) [1, 2]
	}
	name := s.at(st.name)
	if closerOf[ascii.Byte(text, st.open)] == 0 || s.StartsOpaque(st.open) || string(name) == "$" || ascii.Digit.At(name, 0) ||
		ascii.Has(text, st.open, "{{") || len(name) == 0 && st.name.Start > at && text[st.open] != '{' {
		return st, false
	}
	st.close, st.flat = s.closingBracket(st.open)
	first := ascii.Blank.Skip(text, st.open+1, 8)
	switch {
	case first == len(text) || lineBreak[text[first]]:
		return st, len(name) == 0 || isTypeOrFunction(name, s.set.names)
	case s.opensQuote(s.pastStringPrefix(first)):
		return st, true
	case st.close < 0:
		return st, len(name) == 0 && (first > st.open+1 || closerOf[text[first]] != 0 || isByteList(text[first:min(len(text), first+32)])) ||
			(string(name) == "map" || text[st.open] != '[') && startsEntry(text, first) ||
			len(name) > 2 && text[st.open] == '(' && ascii.Has(text, at-2, "= ") && isTypeOrFunction(name, s.set.names)
	}
	inside, next := text[st.open+1:st.close], ascii.Byte(text, st.close+1)
	switch {
	case ascii.Alnum[next] && string(name) != "map" || len(name) == 0 && text[st.open] == '{' && next == ';' && st.flat: // {bcrypt}x, and ODBC's {a;b c};
		return st, false
	case len(inside) == 0 || !st.flat || listMarks.Count(inside) > 0:
		return st, true
	case len(name) == 0:
		return st, text[st.open] == '['
	}
	return st, isTypeOrFunction(name, s.set.names) ||
		ascii.Lower[name[0]] && ascii.Byte(text, at-1) == ' ' && (ascii.Digit.Count(inside) == 0 || text[st.open] == '[' && len(inside) <= len("i+1"))
}

// typeEnd steps over the name of a type or a function: Some, os.getenv, $this->get, []byte, map[string]string.
func typeEnd(text []byte, at int) int {
	for range 4 {
		switch at = typeName.Skip(text, at, 96); {
		case ascii.Has(text, at, "->"), ascii.Has(text, at, "[]") && ascii.Letter.At(text, at+2):
			at += 2
		case ascii.Has(text, at, "[string]"):
			at += len("[string]")
		default:
			return at
		}
	}
	return at
}

// isTypeOrFunction tells SecretKey( and get_token( from the start of a password such as Hello(123).
func isTypeOrFunction(name []byte, classifier *names.Classifier) bool {
	if ascii.Digit.Count(name) > 0 && !jargon.Has(name) && !bytes.ContainsAny(name, "._[") {
		return false
	}
	return wrapperNames.Has(name) || jargon.Has(name) || !isPlainWord(name) || bytes.ContainsAny(name, "._") || classifier.Of(name) != names.Meaning{}
}

// closingBracket returns the place of the bracket that closes the one at open, or -1.
func (s *search) closingBracket(open int) (at int, flat bool) {
	text, depth := s.Text, 0
	flat, limit := true, min(len(text), open+maxLookAhead)
	for at = open; at < limit; at = s.Next(at) {
		switch c := text[at]; {
		case s.StartsOpaque(at):
		case closerOf[c] != 0:
			if depth, flat = depth+1, flat && at == open; depth > maxNested {
				limit = at
			}
		case c == ')' || c == ']' || c == '}':
			if depth--; depth == 0 {
				s.budget.Spend((at - open) / 4)
				return at, flat
			}
		case s.EndsString(at, open):
			limit = at
		case ascii.Quote[c] || c == ':' || c == '=' && ascii.Alnum.At(text, at+1):
			flat = false
		case flat && at+1 == limit: // a long list of bytes is cheap to go on with
			limit = min(len(text), limit+maxLookAhead)
		}
	}
	s.budget.Spend((at - open) / 4)
	return -1, false
}

// isByteList reports a few items in a row that are each a character or a byte's number: 86 113 55, V, q, 7 or 0x56, 0x71.
func isByteList(text []byte) bool {
	count := 0
	for at := 0; at < len(text); count++ {
		end := at + 1
		for end < len(text) && !listMarks[text[end]] {
			end++
		}
		item := bytes.TrimPrefix(bytes.TrimPrefix(text[at:end], []byte("0x")), []byte("-"))
		if end-at > 1 && (len(item) > 3 || !ascii.Hex.All(item) || len(item) == 3 && !ascii.Digit.All(item)) {
			return false
		}
		at = listMarks.Skip(text, end, 2)
	}
	return count >= fields.MinBytes
}
