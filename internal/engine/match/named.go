package match

import (
	"iter"

	"github.com/flb-redact/flb-redact/internal/engine/forms"
)

// maxSeparator is the most quotes and spaces on either side of the = or : after a name.
const maxSeparator = 16

// afterName looks for a very short value as the value of its own name: CVV=123, "cvv": "123", <cvv>123.
func (m *Matcher) afterName(name, value *forms.Needle, offset, at int) (Match, bool) {
	key, ok := m.whole(name, forms.ByOwnName, offset, at)
	if !ok {
		return Match{}, false
	}
	for at := range m.pastSeparator(key.End, false) {
		start, _ := m.reader.PastColours(at)
		if found, ok := m.whole(value, forms.ByOwnName, 0, start); ok {
			return Match{found, m.fit(value, forms.ByOwnName, found, 0, start)}, true
		}
	}
	return Match{}, false
}

// followsName is afterName from the other side, for a value that starts at a place.
func (m *Matcher) followsName(name *forms.Needle, at int) bool {
	m.walk.needle, m.walk.caseless = name, true
	for end := range m.pastSeparator(at, true) {
		if _, ok := m.edge(name, forms.ByOwnName, len(name.Text), end, true); ok {
			return true
		}
	}
	return false
}

// pastSeparator yields each place that lies past a separator and any quotes and spaces.
func (m *Matcher) pastSeparator(at int, backward bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		separated := false
		for range 2 * maxSeparator {
			if next, ok := m.over(isSeparator, at, backward, false); ok {
				at, separated = next, true
			} else if at, ok = m.over(isPadding, at, backward, false); !ok {
				return
			}
			if separated && !yield(at) {
				return
			}
		}
	}
}

func isSeparator(c byte) bool { return c == '=' || c == ':' || c == '>' }
func isPadding(c byte) bool   { return c == '"' || c == '\'' || c == ' ' || c == '\t' }
