package engine_test

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	mathrand "math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/engine"
)

const (
	label  = "[redacted S]"
	random = "Zr8Kq2Vn5Xw1Bt7Lm4Hc9Jd3Fs6Gp0Ya"
	cjk    = "密码钥匙令牌口令暗号机密要件凭据签名证书随机数值盐"
)

func b64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// A text that has no want is replaced whole.
func TestForms(t *testing.T) {
	jwtHeader := strings.TrimRight(b64(`{"alg":"HS256","typ":"JWT","kid":"one"}`), "=")
	openSSH := b64("openssh-key-v1\x00\x00\x00\x00\x04none\x00\x00\x00\x04none")
	certificate := "-----BEGIN CERTIFICATE-----\nMIIB" + random + "\n-----END CERTIFICATE-----"
	for _, c := range []struct{ name, value, in, want string }{
		{"Python's upper case", "größe-77", "GRÖSSE-77", ""},
		{"Go's upper case", "größe-77", "GRÖßE-77", ""},
		{"Unicode lower case", "ÉCOLE-77", "école-77", ""},
		{"Latin-1 escape", "école-77", `\xe9cole-77`, ""},
		{"named entities", "école@77!", "&eacute;cole&commat;77&excl;", ""},
		{"four deep is too deep", "a/b-tulip", "a%2525252Fb-tulip", same},
		{"a backslash before a letter", "tulip-9042", `tu\lip-9042`, same},
		{"punctuation is not folded", "tulip{9042", "tulip[9042", same},
		{"escaped colour codes", "tulip-9042", `tulip\u001b[0m-90\\033[1;31m42`, ""},
		{"bytes that are no text", "\xff\xfe\x01tulip\x80", "%FF%FE%01tulip%80", ""},
		{"a quote that starts the value", `"tulip77`, `x,""tulip77`, `x,"` + label},
		{"a quote that starts the value, escaped", `"tulip77`, `x \"tulip77`, "x " + label},
		{"a quote that ends the value", `tulip77"`, `x "tulip77\""`, `x "` + label + `"`},

		{"base64 of a high first byte", "école-77", b64("abécole-77"), "YW" + label},
		{"base64 takes one = where one is due", "tulip-90421", b64("tulip-90421") + "=1", label + "=1"},
		{"base64 has a case", "tulip-9042", strings.ToLower(b64("tulip-9042")), same},
		{"base64 of another last byte", "tulip-9042", b64("tulip-9043"), same},
		{"base64 of another first byte", "tulip-9042", b64("xdulip-9042"), same},
		{"base64 cut before its last character", "tulip-9042", "dHVsaXAtOTA0M...", label + "..."},
		{"base64 takes only its own padding", "tulip-904", b64("tulip-904") + "=1", label + "=1"},
		{"base64 is not joined over a space", "tulip-9042", "dHVsaXA tOTA0Mg==", same},
		{"base64 of Python's JSON", "größe/77", b64(`gr\u00f6\u00dfe/77`), ""},
		{"base64 of PHP's JSON", "größe/77", b64(`gr\u00f6\u00dfe\/77`), ""},
		{"base64 of Gson's JSON", "tulip='77", b64(`tulip\u003d\u002777`), ""},
		{"base64 of encodeURIComponent", "it's (ok)/77", b64("it's%20(ok)%2F77"), ""},
		{"base64 of several lines", "one-line\ntwo-line", b64("one-line\ntwo-line"), ""},

		{"short lines", "ab\ncd\nef", "ab \t cd\r\nef", ""},
		{"one-letter lines", "a\nb\nc\nd", `a\nb\nc\nd`, ""},
		{"lines need a gap", "ab\ncd\nef", "abcdef", same},
		{"indented lines", "first: 1a\n    second: 2b", "first: 1a\nsecond: 2b", ""},
		{"lines joined by +", "ab\n+cd\nef", "ab++cd+ef", ""},
		{"a line of seven bytes", "seven-7\neight-88", "seven-7, eight-88", "seven-7, " + label},
		{"a certificate beside the key", certificate + "\nkey-line-77", "MIIB" + random + " key-line-77", "MIIB" + random + " " + label},

		{".pgpass", "db:5432:*:app:tu\\:lip-77\n*:*:*:bob:maple-88", "tu:lip-77 maple-88 bob", label + " " + label + " bob"},
		{".netrc", "machine example.com login bob password tulip-77", "tulip-77 bob", label + " bob"},
		{".netrc on several lines", "default\n login bob\n password \"tulip 77\"", "<tulip 77>", "<" + label + ">"},
		{"Docker's config.json", `{"auths":{"r.example.com":{"auth":"` + b64("bob:tulip-77") + `"}}}`, "pw tulip-77", "pw " + label},
		{"a URL stored as base64", b64("pg://u:tulip-77@db/x"), "pw tulip-77", "pw " + label},
		{"a stock word as a URL's password", "pg://u:production@db/x", "production", ""},
		{"a short password in a URL", "pg://u:acme@db/x", "acme acmeology", label + " acmeology"},
		{"base64 of a credential inside", "pg://u:tulip-77@db/x", b64("tulip-77"), ""},
		{"base64 that is no text", "AAECAwQFBgcI", "\x00\x01\x02\x03\x04\x05\x06\x07\x08", same},
		{"a setting stored as base64", b64("production"), "production", same},

		{"a piece, escaped and in another case", random, strings.ToUpper(random[:12]) + "%42" + random[13:25], ""},
		{"a piece with symbols", "x!7@q#Z$9^k&2*m(4)p_8+w=1~v;6:t?", "7@q#Z$9^k&2*m(4)p_8+w=1~", ""},
		{"a piece of a UUID", "3f2b8c1e-9d4a-4f6b-8e7c-face0123dead", "3f2b8c1e-9d4a-4f6b-8e7c-f", ""},
		{"a piece is counted in characters", cjk, cjk[:30], same},
		{"a piece of escaped characters", cjk, unquoted(strconv.QuoteToASCII(cjk[3:])), ""},
		{"a long value of escaped characters", "ъжэщцфыюяшчхзгбд", unquoted(strconv.QuoteToASCII("ъжэщцфыюяшчхзгбд")), ""},
		{"a piece of several words' base64", "a " + random, b64("a " + random)[4:40], ""},
		{"OpenSSH's header is no piece", openSSH + random, openSSH, same},
		{"a piece of a JSON value", `{"seed":"` + random + `"}`, random[2:28], ""},
		{"a piece after words", "customer-billing-service-" + random, random[:24], ""},
		{"words are no piece", "customer-billing-service-europe-" + random, "customer-billing-service-europe", same},
		{"a path is no piece", "/var/run/secrets/kubernetes.io/serviceaccount/x", "/var/run/secrets/kubernetes.io/", same},
		{"padding is no piece", strings.Repeat("x0", 20), strings.Repeat("x0", 14), same},
		{"a JWT's header is no piece", jwtHeader + "." + random + "." + random[5:], jwtHeader + ".e30.x", same},
		{"a JWT's signature is", jwtHeader + ".e30." + random, random[3:], ""},
		{"a webhook's last step is", "https://hooks.example.com/in/" + random, "/" + random, "/" + label},
		{"a path after a password is not", "https://u:tulip-77@example.com/" + random, random, same},

		{"a head of ten", random, random[:10] + "***", label + "***"},
		{"a head of nine", random, random[:9] + "***", same},
		{"a tail of ten", random, "..." + random[22:], "..." + label},
		{"a head that goes on differently", random, random[:20] + "x " + random[:20] + "-x", same},
		{"a head before a line that starts alike", random, random[:12] + "\nBob is next", label + "\nBob is next"},
		{"a head of hex", "9c41e7b2a6d05f83be12c7a9", "9c41e7b2a6d05 9c41e7b2a6d05f", "9c41e7b2a6d05 " + label},
		{"a head of digits", "83920174659302817465", "8392017465930281 83920174659302817", "8392017465930281 " + label},
		{"a vendor's prefix is no head", "sk-ant-api03-" + random, "starts with sk-ant-api03-Zr...", same},
		{"a word is no head", "kubernetes!23x", "kubernetes", same},
		{"words before other words", "orbit velvet canyon maple drift", "orbit velvet canyon maple does not", label + " does not"},
		{"a host has no tail", "orders-db.eu-west-1.rds.amazonaws.com", "https://eu-west-1.rds.amazonaws.com", same},

		{"UTF-8 read as Windows-1252", "Größe-77", "GrÃ¶ÃŸe-77", ""},
		{"Latin-1", "Größe-77", "Gr\xf6\xdfe-77", ""},
		{"UTF-16 in base64, with no Latin", "пароль77", "PwQwBEAEPgQ7BEwENwA3AA==", ""},
		{"a soft line break", "Größe=42ü$tark", "Gr=C3=B6=C3=9Fe=\r\n=3D42=C3=BC$tark", ""},
		{"a soft line break in ASCII", "tulip-9042", "tuli=\r\np-9042", ""},
		{"a batch file", "a%b&c|d!7x", "a%%b^&c^|d^!7x", ""},
		{"Compose", "p$q$r$s7x", `p$$q$$r$$s7x`, ""},
		{"marks in JSON", `Tk9$w"2zq`, "Tk9`$w`\\\"2zq", ""},
		{"a last sign's twin stays", "tulip-77)", "(tulip-77))", "(" + label + ")"},
		{"a fold after a sign", "ab&cd!ef7", `ab&\n  cd!\r\nef7`, ""},
		{"a fold for a space", "ab cd ef gh", "ab cd\n  ef gh", ""},
		{"a short value is not folded", "ab-cd7x", "ab-\ncd7x", same},

		{"TOML", "[db]\nhost = \"orders-db\"\nstripe = \"qk7Tulip9044\" # new", "qk7Tulip9044 host = \"orders-db\"", label + " host = \"orders-db\""},
		{"properties", "server.port=8080\napp.name=order-service\nspring.datasource.password=maple river", "app.name=order-service maple river", "app.name=order-service " + label},
		{"one variable", "STRIPE_LIVE=qk7Tulip9044", "qk7Tulip9044", ""},
		{"a connection string", "Server=db.example.com;User Id=orders;Password=tulip-77;", "Server=db.example.com;User tulip-77", "Server=db.example.com;User " + label},
		{"Vault's default template", "data: map[stripe:qk7Tulip9044 user:app]\nmetadata: map[version:1]", "qk7Tulip9044 metadata: map[version:1]", label + " metadata: map[version:1]"},
		{"a default in a reference", "db:\n  password: ${DB_PASSWORD:-tulip-77}", "tulip-77", ""},
		{"a map of passwords", `{"passwords":{"ann":"sunshine99"}}`, "sunshine99", ""},
		{"identifiers", "pool: HikariPool1\nvpc: vpc-0a1b2c3d4e5f67890", "HikariPool1 vpc-0a1b2c3d4e5f67890", same},
		{"a signed query", "sv=2024-11-04&sp=rwdlacupiytfx&sig=" + random, "rwdlacupiytfx " + random, "rwdlacupiytfx " + label},
		{"a client's id", `{"client_id":"` + random + `","client_secret":"tulip-77"}`, random, same},
		{"a URL in YAML", "db:\n  url: pg://u:tulip-77@db/x", "tulip-77", ""},
		{"a key among variables", "A=1x\nB=2x\nC=3x\nKEY=\"-----BEGIN SEED-----\n" + random + "\n-----END SEED-----\"", random, ""},
		{"a password that looks like a variable", "Tk9=wr2Zq8Lm4xVb", "Tk9=wr2Zq8Lm...", label + "..."},
		{"a default as a manifest has it", "postgres", "password: " + b64("postgres"), "password: " + label},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, _ := checked(t, mustNew(t, named{"S": c.value}, noRules), c.in)
			require.Equal(t, strings.Replace(cmp.Or(c.want, label), same, c.in, 1), got)
		})
	}
}

func TestAKeysHeaderIsNoPiece(t *testing.T) {
	for name, generate := range map[string]func() ([]byte, error){
		"RSA": func() ([]byte, error) {
			key, err := rsa.GenerateKey(rand.Reader, 1024)
			require.NoError(t, err)
			return x509.MarshalPKCS8PrivateKey(key)
		},
		"P-256": func() ([]byte, error) {
			key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
			require.NoError(t, err)
			return x509.MarshalPKCS8PrivateKey(key)
		},
		"Ed25519": func() ([]byte, error) {
			_, key, err := ed25519.GenerateKey(rand.Reader)
			require.NoError(t, err)
			return x509.MarshalPKCS8PrivateKey(key)
		},
	} {
		t.Run(name, func(t *testing.T) {
			var keys [2]string
			for i := range keys {
				der, err := generate()
				require.NoError(t, err)
				keys[i] = string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
			}
			lines := strings.Split(keys[0], "\n")
			r := mustNew(t, named{"S": keys[0]}, noRules)
			runExamples(t, r, []example{
				{"a stranger's key", keys[1], same},
				{"its own header", lines[1][:30], same},
				{"its own end", lines[min(2, len(lines)-3)][30:], label},
			})
		})
	}
}

func TestScopes(t *testing.T) {
	for _, c := range []struct {
		name, value string
		want        engine.Matching
	}{
		{"LOG_LEVEL", "INFO", engine.Nowhere},
		{"app-secret.CACHE", "true", engine.Nowhere},
		{"USE_PASSWORD", "false", engine.Nowhere},
		{"TOKEN_MODE", "production", engine.Nowhere},
		{"requestTimeout", "30000", engine.Nowhere},
		{"TOKEN_TTL", "3600s", engine.Nowhere},
		{"PGPASSWORD", "production", engine.Anywhere},
		{"DB_PASSWORD_2", "localhost", engine.Anywhere},
		{"password.value", "production", engine.Anywhere},
		{"apiKey", "test", engine.AsWord},
		{"PORT_PIN", "8080", engine.BetweenNonDigits},
		{"ACCOUNT", "8080", engine.BetweenNonDigits},
		{"CVV", "123", engine.ByOwnName},
		{"S", "ab-12", engine.AsWord},
		{"S", "ab-123", engine.Anywhere},
		{"db.database", "orders_eu", engine.AsWord},
		{"TENANT", "kQzRvXwp", engine.Anywhere},
		{"USER_PASSWORD", "postgres", engine.AsWord},
		{"DBPASS", "staging", engine.Anywhere},
		{"COLOUR", "magenta", engine.Anywhere},
	} {
		r := mustNew(t, named{c.name: c.value}, noRules)
		require.Equal(t, c.want, r.Secrets()[0].Matches, "%s=%s", c.name, c.value)
		listed := strings.Contains(fmt.Sprint(r.Notes()), ": "+c.name)
		require.Equal(t, c.want <= engine.ByOwnName || r.Secrets()[0].Weak, listed, c.name)
	}
}

func TestWeakValuesAreNamed(t *testing.T) {
	r := mustNew(t, named{"A": "minioadmin", "B": "Sunshine", "C": "k9!x2Qz", "D": "kQzRvXwp", "E": "tulip-9042", "F": "xqzvkwjhfp"}, noRules)
	require.Len(t, r.Notes(), 1)
	require.Regexp(t, "weak.*: A, B, C$", r.Notes()[0])
}

func TestShortValues(t *testing.T) {
	r := mustNew(t, named{
		"card.cvv": "123", "PIN": "4821", "LONG_PIN": "482133", "S": "tulip-9042", "W": "acme", "ODD": "a!b!",
		"APP_ENV": "staging", "DB_PASSWORD": "staging", "MODE": "production", "URL": "pg://u:production@db",
	}, noRules)
	runExamples(t, r, []example{
		{"own name, quoted", `{"CVV": "123"}`, `{"CVV": "[redacted card.cvv]"}`},
		{"own name, escaped", `q=cvv%3D123%26x`, `q=cvv%3D[redacted card.cvv]%26x`},
		{"own name, coloured", "\x1b[36mcvv\x1b[0m=\x1b[1m123", "\x1b[36mcvv\x1b[0m=\x1b[1m[redacted card.cvv]"},
		{"own name, whole", "card.cvv: 123", "card.cvv: [redacted card.cvv]"},
		{"a longer name", "xcvv=123", same},
		{"a longer value", "cvv=1234", same},
		{"no separator", "cvv 123", same},
		{"digits between letters", "a4821b", "a[redacted PIN]b"},
		{"digits before a digit", "48210", same},
		{"digits after an escape", "%204821", "%20[redacted PIN]"},
		{"a long number as hex", "9343832313333", "9[redacted LONG_PIN]"},
		{"a short number is not encoded", "34383231 NDgyMQ==", same},
		{"a word, escaped", "%61cme", "[redacted W]"},
		{"a word after an escape", `a\nacme`, `a\n[redacted W]`},
		{"a word after a letter", "nacme", same},
		{"a word between underscores", "a_acme_b", "a_[redacted W]_b"},
		{"punctuation needs no boundary", "a!b!c", "[redacted ODD]c"},
		{"a label is no boundary", "tulip-9042acme acmetulip-9042 [redacted S]4821", "[redacted S]acme acme[redacted S] [redacted S]4821"},
		{"a setting under one name only", "staging", "[redacted APP_ENV]"},
		{"a setting that is also a credential", "production", "[redacted URL]"},
	})
	for key, want := range map[string]string{"Cvv": "[redacted card.cvv]", "card.cvv": "[redacted card.cvv]", "ms": ""} {
		got, _ := r.Append(nil, nil, []byte("123"), engine.Field{Key: []byte(key)})
		require.Equal(t, want, string(got), key)
	}
}

func TestWhichSecretNamesAText(t *testing.T) {
	r := mustNew(t, named{
		"A": "Maple/river7", "B": "maple/RIVER7", "C": "tulip-9042", "D": b64("tulip-9042"),
		"E": random + "-one", "F": random + "-two", "G": "pg://u:Oak-leaf-77@db", "H": "oak-leaf-77", "X": "north-gate", "Y": "gate-north",
	}, noRules)
	runExamples(t, r, []example{
		{"the exact case, escaped", "maple%2FRIVER7 Maple%2Friver7", "[redacted B] [redacted A]"},
		{"neither case", "MAPLE/RIVER7", "[redacted A]"},
		{"a value over another's form", b64("tulip-9042"), "[redacted D]"},
		{"a whole value over another's piece", random + "-two", "[redacted F]"},
		{"a registered value over a derived one", "Oak-leaf-77", "[redacted H]"},
		{"a chain of overlaps", "north-gate-north-gate", "[redacted X][redacted Y][redacted X]"},
	})
}

func TestALineThatIsAlsoACredentialHasPiecesOfItsBase64(t *testing.T) {
	got, _ := checked(t, mustNew(t, named{"A": "first\n" + random, "B": "pg://user:" + random + "@db"}, noRules), b64(random)[4:30])
	require.Equal(t, "[redacted A]", got)
}

func TestTwoPiecesSideBySide(t *testing.T) {
	value := randomText(mathrand.New(mathrand.NewPCG(11, 12)), 120)
	r := mustNew(t, named{"S": value}, noRules)
	for i := range len(value) - 24 {
		for j := range len(value) - 24 {
			got, _ := r.Redact([]byte(value[i:i+24] + value[j:j+24]))
			require.Empty(t, strings.ReplaceAll(string(got), label, ""))
		}
	}
}
