package rules

import (
	"bytes"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/engine/names"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
)

// dump reads the structure that programs print into their messages: JSON that is cut short or has a prefix,
// the maps and structs of Go, Python, Ruby, Rust and Node, YAML, XML, and plain pairs. It never fails:
// what it cannot place is a constant.
type dump struct {
	*search
	record fields.Record
	frames []frame
	end    int // of the stretch being read
	line   int // where the current line starts
	// leftRoot is how many nodes there were at the last brace that closed nothing in sight.
	leftRoot int
}

// frame is an open container.
type frame struct {
	layout
	node int
	// closer is its closing bracket, < for an element, or 0 if it ends with its indentation.
	closer byte
	inTag  bool
	// isCall is set for arguments, which are mostly code. doubtful is set once they are past the first literal, or if they are a getter's.
	isCall, doubtful bool
	// hasLiteral is set after a quoted element, beside which a bare one is a variable.
	hasLiteral bool
}

// layout says which lines lie inside a container.
type layout struct {
	// indent is that of the line which opened it, and column where its key starts, for lines that have a prefix.
	indent, column int16
	isItem         bool // a YAML list's
	isBlock        bool // YAML's | or >, under a name that may be a credential's
	// bracket is the one that closes it, also in a later record.
	bracket byte
	// fence is how many more lines may come before the """ or the EOT that ends a block with no indentation.
	fence int8
	// prefixEnd is the byte before its key, as the colon of INFO:root: is.
	prefixEnd byte
}

const maxDumpDepth = 48

var (
	endsToken = ascii.Space.With("\"'`,;&{}[]()<>=:")
	getters   = []string{"get", "env", "fetch", "read", "open", "load", "find", "lookup", "input", "prompt", "require", "split", "join", "pop", "format", "replace", "strip", "code", "printf"}
	valueKey  = []byte("value")
)

// begin starts a record with a root.
func (d *dump) begin(s *search, stretch Span) {
	d.search, d.end, d.line, d.frames = s, stretch.End, stretch.Start, d.frames[:0]
	d.leftRoot = -1
	d.record.Reset()
	d.record.Begin(fields.Root(0))
	d.open(stretch.Start, frame{indent: -1, column: -1})
}

func (d *dump) top() *frame { return &d.frames[len(d.frames)-1] }

func (d *dump) open(at int, f frame) {
	if len(d.frames) == maxDumpDepth { // what is left open this deep was never a structure
		d.close(at)
	}
	f.node = d.record.Add(fields.Map, 0, nil, Span{Start: at})
	d.frames = append(d.frames, f)
}

func (d *dump) close(at int) {
	d.record.Close(at)
	d.frames = d.frames[:len(d.frames)-1]
}

// step reads one token, and returns its end.
func (d *dump) step(at int) int {
	switch c := d.Text[at]; {
	case d.StartsOpaque(at):
		return d.word(at)
	case c == '\n':
		d.endLine(at)
		return d.startLine(at + 1)
	case c == ',' || c == ';' || c == '&' && !ascii.Upper.At(d.Text, at+1):
		d.record.DropKey()
	case c == ')' || c == ']' || c == '}':
		d.closeUpTo(c, at+1)
	case d.record.AwaitsValue() && d.blockEnd(at) > at:
		return d.block(at)
	case c == '<':
		return d.tag(at)
	case c == '>' && d.top().inTag:
		return d.endTag(at)
	case ascii.Quote[c]:
		return d.quoted(at)
	case !ascii.Space[c] && c != '=' && c != ':' && c != '>':
		return d.word(at)
	}
	return at + 1
}

func (d *dump) closeUpTo(closer byte, end int) {
	for i := len(d.frames) - 1; i > 0; i-- {
		if d.frames[i].closer == closer || d.frames[i].bracket == closer {
			for len(d.frames) > i {
				d.close(end)
			}
			return
		}
	}
	if closer == '}' {
		d.leftRoot = len(d.record.Nodes)
	}
}

func (d *dump) wrapAt(at int) view.Wrap { return d.Ambient(at).Max(d.Wrap(at)) }

// pastSeparator returns the end of the : or = after a key, or -1.
func (d *dump) pastSeparator(at int) int {
	at = ascii.Blank.Skip(d.Text, at, 32)
	if end := separatorEnd(d.Text, at); end > at && end <= d.end {
		return end
	}
	return -1
}

func (d *dump) add(kind fields.Kind, flags fields.Flags, place Span) {
	last := &d.record.Nodes[len(d.record.Nodes)-1]
	if kind == fields.Constant && last.Kind == fields.Constant && int(last.Parent) == d.top().node {
		return // one keeps its neighbours apart as well as many
	}
	d.record.Add(kind, flags, d.at(place), place)
}

func (d *dump) quoted(open int) int {
	if open >= d.end || !d.opensQuote(open) || ascii.Alnum.At(d.Text, open-1) && d.pastStringPrefix(open-1) != open {
		return open + 1
	}
	end, closed := d.quotedEnd(open, d.wrapAt(open))
	if end = min(end, d.end); !closed && !d.record.AwaitsValue() {
		return open + 1
	}
	content, next := Span{Start: open + 1, End: end}, min(end+1, d.end)
	if value := d.pastSeparator(next); value >= 0 && !d.record.AwaitsValue() && (d.top().bracket != ']' || !ascii.Has(d.Text, value-2, "->")) {
		d.add(fields.Text, fields.IsKey, content)
		return value
	}
	in, kind, flags := d.top(), fields.Text, fields.Flags(0)
	if in.doubtful {
		flags = fields.Doubtful
	}
	if in.doubtful = in.isCall; d.isAside(open, next) {
		kind = fields.Constant
	}
	in.hasLiteral = !d.record.AwaitsValue()
	d.add(kind, flags, content)
	return d.pastArrow(next)
}

// pastArrow gives the new side of a change the key of the old one, which ends at a place.
func (d *dump) pastArrow(at int) int {
	old := d.record.Nodes[len(d.record.Nodes)-1]
	arrow := ascii.Blank.Skip(d.Text, at, 8)
	if !ascii.Has(d.Text[:d.end], arrow, "-> ") || old.Key < 0 {
		return at
	}
	key := d.record.Nodes[old.Key]
	d.record.Add(fields.Text, fields.IsKey|fields.Repeated, key.Text, key.Span)
	return arrow + len("-> ")
}

// isAside reports a token that has no key and shares its line, under a YAML key: a prompt may come before a traceback.
func (d *dump) isAside(start, end int) bool {
	if in := d.top(); len(d.frames) == 1 || in.closer != 0 || in.bracket != 0 || d.record.AwaitsValue() {
		return false
	}
	before := ascii.Blank.SkipBack(d.Text, start, 2)
	end = listMarks.Skip(d.Text, afterLoneValue.Skip(d.Text, end, maxClosers), 8)
	return end < d.end && !lineBreak[d.Text[end]] || before > d.line && before > start-2 && d.Text[before-1] != '-'
}

func (d *dump) word(start int) int {
	text := d.Text
	if quote := d.pastStringPrefix(start); quote > start {
		return d.quoted(quote)
	}
	if name, end := subscriptKey(text[:d.end], start); end > start && !d.StartsOpaque(start) {
		if d.record.AwaitsValue() && d.Wrap(start) != d.Wrap(start-1) { // a parameter holds the dump
			d.line = start
		}
		d.add(fields.Text, fields.IsKey, name)
		return end
	}
	if opensArray(text, start) {
		return min(start+len("Array"), d.end)
	}
	end := start
	for end < d.end && (d.StartsOpaque(end) || !endsToken[text[end]]) {
		end = d.Next(end)
	}
	awaits := d.record.AwaitsValue()
	value := d.pastSeparator(end)
	// After "Error: " comes a key as often as a value, and a parameter may hold escaped pairs.
	if end > start && value >= 0 && (!awaits || ascii.Blank.At(text, start-1) && (startsPair(text, start) || ascii.Space.At(text, value)) ||
		d.Wrap(end) != d.Wrap(start-1) || d.endsPrefixedKey(start)) {
		if awaits && d.Wrap(end) != d.Wrap(start-1) {
			d.line = start
		}
		d.add(fields.Text, fields.IsKey, Span{Start: start, End: end})
		return value
	}
	if st, ok := d.structureAt(start); ok {
		return d.structure(st)
	}
	if !awaits && closerOf[text[start]] != 0 && !d.StartsOpaque(start) {
		d.open(start, frame{closer: closerOf[text[start]], layout: d.layoutAt(start), isCall: true, doubtful: true})
		return start + 1
	}
	if !awaits && isLongFlag(text, start) && ascii.Blank.At(text, end) {
		d.add(fields.Text, fields.IsKey, Span{Start: start, End: end})
		return end
	}
	return d.bare(start, max(end, start+1))
}

// endsPrefixedKey reports whether the rest of a line is words that each have a colon, as in INFO:root:secrets:.
func (d *dump) endsPrefixedKey(at int) bool {
	end := tagName.Skip(d.Text, at, names.MaxLength)
	return ascii.Byte(d.Text, at-1) == ':' && end > at && d.Text[end-1] == ':' && endsLine(d.Text, end)
}

// isLongFlag knows --name and PowerShell's -Name.
func isLongFlag(text []byte, at int) bool {
	return ascii.Has(text, at, "--") || ascii.Byte(text, at) == '-' && ascii.Upper.At(text, at+1) && ascii.Lower.At(text, at+2)
}

// bare adds a word without quotes, which a token's end does not end if it is a value.
func (d *dump) bare(start, end int) int {
	in, awaits, flags := d.top(), d.record.AwaitsValue(), fields.Bare
	isListed := in.closer != 0 || len(d.frames) > 1
	if awaits || isListed && !in.isCall {
		end = max(end, d.bareEnd(start))
		if schemes.Has(d.Text[start:end]) && ascii.Byte(d.Text, end) == ' ' && !startsEntry(d.Text, end+1) {
			end = max(end, d.bareEnd(end+1))
		}
	}
	if in.isCall || !awaits && (in.closer == '}' || in.hasLiteral && in.closer == ']') {
		flags |= fields.Doubtful
	}
	kind := fields.Text
	if !awaits && (!isListed || in.inTag) || d.isAside(start, end) {
		kind = fields.Constant
	}
	d.add(kind, flags, Span{Start: start, End: end})
	return end
}

func (d *dump) bareEnd(start int) int {
	depth := 0
	for at := start; at < d.end; at = d.Next(at) {
		switch c := d.Text[at]; {
		case d.StartsOpaque(at) || !endsToken[c] || c == '=' || c == ':':
		case closerOf[c] != 0:
			depth++
		case (c == ')' || c == ']' || c == '}') && depth > 0:
			depth--
		default:
			return at
		}
	}
	return d.end
}

// structure opens a container or, if the brackets hold just one value, adds that.
func (d *dump) structure(st structure) int {
	text, name := d.Text, d.at(st.name)
	isNamedWrapper := wrapperNames.Has(name[:ascii.Letter.Skip(name, 0, len(name))]) // also Optional.of
	isWrapper := ascii.Upper.At(name, 0) && (isNamedWrapper ||
		d.set.names.Of(name).Kind.IsCredential() && text[st.open] == '(' && st.close > 0 && listMarks.Count(text[st.open:st.close]) == 0)
	if st.close >= d.end {
		st.close, st.flat = -1, false
	}
	if st.close >= 0 && st.close-st.name.Start < maxInspected && text[st.open] == '[' && len(name) == 0 && isNonValue(text[st.open:st.close+1]) {
		d.add(fields.Constant, 0, Span{Start: st.open, End: st.close + 1})
		return st.close + 1
	}
	if st.flat {
		inside := trimSpace(text[st.open+1 : st.close])
		inside = Span{Start: st.open + 1 + inside.Start, End: st.open + 1 + inside.End}
		if isWrapper && !isNamedWrapper { // SecretKey(x) says more than its key may
			d.open(st.open, frame{})
			d.add(fields.Text, fields.IsKey, st.name)
			d.add(fields.Text, fields.Exact|fields.Doubtful, inside)
			d.close(st.close + 1)
			return st.close + 1
		}
		if isWrapper && d.top().isCall && isQuantity(d.at(inside)) { // a column's String(255)
			d.add(fields.Constant, 0, inside)
			return st.close + 1
		}
		if isWrapper || len(name) == 0 && text[st.open] == '[' || isByteList(d.at(inside)) && text[st.open] != '(' {
			d.add(fields.Text, fields.Exact, inside)
			return st.close + 1
		}
	}
	isCall := (len(name) > 0 && text[st.open] != '{' || st.flat && text[st.open] == '(') && !isWrapper && string(name) != "map"
	function := name[bytes.LastIndexAny(name, ".>:")+1:]
	d.open(st.open, frame{
		closer: closerOf[text[st.open]], layout: d.layoutAt(st.name.Start), isCall: isCall,
		doubtful: isCall && (text[st.open] == '[' || holdsAny(function, getters)) || d.top().isCall && !isWrapper,
	})
	d.top().bracket = d.top().closer
	return st.open + 1
}

// tag reads an XML tag. An element with nothing but text is that text under its name.
func (d *dump) tag(at int) int {
	text := d.Text
	if ascii.Has(text, at, "</") {
		d.closeUpTo('<', at)
		return min(tagName.Skip(text, at+2, names.MaxLength), d.end)
	}
	name := Span{Start: at + 1, End: tagName.Skip(text, at+1, names.MaxLength)}
	if c := ascii.Byte(text, name.End); !ascii.Letter.At(text, name.Start) || name.End >= d.end || c != '>' && c != ' ' && c != '/' {
		return at + 1
	}
	if last := &d.record.Nodes[len(d.record.Nodes)-1]; d.record.AwaitsValue() && ascii.Has(last.Text, 0, "-") { // a flag's placeholder
		d.add(fields.Constant, 0, name)
		return name.End
	}
	d.add(fields.Text, fields.IsKey, name)
	if text[name.End] == '>' {
		if content, end := d.elementText(name.End + 1); end >= 0 && end < d.end {
			d.add(fields.Text, fields.Exact, content)
			return min(tagName.Skip(text, end+len("</"), names.MaxLength), d.end)
		}
	}
	d.open(at, frame{closer: '<', inTag: true, layout: d.layoutAt(at)})
	return name.End
}

var tagName = names.Bytes.With(":")

// endTag takes the text of an element with attributes as its value.
func (d *dump) endTag(at int) int {
	if d.top().inTag = false; d.Text[at-1] == '/' {
		d.close(at + 1)
	} else if content, end := d.elementText(at + 1); end >= 0 && end < d.end {
		d.record.Add(fields.Text, fields.IsKey, valueKey, Span{Start: at, End: at})
		d.add(fields.Text, fields.Exact, content)
		return end
	}
	return at + 1
}
