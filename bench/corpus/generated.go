package corpus

import (
	"os"
	"strconv"
	"strings"
)

// template is a line, and how often it comes. ${a|b} is a choice, ${hex8} and ${num3} are so many digits, and fill has the rest.
type template struct {
	weight int
	text   string
}

// GeneratedKinds returns about so many bytes of each kind.
func (s Source) GeneratedKinds(size int) (kinds []Kind) {
	for _, kind := range []struct {
		name      string
		templates []template
	}{{"build", buildLines}, {"cloud", cloudLines}, {"cluster", clusterLines}, {"system", systemLines}, {"web", webLines}} {
		var deck []string
		for _, t := range kind.templates {
			for range t.weight {
				deck = append(deck, t.text)
			}
		}
		kinds = append(kinds, Kind{kind.name, Repeat(func() string { return os.Expand(deck[s.IntN(len(deck))], s.fill) }, size)})
	}
	return kinds
}

func (s Source) fill(name string) string {
	if choices := strings.Split(name, "|"); len(choices) > 1 {
		return choices[s.IntN(len(choices))]
	}
	if size, err := strconv.Atoi(strings.TrimLeft(name, lower)); err == nil {
		if strings.HasPrefix(name, "hex") {
			return s.text(hexSet, size)
		}
		return s.text(digits[1:], 1) + s.text(digits, size-1)
	}
	switch name {
	case "stamp":
		return s.stamp()
	case "ip":
		return s.address()
	case "uuid":
		return s.uuid()
	case "message":
		return s.message()
	case "service":
		return s.pick(services)
	case "noun":
		return s.pick(nouns)
	case "class":
		return s.pick(classes)
	case "user":
		return s.text(lower, s.between(4, 8))
	case "pod":
		return s.pick(services) + "-" + s.text(hexSet, 9) + "-" + s.text(lower, 5)
	case "e":
		return "\x1b["
	case "cr":
		return "\r"
	case "agent":
		return os.Expand(agents[s.IntN(len(agents))], s.fill)
	}
	panic("no such placeholder: " + name)
}
