package rules

import "github.com/flb-redact/flb-redact/internal/engine/ascii"

var jwtTrigger = trigger{keywords: "eyj eyai ewog ewoj", serves: []builtinID{jwt}, find: (*search).jwt}

var (
	jwtBytes = ascii.Base64URL.With("=")
	padding  = ascii.Of("=")
)

// jwt matches a signed token's three parts or an encrypted one's five, also if it was cut short in the second.
func (s *search) jwt(start, _ int) {
	text := s.Text
	if text[start] != 'e' || start < s.passed.jwt {
		return
	}
	end := s.Skip(ascii.Base64URL, start)
	s.passed.jwt = end
	if end = padding.Skip(text, end, 2); end-start < 15 || ascii.Byte(text, end) != '.' {
		return
	}
	header, parts := end, 1
	members := ascii.Base64URL
	if text[end-1] == '=' { // Amazon's load balancers pad theirs
		members = jwtBytes
	}
	encrypted := !ascii.Has(text, end+1, "e")
	for ; ascii.Byte(text, end) == '.' && (parts < 3 || encrypted && parts < 5); parts++ {
		next := s.Skip(members, end+1)
		if next == end+1 && parts > 1 {
			break
		}
		end = next
	}
	if end-header > 16 && (parts >= 3 || ascii.Has(text, header, ".ey")) {
		s.passed.jwt = end
		s.report(jwt, start, end)
	}
}
