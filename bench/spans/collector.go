package main

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/open-telemetry/opentelemetry-collector-contrib/processor/redactionprocessor"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor/processortest"
)

// The peer runs in this process, so it pays for no HTTP server, buffer or exporter, as Fluent Bit does.

const timedFor = 300 * time.Millisecond

// The two ways to give it secrets. The table has the quicker.
func expressionEach(quoted []string) []string { return quoted }
func oneExpression(quoted []string) []string  { return []string{strings.Join(quoted, "|")} }

func collectorAlone(l load) (time.Duration, error) {
	took, _, err := consume(l, consumertest.NewNop())
	return took, err
}

func collector(expressions func(quoted []string) []string) contender {
	return func(l load) (time.Duration, error) {
		var quoted []string
		for _, secret := range l.secrets {
			quoted = append(quoted, regexp.QuoteMeta(secret.Value))
		}
		factory := redactionprocessor.NewFactory()
		config := factory.CreateDefaultConfig().(*redactionprocessor.Config)
		config.AllowAllKeys, config.BlockedValues = true, expressions(quoted)
		processor, err := factory.CreateTraces(context.Background(), processortest.NewNopSettings(factory.Type()), config, consumertest.NewNop())
		if err != nil {
			return 0, err
		}
		took, last, err := consume(l, processor)
		if err != nil {
			return 0, err
		}
		out, err := new(ptrace.ProtoMarshaler).MarshalTraces(last)
		if masks := bytes.Count(out, []byte("****")); err == nil && masks != l.planted {
			err = fmt.Errorf("the peer masked %d secrets of %d", masks, l.planted)
		}
		return took, err
	}
}

func consume(l load, next consumer.Traces) (took time.Duration, last ptrace.Traces, err error) {
	runtime.GC()
	start, requests := ownCPUTime(), 0
	for ; err == nil && took < timedFor; took = ownCPUTime() - start {
		if last, err = new(ptrace.ProtoUnmarshaler).UnmarshalTraces(l.request); err == nil {
			err = next.ConsumeTraces(context.Background(), last)
		}
		requests++
	}
	return took / time.Duration(requests*spansInARequest), last, err
}

func ownCPUTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
