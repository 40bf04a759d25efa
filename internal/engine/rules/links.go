package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

// Some words make a credential of what follows them only in a URL.

// linkSteps end the step of a path before the token of a link that was mailed to someone.
// The scanner sees eight bytes of a keyword, so long words are cut at the front.
const linkSteps = "assword/ reset/ invite/ invites/ invitation verify/ email/ confirm/ rmation/ ctivate/ ivation/ magic/ -link/ _link/ token/ unlock/"

var linkTriggers = []trigger{
	{keywords: "sig= signature= hmac=", serves: []builtinID{urlSignature}, find: (*search).signature},
	{keywords: "code=", serves: []builtinID{assignment}, guard: isWholeParameter, find: (*search).oauthCode},
	{keywords: linkSteps, serves: []builtinID{assignment}, find: (*search).linkToken},
}

var beforeSignature = ascii.Of("?&;~")

func (s *search) signature(start, at int) {
	const shortest = 16
	start = names.Bytes.SkipBack(s.Text, start, names.MaxLength)
	if beforeSignature.At(s.Text, start-1) || ascii.HasFold(s.Text, start, "x-") {
		if value := s.parameter(start, at); value.End-value.Start >= shortest {
			s.report(urlSignature, value.Start, value.End)
		}
	}
}

func isWholeParameter(text []byte, start, end int) (read Span, ok bool) {
	return Span{Start: start, End: end}, ascii.Byte(text, start-1) == '?' || ascii.Byte(text, start-1) == '&'
}

func (s *search) oauthCode(start, at int) {
	if value := s.parameter(start, at); looksRandom(s.at(value)) {
		s.report(assignment, value.Start, value.End)
	}
}

// parameter returns the value at a place, of the parameter that starts at another.
func (s *search) parameter(name, value int) Span {
	return Span{Start: value, End: s.wordEnd(value, afterEquals, s.wrapAround(key{Start: name}, value-1))}
}

var (
	stepBytes = ascii.Base64URL.With(".~=")
	linkWords = []string{"reset", "invit", "verif", "confirm", "activat", "magic", "unlock", "forgot", "token"}
)

// linkToken matches a random step soon after one like reset-password. A user's id or a verb may stand between them.
func (s *search) linkToken(start, at int) {
	text := s.Text
	if text[at-1] != '/' { // invitation, with or without an s
		at = ascii.Lower.Skip(text, at, 1) + 1
	}
	if start = pathBytes.SkipBack(text, start, 32); ascii.Byte(text, at-1) != '/' {
		return
	}
	if step := text[start:at]; bytes.Count(step, []byte("/")) < 2 || !holdsAny(step, linkWords) {
		return
	}
	for range 2 {
		end := s.Skip(stepBytes, at)
		s.budget.Spend(end - at)
		if step := text[at:end]; looksRandom(step) && !isFileOrAddress(step) {
			s.report(assignment, at, end)
		} else if end-at > len("MTIzNDU2") {
			return
		}
		if at = end + 1; ascii.Byte(text, end) != '/' {
			return
		}
	}
}
