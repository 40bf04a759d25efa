package scan

import "strings"

const (
	commonestFirst = "e0tarnois 12.clu-dp:m/3548967fhgbvkyw"
	// A key that lies in one of these would stop the first pass on many a line.
	commonWords = `access account address application authentication authorized client connection container context
		credentials database default discovery docker error exception failed identity instance manager message
		password private process received request resource response security server service session socket status
		storage success system timeout transaction`
)

// rarity guesses how seldom logs hold a key. It only steers speed.
func rarity(key gram) (score int) {
	known := make([]byte, 0, probeSize)
	for ; key != 0; key >>= 8 {
		if c := byte(key) & 0x7f; c != 0 {
			known = append(known, c)
			score += 25 + (strings.IndexByte(commonestFirst, c)+50)%50
		}
	}
	if len(known) < probeSize-2 || strings.Contains(commonWords, string(known)) {
		return score / 2
	}
	return score
}
