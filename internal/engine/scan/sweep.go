package scan

import (
	"encoding/binary"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/scan/kernel"
)

type block = kernel.Block

// sweep is the first pass over one text.
type sweep struct {
	kernel.Sweep
	filter *filter
	flags  *pairFlags
}

func (s *sweep) start(f *filter, mode Mode, text []byte) {
	s.FlagsEnd = f.flagsEnd(text)
	if s.filter, s.flags = f, &f.flags; mode == LineByLine {
		s.flags = &f.lineFlags
	}
	s.Filter = s.flags.forKernel
}

// flagsEnd leaves out the last byte and the line break after it, which would make every line noisy: nothing
// is folded there, and only three bytes can start an escape there. A wide probe needs the flag, for a window that the break cuts.
func (f *filter) flagsEnd(text []byte) int {
	last := len(text) - 1
	for last > 0 && escape.IsBreak(text[last]) {
		last--
	}
	if last < 0 || text[last] == '+' || text[last] == '\\' || text[last] == '=' || f.wide.words != nil && last < len(text)-1 {
		return len(text)
	}
	return last
}

// next returns the next few blocks that are not quiet, if there are any before the place where it stops.
func (s *sweep) next(text []byte) []block {
	from := s.At
	count := s.Run(text)
	if s.At == from {
		count = s.runPlain(text)
	}
	return s.Blocks[:count]
}

// runPlain is the plain twin of the kernels.
func (s *sweep) runPlain(text []byte) (count int) {
	for ; s.At < len(text) && count < len(s.Blocks); s.At += blockSize {
		b, rest := block{At: s.At}, text[s.At:]
		size := min(len(rest), blockSize)
		if len(rest) >= kernel.Reach {
			s.test(&b, (*[kernel.Reach]byte)(rest), size)
		} else {
			var tail [kernel.Reach]byte
			copy(tail[:], rest)
			s.test(&b, &tail, size)
		}
		b.Escapes &= 1<<max(0, s.FlagsEnd-s.At) - 1
		for offset := 0; offset < size; offset += kernel.Window {
			s.findClues(&b, offset, rest[offset:min(size, offset+kernel.Window)])
		}
		if b.Probes|b.Escapes|anyClues(&b) != 0 {
			s.Blocks[count] = b
			count++
		}
	}
	return count
}

func (s *sweep) test(b *block, bytes *[kernel.Reach]byte, size int) {
	f, flags := s.filter, s.flags
	for i := 0; i < size && i <= blockSize-stride; i += stride {
		g := gram(binary.LittleEndian.Uint64(bytes[i:]) | foldGram)
		if holds(*f.narrow.word(uint32(g)), maskHash(uint32(g>>8))) ||
			f.wide.words != nil && g.isUnbroken() && holds(*f.wide.word(wideKey(g)), maskHash(wideKey(g))) {
			b.Probes |= 1 << i
		}
		if f.dense && holds(*f.narrow.word(uint32(g >> 16)), maskHash(uint32(g>>24))) && i+2 < size {
			b.Probes |= 4 << i
		}
		if flags.first[bytes[i]]&flags.second[bytes[i+1]]|flags.first[bytes[i+1]]&flags.second[bytes[i+2]]|
			flags.first[bytes[i+2]]&flags.second[bytes[i+3]]|flags.first[bytes[i+3]]&flags.second[bytes[i+4]] != 0 {
			b.Escapes |= flags.flagged(bytes[i:min(i+stride, size)+1]) << i
		}
	}
}

// forKernel lays the filter out for the kernels, with one mode's flags.
func (f *filter) forKernel(flags *pairFlags) kernel.Filter {
	rows := &kernel.Rows{
		Fold:            kernel.Repeat(foldByte),
		WordMultiplier:  kernel.Quads(wordMultiplier),
		MaskMultipliers: kernel.Quads(maskHighMultiplier<<16 | maskLowMultiplier),
		NarrowShift:     kernel.Quads(f.narrow.shift),
		WideMultiplier:  kernel.Quads(wideMultiplier),
		WideShift:       kernel.Quads(f.wide.shift),
		LastPunctuation: kernel.Repeat('/' | foldByte),
		Sevens:          kernel.Repeat(7),
		Bits:            kernel.Repeat(1, 2, 4, 8, 16, 32, 64, 128),
		Nibble:          kernel.Repeat(15),
		FirstLow:        kernel.Repeat(flags.firstLow[:]...),
		FirstHigh:       kernel.Repeat(flags.firstHigh[:]...),
		SecondLow:       kernel.Repeat(flags.secondLow[:]...),
		SecondHigh:      kernel.Repeat(flags.secondHigh[:]...),
		Sets:            clueRows,
	}
	laid := kernel.Filter{Rows: rows, Narrow: &f.narrow.words[0], Dense: f.dense}
	if f.wide.words != nil {
		laid.Wide = &f.wide.words[0]
	}
	return laid
}
