package engine

import (
	"bytes"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/escape"
	"github.com/flb-redact/flb-redact/internal/engine/work"
	"github.com/flb-redact/flb-redact/internal/label"
)

// labels are those that a text came with.
type labels struct {
	found bool
	// known labels are not matched again.
	known []Span
	// shaped are the outermost stretches that look like a label, which rules pass over.
	shaped []Span
	open   []int
}

func (p *pass) findLabels() *labels {
	l, text := &p.labels, p.reader.Text
	if l.found {
		return l
	}
	l.found, l.known, l.shaped = true, l.known[:0], l.shaped[:0]
	for at := 0; ; {
		next := label.IndexPrefix(text[at:])
		if next < 0 {
			return l
		}
		at = p.readNestedLabels(at + next)
	}
}

// readNestedLabels reads a label whose name may hold labels, and returns where it stopped.
func (p *pass) readNestedLabels(at int) int {
	l, text := &p.labels, p.reader.Text
	closed := func(start, end int) {
		for len(l.shaped) > 0 && l.shaped[len(l.shaped)-1].Start > start {
			l.shaped = l.shaped[:len(l.shaped)-1]
		}
		l.shaped = append(work.Grow(l.shaped), Span{Start: start, End: end})
	}
	l.open = l.open[:0]
	for start := at; at < len(text) && (at == start || len(l.open) > 0); {
		switch c := text[at]; {
		case c == '[' && ascii.Has(text, at, label.Prefix):
			end := label.End(text, at)
			if end < 0 {
				l.open, at = append(l.open, at), at+len(label.Prefix)
				continue
			}
			if p.Knows(label.Name(text[at:end])) {
				l.known = append(work.Grow(l.known), Span{Start: at, End: end})
			}
			closed(at, end)
			at = end
		case c == ']':
			last := len(l.open) - 1
			if at++; len(l.shaped) > 0 && l.shaped[len(l.shaped)-1].Start > l.open[last] {
				closed(l.open[last], at)
			}
			l.open = l.open[:last]
		case label.IsNameByte(c) || c == ':' || c == '#':
			at++
		default:
			return at
		}
	}
	return at
}

// findOpaque returns the stretches that rules pass over: the secrets found, and what looks like a label.
func (p *pass) findOpaque() []Span {
	p.opaque = p.appendOpaque(p.opaque[:0])
	return p.opaque
}

func (p *pass) appendOpaque(all []Span) []Span {
	shaped := p.findLabels().shaped
	all = slices.Grow(all, len(p.findings)+len(shaped))
	for _, s := range p.findings {
		all = append(all, s.Span)
	}
	if len(shaped) == 0 {
		return all
	}
	all = append(all, shaped...)
	slices.SortFunc(all, func(a, b Span) int { return a.Start - b.Start })
	merged := all[:1]
	for _, s := range all[1:] {
		if last := &merged[len(merged)-1]; s.Start < last.End {
			last.End = max(last.End, s.End)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// Knows reports whether a label, "NAME" or "rule:ID", is one of this Redactor's, and so is left alone.
func (r *Redactor) Knows(name []byte) bool {
	low, high := 0, len(r.summaries)
	for low < high {
		switch middle := (low + high) / 2; {
		case r.summaries[middle].Name == string(name):
			return true
		case r.summaries[middle].Name < string(name):
			low = middle + 1
		default:
			high = middle
		}
	}
	return r.rules.Knows(name)
}

// IndexLabel returns the place of the first label in text, or -1.
func IndexLabel(text []byte) int {
	word := []byte(label.Prefix[1 : len(label.Prefix)-1]) // no encoder escapes letters
	var reader *escape.Reader
	for at := 0; ; at += len(word) {
		next := bytes.Index(text[at:], word)
		if next < 0 {
			return -1
		}
		if at += next; reader == nil {
			reader = &escape.Reader{}
			reader.Reset(text)
		}
		reader.Budget = work.For(0)
		isBracket := func(r escape.Reading) bool { return string(r.Bytes()) == "[" }
		before := reader.Before(at)
		if i := slices.IndexFunc(before, isBracket); i >= 0 {
			if start := before[i].End; label.End(unescapeLabel(reader, at), 0) > 0 {
				return start
			}
		}
	}
}

// unescapeLabel returns what follows a bracket, as far as a label could go, with each escape read as fully as it can be.
func unescapeLabel(reader *escape.Reader, at int) []byte {
	plain := []byte{'['}
	for at < len(reader.Text) && len(plain) < 2*label.MaxName {
		readings := reader.At(at)
		deepest := readings[len(readings)-1]
		plain, at = append(plain, deepest.Bytes()...), deepest.End
		if c := plain[len(plain)-1]; c == ']' || c == '[' && len(plain) > 1 || c == ' ' && len(plain) > len(label.Prefix) {
			break
		}
	}
	return plain
}
