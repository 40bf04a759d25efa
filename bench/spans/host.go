package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

const (
	requests = 100
	patience = time.Minute
)

// A host is a real Fluent Bit, and the folder of the plugin.
type host struct{ path, build string }

func (h host) alone(l load) (time.Duration, error)     { return h.run(l, false) }
func (h host) redacting(l load) (time.Duration, error) { return h.run(l, true) }

// run counts all of the host's CPU time, start-up included, from OTLP over HTTP to the null output.
func (h host) run(l load, redacts bool) (time.Duration, error) {
	folder, err := os.MkdirTemp("", "flb-redact-spans")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // what is left is in the system's temporary folder
	ports, err := freePorts()
	if err == nil {
		err = configure(folder, l, ports, redacts)
	}
	if err != nil {
		return 0, err
	}
	ctx, stop := context.WithTimeout(context.Background(), patience)
	defer stop()
	cmd := exec.CommandContext(ctx, h.path, "-q", "-c", filepath.Join(folder, "main.yaml"))
	if redacts {
		cmd.Args = append(cmd.Args, "-e", filepath.Join(h.build, "flb-processor_redact.so"))
	}
	var log bytes.Buffer
	cmd.Stderr = &log
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	err = feed(ctx, l, ports, redacts)
	stop()
	_ = cmd.Wait() // it was killed
	if err != nil {
		return 0, fmt.Errorf("%w\n%s", err, &log)
	}
	return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()) / (requests * spansInARequest), nil
}

type ports struct{ otlp, metrics int }

func freePorts() (p ports, err error) {
	for _, port := range []*int{&p.otlp, &p.metrics} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return p, err
		}
		defer listener.Close() //nolint:errcheck // it took no connection
		*port = listener.Addr().(*net.TCPAddr).Port
	}
	return p, nil
}

func configure(folder string, l load, p ports, redacts bool) error {
	values, secrets, processors := map[string]string{}, filepath.Join(folder, "secrets.json"), ""
	for _, secret := range l.secrets {
		values[secret.Name] = secret.Value
	}
	if redacts {
		processors = fmt.Sprintf(", processors: {traces: [{name: redact, secrets_file: %q}]}", secrets)
	}
	config := fmt.Appendf(nil, `service: {flush: 0.2, http_server: on, http_listen: 127.0.0.1, http_port: %d}
pipeline:
  inputs: [{name: opentelemetry, listen: 127.0.0.1, port: %d%s}]
  outputs: [{name: "null", match: "*"}]
`, p.metrics, p.otlp, processors)
	text, err := json.Marshal(values)
	return errors.Join(err, os.WriteFile(secrets, text, 0o600), os.WriteFile(filepath.Join(folder, "main.yaml"), config, 0o600))
}

var counter = regexp.MustCompile(`(?m)^fluentbit_redact_(records|redacted_records)_total\S* (\d+)`)

// feed returns once the host has taken all requests, and its counters show every planted secret.
func feed(ctx context.Context, l load, p ports, redacts bool) error {
	for sent := 0; sent < requests; {
		switch _, err := call(ctx, http.MethodPost, p.otlp, "/v1/traces", l.request); {
		case err == nil:
			sent++
		case sent > 0 || ctx.Err() != nil:
			return err
		default: // it does not listen yet
			time.Sleep(50 * time.Millisecond)
		}
	}
	for counts := map[string]int{}; redacts && (counts["records"] != requests*spansInARequest || counts["redacted_records"] != requests*l.planted); {
		time.Sleep(250 * time.Millisecond)
		page, _ := call(ctx, http.MethodGet, p.metrics, "/api/v2/metrics/prometheus", nil)
		for _, found := range counter.FindAllSubmatch(page, -1) {
			counts[string(found[1])], _ = strconv.Atoi(string(found[2]))
		}
		if ctx.Err() != nil {
			return fmt.Errorf("the processor counted %v, with %d secrets planted", counts, requests*l.planted)
		}
	}
	return nil
}

func call(ctx context.Context, method string, port int, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, fmt.Sprintf("http://127.0.0.1:%d%s", port, path), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/x-protobuf")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close() //nolint:errcheck // it is only read
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, errors.New(response.Status)
	}
	return io.ReadAll(response.Body)
}
