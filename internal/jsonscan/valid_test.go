package jsonscan

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestASkeletonIsValidExactlyIfItsLineIs(t *testing.T) {
	const line = `{"a long enough key":"and a long enough value, é","n":[1,true,{"k":"x\"y\u00e9"}],"z":""} `
	var test Validator
	objects := 0
	for at := range len(line) {
		for c := range 256 {
			for _, changed := range [][]byte{[]byte(line[:at]), []byte(line[:at] + string([]byte{byte(c)}) + line[at+1:])} {
				want := isContainer(changed)
				require.Equal(t, want, test.IsContainer(changed), "%q", changed)
				if want {
					objects++
				}
			}
		}
	}
	require.Greater(t, objects, 256)
}
