// Command plugin is the shared object that Fluent Bit loads, both as the native
// filter "redact" and as the Go output "redact".
//
// A batch goes from filter.c to filter.go, or straight to output.go, and on to
// the record walker. On that way nothing calls back into the host: counts and
// messages wait for a timer of the host's, whose thread and stack suit them.
package main

func main() {}
