package work

import "runtime"

// Collect frees the scratch space that a huge text has left, before its next step takes as much again.
// The collector would wait until the heap had doubled, and beside such a text it takes no time to speak of.
func Collect(textSize int) {
	if textSize >= 4<<20 {
		runtime.GC()
	}
}
