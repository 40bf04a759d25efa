package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// crowds are repeated to make texts that are slow for rules.
var crowds = []string{
	"password", "password=", "password ", "password: ", `password="`, "password='a\n", `password=\"`, "password:a,", "token=a&", "key_",
	"<password>", "<password ", "token=[", `token=["a",`, "--token ", "Cookie: a=b;", "cookie:", "Authorization: Digest a=b,", "bearer ",
	"a://", "a://b:", "@tcp(", ":thin:a/", "eyJ", "eyJa.", "xoxb-1", "glpat-", "curl ", "mysql -", "identified by ", "insert into t (password) values ('a'),", "insert into (", "basic ", `auths auth"`,
	"-----BEGIN PRIVATE" + " KEY-----", "MIIEpAIBAAKCAQEA", "a@", "1 ", "+1", "AA11", "user ", "dob=", "phone=1 ", `password\`, "password%25",
	"echo ", `"curl",`, `echo "`, "htpasswd -b ", "az login ", `"AUTH" `, `auth("`, "pw", "密码：",
}

func TestLongOrdinaryTextsAreNeverTooCostly(t *testing.T) {
	r := mustNew(t, nil, everyRule)
	for _, line := range []string{
		"password=demo123 ", "token=a1b2c3&", `{"password":"demo123"},`, `\"token\":\"demo123\",`, "Failed password for root\n",
		"Cookie: a=b; c=d\n", "curl -s https://example.com/a\n", "postgres://u:demo123@db/x,", "key=1,", "<password>a</password>",
		"password=null,", "secret:none,", "password:a1,", "user=ann,", "a_key=1,", "badge=a1 ",
		`echo done\n`, `curl -s a\n`, "echo a; ", "/usr/bin/curl a && ", "mongo mysql ", `"mysql",`, "AUTH ok ", "docker login a; ", "密码 ", "auth(",
	} {
		_, hits := r.Redact([]byte(strings.Repeat(line, 200_000/len(line))))
		assert.False(t, len(hits) == 1 && hits[0].Label == "rule:too-costly", line)
	}
}

func BenchmarkRulesOnCrowdedText(b *testing.B) {
	r := mustNew(b, nil, everyRule)
	for _, crowd := range crowds {
		b.Run(crowd, func(b *testing.B) {
			text := []byte(strings.Repeat(crowd, 16<<20/len(crowd)))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				r.Redact(text)
			}
		})
	}
}
