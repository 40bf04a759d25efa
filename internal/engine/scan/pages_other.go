//go:build !linux

package scan

func makeTable[W uint32 | uint64](size uint) []W { return make([]W, 1<<size) }
