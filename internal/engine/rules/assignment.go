package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

// key is a name in the text that says what its value is.
type key struct {
	Span
	meaning
}

// style is how a value is joined to its key, which decides where it ends and how it may look.
type style uint8

const (
	afterEquals    style = iota // password=x
	afterFlag                   // --password x
	afterQuotedKey              // "password": x
	afterColon                  // Password:x
	afterLabel                  // password: x, which is also how sentences and errors go
	inProse                     // the password is x
)

// dockerTrigger finds the "auth" entries under "auths". As a keyword, auth alone is too common.
var dockerTrigger = trigger{keywords: "auths", serves: []builtinID{assignment}, find: func(s *search, _, at int) {
	for at = max(at, s.passed.auths); ; at += len("auth") {
		n := bytes.Index(s.Text[at:], []byte(`auth"`))
		if n < 0 {
			s.passed.auths = len(s.Text)
			return
		}
		at += n
		s.assigned(key{Span{Start: at, End: at + len("auth")}, meaning{assignment, aPassword}})
	}
}}

// shortNames are too common to be keywords alone, so they are looked for with what opens them as a key.
var shortNames = ascii.WordsOf("pw auth")

var shortNameTriggers = []trigger{
	{
		keywords: `"pw 'pw "auth 'auth`, serves: []builtinID{assignment}, find: (*search).named,
		inAnyFrame: func(text []byte, _, end int) bool { return nameBytes.At(text, end) },
	},
	// MessagePack puts a key's length before it. This only keeps a look over a whole batch from passing such a key.
	{keywords: "\xa2pw \x02pw \xa4auth \x04auth", serves: []builtinID{assignment}, find: func(*search, int, int) {}},
}

// nameTriggers gives each keyword of the table of keys one trigger.
func nameTriggers() (triggers []trigger) {
	index := map[string]int{}
	for rule, keywords := range keywordsOfRule {
		for _, keyword := range keywords {
			if _, ok := index[keyword]; !ok {
				index[keyword] = len(triggers)
				triggers = append(triggers, trigger{keywords: keyword, hopeless: leadsNowhere, inAnyFrame: isNoKey, find: (*search).named})
			}
			t := &triggers[index[keyword]]
			if t.serves = append(t.serves, builtinID(rule)); builtinID(rule) == assignment {
				t.serves = append(t.serves, enteredCredential)
			}
		}
	}
	return triggers
}

var (
	mayFollowName = ascii.Quote.With(" \t=:<>]()+%\\&\x1b" + wideColon[:1])
	endsSentence  = ascii.Of(".,;!\r\n")
)

// leadsNowhere sorts out, from the raw text, the commonest ways in which logs only mention a credential.
func leadsNowhere(text []byte, start, end int) bool {
	if !ascii.Alnum[text[end-1]] {
		return false
	}
	if ascii.Has(text, start, "ping") || ascii.Has(text, start, "passed") {
		return true
	}
	end = nameBytes.Skip(text, end, maxNameLength)
	if end < len(text) && mayFollowName[text[end]] {
		return reportsLogin(text, start)
	}
	// Only "type x into the password" is left, whose name is a word of its own.
	if end < len(text) && !endsSentence[text[end]] {
		return true
	}
	start = nameBytes.SkipBack(text, start, maxNameLength)
	before := ascii.Byte(text, start-1)
	if before == '=' || before == '{' { // or Key=password,Value=x, or {password,"x"}
		return ascii.Byte(text, end) != ','
	}
	if before == ' ' && ascii.Letter.At(text, start-2) && !escapedBefore(text, start) {
		return prepositionBefore(text, start, 4) < 0 // the name may have two words
	}
	return start == 0 || before == '.' || before == '/' || before == '('
}

// isNoKey is the part of leadsNowhere that a record's key cannot be taken for, whatever follows it.
func isNoKey(text []byte, start, _ int) bool {
	return endsVerb(text, start) || reportsLogin(text, start)
}

// endsVerb is true of the pin in "mapping".
func endsVerb(text []byte, start int) bool {
	return ascii.Letter.At(text, start-1) && ascii.Has(text, start, "ping")
}

var outcomes = ascii.WordsOf("failed accepted invalid incorrect wrong bad")

// opensLoginReport is true of "Failed password for", of which a server's log may be full.
func opensLoginReport(text []byte, start int) bool {
	if !ascii.Has(text, start, "password for") {
		return false
	}
	outcome := wordBefore(text, start)
	return outcomes.Has(text[outcome.Start:outcome.End])
}

// reportsLogin is true if such a report goes on with no value, as in "for root from …".
func reportsLogin(text []byte, start int) bool {
	const longestOwner = 400
	end := start + len("password for")
	return opensLoginReport(text, start) && ascii.Byte(text, end) == ' ' && pastOwner(text, end) < 0 &&
		escape.Index(text[end:min(len(text), end+longestOwner)]) < 0
}

// named finds the value of the name that holds a keyword.
func (s *search) named(start, end int) {
	text := s.Text
	if !ascii.Alnum[text[start]] {
		start++
	}
	if !ascii.Alnum[text[end-1]] {
		end--
	}
	if end <= s.passed.name {
		return
	}
	k := key{Span: Span{Start: nameBytes.SkipBack(text, start, maxNameLength), End: nameBytes.Skip(text, end, maxNameLength)}}
	s.passed.name = k.End
	s.budget.Spend(8)
	for !ascii.Alnum[text[k.End-1]] && text[k.End-1] != '_' {
		k.End--
	}
	if k = s.withNeighbours(k); k.rule == noRule || ascii.HasFold(text, k.Start-len("checksum/"), "checksum/") {
		return
	}
	if s.set.has(k.rule) && s.assigned(k) {
		return
	}
	if k.rule == assignment && k.expects <= aPIN && s.set.has(enteredCredential) {
		s.entered(k)
	}
}

var secondWords = ascii.WordsOf("id number name no address code")

// withNeighbours gives a name its meaning, along with the word before or after if it is one like "API key".
func (s *search) withNeighbours(k key) key {
	text, wide := s.Text, k.Span
	if ascii.Letter.All(text[k.Start:k.End]) {
		if ascii.Byte(text, k.Start-1) == ' ' {
			wide.Start = ascii.Letter.SkipBack(text, k.Start-1, 16)
		}
		if end := ascii.Letter.Skip(text, k.End+1, 8); ascii.Byte(text, k.End) == ' ' && secondWords.Has(text[k.End+1:end]) {
			wide.End, k.End = end, end
		}
	}
	if wide.Start < k.Start-1 {
		var w words
		w.split(text[wide.Start:wide.End])
		if m, ok := meanings[string(w.join(0, w.count))]; ok {
			return key{wide, m}
		}
	}
	k.meaning = meaningOf(text[k.Start:k.End])
	return k
}

// assigned reads what joins a key to its value, and reports whether there is such a thing.
func (s *search) assigned(k key) bool {
	text, at := s.Text, k.End
	opener := ascii.Byte(text, k.Start-1)
	if (k.expects == aQueryToken || k.expects == aBareKey) && s.queryParameter(k) || k.expects == aQueryToken {
		return true
	}
	quotedKey := ascii.Quote.At(text, at)
	if quotedKey {
		if s.pairedValue(k, at+1) {
			return true
		}
		at++
	}
	if ascii.Byte(text, at) == ']' && (quotedKey || opener == '[') { // params["password"] = x, [password] => x
		if at++; ascii.Quote.At(text, at) { // "user[password]": x
			at, quotedKey = at+1, true
		}
	}
	if !quotedKey && s.markup(k) {
		return true
	}
	wrap := s.wrapAround(k, at)
	sep := s.skipBlanks(at, wrap)
	wrap = wrap.Max(s.Wrap(sep))
	end := separatorEnd(text, sep)
	if end == sep {
		if !quotedKey && text[k.Start] == '-' && sep > at {
			if !startsFlag(text, sep) {
				s.value(k, sep, afterFlag, wrap)
			}
			return true
		}
		return !quotedKey && s.pairedValue(k, at)
	}
	value := s.skipBlanks(end, wrap)
	switch {
	case quotedKey && sep > at && text[sep] == ':' && ascii.Has(text, ascii.Letter.Skip(text, value, maxNameLength), ` "`):
		// A sentence: failed for volume "token" : secret "db" not found.
	case quotedKey:
		s.value(k, s.skipSpace(value, wrap), afterQuotedKey, wrap)
	case end-sep == len(wideColon):
		s.value(k, value, afterLabel, wrap)
	case text[end-1] != ':' && (value == end || sep > at || end > sep+1):
		s.value(k, value, afterEquals, wrap)
	case text[end-1] != ':': // password= next
		k.expects = max(k.expects, aToken)
		if !startsPair(text, value) && k.rule == assignment {
			s.value(k, value, afterLabel, wrap)
		}
	case opener == '/' && ascii.Alnum.At(text, k.Start-2): // /etc/passwd: no such file
	case value == end && opener == ':' && k.expects == aSecret: // arn:aws:…:secret:name
	case value == end:
		s.value(k, value, afterColon, wrap)
	default:
		s.value(k, value, afterLabel, wrap)
	}
	return true
}

// wrapAround is how deep the punctuation around a key is escaped.
func (s *search) wrapAround(k key, next int) view.Wrap {
	return s.Ambient(k.Start).Max(s.Wrap(k.Start - 1)).Max(s.Wrap(next))
}

func separatorEnd(text []byte, at int) int {
	switch first, second := ascii.Byte(text, at), ascii.Byte(text, at+1); {
	case ascii.Has(text, at, "::") || ascii.Has(text, at, "== ") || ascii.Has(text, at, "://"):
	case (first == '=' || first == '-') && second == '>' || first == ':' && second == '=':
		return at + 2
	case first == '=' || first == ':':
		return at + 1
	case ascii.Has(text, at, wideColon):
		return at + len(wideColon)
	}
	return at
}

// startsFlag tells --verbose and -v from a value that starts with a dash.
func startsFlag(text []byte, at int) bool {
	return ascii.Has(text, at, "--") || ascii.Byte(text, at) == '-' && !ascii.Alnum.At(text, at+2)
}

const minQueryToken = 16

// queryParameter handles names that are a credential's only in a URL: sig, key, code.
func (s *search) queryParameter(k key) bool {
	text := s.Text
	opener := ascii.Byte(text, k.Start-1)
	inURL := opener == '?' || opener == '&' || k.rule == urlSignature && (opener == ';' || opener == '~' || ascii.HasFold(text, k.Start, "x-"))
	if !inURL || ascii.Byte(text, k.End) != '=' {
		return false
	}
	start := k.End + 1
	end := s.wordEnd(start, afterEquals, s.wrapAround(k, k.End))
	if value := text[start:end]; len(value) >= minQueryToken && k.rule == urlSignature || looksRandom(value) {
		s.report(k.rule, start, end)
	}
	return true
}

// field matches the whole text, which is the value of a record's key.
func (s *search) field(name []byte) {
	k := key{meaning: s.finder.key.meaningOf(name)}
	text := s.Text
	start := ascii.Space.Skip(text, 0, len(text))
	switch {
	case !s.set.has(k.rule) || ascii.Has(name, 0, "-") && startsFlag(text, 0):
	case k.rule == authorization:
		s.header(k, start, afterQuotedKey, view.Plain)
	case !isLocation(name, text) && fits(text[start:max(start, ascii.Space.SkipBack(text, len(text), len(text)))], k.expects):
		s.report(k.rule, 0, len(text))
	}
}

// isLocation tells the shell's PWD from a connection string's, and Kubernetes's secret=namespace/name from a secret.
func isLocation(name, value []byte) bool {
	if bytes.EqualFold(name, []byte("secret")) {
		return isResourceName(value[:min(len(value), maxInspected)])
	}
	return bytes.EqualFold(name, []byte("pwd")) && (ascii.Has(value, 0, "/") || ascii.Letter.At(value, 0) && ascii.Has(value, 1, `:\`))
}
