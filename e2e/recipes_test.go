package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A recipe is a section of the manual's page, run on a pipeline that has the filters given there.
type recipe struct {
	*pipeline
	text string
}

var recipes = map[string]func(t *testing.T, r recipe){
	"Roll out by a dry run":          rollOutByADryRun,
	"Silence a false alarm":          silenceAFalseAlarm,
	"A policy for one namespace":     policyForOneNamespace,
	"Vault and cloud stores":         vaultAndCloudStores,
	"Drop records that had a secret": dropRecords,
	"Pseudonyms":                     pseudonyms,
}

func TestRecipes(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/recipes.md")
	require.NoError(t, err)
	sections := strings.Split(string(page), "\n## ")[1:]
	require.Len(t, sections, len(recipes))
	for _, section := range sections {
		title, text, _ := strings.Cut(section, "\n")
		require.Contains(t, recipes, title)
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			r := recipe{newPipeline(t, realHost(t, "its YAML and its filters")), text}
			r.write("secrets/DB", "tulip-9042")
			recipes[title](t, r)
		})
	}
}

// block has its paths in the test's folder.
func (r recipe) block(language string) string {
	found := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(r.text)
	require.NotNil(r.t, found)
	return strings.NewReplacer("/run/log-secrets", r.path("secrets"), "/vault/secrets", r.dir,
		"/mnt/secrets-store", r.path("mount"), "/etc/fluent-bit", r.dir).Replace(found[1])
}

// use writes the configuration, for a start or a reload.
func (r recipe) use(filters string) {
	r.syntax.render = func(sections []section) string {
		return renderYAML(sections) + "  " + strings.ReplaceAll(filters, "\n", "\n  ") + "\n"
	}
	r.configure()
}

func (r recipe) run() {
	r.use(r.block("yaml"))
	r.start()
}

func rollOutByADryRun(t *testing.T, r recipe) {
	r.run()
	r.send("app", podEvent(t, "orders", "tulip-9042"))
	assert.Contains(t, r.next(1)[0].body(t), `"log":"tulip-9042","redaction_detections":[{"field":"$log","label":"DB"`)
	r.waitForMetric(`detections_total{name="redact.0",label="DB",namespace_name="orders"}`, 1)

	r.use(strings.Replace(r.block("yaml"), "    dry_run: on\n", "", 1))
	require.True(t, r.reload())
	assert.Equal(t, "[redacted DB]", r.redact("tulip-9042"))
}

func silenceAFalseAlarm(t *testing.T, r recipe) {
	const spared = `{"log":"levelSecret=B7 password=changeme, got eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ.Zq8vN2xLw5RtK4mPa7Hd0sYc","quiz":{"secret":"B7"}}`
	r.run()
	r.send("app", newEvent(t, spared))
	assert.JSONEq(t, spared, r.next(1)[0].body(t))
	assert.Equal(t, "password=[redacted rule:assignment]", r.redact("password=changeme2"))

	r.use("filters: [{name: redact, match: '*'}]")
	require.True(t, r.reload())
	r.send("app", newEvent(t, spared))
	assert.Equal(t, 4, r.next(1)[0].redactionCount(), "without the options")
}

func policyForOneNamespace(t *testing.T, r recipe) {
	const line = `{"m":"tulip-9042 ann@corp.io","cardholder":"A","basket":[{"note":"n"}]}`
	count := func(namespace string) int {
		r.send(fmt.Sprintf("kube.var.log.containers.payments-0_%s_app-0a.log", namespace), logEvent(line))
		return r.next(1)[0].redactionCount()
	}
	r.run()
	assert.Equal(t, []int{4, 1}, []int{count("payments"), count("orders")})

	others := regexp.MustCompile("`(match_regex: .*?)`").FindStringSubmatch(r.text)[1]
	r.use(strings.Replace(r.block("yaml"), "match: kube.*_payments_*", others, 1))
	require.True(t, r.reload())
	assert.Equal(t, []int{4, 1}, []int{count("orders"), count("sandbox")})
}

func vaultAndCloudStores(t *testing.T, r recipe) {
	store := func(password string) { r.write("orders.json", fmt.Sprintf(`{"password":%q}`, password)) }
	if _, err := exec.LookPath("vault"); err == nil {
		store = startVault(r)
	} else {
		t.Log("no vault on the PATH, so the test writes its agent's file")
	}
	const first, second = `tu"lip#90$42\x`, "maple-1177"
	store(first)
	r.mount(map[string]string{"rds": `{"username":"billing","password":"Zq8vN2xLw5Rt","port":5432}`})
	r.run()
	assert.Equal(t, "[redacted orders.password], [redacted cloud.rds] of billing", r.redact(first+", Zq8vN2xLw5Rt of billing"))

	store(second)
	r.waitFor("the new value", func() bool { return r.redact(second) == "[redacted orders.password]" })
	assert.Equal(t, "[redacted orders.password]", r.redact(first))
}

// startVault runs a server and the recipe's agent on loopback. store returns once the agent has written the value.
func startVault(r recipe) (store func(password string)) {
	address := "127.0.0.1:" + freePort()
	vault := func(args ...string) *process {
		cmd := exec.Command("vault", args...)
		cmd.Env = []string{"HOME=" + r.dir, "VAULT_ADDR=http://" + address, "VAULT_TOKEN=made-up"}
		return startProcess(r.folder, cmd)
	}
	vault("server", "-dev", "-dev-root-token-id=made-up", "-dev-no-store-token", "-dev-listen-address="+address).waitForLog("Development mode")
	var agent *process
	return func(password string) {
		before := string(r.read("orders.json"))
		require.Zero(r.t, vault("kv", "put", "secret/orders", "password="+password).exitCode())
		if agent == nil {
			login := fmt.Sprintf("auto_auth {\n method \"token_file\" {\n config = {token_file_path = %q}\n}\n}\n", r.write("token", "made-up"))
			agent = vault("agent", "-config="+r.write("agent.hcl", login+strings.Replace(r.block("hcl"), "30s", "1s", 1)))
		}
		agent.waitFor("the agent's file", func() bool { return string(r.read("orders.json")) != before })
	}
}

func dropRecords(t *testing.T, r recipe) {
	events := []event{logEvent("tulip-9042"), logEvent("pwd=demo123"), logEvent("clean")}
	r.run()
	r.send("app", events...)
	assert.Equal(t, "clean", r.next(1)[0].log())
	r.waitForMetric(`matches_total{name="redact.0",label="DB"}`, 1)

	r.use(strings.Replace(r.block("yaml"), "    secrets_dir", "    rules: none\n    secrets_dir", 1) + "  - {name: redact, match: '*'}")
	require.True(t, r.reload())
	r.send("app", events...)
	assert.Equal(t, "pwd=[redacted rule:assignment]", r.next(2)[0].log())
}

func pseudonyms(t *testing.T, r recipe) {
	r.write("pseudonym.key", "an-example-key-of-at-least-32-bytes\n")
	r.run()
	got := r.redact("mail to ann@corp.io")
	assert.Regexp(t, `rule:email#[0-9a-f]{12}]`, got)
	assert.Contains(t, r.block("console"), "\n"+got+"\n", "as the command has it")
}
