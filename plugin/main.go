// Command plugin is the shared object that Fluent Bit loads as the native filter,
// the native processor and the Go output, each named "redact".
//
// A batch goes from filter.c to filter.go, or straight to output.go, and on to
// the record walker. Traces and metrics go from processor.c to processor.go, and
// reach the walker through the host's encoders and the package telemetry. Counts
// and messages wait for a timer of the host's, whose thread and stack suit them.
package main

func main() {}
