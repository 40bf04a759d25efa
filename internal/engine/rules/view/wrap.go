package view

// Wrap counts the escapes that a byte was under, two bits for each family.
type Wrap uint8

// Plain is the wrap of a byte that stood as itself. The others are the masks of the families.
const (
	Plain     Wrap = 0
	Backslash Wrap = 3
	Percent   Wrap = 3 << 2
	Entity    Wrap = 3 << 4

	// glued is a space that a shell's backslash keeps inside a word. Nothing is wrapped deeper.
	glued           = Backslash | Percent | Entity
	opaqueMark Wrap = 1 << 7
)

var families = [256]Wrap{'\\': Backslash, '%': Percent, '&': Entity}

// Within reports whether w is, in every family, no deeper than outer.
func (w Wrap) Within(outer Wrap) bool { return w == Plain || w.Max(outer) == outer }

// Max returns the deeper of the two in each family.
func (w Wrap) Max(other Wrap) Wrap {
	return max(w&Backslash, other&Backslash) | max(w&Percent, other&Percent) | max(w&Entity, other&Entity)
}

func (w Wrap) deeper(family Wrap) Wrap {
	if w&family == family {
		return w
	}
	return w + family&-family
}
