package work

import "slices"

// Grow returns list with room for one more. It doubles, which leaves a huge text less garbage than append does.
func Grow[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, len(list)+16)
}

// GrowAt is Grow for a list that has come to a place in a text of a size. Once it is long, it gets at one go the room
// that the rest of the text would need at that rate: pages that stay unused cost nothing, and copies would.
func GrowAt[T any](list []T, at, size int) []T {
	const long = 1 << 15
	if len(list) < cap(list) || len(list) < long {
		return Grow(list)
	}
	return slices.Grow(list, len(list)/4+int(float64(len(list))*float64(size-at)/float64(at+1)))
}
