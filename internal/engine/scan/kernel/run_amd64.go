//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// Best is the widest kernel that this processor runs well.
var Best = func() Kind {
	switch x86 := &cpu.X86; {
	case !x86.HasAVX2 || !x86.HasBMI1 || !x86.HasBMI2 || !x86.HasPOPCNT:
		return Plain
	// The last two leave out the older processors, which gather slowly or lower their clock for wide vectors.
	case x86.HasAVX512F && x86.HasAVX512BW && x86.HasAVX512DQ && x86.HasAVX512VBMI && x86.HasAVX512BF16:
		return AVX512
	}
	return AVX2
}()

// Run sweeps on until Blocks is full or the text ends, and returns how many it has filled. It reads past
// the text's end, but never into another page of memory: it stops short where it would have to.
func (s *Sweep) Run(text []byte) int {
	switch Chosen {
	case AVX512:
		return sweepAVX512(s, text)
	case AVX2:
		return sweepAVX2(s, text)
	}
	return 0
}

//go:noescape
func sweepAVX2(s *Sweep, text []byte) int

//go:noescape
func sweepAVX512(s *Sweep, text []byte) int
