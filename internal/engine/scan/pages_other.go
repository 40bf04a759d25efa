//go:build !linux

package scan

func makeTable[W uint32 | uint64](size int) []W { return make([]W, size) }
