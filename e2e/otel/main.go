// Command otel is both ends of an OTLP pipeline, for the end-to-end tests. It is a module
// of its own, so that the OpenTelemetry SDK stays out of the project's requirements.
//
//	otel send ROUNDS ADDRESS...   the SDK's logs, spans and metrics, each request to every address
//	otel receive ADDRESS          prints a line of JSON for each log record, span and metric
package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "otel:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 2 && args[0] == "receive":
		return receive(args[1])
	case len(args) > 2 && args[0] == "send":
		rounds, err := strconv.Atoi(args[1])
		if err != nil {
			return err
		}
		return send(rounds, args[2:])
	}
	return errors.New("want send ROUNDS ADDRESS..., or receive ADDRESS")
}
