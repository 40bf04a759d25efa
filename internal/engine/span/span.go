// Package span holds the one type for a stretch of text.
package span

// Span is text[Start:End].
type Span struct{ Start, End int }
