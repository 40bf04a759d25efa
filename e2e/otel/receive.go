package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"

	common "go.opentelemetry.io/proto/otlp/common/v1"
	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	metrics "go.opentelemetry.io/proto/otlp/metrics/v1"
	resource "go.opentelemetry.io/proto/otlp/resource/v1"
	traces "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// An item is one log record, span or metric with all that stands above it. The audit fields are kept apart.
type item struct {
	Signal                      string
	Resource, Scope, Own, Audit json.RawMessage
	Schemas                     [2]string
}

var printing sync.Mutex

func receive(address string) error {
	http.Handle("/v1/logs", handle(printLogs))
	http.Handle("/v1/traces", handle(printSpans))
	http.Handle("/v1/metrics", handle(printMetrics))
	return http.ListenAndServe(address, nil)
}

// An export request has the same fields as the message that holds its data.
func handle[T any, M interface {
	*T
	proto.Message
}](show func(M)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		request := M(new(T))
		body, err := io.ReadAll(r.Body)
		if err == nil {
			err = proto.Unmarshal(body, request)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		printing.Lock()
		defer printing.Unlock()
		show(request)
	}
}

func printLogs(data *logs.LogsData) {
	for _, r := range data.GetResourceLogs() {
		for _, s := range r.GetScopeLogs() {
			for _, record := range s.GetLogRecords() {
				printItem("logs", r, s, record, takeAudit(&record.Attributes))
			}
		}
	}
}

func printSpans(data *traces.TracesData) {
	for _, r := range data.GetResourceSpans() {
		for _, s := range r.GetScopeSpans() {
			for _, span := range s.GetSpans() {
				printItem("traces", r, s, span, takeAudit(&span.Attributes))
			}
		}
	}
}

func printMetrics(data *metrics.MetricsData) {
	for _, r := range data.GetResourceMetrics() {
		for _, s := range r.GetScopeMetrics() {
			for _, metric := range s.GetMetrics() {
				printItem("metrics", r, s, metric, nil)
			}
		}
	}
}

type ofResource interface {
	GetResource() *resource.Resource
	GetSchemaUrl() string
}

type ofScope interface {
	GetScope() *common.InstrumentationScope
	GetSchemaUrl() string
}

func printItem(signal string, r ofResource, s ofScope, own proto.Message, audit []*common.KeyValue) {
	if r.GetResource() != nil {
		takeAudit(&r.GetResource().Attributes)
	}
	_ = json.NewEncoder(os.Stdout).Encode(item{
		signal, toJSON(r.GetResource()), toJSON(s.GetScope()), toJSON(own), toJSON(&common.KeyValueList{Values: audit}),
		[2]string{r.GetSchemaUrl(), s.GetSchemaUrl()},
	})
}

func takeAudit(attributes *[]*common.KeyValue) (audit []*common.KeyValue) {
	*attributes = slices.DeleteFunc(*attributes, func(pair *common.KeyValue) bool {
		isAudit := strings.HasPrefix(pair.GetKey(), "redaction")
		if isAudit {
			audit = append(audit, pair)
		}
		return isAudit
	})
	return audit
}

func toJSON(message proto.Message) json.RawMessage {
	text, err := protojson.Marshal(message)
	if err != nil {
		text, _ = json.Marshal(err.Error())
	}
	return text
}
