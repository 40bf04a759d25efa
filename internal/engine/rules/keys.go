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

// nameAround returns the name that a keyword is in.
func nameAround(text []byte, start, end int) Span {
	return Span{Start: names.Bytes.SkipBack(text, start, names.MaxLength), End: names.Bytes.Skip(text, end, names.MaxLength)}
}

// holdsName is false of the keywords in mapping, author and token_type.
func (s *Set) holdsName(text []byte, start, end int) (read Span, ok bool) {
	read = nameAround(text, start, end)
	m := s.names.Of(text[read.Start:read.End])
	return read, s.wants(m.Kind) || m.Is(names.Partial) && (ascii.Byte(text, read.Start-1) == ' ' || ascii.Byte(text, read.End) == ' ')
}

// named finds the value of the name that holds a keyword.
func (s *search) named(start, end int) {
	if end <= s.passed.name {
		return
	}
	text, k := s.Text, key{Span: nameAround(s.Text, start, end)}
	s.passed.name = k.End
	s.budget.Spend(8)
	for k.End > end && !ascii.Alnum[text[k.End-1]] && text[k.End-1] != '_' {
		k.End--
	}
	if k = s.withWordsBeside(k); k.kind == names.Unknown || ascii.HasFold(text, k.Start-len("checksum/"), "checksum/") {
		return
	}
	k.name, k.rule = s.at(k.Span), ruleOf(k.kind)
	speaks := k.rule == assignment && s.set.has(enteredCredential)
	if (!s.set.has(k.rule) || !s.assigned(k)) && speaks {
		s.enteredAfter(k)
	}
	if speaks {
		s.enteredBefore(k)
	}
}

// withWordsBeside gives a name its kind, along with the words beside it if they make one like "API key" or "date of birth".
func (s *search) withWordsBeside(k key) key {
	text := s.Text
	k.kind = s.set.names.Of(s.at(k.Span)).Kind
	if !ascii.Letter.All(s.at(k.Span)) {
		return k
	}
	before, after := wordBefore(text, k.Start), wordAfter(text, k.End)
	starts, ends := [...]int{wordBefore(text, before.Start).Start, before.Start, k.Start}, [...]int{wordAfter(text, after.End).End, after.End, k.End}
	for i, start := range starts {
		for j, end := range ends {
			// Two words at most are added, and a place that stands twice is tried once.
			if i+j < 2 || i+j == 4 || i < 2 && start == starts[i+1] || j < 2 && end == ends[j+1] || text[start] == ' ' || text[end-1] == ' ' ||
				s.set.names.Of(text[start:end]).Kind == k.kind && (j == 2 || k.kind == names.Unknown) {
				continue
			}
			if kind, ok := s.set.names.OfWords(text[start:end]); ok {
				k.Span, k.kind = Span{Start: start, End: end}, kind
				return k
			}
		}
	}
	return k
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
