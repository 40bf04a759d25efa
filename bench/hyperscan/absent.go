//go:build !hyperscan

// Package hyperscan wraps the peer, in builds with the tag hyperscan.
package hyperscan

// Version is empty in this build.
func Version() string { return "" }

// Compile returns nil in this build.
func Compile(Patterns, string) (Matcher, error) { return nil, nil }
