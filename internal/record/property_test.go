package record_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flb-redact/flb-redact/internal/cases"
	"github.com/flb-redact/flb-redact/internal/engine"
)

// generator makes records out of the names and values that rules care about.
type generator struct {
	*rand.Rand
	examples []string
}

var (
	generatedNames = strings.Split("log,msg,name,Name,key,ParameterKey,value,Value,ParameterValue,old,type,kind,data,stringData,args,command,"+
		"loc,input,code,grant_type,smtp,password,dbPw,db.pw,PW,auth,API Key,X-Api-Key,token,secrets,hashSalt,cookies,Cookie,authorization,"+
		"cvv,pin,recovery codes,mot de passe,user,client,ip,first name,user[password],POSTGRES_PASSWORD,用户密码,unlock_word,public_token,tulip-9042", ",")
	generatedValues = strings.Split(cases.Fill("Vq7mTz41kLp,swordfish,{a32},{h32},123,48213377,Secret,curl,-u,bob:demo123,mysql,-pdemo,docker,login,-p,"+
		"--token,--name,--value,authorization_code,Bearer {a20},sid=abc123,203.0.113.44,postgres,tulip-9042,[redacted S],null,,a\nb"), ",")
)

func pick(g generator, list []string) string { return list[g.IntN(len(list))] }

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func (g generator) object(depth int) string {
	var members []string
	for _, n := range g.Perm(len(generatedNames))[:1+g.IntN(4)] {
		members = append(members, quote(generatedNames[n])+":"+g.value(depth+1))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (g generator) value(depth int) string {
	switch n := g.IntN(12); {
	case n < 2 && depth < 4:
		return g.object(depth)
	case n < 4 && depth < 4:
		elements := make([]string, g.IntN(5))
		for i := range elements {
			elements[i] = g.value(depth + 2)
		}
		return "[" + strings.Join(elements, ",") + "]"
	case n == 4:
		return pick(g, []string{"1", "123", "482133", "48213377", "true", "null", "[86,113,55,109,84,122]", `["x","t","u","l","i","p","-","9","0","4","2","é"]`, quote(g.object(3))})
	case n == 5:
		return quote(cases.Unmark(pick(g, g.examples)))
	case n < 8:
		return quote(pick(g, generatedNames))
	}
	return quote(pick(g, generatedValues))
}

// onceWrong are generated records that are too rare to come up each time.
var onceWrong = []string{
	`{"client":{"key":"Value","args":"--token"}}`,
	`{"client":{"Name":"{\"user[password]\":\"demo\"}","Value":["swordfish","203.0.113.44"]}}`,
	`{"input":{"grant_type":"{\"password\":\"mot de passe\",\"value\":\"用户密码\"}","old":["first name"],"secrets":true}}`,
}

// eachRecord visits every example of a rule, the shared cases, and generated records.
func eachRecord(t *testing.T, visit func(body string)) {
	g := generator{rand.New(rand.NewPCG(7, 9)), cases.Examples(t, "*")}
	for _, example := range g.examples {
		example = cases.Unmark(example)
		if visit(`{"log":` + quote(example) + `}`); strings.HasPrefix(example, "{") && json.Valid([]byte(example)) {
			visit(example)
		}
	}
	for _, c := range cases.Shapes(t) {
		visit(string(c.In[0]))
	}
	for _, body := range onceWrong {
		visit(body)
	}
	for range 4000 {
		visit(g.object(0))
	}
}

func propertyRedactors(t *testing.T) []*engine.Redactor {
	return []*engine.Redactor{
		redactor(t, engine.Options{}),
		redactor(t, engine.Options{Rules: []string{"identity"}}, "PIN=48213377", "CVV=123", "PG_PASS=postgres"),
	}
}

// A number that matches is null in a record, and a label in text. Only a record's keys are kept distinct.
var formatsDiffer = regexp.MustCompile(`\bnull\b|"\[redacted [^\]]*\]"`)

func TestARecordGivesTheSameResultParsedAndAsText(t *testing.T) {
	for _, r := range propertyRedactors(t) {
		eachRecord(t, func(body string) {
			parsed, result := redactBatch(t, never, r, events(t, body))
			text, hits := r.Redact([]byte(body))
			want, got := render(events(t, string(text))), render(parsed)
			require.Equal(t, formatsDiffer.ReplaceAllString(want, "_"), formatsDiffer.ReplaceAllString(got, "_"), body)
			require.Len(t, hits, replacements(result), body)
			require.Equal(t, got, render(events(t, redactLine(t, never, r, body))), body)
		})
	}
}

func TestNoPrefilterDecides(t *testing.T) {
	for _, r := range propertyRedactors(t) {
		thorough := r.WithoutPrefilters()
		eachRecord(t, func(body string) {
			neighbour := `{"n":"` + padding + `"}`
			batch := events(t, neighbour, body, neighbour)
			want, got := once(walker(t, never), thorough, "tag", batch).Out, once(walker(t, never), r, "tag", batch).Out
			require.True(t, bytes.Equal(want, got), "%s\nwant %s got %s", body, render(want), render(got))
			require.Equal(t, redactLine(t, never, thorough, body), redactLine(t, never, r, body))
			want, _ = thorough.Redact([]byte(body))
			got, _ = r.Redact([]byte(body))
			require.Equal(t, string(want), string(got))
		})
	}
}

func TestNoPrefilterDecidesInPartsOfExamples(t *testing.T) {
	r := redactor(t, engine.Options{Rules: []string{"identity"}})
	thorough := r.WithoutPrefilters()
	for _, example := range cases.Examples(t, "*") {
		words := strings.SplitAfter(cases.Unmark(example), " ")
		for cut := range words {
			for _, part := range []string{strings.Join(words[:cut], ""), strings.Join(words[cut:], "")} {
				part = strings.TrimSpace(part)
				for _, text := range []string{part, part + "?", quote(part), strings.ReplaceAll(part, " ", "%20"), strings.ReplaceAll(part, " ", "\x1b[0m ")} {
					want, _ := thorough.Redact([]byte(text))
					got, _ := r.Redact([]byte(text))
					require.Equal(t, string(want), string(got))
				}
			}
		}
	}
}
