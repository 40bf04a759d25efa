package record

import (
	"bytes"
	"strconv"

	"github.com/flb-redact/flb-redact/internal/engine/fields"
	"github.com/flb-redact/flb-redact/internal/label"
)

const (
	// A secret can rule out only so many suffixes in a row; past that, it is the key that matches.
	maxSuffixTries  = 64
	maxSuffixDigits = 9
)

// keyNames keeps a record's rewritten keys distinct. It is empty until a key is rewritten.
type keyNames struct {
	lastSuffix map[keyName]int // each name is taken with every suffix up to this; 1 is the name alone
	displaced  map[int][]byte  // new names for fields that are in the audit fields' way, by the key's place
}

type keyName struct {
	mapAt int
	name  string
}

// withoutSuffix cuts off the _2 that an earlier pass gave a rewritten key.
func (p *pass) withoutSuffix(key []byte) []byte {
	if stem, suffix := cutSuffix(key); suffix > 0 && label.IndexPrefix(stem) >= 0 && !p.holdsSecret(key) {
		return stem
	}
	return key
}

func (p *pass) holdsSecret(text []byte) bool {
	return len(p.findAlone(text, nil, fields.Text, fields.SkipsRules, nil)) > 0
}

// distinctName returns name, with the next free suffix if map m already has a key like it.
func (p *pass) distinctName(m token, name []byte) []byte {
	if p.names.lastSuffix == nil {
		p.names.lastSuffix = map[keyName]int{}
		if p.current.metadata > 0 {
			p.reserveNames(p.token(p.current.metadata))
		}
		p.reserveNames(p.token(p.current.body))
	}
	from := len(p.arena)
	p.keep(name)
	suffix := max(1, p.names.lastSuffix[keyName{m.start, string(name)}])
	for tries := 0; ; suffix++ {
		if suffix > 1 {
			p.arena = strconv.AppendInt(append(p.arena[:from+len(name)], '_'), int64(suffix), 10)
		}
		if p.names.isTaken(m, p.arena[from:]) {
			continue
		}
		if tries++; suffix == 1 || tries == maxSuffixTries || !p.holdsSecret(p.arena[from:]) {
			break
		}
	}
	p.names.lastSuffix[keyName{m.start, string(name)}] = suffix
	return p.arena[from:]
}

func (k *keyNames) isTaken(m token, name []byte) bool {
	if stem, suffix := cutSuffix(name); suffix > 0 && suffix <= k.lastSuffix[keyName{m.start, string(stem)}] {
		return true
	}
	return k.lastSuffix[keyName{m.start, string(name)}] > 0
}

// cutSuffix splits name_2 and upwards. For any other key, suffix is 0.
func cutSuffix(key []byte) (stem []byte, suffix int) {
	digitless := bytes.TrimRight(key, "0123456789")
	stem, suffixed := bytes.CutSuffix(digitless, []byte("_"))
	if digits := key[len(digitless):]; suffixed && len(digits) > 0 && len(digits) <= maxSuffixDigits && digits[0] != '0' {
		if suffix, _ = strconv.Atoi(string(digits)); suffix > 1 {
			return stem, suffix
		}
	}
	return key, 0
}

// reserveNames marks the keys that a rewritten one could come to equal, and returns the end of t.
// It takes the whole record at once: looking ahead map by map would read deep values many times.
func (p *pass) reserveNames(t token) int {
	if !t.isContainer() {
		return t.end
	}
	for i, at := 0, t.end; ; i++ {
		child, ok := p.child(t, i, at)
		if !ok {
			return child.end
		}
		at = p.reserveNames(child)
		if t.kind == kindMap {
			name := p.text(child)
			if label.IndexPrefix(name) >= 0 || bytes.HasPrefix(name, []byte(auditPrefix)) {
				p.names.lastSuffix[keyName{t.start, string(name)}] = 1
			}
			at = p.reserveNames(p.token(at))
		}
	}
}
