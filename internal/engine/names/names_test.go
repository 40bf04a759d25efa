package names

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

func TestKinds(t *testing.T) {
	for want, list := range map[Kind]string{
		Password:  "dbPw db.pw DB_PW DBPASS PGPASSWORD spring.datasource.password /shop/db/password password2 password_confirmation pAssWord 用户密码 userПароль",
		Secret:    "X-Api-Key APIKey apikey secret_key_base token GITHUB_TOKEN accessToken recovery_codes authentication_key",
		Likely:    "githubToken full_hash_pass",
		Secrets:   "secrets API_KEYS",
		Token:     "auth PASSWORD_ORDERS has_password",
		Random:    "hashSalt STRIPE_KEY",
		VagueKey:  "stripeKey",
		BareKey:   "key UserKey clientToken",
		PIN:       "totp_code cvv",
		SetCookie: "Set-Cookie",
		Unknown:   "token_type password_file secretName next_page_token PublicKeyToken checksum/secret author mapping bypass k_ey code 123",
	} {
		for name := range strings.FieldsSeq(list) {
			assert.Equal(t, want, Of([]byte(name)).Kind, name)
		}
	}
}

func TestRoles(t *testing.T) {
	for role, list := range map[Role]string{
		Naming: "name ParameterKey loc", Value: "Value rejectedValue old", Holding: "data", Partial: "recovery", Describing: "type msg", Counting: "minLength PORT", Identifying: "DB_USER",
	} {
		for name := range strings.FieldsSeq(list) {
			assert.True(t, Of([]byte(name)).Is(role), name)
		}
	}
	assert.Zero(t, Of([]byte("tulip")))
	assert.True(t, Counts([]byte("PORT_HTTP")))
	assert.False(t, Counts([]byte("PASSPORT")))
}

func TestNoNameHasTwoKinds(t *testing.T) {
	for kind, list := range table {
		for name := range strings.FieldsSeq(list) {
			got, ok := ofWhole([]byte(name))
			assert.True(t, ok && got == kind, name)
		}
	}
}

func TestUsersOwnNames(t *testing.T) {
	c, err := NewClassifier([]string{"unlock_word", "doorcode", "*_seal", "暗号"}, []string{"token", "x_*"})
	require.NoError(t, err)
	for range 2 { // the second answer comes from the memo
		for name := range strings.FieldsSeq("unlockWord DB_UNLOCK_WORD door-code wax.seal 暗号") {
			assert.Equal(t, Sensitive, c.Of([]byte(name)).Kind, name)
		}
		for name := range strings.FieldsSeq("Token git.token X-Api-Key") {
			assert.True(t, c.Of([]byte(name)).Is(Allowed), name)
			assert.Equal(t, Unknown, c.Of([]byte(name)).Kind, name)
		}
		assert.Equal(t, Secret, c.Of([]byte("access_token")).Kind)
		assert.Equal(t, Unknown, c.Of([]byte("gunlock_word")).Kind)
	}
	for _, bad := range []string{"*", "$log", "a[b]", strings.Repeat("a", MaxLength+1)} {
		_, err = NewClassifier([]string{"ok", bad}, nil)
		require.ErrorContains(t, err, "sensitive_keys, item 2")
	}
}

func TestEveryNameWithAMeaningHoldsAKeyword(t *testing.T) {
	c, err := NewClassifier([]string{"unlockword", "*_seal"}, nil)
	require.NoError(t, err)
	keywords, pool := c.Keywords(func(Kind) bool { return true }), []string{"unlockword", "wax_seal"}
	for kind := range Kinds {
		pool = append(pool, strings.Fields(table[kind])...)
	}
	rapid.Check(t, func(t *rapid.T) {
		for _, name := range pool {
			name = strings.ReplaceAll(name, "_", rapid.SampledFrom([]string{"", "_", "."}).Draw(t, "separator"))
			cut := rapid.IntRange(0, len(name)).Draw(t, "cut")
			name = rapid.SampledFrom([]string{"", "db", "db-"}).Draw(t, "prefix") + name[:cut] + rapid.SampledFrom([]string{"", "_", "2"}).Draw(t, "break") + name[cut:]
			folded := string(ascii.AppendFold(nil, []byte(name)))
			holds := slices.ContainsFunc(keywords, func(keyword string) bool { return strings.Contains(folded, keyword) })
			require.True(t, holds || c.Of([]byte(name)).Kind == Unknown, name)
		}
	})
}
