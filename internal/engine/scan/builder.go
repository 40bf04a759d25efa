package scan

import (
	"cmp"
	"math"
	"math/bits"
	"runtime"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/escape"
)

// Builder collects the anchors of an Index.
type Builder struct {
	index     *Index
	extras    []extra // one for each entry
	uses      []uint8
	usesShift uint
}

type extra struct {
	after [WindowSize - AnchorSize]byte // folded; zero unless the window is whole and unbroken
	wraps bool
}

// NewBuilder returns a Builder for about so many anchors.
func NewBuilder(anchors int) *Builder {
	size := log2(min(16*anchors, max(4*anchors, 1<<22)))
	return &Builder{
		index:     &Index{entries: make([]entry, 0, anchors)},
		extras:    make([]extra, 0, anchors),
		uses:      make([]uint8, 1<<size),
		usesShift: 64 - size,
	}
}

// log2 is the size in bits of a table that holds n.
func log2(n int) uint { return uint(bits.Len(uint(max(n, 256) - 1))) }

// Uses is how often an anchor was added, or a little more, and 255 at the most.
func (b *Builder) Uses(anchor string) int { return int(*b.counter(load([]byte(anchor), 0))) }

func (b *Builder) counter(g gram) *uint8 { return &b.uses[g.hash()>>b.usesShift] }

// Add adds the first AnchorSize bytes of a window, which is not empty, as an anchor. The rest of the window,
// up to WindowSize, is what always follows it. If it wraps, it is made of base64's characters, has at least
// seven, and is also found with a line break and indentation inside it.
func (b *Builder) Add(window string, wraps bool, ref Ref) {
	b.add(window, wraps, ref)
	b.index.exactStarts[window[0]|0x20] = true
	for _, c := range []byte(window[:min(len(window), WindowSize)]) {
		b.index.inner[c] = true
	}
}

// AddKeyword adds an anchor that is not looked for where + stands for its space. If it starts with
// a quote that a backslash escapes, its hit may be at the quote. Both keep base64 and nested JSON quiet.
func (b *Builder) AddKeyword(keyword string, ref Ref) {
	keyword = keyword[:min(len(keyword), AnchorSize)]
	b.add(keyword, false, ref)
	for i, c := range []byte(keyword) {
		b.index.inner[c] = b.index.inner[c] || c != ' ' && (i > 0 || c == '\\')
	}
}

func (b *Builder) add(window string, wraps bool, ref Ref) {
	window = window[:min(len(window), WindowSize)]
	x, g, e := b.index, load([]byte(window), 0), extra{wraps: wraps}
	if len(window) == WindowSize && g.isUnbroken() && load([]byte(window), len(e.after)).isUnbroken() {
		for i := range e.after {
			e.after[i] = window[AnchorSize+i] | 0x20
		}
	}
	x.entries, b.extras = append(x.entries, entry{g, ref}), append(b.extras, e)
	x.sizes |= 1 << g.size()
	x.wraps = x.wraps || wraps
	if uses := b.counter(g); *uses < math.MaxUint8 {
		*uses++
	}
	for i, c := range []byte(window) {
		x.alphabet[c] = true
		if i > 0 {
			word, bit := pairBit(window[i-1], c)
			x.pairs[word] |= bit
		}
	}
}

// Build returns the Index, and uses the Builder up.
func (b *Builder) Build() *Index {
	x, extras := b.index, b.extras
	*b = Builder{}
	if len(x.entries) >= 1<<18 {
		runtime.GC() // the tables can then take the place of the garbage, which lowers the peak by a fifth
	}
	x.shortest = min(bits.TrailingZeros(x.sizes), AnchorSize)
	x.headMask = gram(math.MaxUint64).prefix(x.shortest)
	for c := byte('a'); c <= 'z'; c++ {
		either := x.alphabet[c] || x.alphabet[c^0x20]
		x.alphabet[c], x.alphabet[c^0x20] = either, either
	}
	x.fillPrefixes(extras)
	x.fillFilter(extras)
	x.sortIntoBuckets()
	x.flagEscapes()
	return x
}

func (x *Index) sortIntoBuckets() {
	size := log2(len(x.entries) / 2)
	x.bucketShift, x.buckets = 64-size, make([]uint32, 1<<size+1)
	slices.SortFunc(x.entries, func(a, b entry) int { return cmp.Compare(a.anchor.hash(), b.anchor.hash()) })
	for _, e := range x.entries {
		x.buckets[e.anchor.hash()>>x.bucketShift+1]++
	}
	for i := 1; i < len(x.buckets); i++ {
		x.buckets[i] += x.buckets[i-1]
	}
}

func (x *Index) fillPrefixes(extras []extra) {
	x.prefixes = newPrefixSet(log2(min(4*len(x.entries), max(len(x.entries), 1<<18))))
	for i, e := range x.entries {
		if e.anchor.size() < AnchorSize {
			*x.sizesOf(e.anchor) |= 1 << e.anchor.size()
		}
		for n := e.anchor.size(); n > 0; n-- {
			x.prefixes.add(e.anchor.prefix(n))
		}
		for rest := e.anchor >> 8; extras[i].wraps && rest.size() >= wrapGram; rest >>= 8 {
			x.prefixes.add(rest.prefix(wrapGram))
		}
	}
}

// LargeIndex is the number of anchors at which five bytes stop telling them from ordinary text. Tests lower it.
var LargeIndex = 1 << 15

func (x *Index) fillFilter(extras []extra) {
	// Chance puts a few anchors of six or seven bytes in any large registry. They can do without dense probes.
	const minSparse, maxSparse = 6, 64
	f, wide, short := &x.filter, 0, 0
	isWide := func(i int) bool { return len(x.entries) >= LargeIndex && extras[i].after[0] != 0 }
	for _, e := range x.entries {
		if e.anchor.size() < AnchorSize {
			short++
		}
	}
	f.dense, f.margin = x.shortest < minSparse || short > maxSparse, 1
	if x.shortest == 1 {
		f.passEverything()
		return
	}
	var keys []gram
	for i, e := range x.entries {
		if isWide(i) {
			wide += stride
		} else {
			keys = f.narrowKeys(keys, e.anchor)
		}
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	total := 0
	for _, key := range keys {
		total += weight(key)
	}
	// Whole keys need half the room, which keeps a usual table in the processor's cache.
	f.narrow = newTable(total - len(keys)/2)
	for _, key := range keys {
		f.addNarrow(key)
	}
	if wide > 0 {
		f.wide = newTable(wide)
	}
	for i, e := range x.entries {
		if isWide(i) {
			f.addWide(e.anchor, extras[i].after)
		}
	}
}

// flagEscapes chooses the pairs of bytes that the first pass flags.
func (x *Index) flagEscapes() {
	const (
		openers = `%\&`
		hex     = "0123456789abcdefABCDEF"
	)
	if len(x.entries) == 0 {
		return
	}
	flags := &x.filter.flags
	flags.add(oneOf("%"), oneOf(hex+openers))
	flags.add(oneOf("&"), func(c byte) bool { return c >= 'A' && c <= 'z' || c == '#' || c == '%' || c == '&' })
	flags.add(func(c byte) bool { return c == '\x1b' || c == '+' && x.inner[' '] }, anything)
	if x.inner['\''] || x.inner['"'] {
		flags.add(func(c byte) bool { return (c == '"' || c == '\'') && x.inner[c] }, oneOf(openers+`'"`))
	}
	// JSON inside JSON is full of \", which matters only if an anchor holds a quote.
	flags.add(oneOf(`\`), func(c byte) bool { return c>>4 != '"'>>4 })
	flags.add(oneOf(`\`), func(c byte) bool { return c>>4 == '"'>>4 && (c != '"' || x.inner['"']) })
	x.filter.lineFlags = *flags
	if x.wraps {
		// Two classes, or the ) and . that end most lines would be flagged too.
		flags.add(escape.IsWord, escape.IsBreak)
		flags.add(oneOf("+-/"), escape.IsBreak)
	}
}

func isBase64(c byte) bool { return escape.IsWord(c) || c == '+' || c == '/' || c == '-' || c == '_' }
