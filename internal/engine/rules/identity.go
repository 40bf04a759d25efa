package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

var (
	mailbox    = withHighBytes(names.Bytes.With("+'"))
	domainName = withHighBytes(ascii.Alnum.With("-."))
	// notDomains end the names of systemd's units and of images, as in getty@tty1.service and logo@2x.png.
	notDomains = ascii.WordsOf("service socket timer mount slice scope target device path png jpg jpeg gif svg webp js css json")
)

func withHighBytes(set *ascii.Set) *ascii.Set {
	return ascii.Where(func(c byte) bool { return set[c] || c >= 0x80 })
}

func nextEmail(text []byte, from int) (builtinID, Span) {
	for at := from; ; at++ {
		n := bytes.IndexByte(text[at:], '@')
		if n < 0 {
			return noRule, Span{}
		}
		at += n
		start, end := mailbox.SkipBack(text, at, 64), domainName.Skip(text, at+1, 255)
		for start < at && !ascii.Alnum[text[start]] && text[start] < 0x80 && text[start] != '_' {
			start++
		}
		for end > at+1 && (text[end-1] == '.' || text[end-1] == '-') {
			end--
		}
		dot := bytes.LastIndexByte(text[at:end], '.')
		if start == at || dot < 2 {
			continue
		}
		top := text[at+dot+1 : end]
		if len(top) >= 2 && ascii.Digit.Count(top) == 0 && !notDomains.Has(top) && !isUserinfo(text, start) && !isSSHName(text, Span{Start: start, End: end}, at) {
			return email, Span{Start: start, End: end}
		}
	}
}

var (
	sshDomains = ascii.WordsOf("openssh.com libssh.org lysator.liu.se")
	sshUsers   = ascii.WordsOf("git hg")
)

// isSSHName knows a remote (git@host, bob@host:repo.git) and an algorithm (aes128-gcm@openssh.com).
func isSSHName(text []byte, address Span, at int) bool {
	user, path := text[address.Start:at], text[min(address.End+1, len(text)):pathBytes.Skip(text, min(address.End+1, len(text)), 256)]
	return sshUsers.Has(user) || sshDomains.Has(text[at+1:address.End]) && bytes.ContainsAny(user, "-0123456789") ||
		ascii.Byte(text, address.End) == ':' && (bytes.HasSuffix(path, []byte(".git")) || ascii.Has(path, 0, "/") || ascii.Has(text, address.End, ":~/"))
}

// isUserinfo reports whether the word at a place is a URL's user or password.
func isUserinfo(text []byte, start int) bool {
	if ascii.Byte(text, start-1) == ':' {
		start = names.Bytes.SkipBack(text, start-1, 64)
	}
	return ascii.Has(text, start-len("://"), "://")
}

var accountTriggers = []trigger{
	{keywords: "user␣ username␣", serves: []builtinID{username}, find: (*search).spokenUser},
	{keywords: "password publickey keyboard-interactive", serves: []builtinID{username}, find: (*search).sshUser},
	{keywords: "/home/ /users/", serves: []builtinID{username}, find: (*search).homeDirectory},
}

var (
	accountName = withHighBytes(names.Bytes.With("@$"))
	beforeUser  = ascii.WordsOf("for invalid illegal unknown as by")
)

// spokenUser matches the name in "for user bob", "Invalid user bob" and "user 'bob'".
func (s *search) spokenUser(start, end int) {
	text := s.Text
	if end--; ascii.Alnum.At(text, start-1) {
		return
	}
	if s.opensQuote(end + 1) {
		s.quoted(key{rule: username, kind: names.Username}, end+1, s.Ambient(start))
	} else if beforeUser.Has(s.at(wordBefore(text, start))) {
		s.accountAt(end + 1)
	}
}

// sshUser matches the name in sshd's "Accepted password for bob from …".
func (s *search) sshUser(_, end int) {
	if end = pathBytes.Skip(s.Text, end, 8); ascii.Has(s.Text, end, " for ") {
		if start := end + len(" for "); ascii.Has(s.Text, accountName.Skip(s.Text, start, 64), " from ") {
			s.accountAt(start)
		}
	}
}

func (s *search) homeDirectory(start, end int) {
	if !ascii.Alnum.At(s.Text, start-1) && s.Text[start+1] != 'u' && s.Text[start+1] != 'H' && ascii.Byte(s.Text, accountName.Skip(s.Text, end, 64)) == '/' {
		s.accountAt(end)
	}
}

func (s *search) accountAt(start int) {
	name := bytes.TrimRight(s.Text[start:accountName.Skip(s.Text, start, 64)], ".")
	if !isNonValue(name) && !commonWords.Has(name) && !commonNouns.Has(name) && !startsPair(s.Text, start) {
		s.report(username, start, start+len(name))
	}
}
