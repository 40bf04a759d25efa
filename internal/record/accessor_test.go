package record

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine/fields"
)

// The field that an audit entry gives can be pasted into an option.
func FuzzAccessor(f *testing.F) {
	f.Add("$kubernetes['labels'][0]", "it's", uint16(3))
	f.Add("metadata:$['a b'][*]", "x']['y", uint16(0))
	f.Add("log", "", uint16(9))
	f.Fuzz(func(t *testing.T, first, second string, index uint16) {
		if selector, err := ParseAccessor(first); err != nil {
			require.Contains(t, []error{errAccessor, errWildcard}, err)
		} else {
			require.NotEmpty(t, selector.Path)
			require.Equal(t, strings.HasPrefix(first, metadataPrefix), selector.Root == int(InMetadata))
		}

		p := path{InMetadata, []step{{[]byte(first), -1}, {nil, int(index)}, {[]byte(second), -1}}}
		written := p.accessor(nil)
		require.LessOrEqual(t, len(written), maxFieldBytes)
		require.True(t, utf8.Valid(written) || !utf8.ValidString(first) || !utf8.ValidString(second))
		if mayBeCut := len(first+second) > 100; mayBeCut || first == "*" || second == "*" {
			return
		}
		selector, err := ParseAccessor(string(written))
		require.NoError(t, err, "%q", written)
		require.Equal(t, fields.Selector{Root: int(InMetadata), Path: []fields.Step{
			{Key: first, Index: fields.ByKey}, {Index: int(index)}, {Key: second, Index: fields.ByKey},
		}}, selector)
	})
}
