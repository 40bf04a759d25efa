package scan

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

// makeTable returns so many words. A large table is read at random, so it asks for huge pages,
// without which most reads would also miss the processor's cache of pages.
func makeTable[W uint32 | uint64](size int) []W {
	wordSize := int(unsafe.Sizeof(W(0)))
	if wordSize*size < hugePage {
		return make([]W, size)
	}
	words := make([]W, size+hugePage/wordSize)
	words = words[int(-uintptr(unsafe.Pointer(&words[0]))%hugePage)/wordSize:][:size]
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), wordSize*size)
	// Both are only advice. The second gives up small pages that the heap had used before.
	_ = unix.Madvise(bytes, unix.MADV_HUGEPAGE)
	_ = unix.Madvise(bytes, unix.MADV_DONTNEED)
	return words
}
