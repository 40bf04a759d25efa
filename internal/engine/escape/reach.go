package escape

// ReachesUpTo reports whether an escape that One reads may start before a place and end there or later.
func ReachesUpTo(text []byte, end int) bool {
	for at := end - 1; at >= max(0, end-maxColourParams-maxPlainRun); at-- {
		if c := text[at]; decodes[c] != 0 {
			return true
		} else if plainWeight[c] > maxPlainRun {
			return at == end-1 && at > 0 && c != '"' && text[at-1] == '\\'
		}
	}
	return false
}
