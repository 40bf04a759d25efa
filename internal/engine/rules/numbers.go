package rules

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/flb-redact/flb-redact/internal/engine/ascii"
	"github.com/flb-redact/flb-redact/internal/engine/names"
)

var (
	joinsWords   = ascii.Of("_-./:")
	upperOrDigit = ascii.Upper.With("0123456789")
)

// nextNumber finds cards, IBANs, social security numbers and phone numbers.
func nextNumber(text []byte, from int) (builtinID, Span) {
	for ; from < len(text); from += 64 {
		for starts := digitRuns(text, from); starts != 0; starts &= starts - 1 {
			if id, value := numberAt(text, from+bits.TrailingZeros64(starts)); value.Start < value.End {
				return id, value
			}
		}
	}
	return noRule, Span{}
}

// digitRuns has a bit for each of 64 bytes at which digits start. A branch for each byte would be mispredicted at every number.
func digitRuns(text []byte, at int) uint64 {
	const ones = 0x0101010101010101
	var block [64]byte
	var digits uint64
	for i := range (copy(block[:], text[at:]) + 7) / 8 {
		eight := binary.LittleEndian.Uint64(block[8*i:]) ^ '0'*ones
		tops := ^(eight&(0x7f*ones) + (0x80-10)*ones | eight) & (0x80 * ones)
		digits |= tops * 0x0002040810204081 >> 56 << (8 * i)
	}
	if ascii.Digit.At(text, at-1) {
		return digits &^ (digits<<1 | 1)
	}
	return digits &^ (digits << 1)
}

// numberAt reads the digits that start at a place. The span is empty if they have no shape.
func numberAt(text []byte, at int) (builtinID, Span) {
	before := ascii.Byte(text, at-1)
	switch {
	case ascii.Upper[before] && ascii.Upper.At(text, at-2) && !ascii.Alnum.At(text, at-3) && ascii.Digit.At(text, at+1):
		return iban, Span{Start: at - 2, End: ibanEnd(text, at-2)}
	case ascii.Letter[before] || before == '_' || before == '-' && !ascii.Letter.At(text, at-2) || before == '.' && ascii.Digit.At(text, at-2):
		return noRule, Span{}
	case before == '+' && !ascii.Alnum.At(text, at-2) && internationalEnd(text, at) > at:
		return phone, Span{Start: at - 1, End: internationalEnd(text, at)}
	}
	switch size := ascii.Digit.Skip(text, at, 13) - at; {
	case size == 3 && before == '(':
		return phone, Span{Start: at - 1, End: layoutEnd(text, at-1, "(NXX) XXX-XXXX", "(NXX)XXX-XXXX")}
	case size == 3 && phoneSeparators.At(text, at+3) && ascii.Digit.At(text, at+5) && ascii.Digit.At(text, at+8):
		if end := layoutEnd(text, at, "XXX-XX-XXXX", "XXX XX XXXX"); end > at && isIssuable(text[at:end]) {
			return usSSN, Span{Start: at, End: end}
		}
		return phone, Span{Start: at, End: layoutEnd(text, at, "NXX-XXX-XXXX", "NXX.XXX.XXXX")}
	case size == 4 || size == 13:
		return paymentCard, Span{Start: at, End: cardEnd(text, at)}
	}
	return noRule, Span{}
}

// isID reports an unbroken number under a name such as trace_id. One in ten of those has a card's checksum, and every IMEI does.
func (s *search) isID(number Span) bool {
	name := s.name
	if end := beforeValue.SkipBack(s.Text, number.Start, 6); end > 0 {
		name = s.Text[names.Bytes.SkipBack(s.Text, end, names.MaxLength):end]
	}
	m := s.set.names.Of(name)
	return ascii.Digit.All(s.at(number)) && (holdsAny(name, traceWords) || m.Kind == names.DeviceID && s.set.has(deviceID) ||
		m.Is(names.Describing|names.Counting) && holdsAny(name, idWords) && !holdsAny(name, cardWords))
}

var (
	beforeValue = ascii.Quote.With(" =:")
	cardWords   = []string{"card", "pan", "cc", "payment"}
	idWords     = []string{"id", "time", "size", "count", "offset"}
	traceWords  = []string{"trace", "span"}
)

// standsAlone reports whether a number that ends at a place is no part of a longer one or of a name.
func standsAlone(text []byte, end int) bool {
	return !ascii.Alnum.At(text, end) && ascii.Byte(text, end) != '_' && (!joinsWords.At(text, end) || text[end] == '/' || !ascii.Digit.At(text, end+1))
}

// layoutEnd returns the end of the first layout that fits at a place, or the place. X is a digit, N one from 2 to 9.
func layoutEnd(text []byte, at int, layouts ...string) int {
	for _, layout := range layouts {
		n := 0
		for ; n < len(layout); n++ {
			c, want := ascii.Byte(text, at+n), layout[n]
			if isDigit := want == 'X' || want == 'N'; isDigit && (!ascii.Digit[c] || want == 'N' && c < '2') || !isDigit && c != want {
				break
			}
		}
		if n == len(layout) && standsAlone(text, at+n) {
			return at + n
		}
	}
	return at
}

func isIssuable(ssn []byte) bool {
	return ssn[0] != '9' && !ascii.Has(ssn, 0, "000") && !ascii.Has(ssn, 0, "666") && !ascii.Has(ssn, 4, "00") && !ascii.Has(ssn, 7, "0000")
}

var phoneSeparators = ascii.Of(" -.()")

// internationalEnd returns the end of the 8 to 15 digits after a plus sign, or their start.
func internationalEnd(text []byte, start int) int {
	best, digits := start, 0
	for at := start; text[start] != '0' && ascii.Digit.At(text, at); {
		end := ascii.Digit.Skip(text, at, 16)
		if digits += end - at; digits > 15 {
			break
		}
		if digits >= 8 && standsAlone(text, end) && bytes.Count(text[start:end], []byte(".")) != 1 {
			best = end
		}
		if digits >= 11 && ascii.Byte(text, end) == ' ' && at == start {
			break
		}
		at = phoneSeparators.Skip(text, end, 2)
	}
	return best
}

// groupSeparators part the groups of a card or an IBAN. A form has + for a space.
var groupSeparators = ascii.Of(" -.+_")

// cardGroups are the ways to write a card, the longest first. One group is all of it.
var cardGroups = [][]int{{4, 4, 4, 4, 3}, {4, 4, 4, 4}, {4, 6, 5}, {4, 6, 4}, {19}, {16}, {15}, {14}, {13}}

// cardEnd returns the end of a number with an issuer's prefix and length and a good checksum, or its start.
func cardEnd(text []byte, start int) int {
	// However a card is grouped, its eighth byte is a digit. A date's is not.
	if text[start] < '2' || text[start] > '6' || !ascii.Digit.At(text, start+7) {
		return start
	}
	for _, groups := range cardGroups {
		if end := groupsEnd(text, start, groups); end > start && standsAlone(text, end) && isCard(text[start:end]) {
			return end
		}
	}
	return start
}

// groupsEnd returns the end of groups of digits with the same separator between them, or their start.
func groupsEnd(text []byte, start int, groups []int) int {
	at, separator := start, separatorAt(text, start+groups[0])
	for i, size := range groups {
		if i > 0 {
			if len(separator) == 0 || !bytes.HasPrefix(text[at:], separator) {
				return start
			}
			at += len(separator)
		}
		if ascii.Digit.Skip(text, at, size+1) != at+size {
			return start
		}
		at += size
	}
	return at
}

// separatorAt also knows the spaces that do not break.
func separatorAt(text []byte, at int) []byte {
	for _, wide := range [...]string{"\u00a0", "\u202f"} {
		if ascii.Has(text, at, wide) {
			return text[at : at+len(wide)]
		}
	}
	if groupSeparators.At(text, at) {
		return text[at : at+1]
	}
	return nil
}

// issuers are ranges of a card's first four digits, with the lengths that they have.
var issuers = []struct{ from, to, shortest, longest int }{
	{4000, 4999, 13, 19},                       // Visa
	{5000, 5899, 16, 16}, {2221, 2720, 16, 16}, // Mastercard, Maestro
	{3400, 3499, 15, 15}, {3700, 3799, 15, 15}, // American Express
	{3000, 3059, 14, 16}, {3600, 3699, 14, 16}, {3800, 3999, 14, 16}, // Diners Club
	{3528, 3589, 16, 16}, {2200, 2204, 16, 16}, // JCB, Mir
	{6000, 6999, 16, 16}, {6200, 6299, 16, 19}, // Discover, RuPay, UnionPay
}

func isCard(number []byte) bool {
	sum, length := 0, 0
	for _, n := range slices.Backward(number) {
		if d := int(n - '0'); d <= 9 {
			d <<= length % 2
			sum, length = sum+d/10+d%10, length+1
		}
	}
	prefix := 0
	for _, c := range number[:4] {
		prefix = prefix*10 + int(c-'0')
	}
	for _, issuer := range issuers {
		if prefix >= issuer.from && prefix <= issuer.to && length >= issuer.shortest && length <= issuer.longest {
			return sum%10 == 0
		}
	}
	return false
}

// ibanEnd returns the end of an IBAN, whole or in groups of four, whose checksum is good; or its start.
func ibanEnd(text []byte, start int) int {
	const shortest, longest = 15, 34
	best, length, rest, separator := start, 4, 0, separatorAt(text, start+4)
	for at := start + 4; length < longest; at++ {
		if length%4 == 0 && bytes.HasPrefix(text[at:], separator) {
			at += len(separator)
		}
		if !upperOrDigit.At(text, at) {
			break
		}
		rest, length = mod97(rest, text[at:at+1]), length+1
		if length >= shortest && !ascii.Alnum.At(text, at+1) && mod97(rest, text[start:start+4]) == 1 {
			best = at + 1
		}
	}
	return best
}

func mod97(rest int, more []byte) int {
	for _, c := range more {
		if ascii.Digit[c] {
			rest = (rest*10 + int(c-'0')) % 97
		} else {
			rest = (rest*100 + int(c-'A') + 10) % 97
		}
	}
	return rest
}
