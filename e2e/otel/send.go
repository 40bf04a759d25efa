package main

import (
	"context"
	"errors"
	"net/http"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlplog/otlploghttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdklog "go.opentelemetry.io/otel/sdk/log"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

// Each round is flushed, so nothing is exported by the clock.
const never = time.Hour

type sdk struct {
	traces  *sdktrace.TracerProvider
	metrics *sdkmetric.MeterProvider
	logs    *sdklog.LoggerProvider
}

func newSDK(ctx context.Context, addresses []string) (sdk, error) {
	client, url := &http.Client{Transport: tee(addresses)}, "http://"+addresses[0]+"/v1/"
	spans, spansErr := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(url+"traces"), otlptracehttp.WithHTTPClient(client))
	points, pointsErr := otlpmetrichttp.New(ctx, otlpmetrichttp.WithEndpointURL(url+"metrics"), otlpmetrichttp.WithHTTPClient(client))
	records, recordsErr := otlploghttp.New(ctx, otlploghttp.WithEndpointURL(url+"logs"), otlploghttp.WithHTTPClient(client))
	if err := errors.Join(spansErr, pointsErr, recordsErr); err != nil {
		return sdk{}, err
	}
	process := resource.NewWithAttributes("https://opentelemetry.io/schemas/1.26.0",
		attribute.String("service.name", "shop"), attribute.StringSlice("process.command_args", []string{"shop", "--db", secret}))
	return sdk{
		sdktrace.NewTracerProvider(sdktrace.WithResource(process), sdktrace.WithBatcher(spans, sdktrace.WithBatchTimeout(never))),
		sdkmetric.NewMeterProvider(sdkmetric.WithResource(process), sdkmetric.WithView(views...),
			sdkmetric.WithReader(sdkmetric.NewPeriodicReader(points, sdkmetric.WithInterval(never)))),
		sdklog.NewLoggerProvider(sdklog.WithResource(process), sdklog.WithProcessor(sdklog.NewBatchProcessor(records, sdklog.WithExportInterval(never)))),
	}, nil
}

func send(rounds int, addresses []string) error {
	ctx := context.Background()
	s, err := newSDK(ctx, addresses)
	if err != nil {
		return err
	}
	shop, err := newShop(s)
	if err != nil {
		return err
	}
	for range rounds {
		for request := range requestsInARound {
			shop.serve(ctx, request)
		}
		if err := errors.Join(s.traces.ForceFlush(ctx), s.metrics.ForceFlush(ctx), s.logs.ForceFlush(ctx)); err != nil {
			return err
		}
	}
	return nil
}
