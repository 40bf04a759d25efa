package main

import (
	"bytes"
	"io"
	"net/http"
	"time"
)

// A tee gives several hosts the very same request, and waits out one that is reloading.
type tee []string

func (t tee) RoundTrip(request *http.Request) (response *http.Response, err error) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	for _, address := range t {
		if response, err = deliver(request, address, body); err != nil {
			return nil, err
		}
		_ = response.Body.Close()
		if response.Body = http.NoBody; response.StatusCode >= http.StatusMultipleChoices {
			break
		}
	}
	return response, nil
}

// Older hosts leave a connection that is kept open unanswered through a reload.
var transport = &http.Transport{DisableKeepAlives: true, ResponseHeaderTimeout: 10 * time.Second}

func deliver(original *http.Request, address string, body []byte) (*http.Response, error) {
	for {
		request := original.Clone(original.Context())
		request.URL.Host, request.Body, request.ContentLength = address, io.NopCloser(bytes.NewReader(body)), int64(len(body))
		response, err := transport.RoundTrip(request)
		if request.Context().Err() != nil || err == nil && response.StatusCode != http.StatusServiceUnavailable {
			return response, err
		}
		if err == nil {
			_ = response.Body.Close()
		}
		time.Sleep(50 * time.Millisecond)
	}
}
