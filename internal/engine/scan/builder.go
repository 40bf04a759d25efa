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
	after    [WindowSize - AnchorSize]byte // in lower case, as far as the window is unbroken
	folds    bool
	isRare   bool
	optional bool
}

// Anchor is what a Builder is given.
type Anchor struct {
	// Window is not empty. Its first AnchorSize bytes are the anchor, and the rest, up to WindowSize, is what always follows it.
	Window string
	Ref    Ref
	// Folds is for an anchor that is also found with a line break and indentation inside it, if it has seven bytes or more.
	Folds bool
	// Optional is for one that is left out if many are equal: it is then what a family of strangers has too.
	Optional bool
}

// collectEvery is how many anchors are added between two collections. Left to itself, the collector lets
// the garbage grow as large as the index and the one that it replaces together.
const collectEvery = 1 << 17

// Family is how many values it takes for what they share to be nobody's.
const Family = 8

// NewBuilder returns a Builder for about so many anchors.
func NewBuilder(anchors int) *Builder {
	size := log2(min(16*anchors, max(3*anchors, 1<<22)))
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

// Add adds an anchor.
func (b *Builder) Add(a Anchor) {
	b.add(a.Window, a.Ref, extra{folds: a.Folds && len(a.Window) >= AnchorSize-1, optional: a.Optional})
	b.index.exactStarts[a.Window[0]|0x20] = true
	for _, c := range []byte(a.Window[:min(len(a.Window), WindowSize)]) {
		b.index.inner[c] = true
	}
}

// AddKeyword adds an anchor that is not looked for where + stands for its space. If it starts with
// a quote that a backslash escapes, its candidate may be at the quote. Both keep base64 and nested JSON quiet.
// One of two bytes is found only as it is, in either case.
func (b *Builder) AddKeyword(keyword string, ref Ref) {
	if len(keyword) == 2 {
		b.index.twoBytes = append(b.index.twoBytes, entry{load([]byte(keyword), 0), ref})
		return
	}
	keyword = keyword[:min(len(keyword), AnchorSize)]
	b.add(keyword, ref, extra{})
	for i, c := range []byte(keyword) {
		b.index.inner[c] = b.index.inner[c] || c != ' ' && (i > 0 || c == '\\')
	}
}

// AddSignature adds an anchor of five bytes or more whose last three are so rare that it needs no second probe.
func (b *Builder) AddSignature(signature string, ref Ref) { b.add(signature, ref, extra{isRare: true}) }

func (b *Builder) add(window string, ref Ref, e extra) {
	window = window[:min(len(window), WindowSize)]
	x, g := b.index, load([]byte(window), 0)
	for i := 0; AnchorSize+i < len(window) && g.isUnbroken() && load([]byte(window), i+1).isUnbroken(); i++ {
		e.after[i] = window[AnchorSize+i] | 0x20
	}
	x.entries, b.extras = append(x.entries, entry{g, ref}), append(b.extras, e)
	if len(x.entries)%collectEvery == 0 {
		runtime.GC()
	}
	x.sizes |= 1 << g.size()
	x.addOdd(window[:g.size()])
	x.folds = x.folds || e.folds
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

// dropFamilies leaves out the optional anchors that have many equals.
func (b *Builder) dropFamilies() {
	x, equals, kept := b.index, map[gram]int{}, 0
	for i, e := range x.entries {
		if b.extras[i].optional && *b.counter(e.anchor) >= Family {
			equals[e.anchor]++
		}
	}
	for i, e := range x.entries {
		if !b.extras[i].optional || len(equals) == 0 || equals[e.anchor] < Family {
			x.entries[kept], b.extras[kept] = e, b.extras[i]
			kept++
		}
	}
	if x.entries, b.extras = x.entries[:kept], b.extras[:kept]; kept < cap(x.entries)*3/4 {
		x.entries = slices.Clone(x.entries)
	}
}

// Build returns the Index, and uses the Builder up.
func (b *Builder) Build() *Index {
	b.dropFamilies()
	x, extras := b.index, b.extras
	*b = Builder{}
	if len(x.entries) >= collectEvery {
		runtime.GC()
	}
	x.shortest = min(bits.TrailingZeros(x.sizes), AnchorSize)
	x.headMask = gram(math.MaxUint64).prefix(x.shortest)
	for c := byte('a'); c <= 'z'; c++ {
		either := x.alphabet[c] || x.alphabet[c^0x20]
		x.alphabet[c], x.alphabet[c^0x20] = either, either
	}
	x.fillPrefixes()
	x.fillFilter(extras)
	x.sortIntoBuckets()
	x.flagEscapes()
	x.filter.flags.forKernel, x.filter.lineFlags.forKernel = x.filter.forKernel(&x.filter.flags), x.filter.forKernel(&x.filter.lineFlags)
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

func (x *Index) fillPrefixes() {
	x.prefixes = prefixSet{makeTable[uint64](max(256, min(4*len(x.entries), max(len(x.entries), 1<<18))))}
	for _, e := range x.entries {
		if e.anchor.size() < AnchorSize {
			*x.sizesOf(e.anchor) |= 1 << e.anchor.size()
		}
		for n := e.anchor.size(); n > 0; n-- {
			x.prefixes.add(e.anchor.prefix(n))
		}
		x.addGrams(e.anchor)
	}
}

// LargeIndex is the number of anchors at which five bytes stop telling them from ordinary text. Tests lower it.
var LargeIndex = 1 << 15

func (x *Index) fillFilter(extras []extra) {
	// Chance puts a few anchors of six or seven bytes in any large registry. They can do without dense probes.
	const minSparse, maxSparse = 6, 64
	f, wide, short := &x.filter, 0, 0
	isWide := func(i int) bool { return len(x.entries) >= LargeIndex && extras[i].after[0] != 0 }
	for i, e := range x.entries {
		if size := e.anchor.size(); size < AnchorSize && !extras[i].isRare {
			short++
			f.dense = f.dense || size < minSparse || short > maxSparse
		}
	}
	if x.shortest == 1 {
		f.passEverything()
		return
	}
	var keys []gram
	for i, e := range x.entries {
		if !isWide(i) {
			keys = f.narrowKeys(keys, e.anchor)
			continue
		}
		wide += stride
		for j, c := range extras[i].after {
			if c == 0 { // a wide probe here would reach past the window
				keys = append(keys, (e.anchor>>(8*(j+1)) | foldGram).prefix(probeSize))
			}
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
	flags := &x.filter.flags
	if len(x.twoBytes) > 0 {
		flags.add(x.inTwoBytes(0), x.inTwoBytes(1))
	}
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
	if x.folds {
		flags.add(func(c byte) bool { return c >= ' ' }, escape.IsBreak)
	}
}

// inTwoBytes returns a test for the first or the second bytes of the keywords of two.
func (x *Index) inTwoBytes(i int) func(byte) bool {
	return func(c byte) bool {
		return slices.ContainsFunc(x.twoBytes, func(e entry) bool { return byte(e.anchor>>(8*i)) == c|0x20 })
	}
}
