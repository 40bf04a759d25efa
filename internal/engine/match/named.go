package match

import "github.com/flb-redact/flb-redact/internal/engine/forms"

// maxSeparator is the most quotes and spaces on either side of the = or : after a name.
const maxSeparator = 16

// afterName looks for a very short value as the value of its own name: CVV=123, "cvv": "123", <cvv>123.
func (m *Matcher) afterName(name, value *forms.Needle, offset, at int) (Match, bool) {
	key, ok := m.whole(name, forms.ByOwnName, offset, at)
	if !ok {
		return Match{}, false
	}
	at, separated := key.End, false
	for range 2 * maxSeparator {
		if next, ok := m.over(isSeparator, at, false, false); ok {
			at, separated = next, true
		} else if at, ok = m.over(isPadding, at, false, false); !ok {
			break
		}
		if !separated {
			continue
		}
		start, _ := m.reader.PastColours(at)
		if found, ok := m.whole(value, forms.ByOwnName, 0, start); ok {
			return Match{found, m.fit(value, forms.ByOwnName, found, 0, start)}, true
		}
	}
	return Match{}, false
}

func isSeparator(c byte) bool { return c == '=' || c == ':' || c == '>' }
func isPadding(c byte) bool   { return c == '"' || c == '\'' || c == ' ' || c == '\t' }
