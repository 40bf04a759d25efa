package rules

import (
	"bytes"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

// key is a name that says what some value is.
type key struct {
	// Span is its place in the text, and empty if it stands elsewhere.
	Span
	name []byte
	kind names.Kind
	rule builtinID
	// loose is set if the value only lies somewhere under the name, with a key of its own that says nothing.
	loose bool
}

func (k key) isPassword() bool { return k.kind == names.Password || k.kind == names.Sensitive }

// isSure reports a name that leaves little doubt of a credential.
func (k key) isSure() bool { return k.kind.IsCredential() && k.kind <= names.Likely }

// atLeast asks more of a credential's value, where the text leaves doubt that it is one.
func (k key) atLeast(kind names.Kind) key {
	if k.kind.IsCredential() {
		k.kind = max(k.kind, kind)
	}
	return k
}

// ruleOf is the rule that takes the values of a kind of name.
func ruleOf(kind names.Kind) builtinID {
	switch {
	case kind == names.Sensitive:
		return sensitiveKey
	case kind.IsCredential():
		return assignment
	case kind.IsHeader():
		return authorization
	}
	return identityRules[kind]
}

var identityRules = [names.Kinds]builtinID{
	names.Username: username, names.AccountNumber: accountNumber, names.AccountID: accountNumber, names.SSN: usSSN, names.Phone: phone,
	names.PersonName: personName, names.BirthDate: birthDate, names.PostalAddress: postalAddress, names.NationalID: nationalID,
	names.DeviceID: deviceID, names.ClientIP: clientIP,
}

// wants reports whether some rule in force looks at the values of a kind of name.
func (s *Set) wants(kind names.Kind) bool {
	return s.has(ruleOf(kind)) || kind.IsCredential() && kind != names.Sensitive && s.has(enteredCredential)
}

func (s *Set) nameTrigger() trigger {
	return trigger{keywords: strings.Join(s.names.Keywords(s.wants), " "), guard: s.holdsName, find: (*search).named}
}

// keyAt returns the name that a keyword is in, and what was read to find it.
func (s *Set) keyAt(text []byte, start, end int) (k key, read Span) {
	read = Span{Start: names.Bytes.SkipBack(text, start, names.MaxLength), End: names.Bytes.Skip(text, end, names.MaxLength)}
	for k.Span = read; k.End > end && !ascii.Alnum[text[k.End-1]] && text[k.End-1] != '_'; {
		k.End--
	}
	m := s.names.Of(text[k.Start:k.End])
	if k.kind = m.Kind; m.Kind == names.Unknown && !m.Is(names.Partial) {
		return k, read
	}
	if ascii.Byte(text, k.Start-1) == ' ' || ascii.Byte(text, k.End) == ' ' {
		k, read = s.withWordsBeside(text, k, read)
	}
	k.name, k.rule = text[k.Start:k.End], ruleOf(k.kind)
	return k, read
}

// withWordsBeside takes in the words beside a name if they make one like "API key" or "date of birth".
func (s *Set) withWordsBeside(text []byte, k key, read Span) (key, Span) {
	starts, ends := [...]int{k.Start, k.Start, k.Start}, [...]int{k.End, k.End, k.End}
	// It takes a word of the table's to lengthen a name, which most words are not.
	for i := 1; i < len(starts); i++ {
		word := wordBefore(text, starts[i-1])
		if read.Start = min(read.Start, word.Start); word.Start == word.End || !s.names.Of(text[word.Start:word.End]).Is(names.Partial) {
			break
		}
		starts[i], starts[2] = word.Start, word.Start
	}
	for j := 1; j < len(ends); j++ {
		word := wordAfter(text, ends[j-1])
		if read.End = max(read.End, word.End); word.Start == word.End || !s.names.Of(text[word.Start:word.End]).Is(names.Partial) {
			break
		}
		ends[j], ends[2] = word.End, word.End
	}
	for _, added := range [...][2]int{{2, 0}, {1, 1}, {0, 2}, {1, 0}, {0, 1}} {
		if wide := (Span{Start: starts[added[0]], End: ends[added[1]]}); wide != k.Span {
			if kind, ok := s.names.OfWords(text[wide.Start:wide.End]); ok {
				return key{Span: wide, kind: kind}, read
			}
		}
	}
	return k, read
}

// holdsName is false of the keywords in mapping, author and token_type, and of a name that plainly binds nothing.
func (s *Set) holdsName(text []byte, start, end int) (read Span, ok bool) {
	k, read := s.keyAt(text, start, end)
	if !s.wants(k.kind) {
		return read, false
	}
	if value, found := plainValue(text, k.End); found && k.kind.IsCredential() {
		return Span{Start: read.Start, End: value.End + 1}, k.accepts(text[value.Start:value.End])
	}
	if after := ascii.Byte(text, ascii.Quote.Skip(text, k.End, 1)); endsValue[after] && !ascii.Has(text, k.End, ")=(") {
		if owner, ok := keyBefore(text, k.Start); ok {
			name := text[owner.Start:owner.End]
			return Span{Start: owner.Start, End: k.End + 1}, s.names.Of(name).Is(names.Naming) || lineFields.Has(name)
		}
	}
	return read, ascii.Byte(text, k.End) != '/' || ascii.Byte(text, k.Start-1) != '/'
}

var (
	endsValue   = ascii.Of(",})")
	plainString = ascii.Where(func(c byte) bool { return c != '"' && c != '\\' && c >= ' ' })
	plainScalar = ascii.Alnum.With(".-")
)

// plainValue returns the value after a key that ends at a place, if it is a short string or a scalar as compact JSON
// or logfmt has them, with nothing more to it.
func plainValue(text []byte, at int) (value Span, ok bool) {
	isJSON := ascii.Has(text, at, `":`)
	if isJSON {
		at = ascii.Blank.Skip(text, at+len(`":`), 1)
	} else if at++; !ascii.Has(text, at-1, `="`) {
		return Span{}, false
	}
	value = Span{Start: at, End: plainScalar.Skip(text, at, len("false"))}
	next := value.End
	if ascii.Byte(text, at) == '"' {
		value = Span{Start: at + 1, End: plainString.Skip(text, at+1, maxInspected)}
		if next = value.End + 1; ascii.Byte(text, value.End) != '"' || closerOf[text[value.Start]] != 0 {
			return Span{}, false
		}
	}
	after := ascii.Byte(text, next)
	return value, next > at && (isJSON && (after == ',' || after == '}') || !isJSON && (next == len(text) || after == ' ' && startsPair(text, next+1)))
}

// keyBefore returns the key whose whole value, but for a path before it, starts at a place.
func keyBefore(text []byte, at int) (key Span, ok bool) {
	at = ascii.Blank.SkipBack(text, ascii.Quote.SkipBack(text, pathBytes.SkipBack(text, at, names.MaxLength), 1), 1)
	if c := ascii.Byte(text, at-1); c != ':' && c != '=' {
		return Span{}, false
	}
	key.End = ascii.Quote.SkipBack(text, at-1, 1)
	key.Start = names.Bytes.SkipBack(text, key.End, names.MaxLength)
	return key, key.Start < key.End
}

// named finds the value of the name that holds a keyword.
func (s *search) named(start, end int) {
	if end <= s.passed.name {
		return
	}
	k, _ := s.set.keyAt(s.Text, start, end)
	s.passed.name = names.Bytes.Skip(s.Text, end, names.MaxLength)
	if s.budget.Spend(8); ascii.HasFold(s.Text, k.Start-len("checksum/"), "checksum/") {
		return
	}
	speaks := k.rule == assignment && s.set.has(enteredCredential)
	if (!s.set.has(k.rule) || !s.assigned(k)) && speaks {
		s.enteredAfter(k)
	}
	if speaks {
		s.enteredBefore(k)
	}
}

// accepts is the one judge of a binding: it reports whether a value, whose ends are known, is what its key says.
func (k key) accepts(value []byte) bool {
	value = value[:min(len(value), maxInspected)]
	return fits(value, k.kind) && !isLocation(k.name, value) && (!k.loose || !describes(value))
}

// isLocation tells the shell's PWD from a connection string's, and Kubernetes's secret=namespace/name from a secret.
func isLocation(name, value []byte) bool {
	if bytes.EqualFold(name, []byte("secret")) {
		return isResourceName(value)
	}
	return bytes.EqualFold(name, []byte("pwd")) && (ascii.Has(value, 0, "/") || ascii.Letter.At(value, 0) && ascii.Has(value, 1, `:\`))
}

// field matches a whole text, by what its place in a record says of it.
func (s *search) field(b Binding, name []byte) {
	k, text := b.key(name), s.Text
	value := trimSpace(text)
	switch {
	case !s.set.has(k.rule):
	case k.kind.IsHeader():
		s.header(k, value.Start, afterQuotedKey, 0)
	case k.kind == names.ClientIP:
		s.addresses(value.Start)
	case k.accepts(s.at(value)):
		s.report(k.rule, 0, len(text))
	}
}

func trimSpace(text []byte) Span {
	start := ascii.Space.Skip(text, 0, len(text))
	return Span{Start: start, End: max(start, ascii.Space.SkipBack(text, len(text), len(text)))}
}

// TakesWhole reports whether a field's name makes all of its text a value, whatever is in it.
func (s *Set) TakesWhole(b Binding, text []byte) bool {
	return !b.Allowed && !b.loose && s.Applies(b) && b.kind.IsCredential() && b.kind != names.Secrets && b.key(nil).accepts(text)
}
