package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/cases"
	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/rules/view"
	"github.com/flb-redact/flb-redact/internal/engine/work"
)

func mustSelect(tb testing.TB, rules ...string) *Set {
	tb.Helper()
	set, err := Select(Config{Rules: rules})
	require.NoError(tb, err)
	return set
}

var labelShape = regexp.MustCompile(`\[redacted [\w.:-]+\]`)

// inputFor does the scanner's job the slow, obvious way.
func inputFor(set *Set, text string) *Input {
	budget := work.For(len(text))
	in := &Input{Text: []byte(text), Budget: &budget}
	var decoded view.View
	decoded.Decode(in.Text)
	plain, folded := string(ascii.AppendFold(nil, in.Text)), string(ascii.AppendFold(nil, decoded.Text))
	for n, keyword := range set.Keywords() {
		for _, at := range places(plain, keyword) {
			in.Hits = append(in.Hits, Hit{n, at})
		}
		for _, at := range places(folded, keyword) {
			in.Hits = append(in.Hits, Hit{n, decoded.ToRaw(Span{Start: at, End: at + 1}).Start})
		}
	}
	slices.SortFunc(in.Hits, func(a, b Hit) int { return cmp.Or(a.At-b.At, a.Keyword-b.Keyword) })
	in.Hits = slices.Compact(in.Hits)
	for _, label := range labelShape.FindAllIndex(decoded.Text, -1) {
		in.Opaque = append(in.Opaque, decoded.ToRaw(Span{Start: label[0], End: label[1]}))
	}
	return in
}

func places(text, word string) (found []int) {
	for at := 0; ; at++ {
		n := strings.Index(text[at:], word)
		if n < 0 {
			return found
		}
		at += n
		found = append(found, at)
	}
}

// mark puts «» round what the rules match, and returns the ids that name it.
func mark(set *Set, in *Input) (marked string, ids []string) {
	owners := make([]*Rule, len(in.Text)+1)
	for _, m := range new(Finder).Find(set, in) {
		for i := m.Start; i < m.End; i++ {
			if owners[i] == nil || m.Rule.Rank < owners[i].Rank {
				owners[i] = m.Rule
			}
		}
	}
	for _, opaque := range in.Opaque {
		clear(owners[opaque.Start:opaque.End])
	}
	var out strings.Builder
	var last *Rule
	for i, owner := range owners {
		if owner != last && last != nil {
			out.WriteString("»")
		}
		if owner != last && owner != nil {
			out.WriteString("«")
			ids = append(ids, owner.ID)
		}
		if last = owner; i < len(in.Text) {
			out.WriteByte(in.Text[i])
		}
	}
	return out.String(), slices.Compact(ids)
}

var unmark, fill = cases.Unmark, cases.Fill
