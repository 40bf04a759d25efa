package rules

import (
	"bytes"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

// A traceback quotes source, where a credential's name is given an expression and not a value.
// A plain word may as well be a password, so it takes a sign of code in the line and one in the word.

var (
	typeWords = ascii.WordsOf(`str string &str int integer long bytes byte[] char[] bool boolean any object number text varchar
		secretstr secretstring securestring charsequence charfield`)
	// operators come before an expression: token = await fetch().
	operators = ascii.WordsOf("await new async function func lambda yield typeof not try require")
	receivers = ascii.WordsOf(`self this cls $this config conf cfg settings options opts args params props env os process req request
		ctx context var local data excluded`)
	statements  = ascii.WordsOf("const let var val final def func fn function return if elif assert set where and private public static")
	prefixSigns = ascii.Of("!&*(+=")
	afterItem   = [...]string{" =", " |", " ??", " &&", " }", " )", " if ", " or "}
	identifier  = ascii.Alnum.With("_.$@?")
)

// isCode reports whether an unquoted word is an expression, a type or a column.
func (s *search) isCode(k key, value Span, style style) bool {
	text := s.Text
	word := text[value.Start:min(value.End, value.Start+maxInspected)]
	signs := prefixSigns.Skip(word, 0, 2)
	word, end := word[signs:], 0
	for range 4 {
		if end = identifier.Skip(word, end, len(word)); !ascii.Has(word, end, "->") && !ascii.Has(word, end, "::") {
			break
		}
		end += 2
	}
	rest, word := word[end:], bytes.TrimRight(word[:end], ".?")
	switch {
	case ascii.Has(rest, 0, "/") && ascii.Digit.All(rest[1:]) && style == afterColon: // Erlang's module:function/2
		return isIdentifier(word)
	case style == afterLabel && typeWords.Has(bytes.TrimRight(text[value.Start:value.Start+signs+end+len(rest)], ",;):")),
		style == afterLabel && ascii.Has(rest, 0, "<") && ascii.Upper.At(word, 0) && ascii.Letter.All(word) && bytes.IndexByte(rest, '>') > 1:
		return true
	case len(rest) > 0 && !closers[rest[0]] && rest[0] != ':' || !isIdentifier(word):
		return false
	}
	first := word[:ascii.Alnum.Skip(word, 1, len(word))]
	isPath := bytes.ContainsAny(word[1:], ".>:")
	meaning := s.set.names.Of(word)
	isNamed := meaning.Kind != names.Unknown || meaning.Role&^names.Partial != 0
	last := word[bytes.LastIndexAny(word, ".>:")+1:]
	if isPath && (receivers.Has(first) || bytes.EqualFold(last, k.name[bytes.LastIndexByte(k.name, '.')+1:])) || (word[0] == '$' || word[0] == '@') && meaning.Kind != names.Unknown {
		return true
	}
	inCall, ofFunction := s.inCall(k.Start)
	endsItem := len(rest) > 0 || closers.At(text, value.End) || slices.ContainsFunc(afterItem[:], func(sign string) bool { return ascii.Has(text, value.End, sign) })
	isType := style == afterLabel && ascii.Upper[word[0]] && !isPlainWord(word)
	switch {
	case signs > 0 && !isPath && !isNamed:
		return false
	case inCall && endsItem:
		return ofFunction || isPath || isType && s.inSource(k.Start) || isNamed && (!isPlainWord(word) || bytes.IndexByte(word, '_') > 0 || bytes.EqualFold(word, k.name))
	case style == afterEquals && (ascii.Byte(text, value.Start-1) == ' ' || text[value.Start] == '='), endsItem && style != afterColon:
		return (isPath || isNamed || isType) && s.inSource(k.Start)
	}
	return false
}

// isIdentifier reports names with dots or arrows between, none of which looks like a token.
func isIdentifier(word []byte) bool {
	if len(word) == 0 || ascii.Digit[word[0]] || bytes.IndexByte(word[1:], '@') >= 0 {
		return false
	}
	for at := 0; at < len(word); at++ {
		end := ascii.Alnum.Skip(word, at, len(word))
		// A digit is no sign of a token where other words stand beside it, as in s3_key.
		part := word[at:end]
		if digits := ascii.Digit.Count(part); digits > 0 && !jargon.Has(part) && (digits > 1 || len(part) > 6 || len(part) == len(word)) ||
			digits == 0 && len(part) > 4 && ascii.Upper.Count(part)*5 > 2*len(part) && ascii.Lower.Count(part) > 0 {
			return false
		}
		at = end
	}
	return true
}

const maxStatement = 200

// statementBefore returns the text of a line up to a place, and whether that is all of it.
func (s *search) statementBefore(at int) (text []byte, whole bool) {
	from := max(0, at-maxStatement)
	line := bytes.LastIndexByte(s.Text[from:at], '\n') + 1
	return s.Text[from+line : at], from == 0 || line > 0
}

// inCall reports whether a place is among a call's arguments, and whether that is a function's and not a class's, which a dump may name too.
func (s *search) inCall(at int) (inside, ofFunction bool) {
	line, _ := s.statementBefore(at)
	for i, depth := len(line)-1, 0; i > 0; i-- {
		if line[i] == ')' {
			depth++
		} else if depth -= bytes.Count(line[i:i+1], []byte("(")); depth < 0 {
			name := ascii.Alnum.SkipBack(line, i, 64)
			return name < i, name < i && ascii.Lower[line[name]]
		}
	}
	return false, false
}

// inSource reports whether the line before a place is indented, or has a statement's word or a receiver.
func (s *search) inSource(at int) bool {
	line, whole := s.statementBefore(at)
	return whole && ascii.Has(line, 0, "  ") || bytes.Contains(line, []byte("    ")) || bytes.IndexByte(line, '\t') >= 0 ||
		statements.Has(s.at(wordBefore(s.Text, at))) || receivers.Has(s.Text[at:ascii.Alnum.Skip(s.Text, at, 16)]) && ascii.Has(s.Text, ascii.Alnum.Skip(s.Text, at, 16), ".")
}

// isVariableName knows DB_PASSWORD.
func isVariableName(text []byte) bool {
	return variableName.All(text) && bytes.IndexByte(text, '_') > 0 && ascii.Upper[text[0]]
}

// isSizedType knows a column's varchar(255).
func isSizedType(word []byte) bool {
	name, size, _ := bytes.Cut(bytes.TrimRight(word, ",);"), []byte("("))
	return ascii.Letter.All(name) && len(size) > 0 && len(size) <= 4 && ascii.Digit.All(size) && (typeWords.Has(name) || holdsAny(name, []string{"char", "binary"}))
}

var afterOperand = ascii.Of("+)],;")

// joinsVariable reports a quote that ends the string in which a key stands, before what is added to it: '?token='+token.
func (s *search) joinsVariable(k key, quote int) bool {
	text := s.Text
	if k.End+1 != quote || ascii.Byte(text, quote+1) != '+' {
		return false
	}
	line, _ := s.statementBefore(quote)
	end := identifier.Skip(text, quote+2, 64)
	return bytes.Count(line, text[quote:quote+1])%2 == 1 && isIdentifier(text[quote+2:end]) && afterOperand.At(text, end)
}

// isQualifiedType knows Go's *pkg.Type and .NET's System.Security.SecureString.
func isQualifiedType(value []byte) bool {
	name, isPointer := bytes.CutPrefix(value, []byte("*"))
	dot := bytes.LastIndexByte(name, '.')
	return dot > 0 && (isPointer || ascii.Has(name, 0, "System.")) && wordBytes.All(name) && isIdentifier(name) && !isPlainWord(name[dot+1:])
}
