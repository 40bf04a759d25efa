package escape

import (
	"encoding/xml"
	"html"
	"strings"
	"unicode/utf8"
)

const maxEntityName = 8

// asciiEntities are the names that XML and HTML 5 add for ASCII characters.
const asciiEntities = `AMP GT LT NewLine QUOT Tab apos ast bsol colon comma commat dollar equals excl grave Hat
	lbrace lbrack lcub lowbar lpar lsqb midast num percnt period plus quest rbrace rbrack rcub rpar rsqb semi sol
	UnderBar verbar vert`

// entities is keyed by a name's bytes as a number, so that a look-up allocates nothing.
var entities = func() map[uint64]rune {
	names := strings.Fields(asciiEntities)
	for name := range xml.HTMLEntity {
		names = append(names, name)
	}
	table := make(map[uint64]rune, len(names))
	for _, name := range names {
		var key uint64
		for i := range len(name) {
			key = key<<8 | uint64(name[i])
		}
		table[key], _ = utf8.DecodeRuneInString(html.UnescapeString("&" + name + ";"))
	}
	return table
}()
