package main

import (
	"fmt"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/flb-redact/flb-redact/bench/corpus"
	"github.com/flb-redact/flb-redact/registry"
)

// The SDKs' default size of a batch.
const spansInARequest = 512

// A load is one export request, which is sent again and again.
type load struct {
	secrets []registry.Secret
	request []byte
	planted int
}

// newLoad plants secrets as they are, and in attributes, since the peer looks for nothing else.
func newLoad(source corpus.Source, secrets []registry.Secret, dirtyEvery int) (l load, err error) {
	traces := ptrace.NewTraces()
	resource := traces.ResourceSpans().AppendEmpty()
	put(resource.Resource().Attributes(), "service.name", "shop", "service.version", "1.14.2", "k8s.namespace.name", "prod",
		"k8s.pod.name", "shop-7d9f8b6c5-x2x4z", "telemetry.sdk.language", "go")
	scope := resource.ScopeSpans().AppendEmpty()
	scope.Scope().SetName("go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp")
	for i := range spansInARequest {
		word := fmt.Sprint(source.IntN(1e6))
		if dirtyEvery > 0 && i%dirtyEvery == 0 {
			word = secrets[source.IntN(len(secrets))].Value
			l.planted++
		}
		fillSpan(source, scope.Spans().AppendEmpty(), word, i%2 == 0)
	}
	l.secrets = secrets
	l.request, err = new(ptrace.ProtoMarshaler).MarshalTraces(traces)
	return l, err
}

// fillSpan follows OpenTelemetry's conventions for an HTTP server or a database client.
func fillSpan(source corpus.Source, span ptrace.Span, word string, isServer bool) {
	var id [16]byte
	for i := range id {
		id[i] = byte(source.IntN(256))
	}
	span.SetTraceID(id)
	span.SetSpanID([8]byte(id[4:]))
	span.SetStartTimestamp(pcommon.NewTimestampFromTime(time.Unix(1800000000, 0)))
	span.SetEndTimestamp(span.StartTimestamp() + pcommon.Timestamp(source.IntN(1e9)))
	if isServer {
		span.SetName("GET /api/carts/{id}")
		span.SetKind(ptrace.SpanKindServer)
		put(span.Attributes(), "http.request.method", "GET", "http.route", "/api/carts/{id}", "url.scheme", "https",
			"url.full", "https://shop.example/api/carts/"+word+"?page=2", "server.address", "shop.example", "network.protocol.version", "1.1",
			"client.address", fmt.Sprintf("10.%d.%d.%d", id[0], id[1], id[2]),
			"user_agent.original", "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0.0.0 Safari/537.36")
		span.Attributes().PutInt("http.response.status_code", 200)
	} else {
		span.SetName("SELECT carts")
		span.SetKind(ptrace.SpanKindClient)
		put(span.Attributes(), "db.system.name", "postgresql", "db.namespace", "shop", "db.operation.name", "SELECT", "server.address", "db.prod.svc",
			"db.query.text", "SELECT c.id, c.total, c.updated_at FROM carts c JOIN users u ON u.id = c.owner WHERE u.ref = '"+word+"' LIMIT 50")
		span.Attributes().PutInt("server.port", 5432)
	}
	if source.IntN(20) == 0 {
		event := span.Events().AppendEmpty()
		event.SetName("exception")
		put(event.Attributes(), "exception.type", "*net.OpError", "exception.message", source.PlainLine())
	}
}

// put takes keys and values in turn.
func put(attributes pcommon.Map, pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		attributes.PutStr(pairs[i], pairs[i+1])
	}
}
