package corpus

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

const (
	services = "orders billing gateway search inventory mailer scheduler ledger"
	nouns    = "order invoice customer shipment receipt report partition snapshot lease index"
	classes  = "OrderService RetryHandler ConnectionPool DispatcherServlet BatchWriter FilterChainProxy TaskRunner"
)

func (s Source) stamp() string {
	return fmt.Sprintf("2026-03-%02dT%02d:%02d:%02d.%03dZ", s.between(1, 28), s.IntN(24), s.IntN(60), s.IntN(60), s.IntN(1000))
}

func (s Source) address() string {
	return fmt.Sprintf("10.%d.%d.%d", s.IntN(256), s.IntN(256), s.IntN(256))
}

func (s Source) uuid() string {
	id := s.text(hexSet, 32)
	return strings.Join([]string{id[:8], id[8:12], id[12:16], id[16:20], id[20:]}, "-")
}

func (s Source) message() string {
	switch noun := s.pick(nouns); s.IntN(12) {
	case 0, 1:
		return fmt.Sprintf("stored %s %s in %d ms, %d bytes", noun, s.uuid(), s.IntN(900), s.IntN(1<<20))
	case 2, 3:
		return fmt.Sprintf("connection from %s:%d closed by the peer after %d requests", s.address(), s.between(1024, 65535), s.IntN(99))
	case 4:
		return fmt.Sprintf("%s /api/v2/%ss/%d status=%d latency=%dms", s.pick("GET POST PUT"), noun, s.IntN(1e6), 200+s.IntN(4), s.IntN(500))
	case 5:
		return fmt.Sprintf("Finished task %d.0 in stage %d.0 (TID %d). %d bytes result sent to driver", s.IntN(99), s.IntN(30), s.IntN(9999), s.IntN(9999))
	case 6:
		return fmt.Sprintf("moving /var/lib/%s/data/%s-%06d.tmp to its place", s.pick(services), noun, s.IntN(1e6))
	case 7:
		return fmt.Sprintf("retrying %s sync (attempt %d of 5): context deadline exceeded", noun, s.between(1, 5))
	case 8:
		return fmt.Sprintf("cache miss for %s:%d trace_id=%s", noun, s.IntN(1e7), s.text(hexSet, 32))
	case 9:
		return fmt.Sprintf("heap %dM of %dM, pause %d.%d ms, %d threads", s.IntN(900), 1024, s.IntN(40), s.IntN(10), s.IntN(200))
	case 10:
		return fmt.Sprintf("health check of %s at %s passed", s.pick(services), s.address())
	default:
		return fmt.Sprintf("%s for user %s from %s", s.pick("Login Logout Rejected"), s.text(lower, 6), s.address())
	}
}

// PlainLine is a line of an application's log, of about 140 bytes.
func (s Source) PlainLine() string {
	return fmt.Sprintf("%s %s [%s-%d] com.example.%s.%s: %s",
		s.stamp(), s.pick("INFO INFO INFO DEBUG WARN"), s.pick("main worker pool"), s.IntN(16), s.pick(services), s.pick(classes), s.message())
}

// JSONInJSON is a container runtime's JSON line round an application's.
func (s Source) JSONInJSON() string {
	inner := fmt.Sprintf(`{"time":%q,"level":"info","service":%q,"msg":%q,"request_id":%q,"ms":%d}`,
		s.stamp(), s.pick(services), s.message(), s.uuid(), s.IntN(900))
	return fmt.Sprintf(`{"log":%s,"stream":"stdout","time":%q}`, strconv.Quote(inner+"\n"), s.stamp())
}

// AccessLine is a web server's line, with escaped URLs in it.
func (s Source) AccessLine() string {
	next := fmt.Sprintf("https://shop.example.com/%s?id=%d&q=%s %s", s.pick(nouns), s.IntN(1e6), s.pick(nouns), s.pick("café größe blue"))
	return fmt.Sprintf(`%s - - [%s] "GET /%s/find?page=%d&sort=name&next=%s HTTP/1.1" 200 %d "https://example.com/" "Mozilla/5.0 (X11; Linux x86_64)"`,
		s.address(), s.stamp(), s.pick(nouns), s.IntN(50), url.QueryEscape(next), s.IntN(1e5))
}

// StackTrace is 4 KB of a Java or a Go stack trace.
func (s Source) StackTrace() string {
	trace, isJava := s.PlainLine(), s.IntN(2) == 0
	for len(trace) < 4096 {
		service, class, noun := s.pick(services), s.pick(classes), s.pick(nouns)
		if isJava {
			trace += fmt.Sprintf("\n\tat com.example.%s.%s.%s(%s.java:%d)", service, class, noun, class, s.IntN(900))
		} else {
			trace += fmt.Sprintf("\nexample.com/%s.(*%s).%s(0xc000%s)\n\t/src/%s/%s.go:%d +0x%x", service, class, noun, s.text(hexSet, 6), service, noun, s.IntN(900), s.IntN(999))
		}
	}
	return trace
}

// HugeField is 1 MB of plain lines in one text.
func (s Source) HugeField() string { return strings.Join(Repeat(s.PlainLine, 1<<20), "\n") }

// Blob is a line that carries 1 KB of base64.
func (s Source) Blob() string {
	return s.stamp() + " DEBUG payload " + base64.StdEncoding.EncodeToString(s.bytes(768))
}

// KubernetesRecord is a line as JSON, with what Fluent Bit's kubernetes filter adds to it.
func (s Source) KubernetesRecord(line string) string {
	service := s.pick(services)
	return fmt.Sprintf(`{"time":%q,"stream":"stdout","_p":"F","log":%s,"kubernetes":{"pod_name":"%s-%s-%s","namespace_name":"shop","pod_id":%q,`+
		`"labels":{"app.kubernetes.io/name":%q,"pod-template-hash":%q},"host":"node-%d","container_name":%q,"docker_id":%q,"container_image":"registry.example.com/shop/%s:1.%d.0"}}`,
		s.stamp(), quoted(line), service, s.text(hexSet, 9), s.text(lower, 5), s.uuid(), service, s.text(hexSet, 9), s.IntN(40), service, s.text(hexSet, 64), service, s.IntN(30))
}

// Repeat draws texts until they have so many bytes.
func Repeat(draw func() string, size int) (texts []string) {
	for size > 0 {
		texts = append(texts, draw())
		size -= len(texts[len(texts)-1])
	}
	return texts
}

// Texts lie end to end in one buffer, as lines do in a file.
type Texts struct {
	Buffer []byte
	Each   [][]byte
}

// Join lays texts out, with a line break after each, which is a part of the text if keepsBreak is set.
func Join(texts []string, keepsBreak bool) Texts {
	joined := Texts{Buffer: []byte(strings.Join(texts, "\n") + "\n")}
	at := 0
	for _, text := range texts {
		end := at + len(text)
		if keepsBreak {
			end++
		}
		joined.Each = append(joined.Each, joined.Buffer[at:end])
		at += len(text) + 1
	}
	return joined
}

// LogObject is a line as the only field of a JSON object.
func LogObject(line string) string { return `{"log":` + quoted(line) + "}" }

func quoted(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}
