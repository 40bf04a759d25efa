package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

var (
	addressBytes     = ascii.Hex.With(".:")
	betweenAddresses = ascii.Quote.With(` ,[]/`)
	// The blanks of an access log's "address - user [time]" make its keyword.
	accessLogTrigger = trigger{keywords: "␣-␣", serves: []builtinID{clientIP}, guard: followsAddress, find: (*search).accessLog}
)

// addressEnd returns the end of the IP address that starts at a place, without its port, or the place.
func addressEnd(text []byte, start int) int {
	if end := ipv4End(text, start); end > start {
		return end
	}
	at, groups, elided := start, 0, ascii.Has(text, start, "::")
	if elided {
		at += len("::")
	}
	for groups < 8 {
		if end := ipv4End(text, at); end > at {
			at, groups = end, groups+2
			break
		}
		end := ascii.Hex.Skip(text, at, 4)
		if end == at {
			break
		}
		at, groups = end, groups+1
		if !elided && ascii.Has(text, at, "::") {
			at, elided = at+len("::"), true
			continue
		}
		if groups >= 8 || ascii.Byte(text, at) != ':' || !ascii.Hex.At(text, at+1) {
			break
		}
		at++
	}
	// Without a digit it is a name in C++ or Ruby, such as Face::add.
	if ascii.Alnum.At(text, at) || groups != 8 && !elided || ascii.Digit.Count(text[start:at]) == 0 || ascii.Has(text, at, "::") || groups == 8 && isPairs(text[start:at]) {
		return start
	}
	return at
}

// isPairs tells a fingerprint from an address.
func isPairs(text []byte) bool { return len(text) == len("00:11:22:33:44:55:66:77") }

func ipv4End(text []byte, start int) int {
	at := start
	for i := range 4 {
		if i > 0 {
			if ascii.Byte(text, at) != '.' {
				return start
			}
			at++
		}
		end := ascii.Digit.Skip(text, at, 3)
		if end == at || end-at == 3 && string(text[at:end]) > "255" {
			return start
		}
		at = end
	}
	if ascii.Alnum.At(text, at) || ascii.Byte(text, at) == '.' && ascii.Digit.At(text, at+1) {
		return start
	}
	return at
}

// addresses matches each of a list that starts at a place, as a forwarding header has: 192.0.2.7, [2001:db8::1]:443, for=192.0.2.8.
func (s *search) addresses(at int) {
	const longestChain = 64
	text := s.Text
	for n := range longestChain {
		at = betweenAddresses.Skip(text, at, 4)
		if ascii.HasFold(text, at, "for=") {
			at = betweenAddresses.Skip(text, at+len("for="), 2)
		}
		end := addressEnd(text, at)
		if s.report(clientIP, at, end); s.StartsOpaque(at) {
			end = s.Next(at)
		} else if n > 0 || ascii.Has(text, at, "unknown,") {
			end = max(end, ascii.Lower.Skip(text, at, len("unknown")))
		}
		if end == at {
			return
		}
		// Past the port, and Forwarded's other parameters.
		at = afterAddress.Skip(text, end, 96)
		if ascii.Has(text, at, `",`) && ascii.HasFold(text, ascii.Blank.Skip(text, at+2, 1), "for=") {
			at++
		}
		if ascii.Byte(text, at) != ',' {
			return
		}
	}
}

var afterAddress = names.Bytes.With(":];=")

func followsAddress(text []byte, start, end int) (read Span, ok bool) {
	return Span{Start: start, End: end}, ascii.Hex.At(text, start-1)
}

// accessLog matches the client of the common log format.
func (s *search) accessLog(end, at int) {
	text := s.Text
	time := bytes.Index(text[at:min(len(text), at+128)], []byte(" ["))
	if time < 0 || bytes.IndexByte(text[at:at+time], ' ') >= 0 || !ascii.Digit.At(text, at+time+len(" [")) {
		return
	}
	if start := addressBytes.SkipBack(text, end, 48); addressEnd(text, start) == end {
		s.report(clientIP, start, end)
	}
}

// nextAddress finds any IP address, but no version such as Chrome/120.0.0.0.
func nextAddress(text []byte, from int) (builtinID, Span) {
	for at := from; at < len(text); at++ {
		if !addressBytes[text[at]] || text[at] == '.' || ascii.Alnum.At(text, at-1) || ascii.Byte(text, at-1) == '.' && ascii.Digit.At(text, at-2) {
			continue
		}
		end := addressEnd(text, at)
		if isVersion := ascii.Byte(text, at-1) == '/' && ascii.Upper.At(text, ascii.Letter.SkipBack(text, at-1, 24)) ||
			ascii.HasFold(text, at-len("version="), "version"); end > at && !isVersion {
			return ipAddress, Span{Start: at, End: end}
		}
		at = max(at, end-1)
	}
	return noRule, Span{}
}
