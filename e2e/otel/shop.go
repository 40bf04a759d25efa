package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/log"
	"go.opentelemetry.io/otel/metric"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/trace"
)

// The tests register the first, and leave the second to the rules. Both are made up.
const (
	secret   = "tulip-9042-orchid"
	password = "Zq8vN2xLw5Rt"
)

const requestsInARound = 20

var views = []sdkmetric.View{
	sdkmetric.NewView(sdkmetric.Instrument{Name: "shop.size"},
		sdkmetric.Stream{Aggregation: sdkmetric.AggregationBase2ExponentialHistogram{MaxSize: 20, MaxScale: 4}}),
	// An attribute that a view drops goes on in the exemplars.
	sdkmetric.NewView(sdkmetric.Instrument{Name: "shop.duration"}, sdkmetric.Stream{AttributeFilter: attribute.NewDenyKeysFilter("url.full")}),
}

// A shop is an instrumented program that is careless in every other request.
type shop struct {
	tracer, database trace.Tracer
	logger           log.Logger
	requests, named  metric.Int64Counter
	queue            metric.Int64UpDownCounter
	load             metric.Float64Gauge
	duration, size   metric.Float64Histogram
}

func newShop(s sdk) (*shop, error) {
	scope := attribute.String("dsn", "db/"+secret)
	p := &shop{
		tracer:   s.traces.Tracer("shop/http", trace.WithInstrumentationVersion("1.2.3")),
		database: s.traces.Tracer("shop/sql "+secret, trace.WithInstrumentationAttributes(scope)),
		logger:   s.logs.Logger("shop/log", log.WithInstrumentationAttributes(scope)),
	}
	// With no attributes, since Fluent Bit 4.2's own output crashes on a meter's.
	meter := s.metrics.Meter("shop/meter " + secret)
	var errs [6]error
	p.requests, errs[0] = meter.Int64Counter("shop.requests", metric.WithDescription("Requests."), metric.WithUnit("{request}"))
	p.named, errs[1] = meter.Int64Counter("shop.tenant."+secret, metric.WithDescription("Requests of "+secret+"."))
	p.queue, errs[2] = meter.Int64UpDownCounter("shop.queue")
	p.load, errs[3] = meter.Float64Gauge("shop.load")
	p.duration, errs[4] = meter.Float64Histogram("shop.duration", metric.WithUnit("s"))
	p.size, errs[5] = meter.Float64Histogram("shop.size", metric.WithUnit("By"))
	return p, errors.Join(errs[:]...)
}

func (p *shop) serve(ctx context.Context, request int) {
	careless, word := request%2 == 1, "plain"
	if careless {
		word = secret
	}
	url := attribute.String("url.full", "https://shop.example/cart/"+word+"?page=2")
	ctx, server := p.tracer.Start(ctx, "GET /cart/"+word, trace.WithSpanKind(trace.SpanKindServer), trace.WithAttributes(url,
		attribute.Int("http.response.status_code", 200), attribute.Bool("cached", careless), attribute.Float64("ratio", 0.25),
		attribute.StringSlice("http.request.header.accept", []string{"text/html", word}), attribute.IntSlice("items", []int{1, -2, 1 << 40}),
		attribute.String("seen."+word, "naïve ☃"), attribute.String("empty", "")))
	defer server.End()

	state, _ := trace.TraceState{}.Insert("shop", word)
	_, query := p.database.Start(ctx, "SELECT carts", trace.WithSpanKind(trace.SpanKindClient),
		trace.WithAttributes(attribute.String("db.statement", fmt.Sprintf("SELECT * FROM carts WHERE owner = '%s'", word))),
		trace.WithLinks(trace.Link{SpanContext: server.SpanContext().WithTraceState(state), Attributes: []attribute.KeyValue{url}}))
	query.AddEvent("connected to " + word)
	if careless {
		query.SetAttributes(attribute.String("db.password", password))
		query.RecordError(errors.New("access denied for " + secret))
		query.SetStatus(codes.Error, "denied: "+secret)
	}
	query.End()

	route := attribute.String("http.route", "/cart/"+word)
	p.requests.Add(ctx, 1, metric.WithAttributes(route, attribute.Int("code", 200)))
	p.named.Add(ctx, 1, metric.WithAttributes(attribute.String("zone", "a")))
	p.queue.Add(ctx, -1, metric.WithAttributes(attribute.String("seen."+secret, "yes")))
	p.load.Record(ctx, 0.5, metric.WithAttributes(attribute.String("password", password)))
	p.duration.Record(ctx, float64(request), metric.WithAttributes(route, url))
	p.size.Record(ctx, float64(100*request), metric.WithAttributes(route))

	var record log.Record
	record.SetTimestamp(time.Now())
	record.SetSeverity(log.SeverityInfo)
	record.SetBody(attribute.StringValue("served " + word))
	record.AddAttributes(url)
	p.logger.Emit(ctx, record)
}
