// Package escape reads percent, backslash, entity and quote escapes, and colour codes.
//
// The grammar is written once, as a machine that is fed one character at a time.
// One feeds it the text's own bytes. Reader feeds it characters that are themselves
// escaped, and so finds every way to read a place, up to three escapes deep.
package escape

import (
	"unicode/utf16"
	"unicode/utf8"
)

const (
	esc = 0x1b
	// The bounds keep an escape short, so that it can also be found from its end.
	maxEntityDigits = 8
	maxColourParams = 48
)

type state uint8

const (
	dead state = iota
	percentDigits
	afterBackslash
	byteDigits
	octalDigits
	runeDigits
	bracedDigits
	beforeLowBackslash
	beforeLowU
	entityName
	entityNumber
	entityDecimal
	entityHex
	afterESC
	colourParams
	charsetName
	afterSingleQuote
	shellBackslash
	shellDoubleQuote
	afterDoubleQuote
	plus
)

var opens = [256]state{
	'%': percentDigits, '\\': afterBackslash, '&': entityName, esc: afterESC,
	'\'': afterSingleQuote, '"': afterDoubleQuote, '+': plus,
}

// Opens reports whether an escape may start with c.
func Opens(c byte) bool { return opens[c] != dead }

var named = [256]byte{'a': '\a', 'b': '\b', 'e': esc, 'E': esc, 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v'}

// yield says what an escape stands for, if it may end at the character just fed.
type yield uint8

const (
	nothing yield = iota
	aByte
	aByteOrLatin1 // \xe9 is a byte to Go, and é to Python
	aRune
	aDoubledQuote
	aColour
)

// machine is an escape that has been read in part.
type machine struct {
	value  uint64
	high   uint16 // the first half of a surrogate pair
	state  state
	count  uint8
	braces bool // \u may go on with {
}

// feed moves on by c. The escape may both end here and go on, as an octal one does.
func (m *machine) feed(c byte) yield {
	switch m.state {
	case percentDigits:
		return m.fixedHex(c, 2, aByte)
	case byteDigits:
		return m.fixedHex(c, 2, aByteOrLatin1)
	case afterBackslash:
		return m.backslash(c)
	case octalDigits:
		return m.octal(c)
	case runeDigits:
		return m.unicode(c)
	case bracedDigits:
		return m.digitsUntil(c, 16, '}')
	case beforeLowBackslash:
		m.expect(c == '\\', beforeLowU)
	case beforeLowU:
		m.expect(c == 'u', runeDigits)
	case entityName, entityNumber:
		return m.entity(c)
	case entityDecimal:
		return m.digitsUntil(c, 10, ';')
	case entityHex:
		return m.digitsUntil(c, 16, ';')
	case afterESC, colourParams, charsetName:
		return m.colour(c)
	default:
		return m.quote(c)
	}
	return nothing
}

func (m *machine) expect(ok bool, next state) {
	m.state = dead
	if ok {
		m.state = next
	}
}

func (m *machine) end(value byte, y yield) yield {
	m.state, m.value = dead, uint64(value)
	return y
}

// digit adds c to the number being read, or kills the machine.
func (m *machine) digit(c, base byte) bool {
	d := digitValue[c]
	if d >= base {
		m.state = dead
		return false
	}
	m.value = m.value*uint64(base) + uint64(d)
	m.count++
	return true
}

func (m *machine) fixedHex(c byte, digits uint8, y yield) yield {
	if !m.digit(c, 16) || m.count < digits {
		return nothing
	}
	m.state = dead
	return y
}

func (m *machine) digitsUntil(c, base, closer byte) yield {
	if c == closer && m.count > 0 {
		m.state = dead
		return m.runeIfValid()
	}
	if m.digit(c, base) && m.count > maxEntityDigits {
		m.state = dead
	}
	return nothing
}

func (m *machine) runeIfValid() yield {
	if m.value > utf8.MaxRune || !utf8.ValidRune(rune(m.value)) {
		return nothing
	}
	return aRune
}

func (m *machine) backslash(c byte) yield {
	switch {
	case named[c] != 0:
		return m.end(named[c], aByte)
	case !IsWord(c):
		return m.end(c, aByte)
	case c == 'x':
		m.state = byteDigits
	case c == 'u':
		m.state, m.count, m.braces = runeDigits, 4, true
	case c == 'U':
		m.state = runeDigits
	default:
		m.state = octalDigits
		return m.octal(c)
	}
	return nothing
}

func (m *machine) octal(c byte) yield {
	if !m.digit(c, 8) || m.value > 0xff {
		return m.end(0, nothing)
	}
	m.expect(m.count < 3, octalDigits)
	return aByte
}

// unicode counts to eight digits; \u starts at four.
func (m *machine) unicode(c byte) yield {
	if c == '{' && m.count == 4 && m.braces {
		m.state, m.count = bracedDigits, 0
		return nothing
	}
	if m.fixedHex(c, 8, aRune) == nothing {
		return nothing
	}
	switch isLow := m.value&^0x3ff == 0xdc00; {
	case m.high != 0 && !isLow:
		return nothing
	case m.high != 0:
		m.value = uint64(utf16.DecodeRune(rune(m.high), rune(m.value)))
	case m.value&^0x3ff == 0xd800:
		*m = machine{state: beforeLowBackslash, high: uint16(m.value), count: 4}
		return nothing
	}
	return m.runeIfValid()
}

func (m *machine) entity(c byte) yield {
	switch {
	case m.state == entityNumber && c|0x20 == 'x':
		m.state = entityHex
	case m.state == entityNumber:
		m.state = entityDecimal
		m.digit(c, 10)
	case c == '#':
		m.expect(m.count == 0, entityNumber)
	case c == ';':
		m.state = dead
		if r, ok := entities[m.value]; ok {
			m.value = uint64(r)
			return aRune
		}
	default:
		m.value = m.value<<8 | uint64(c)
		m.count++
		m.expect(IsWord(c) && m.count <= maxEntityName, entityName)
	}
	return nothing
}

func (m *machine) colour(c byte) yield {
	switch {
	case m.state == afterESC && c == '(': // tput sgr0 also chooses a character set
		m.state = charsetName
	case m.state == afterESC:
		m.expect(c == '[', colourParams)
	case c >= '@' && c <= '~':
		return m.end(0, aColour)
	default:
		m.count++
		m.expect(m.state == colourParams && c >= '0' && c <= '?' && m.count <= maxColourParams, colourParams)
	}
	return nothing
}

// quote reads a doubled quote, and the two ways in which a shell puts a quote between quotes.
func (m *machine) quote(c byte) yield {
	rest := `''`
	switch {
	case m.state == afterDoubleQuote && c == '"', m.state == afterSingleQuote && c == '\'':
		return m.end(c, aDoubledQuote)
	case m.state == afterSingleQuote && c == '\\':
		m.state = shellBackslash
		return nothing
	case m.state == afterSingleQuote && c == '"':
		m.state = shellDoubleQuote
		return nothing
	case m.state == shellDoubleQuote:
		rest = `'"'`
	case m.state != shellBackslash:
		return m.end(0, nothing)
	}
	m.expect(c == rest[m.count], m.state)
	if m.count++; m.state != dead && int(m.count) == len(rest) {
		return m.end('\'', aByte)
	}
	return nothing
}

// digitValue is a character's value as a digit of base 36, or 0xff.
var digitValue = func() (values [256]byte) {
	for c := range values {
		switch lower := byte(c) | 0x20; {
		case c >= '0' && c <= '9':
			values[c] = byte(c) - '0'
		case lower >= 'a' && lower <= 'z':
			values[c] = lower - 'a' + 10
		default:
			values[c] = 0xff
		}
	}
	return values
}()

// IsWord reports whether c is an ASCII letter or digit.
func IsWord(c byte) bool { return digitValue[c] != 0xff }

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsSpace reports whether c is ASCII whitespace.
func IsSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }
