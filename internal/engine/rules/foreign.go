package rules

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
)

// foreignNames mean "password", and are not all ASCII, so the table of keys cannot hold them.
const foreignNames = "密码 密碼 パスワード 비밀번호 пароль Пароль contraseña hasło lösenord"

const wideColon = "："

var foreignTrigger = trigger{keywords: foreignNames, serves: []builtinID{assignment}, find: func(s *search, start, end int) {
	// Nothing here tells a message in these languages from a value, so the value must start as ASCII.
	value := end
	if ascii.Has(s.Text, value, wideColon) {
		value += len(wideColon)
	}
	if value = beforeName.Skip(s.Text, value, 8); ascii.Byte(s.Text, value) < utf8.RuneSelf {
		s.assigned(key{Span{Start: start, End: end}, meaning{assignment, aPassword}})
	}
}}

var foreignKeys = strings.Fields(foreignNames)

func isForeignKey(key []byte) bool {
	return slices.ContainsFunc(foreignKeys, func(name string) bool { return ascii.HasFold(key, len(key)-len(name), name) })
}
