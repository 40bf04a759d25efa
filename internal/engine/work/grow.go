package work

import "slices"

// Grow returns list with room for one more. It doubles, which leaves a huge text less garbage than append does.
func Grow[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, len(list)+16)
}
