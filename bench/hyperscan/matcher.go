package hyperscan

// Patterns are what one database looks for.
type Patterns struct {
	Literals    []string // in any ASCII case
	Expressions []string
}

// Matcher finds patterns.
type Matcher interface {
	// Prepare returns a function that scans each of the texts, which lie in order in buffer, and counts the matches.
	Prepare(buffer []byte, texts [][]byte) func() int
}
