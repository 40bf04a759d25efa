package engine

import (
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/work"
	"github.com/flb-redact/flb-redact/internal/jsonscan"
	"github.com/flb-redact/flb-redact/internal/label"
)

// Rewrites reports whether any of the findings changes its text.
func Rewrites(findings []Finding) bool { return slices.ContainsFunc(findings, Finding.replaces) }

// Splice appends a text with labels in the places of its findings. It is the one writer.
func Splice(dst, text []byte, findings []Finding) []byte {
	work.Collect(len(text))
	dst, from := slices.Grow(dst, SplicedSize(text, findings)), 0
	for i := range findings {
		switch f := &findings[i]; f.Action {
		case Replace:
			dst, from = label.Append(append(dst, text[from:f.Start]...), f.Label(), f.pseudonymIfAny()), f.End
		case Quote:
			dst, from = append(dst, text[from:f.Start]...), f.Start
			for range f.growth() - 1 {
				dst = append(dst, '\\')
			}
			dst = append(dst, '"')
		case Detect:
		}
	}
	return append(dst, text[from:]...)
}

// SplicedSize is the length of what Splice appends.
func SplicedSize(text []byte, findings []Finding) int {
	size := len(text)
	for i := range findings {
		size += findings[i].growth()
	}
	return size
}

func (f *Finding) pseudonymIfAny() []byte {
	if f.hasPseudonym {
		return f.pseudonym[:]
	}
	return nil
}

// growth is how much longer a finding makes its text.
func (f *Finding) growth() int {
	switch f.Action {
	case Replace:
		return label.Size(f.Label(), f.hasPseudonym) - (f.End - f.Start)
	case Quote:
		return 1 << f.depth
	default:
		return 0
	}
}

// appendHits gives the findings their places in what Splice writes.
func appendHits(hits []Hit, findings []Finding) []Hit {
	hits, shift := slices.Grow(hits, len(findings)), 0
	for i := range findings {
		f := &findings[i]
		start := f.Start + shift
		if shift += f.growth(); f.Action != Quote {
			hits = append(hits, Hit{Label: f.Label(), Start: start, End: f.End + shift, DetectOnly: f.detects()})
		}
	}
	return hits
}

// Respell moves the findings of a decoded JSON string to their places in its content as it is written.
// Each grows to whole escapes, and all else keeps its spelling.
func Respell(findings []Finding, content []byte) {
	spelling := jsonscan.Spell(content)
	for i := range findings {
		f := &findings[i]
		f.Start, f.End = spelling.Written(f.Start, f.End)
		f.depth++
	}
}
