package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStatsBy(t *testing.T) {
	const audit = `"redactions":[{"field":"$a","label":"S","count":2},{"field":"$b","label":"S","count":1}]}` + "\n"
	in := `{"k":{"ns":"orders"},"l":[{},{"id":7}],` + audit + `{"l":[{"id":7}],"k":{"x":[1],"n\u0073":"ord\u0065rs"},` + audit +
		`{"k":"flat","l":{"a":{"id":true}},` + audit + `{"k":{"ns":null},"l":[{"id":{}}],` + audit + `{"k":{"ns":"clean"}}` + "\n" +
		`{"k":{"ns":"` + tulip + `"},"redaction_detections":[{"field":"$k['ns']","label":"S","count":1}]}` + "\n" +
		`{"__internal__":{"log_metadata":{"pod":"p\u001b1"}},` + audit
	by := []string{"stats", "--by", "$k['ns']", "--by", "$l[*]['id']"}

	var got stats
	require.NoError(t, json.Unmarshal([]byte(cli(in, append(by, "--json")...).stdout), &got))
	assert.Equal(t, []leak{
		{[]string{"", ""}, row{Name: "S", Records: 2, Share: 2. / 7, Count: 6}},
		{[]string{"orders", "7"}, row{Name: "S", Records: 2, Share: 2. / 7, Count: 6}},
		{[]string{"", "true"}, row{Name: "S", Records: 1, Share: 1. / 7, Count: 3}},
	}, got.LabelsBy)
	assert.Equal(t, []leak{{[]string{"[redacted S]", ""}, row{Name: "S", Records: 1, Share: 1. / 7, Count: 1}}}, got.DetectionsBy)
	assert.Contains(t, cli(in, by...).stdout, "  (none) > true > S\n")
	assert.Contains(t, cli(in, "stats", "--by", "$l[1]['id']").stdout, "  7 > S\n")
	assert.Contains(t, cli(in, "stats", "--by", "metadata:$pod").stdout, `  p\x1b1 > S`)

	const inGroup = `{"__internal__":{"group_attributes":{"resource":{"attributes":{"app":`
	in = inGroup + `"shop"}}}},` + audit +
		inGroup + `"` + tulip + `","redaction_detections":[{"field":"$resource['attributes']['app']","label":"S","count":1}]}}}}}`
	byResource := cli(in, "stats", "--by", "$resource['attributes']['app']").stdout
	assert.Contains(t, byResource, "  shop > S\n")
	assert.Contains(t, byResource, "  [redacted S] > S\n")
}
