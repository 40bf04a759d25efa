//go:build !amd64 || purego

package kernel

// Best is Plain where there is no other kernel.
const Best = Plain

// Run stops short at once, and so leaves the text to the plain twin.
func (*Sweep) Run([]byte) int { return 0 }
