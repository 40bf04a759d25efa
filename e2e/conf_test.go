package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// A site runs the files of conf/, with their paths in a folder and their addresses on loopback.
type site struct {
	folder
	host        host
	metricsPort string
	from        string   // the files' folder, as seen from conf/
	changes     []string // old and new text, in turn
}

func newSite(t *testing.T) *site {
	s := &site{host: realHost(t, "its inputs and outputs"), folder: newFolder(t), metricsPort: freePort()}
	s.changes = []string{
		"/usr/local/lib/flb-redact", pluginDir(t),
		"/usr/local/share/flb-redact/conf", s.dir,
		"/var/lib/fluent-bit", s.dir,
		"/var/log/containers", s.dir,
		"/var/log/app", s.dir,
		"/run/log-secrets", s.path("mount"),
		"/run/secrets", s.path("mount"),
		"/etc/app", s.dir,
		"/etc/fluent-bit/tls", s.dir,
		"/etc/fluent-bit", s.dir,
		"/fluent-bit/etc", s.dir,
		"0.0.0.0", "127.0.0.1",
		"http_port: 2020", "http_port: " + s.metricsPort,
		"  hot_reload: on\n", "  hot_reload: on\n  flush: 0.1\n  scheduler.base: 1\n  scheduler.cap: 2\n",
	}
	for _, peer := range []string{"store", "collector", "aggregator-0", "aggregator-1"} {
		s.change(peer+".logging.svc", "127.0.0.1")
	}
	return s
}

// change takes precedence over earlier ones.
func (s *site) change(old, replacement string) {
	s.changes = append([]string{old, replacement}, s.changes...)
}

func readConf(t *testing.T, name string) string {
	content, err := os.ReadFile("../conf/" + name)
	require.NoError(t, err)
	return string(content)
}

var outsideTheTest = regexp.MustCompile(`(?m)^[^#\n]*(\.svc|0\.0\.0\.0).*$`)

func (s *site) place(name, content string) string {
	content = strings.NewReplacer(s.changes...).Replace(content)
	require.Empty(s.t, outsideTheTest.FindString(content), "a test stays on loopback")
	return s.write(name, content)
}

func (s *site) copy(name string) string { return s.place(name, readConf(s.t, s.from+name)) }

func (s *site) run(path string) *process {
	return startProcess(s.folder, exec.Command(s.host.path, "-c", path))
}

// mockAPIServer answers for every pod, with a secret among its annotations. The container "shy" opts out of logging.
func (s *site) mockAPIServer(annotation string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"metadata":{"name":"shop","namespace":"prod","uid":"1",
			"labels":{"api_key":"v2-rollout"},"annotations":{"note":%q,"fluentbit.io/exclude-shy":"true"}},"spec":{"nodeName":"n1","containers":[]}}`, annotation)
	}))
	s.t.Cleanup(server.Close)
	const url = "https://kubernetes.default.svc:443"
	prefix := "kube" + strings.ReplaceAll(s.dir, "/", ".") + "."
	options := []string{"kube_url " + server.URL, "kube_tag_prefix " + prefix, "kube_token_file " + s.write("token", "made-up")}
	s.change("      kube_url: "+url+"\n", yamlMap(options, "      ", "      "))
	s.change("merge_log ", strings.Join(options, "\n    ")+"\n    merge_log ")
}

func containerLog(container string) string {
	return "shop_prod_" + container + "-" + strings.Repeat("0a", 32) + ".log"
}

func criLine(flag, text string) string {
	return "2027-01-02T03:04:05.000000006Z stdout " + flag + " " + text + "\n"
}

func dockerLine(text string) string {
	return fmt.Sprintf(`{"log":%q,"stream":"stdout","time":"2027-01-02T03:04:05.000000006Z"}`+"\n", text)
}

func (s *site) startAgent(aggregatorPorts [2]string) *process {
	s.mockAPIServer("nothing but tulip-9042")
	upstream := readConf(s.t, s.from+"upstream.conf")
	for _, port := range aggregatorPorts {
		upstream = strings.Replace(upstream, "24224", port, 1)
	}
	s.place("upstream.conf", upstream)
	return s.run(s.copy("node-agent.yaml"))
}

// diskBuffer is the content of all its chunks.
func (s *site) diskBuffer() string {
	var all []byte
	_ = filepath.WalkDir(s.path("buffer"), func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		all = append(all, content...)
		return nil
	})
	return string(all)
}

func TestConfNodeAgent(t *testing.T) {
	t.Parallel()
	confNodeAgent(t, newSite(t))
}

func confNodeAgent(t *testing.T, s *site) {
	s.mount(map[string]string{"db": "tulip-9042"})
	s.write(containerLog("cri"), criLine("P", "cri split tuli")+criLine("F", "p-9042 here"))
	s.write(containerLog("docker"), dockerLine("docker split tuli")+dockerLine("p-9042 here\n"))
	port := freePort()
	agent := s.startAgent([2]string{port, port})

	// No aggregator is up, so the records wait on disk.
	var buffer string
	agent.waitFor("both records in the disk buffer", func() bool {
		buffer = s.diskBuffer()
		return strings.Contains(buffer, "cri split [redacted db] here") && strings.Contains(buffer, "docker split [redacted db] here")
	})
	assert.NotContains(t, buffer, "tuli")

	store := collect(t, port)
	agent.waitFor("both records", func() bool { return len(store.received()) >= 2 })
	for _, e := range store.received() {
		assert.Contains(t, e.body(t), `"note":"nothing but [redacted db]"`)
		assert.Contains(t, e.body(t), `"api_key":"v2-rollout"`, "rules pass over labels")
		assert.Equal(t, 2, e.redactionCount())
	}

	// Unlike -e, the plugins section is read again on a reload.
	require.True(t, agent.reload())
	s.appendTo(containerLog("cri"), criLine("F", "later tulip-9042"))
	agent.waitFor("a record after the reload", func() bool {
		return slices.ContainsFunc(store.received(), func(e event) bool { return e.log() == "later [redacted db]" })
	})
}

func TestConfClassic(t *testing.T) {
	t.Parallel()
	confClassic(t, newSite(t))
}

func confClassic(_ *testing.T, s *site) {
	s.mount(map[string]string{"db": "tulip-9042"})
	s.write(".env", "KEY=lotus-7781\n")
	s.write("app.log", "tulip-9042 lotus-7781 ann@corp.io\n")
	s.copy("plugins.conf")
	s.run(s.copy("classic.conf")).waitForLog(`"log":"[redacted db] [redacted KEY] [redacted rule:email]"`)
}

// The chart joins config's sections into one file; here the test gives the input and the output.
func TestConfHelmValues(t *testing.T) {
	t.Parallel()
	var values struct {
		Config            struct{ Service, Filters string }
		ExtraVolumeMounts []struct {
			MountPath string `yaml:"mountPath"`
		} `yaml:"extraVolumeMounts"`
	}
	require.NoError(t, yaml.Unmarshal([]byte(readConf(t, "helm-values.yaml")), &values))
	require.Len(t, values.ExtraVolumeMounts, 1)
	require.Regexp(t, `secrets_dir +`+values.ExtraVolumeMounts[0].MountPath+`\n`, values.Config.Filters)

	s := newSite(t)
	s.mount(map[string]string{"db": "tulip-9042"})
	s.mockAPIServer("")
	s.write(containerLog("cri"), criLine("F", `{"msg":"got tulip-9042"}`))
	s.write(containerLog("shy"), criLine("F", "opted out"))
	s.write("parsers.conf", "[PARSER]\n    name json\n    format json\n")
	s.write("conf/custom_parsers.conf", "[PARSER]\n    name own\n    format json\n")
	s.copy("plugins.conf")
	var service strings.Builder
	chart := map[string]map[string]string{"Values": {"flush": "0.1", "logLevel": "debug", "metricsPort": s.metricsPort}}
	require.NoError(t, template.Must(template.New("").Option("missingkey=error").Parse(values.Config.Service)).Execute(&service, chart))
	p := s.run(s.place("main.conf", service.String()+renderClassic([]section{
		{kind: "input", options: []string{"name tail", "tag kube.*", "path /var/log/containers/*.log", "multiline.parser docker, cri", "read_from_head on"}},
		{kind: "output", options: []string{"name stdout", "match *", "format json_lines"}},
	})+values.Config.Filters))
	p.waitForLog(`"msg":"got [redacted db]"`)
	p.waitForLog("[debug]")
	p.waitFor("the dropped record, on the chart's metricsPort", func() bool {
		return regexp.MustCompile(`filter_drop_records_total\{name="kubernetes.0"\} 1`).Match(scrape(s.metricsPort))
	})
	assert.NotContains(t, p.log(), "opted out")
}

func TestDemo(t *testing.T) {
	t.Parallel()
	for _, h := range []string{"none", fluentBit} {
		if h == "" {
			continue
		}
		cmd := exec.Command("./demo")
		cmd.Env = append(os.Environ(), "FLUENT_BIT="+h, "BUILD="+pluginDir(t))
		out, err := cmd.Output()
		require.NoError(t, err, h)

		_, after, _ := bytes.Cut(out, []byte("After:\n"))
		var logs []string
		for line := range bytes.Lines(after) {
			var record struct{ Log string }
			require.NoError(t, json.Unmarshal(line, &record), "%s", line)
			logs = append(logs, record.Log)
		}
		assert.Equal(t, []string{
			"listening on :8080",
			"GET /login?pw=[redacted DB_PASSWORD] failed, retry with token=[redacted rule:assignment]",
			"webhook [redacted STRIPE_WEBHOOK] does not match [redacted DB_PASSWORD]",
			"sent [redacted DB_PASSWORD] to the billing service",
			"dial postgres://report:[redacted rule:url-password]@db:5432/orders: timeout",
		}, logs, h)
	}
}
