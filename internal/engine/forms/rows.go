package forms

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
)

// Row is where a value matches. Short values and plain settings would shred ordinary text if they matched anywhere.
type Row uint8

// The rows, narrowest first.
const (
	Nowhere Row = iota
	ByOwnName
	BetweenNonDigits
	AsWord
	Anywhere
)

// MaxByOwnName is the longest value that matches only under its own name.
const MaxByOwnName = 3

// minEncoded is the shortest value that matches inside a word, and as base64 or hex.
const minEncoded = 6

var (
	stockWords = wordSet(`true false yes no on off enabled disabled enable disable none null nil undefined auto
		default always never all any required require optional prefer strict lax verify-full verify-ca
		trace debug info notice warn warning error fatal critical verbose quiet silent
		production prod development dev staging stage test testing local sandbox live preview qa release latest stable
		localhost 127.0.0.1 0.0.0.0 ::1 http https tcp udp grpc tls ssl smtp json text plain yaml xml console pretty
		stdout stderr file memory sync async public private utc utf-8 utf8 en_us en-us en_us.utf-8 c.utf-8`)
	credentialWords = wordSet(`password passwords passwd pass pwd pw passphrase passcode secret secrets token tokens
		key keys apikey credential credentials creds pin salt pepper otp cvv`)
	// A name that ends in one of these is about a credential, and not one itself.
	settingWords = wordSet(`enabled disabled enable disable required mode type level env environment debug format
		method provider driver backend source store storage policy strategy encoding host check reset rotation`)
	switchWords = wordSet(`use enable disable require allow skip is has show hide mask`)
	numberWords = wordSet(`port ports timeout ttl size count limit max min workers threads replicas retries attempts
		interval delay duration period age expiry expires expiration lifetime length seconds secs ms millis minutes
		hours days bytes connections concurrency rate threshold version level rounds cost capacity percent pgport`)
	identityWords = wordSet(`user username login database db dbname pguser pgdatabase tenant schema namespace realm
		org organization region bucket host hostname name role project account queue topic cluster group`)

	quantity  = regexp.MustCompile(`^-?\d+(\.\d+)*(?i:ns|us|ms|[smhd%]|[kmg]i?b?)?$`)
	plainWord = regexp.MustCompile(`^([a-z]{1,16}|[A-Z][a-z]{1,15}|[A-Z]{1,16})([_-]([a-z]{1,16}|[A-Z]{1,16})){0,3}$`)
	nameWord  = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// rowOf applies the first row that fits.
func rowOf(name, text string) Row {
	row := rowByShape(text)
	if len(text) > 64 {
		return row
	}
	stock := stockWords[strings.ToLower(text)]
	number := (escape.IsDigit(text[0]) || text[0] == '-') && quantity.MatchString(text)
	word := row == Anywhere && !strings.ContainsAny(text, "0123456789") && plainWord.MatchString(text)
	if !stock && !number && !word {
		return row
	}
	switch words := nameWords(name); {
	case namesCredential(words):
		return row
	case stock, number && slices.ContainsFunc(words, func(w string) bool { return numberWords[w] }):
		return Nowhere
	case word && len(words) > 0 && identityWords[words[len(words)-1]]:
		return AsWord
	}
	return row
}

func rowByShape(text string) Row {
	switch {
	case len(text) <= MaxByOwnName:
		return ByOwnName
	case IsDigits(text):
		return BetweenNonDigits
	case len(text) < minEncoded:
		return AsWord
	}
	return Anywhere
}

// IsDigits reports whether text holds nothing but digits.
func IsDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// nameWords splits the last telling part of a name. Folders and prefixes, such as app-secret, say nothing of the value.
func nameWords(name string) []string {
	for _, part := range slices.Backward(strings.Split(name, ".")) {
		words := nameWord.FindAllString(part, -1)
		for i := range words {
			words[i] = strings.ToLower(words[i])
		}
		if len(words) > 1 || len(words) == 1 && words[0] != "value" {
			return words
		}
	}
	return nil
}

func namesCredential(words []string) bool {
	last := -1
	for i, w := range words {
		if credentialWords[w] || strings.HasSuffix(w, "password") || strings.HasSuffix(w, "secret") || strings.HasSuffix(w, "token") {
			last = i
		}
	}
	describes := func(w string) bool { return settingWords[w] || numberWords[w] }
	return last >= 0 && !switchWords[words[0]] && !slices.ContainsFunc(words[last+1:], describes)
}

// ownNames are the keys that a very short value matches under: its name, with and without its prefixes.
func ownNames(name string) []string {
	last := name[strings.LastIndexByte(name, '.')+1:]
	if last == name || IsDigits(last) {
		return []string{name}
	}
	return []string{name, last}
}
