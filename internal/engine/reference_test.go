package engine_test

import (
	"cmp"
	"encoding/hex"
	"html"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The reference is the slow, obvious redactor that the fast one is held to. It shares no code with it.
// It knows one-line values of 6 to 17 bytes that match anywhere: in any ASCII case, escaped, coloured, folded, with marks before signs, as hex and as base64.

// edge says that the text from some place up to end may be read as char.
type edge struct {
	end     int
	char    string
	doubled bool
}

var (
	unfinished = regexp.MustCompile(`^(%[[:xdigit:]]?|\\(x[[:xdigit:]]?|u[[:xdigit:]]{0,3}|U[[:xdigit:]]{0,7}|[0-7]{0,2}|u\{[[:xdigit:]]{0,8})|` +
		`\\(u|U0000)[dD][89abAB][[:xdigit:]]{2}(\\(u[[:xdigit:]]{0,3})?)?|&(#[xX][[:xdigit:]]{0,8}|#\d{0,8}|[[:alnum:]]{0,8})|"|'(\\'?|"('"?)?)?)$`)
	numeric          = regexp.MustCompile(`^(?:%([[:xdigit:]]{2})|\\x([[:xdigit:]]{2})|\\([0-7]{1,3})|\\u([[:xdigit:]]{4})|\\U([[:xdigit:]]{8})|\\u\{([[:xdigit:]]+)\}|&#[xX]([[:xdigit:]]+);|&#(\d+);)$`)
	surrogates       = regexp.MustCompile(`^\\(?:u|U0000)([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2})$`)
	entity           = regexp.MustCompile(`^&[[:alnum:]]+;$`)
	unfinishedColour = regexp.MustCompile(`^\x1b(\[[0-?]{0,48}|\()?$`)
	colour           = regexp.MustCompile(`^\x1b(\[[0-?]*|\()[@-~]$`)
	fixed            = named{
		"+": " ", `''`: `'`, `""`: `"`, `'\''`: `'`, `'"'"'`: `'`,
		`\a`: "\a", `\b`: "\b", `\e`: "\x1b", `\E`: "\x1b", `\f`: "\f", `\n`: "\n", `\r`: "\r", `\t`: "\t", `\v`: "\v",
	}
)

func isAlnum(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

func number(digits string, base int) rune {
	n, _ := strconv.ParseInt(digits, base, 32)
	return rune(n)
}

// meanings returns what one whole escape stands for.
func meanings(s string) []string {
	if char, ok := fixed[s]; ok {
		return []string{char}
	}
	if len(s) == 2 && s[0] == '\\' && !isAlnum(s[1]) {
		return []string{s[1:]}
	}
	if m := surrogates.FindStringSubmatch(s); m != nil {
		return []string{string(utf16.DecodeRune(number(m[1], 16), number(m[2], 16)))}
	}
	if char := html.UnescapeString(s); entity.MatchString(s) && utf8.RuneCountInString(char) == 1 {
		return []string{char}
	}
	m := numeric.FindStringSubmatch(s)
	switch {
	case m == nil:
		return nil
	case m[1] != "":
		return []string{string([]byte{byte(number(m[1], 16))})}
	case m[2] != "":
		return []string{string([]byte{byte(number(m[2], 16))}), string(number(m[2], 16))}
	case m[3] != "" && number(m[3], 8) < 256:
		return []string{string([]byte{byte(number(m[3], 8))})}
	case m[3] != "":
		return nil
	case m[8] != "":
		return []string{string(number(m[8], 10))}
	}
	return []string{string(number(m[4]+m[5]+m[6]+m[7], 16))}
}

type lattice []map[edge]bool

// deeper adds the escapes that are spelled by the lattice's characters.
func (l lattice) deeper(goesOn *regexp.Regexp, mean func(string) []string) lattice {
	next := make(lattice, len(l))
	for start := range l {
		next[start] = maps.Clone(l[start])
		var spell func(string, int)
		spell = func(sofar string, at int) {
			for e := range l[at] {
				if len(e.char) != 1 {
					continue
				}
				s := sofar + e.char
				for _, char := range mean(s) {
					next[start][edge{e.end, char, e.doubled || s == `''` || s == `""`}] = true
				}
				if goesOn.MatchString(s) {
					spell(s, e.end)
				}
			}
		}
		spell("", start)
	}
	return next
}

func readAllWays(text string) lattice {
	l := make(lattice, len(text)+1)
	for i := range len(text) {
		l[i] = map[edge]bool{{end: i + 1, char: text[i : i+1]}: true}
	}
	for range 3 {
		l = l.deeper(unfinished, meanings)
	}
	return l.deeper(unfinishedColour, func(s string) []string {
		if colour.MatchString(s) {
			return []string{""}
		}
		return nil
	})
}

// pattern has a test for each byte.
type pattern []func(byte) bool

func caseless(text string) (p pattern) {
	for _, want := range []byte(text) {
		p = append(p, func(c byte) bool { return c == want || c^want == 0x20 && c|0x20 >= 'a' && c|0x20 <= 'z' })
	}
	return p
}

const markedSigns = "!\"#$%&'()*,:;<=>?@[]^`{|}~"

// foldEnds returns where a line break that starts with an edge at a place may end, with its indentation.
func (l lattice) foldEnds(at int, e edge) (ends []int) {
	if e.char == "=" && e.end == at+1 || e.char == " " {
		for next := range l[e.end] {
			if next.char != "=" && (e.char == " " || next.char != " ") {
				ends = append(ends, l.foldEnds(e.end, next)...)
			}
		}
		return ends
	}
	if e.char != "\n" && e.char != "\r" {
		return nil
	}
	ends = []int{e.end}
	for i := 0; i < len(ends); i++ {
		for next := range l[ends[i]] {
			if next.char == " " && !slices.Contains(ends, next.end) {
				ends = append(ends, next.end)
			}
		}
	}
	return ends
}

// ends returns where the pattern may end if it starts at a place.
func (l lattice) ends(f form, start int) (ends []int) {
	p := f.pattern
	seen := map[[2]int]bool{}
	var try func(i, at int)
	try = func(i, at int) {
		if seen[[2]int{i, at}] {
			return
		}
		if seen[[2]int{i, at}] = true; i == len(p) {
			ends = append(ends, at)
			return
		}
		for e := range l[at] {
			for _, end := range l.foldEnds(at, e) {
				if f.folds && i > 0 {
					try(i, end)
				}
				if f.folds && i > 0 && p[i](' ') {
					try(i+1, end)
				}
			}
			for sign := range l[e.end] {
				isMark := e.char == "^" || e.char == "`" || e.char == sign.char && i < len(p)-1 && e.char != `"` && e.char != "'"
				if i > 0 && isMark && f.takesMarks && len(sign.char) == 1 && strings.Contains(markedSigns, sign.char) && p[i](sign.char[0]) {
					try(i+1, sign.end)
				}
			}
			fits := i+len(e.char) <= len(p) && (e.char != "" || i > 0) && (!e.doubled || i > 0 && i < len(p)-1)
			for j := 0; fits && j < len(e.char); j++ {
				fits = p[i+j](e.char[j])
			}
			if fits {
				try(i+len(e.char), e.end)
			}
		}
	}
	try(0, start)
	return ends
}

const base64Letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

// base64Pattern has a test for each character that holds a bit of the value, when so many bytes come before it.
func base64Pattern(value string, before int, alphabet string) (p pattern, padding int) {
	first, last := 8*before, 8*(before+len(value))
	for sextet := first / 6; sextet*6 < last; sextet++ {
		p = append(p, func(c byte) bool {
			got := strings.IndexByte(alphabet, c)
			if shared := sextet*6 < first || sextet*6+6 > last; shared && got < 0 {
				got = max(strings.IndexByte(base64Letters+"+/", c), strings.IndexByte(base64Letters+"-_", c))
			}
			for bit := max(first, sextet*6); got >= 0 && bit < min(last, sextet*6+6); bit++ {
				if int(value[bit/8-before]>>(7-bit%8)&1) != got>>(5-bit%6)&1 {
					return false
				}
			}
			return got >= 0
		})
	}
	return p, (3 - (before+len(value))%3) % 3
}

// form is a pattern and its conditions.
type form struct {
	pattern
	folds, takesMarks bool
	// A base64 character that the value shares with a neighbour may be missing, where no base64 goes on.
	cutHead, cutTail bool
}

func formsOf(value string) []form {
	all := []form{{pattern: caseless(value), folds: len(value) >= 8, takesMarks: true}, {pattern: caseless(hex.EncodeToString([]byte(value))), folds: true}}
	for _, text := range slices.Compact([]string{value, jsonForm(value), url.QueryEscape(value)}) {
		for i := range 6 {
			whole, padding := base64Pattern(text, i%3, base64Letters+[]string{"+/", "-_"}[i/3])
			for head := range min(i%3, 1) + 1 {
				p := whole[head:]
				for n := range padding + 1 {
					all = append(all, form{slices.Concat(p, caseless("=="[:n])), true, false, head > 0, false})
				}
				if padding > 0 {
					all = append(all, form{p[:len(p)-1], true, false, head > 0, true})
				}
			}
		}
	}
	return all
}

// noBase64 reports whether some reading of what comes before or after a place is no base64 character.
func (l lattice) noBase64(at int, before bool) bool {
	for start := range l {
		for e := range l[start] {
			if (before && e.end == at || !before && start == at) && (len(e.char) != 1 || strings.IndexByte(base64Letters+"+/-_", e.char[0]) < 0) {
				return true
			}
		}
	}
	return at == 0 || at == len(l)-1
}

type place struct {
	start, end int
	name       string
}

func referenceRedact(secrets named, text string) string {
	l := readAllWays(text)
	var places []place
	for name, value := range secrets {
		for _, f := range formsOf(value) {
			for start := range len(text) {
				for _, end := range l.ends(f, start) {
					if (!f.cutHead || l.noBase64(start, true)) && (!f.cutTail || l.noBase64(end, false)) {
						places = append(places, place{start, end, name})
					}
				}
			}
		}
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Or(a.start-b.start, b.end-a.end, cmp.Compare(a.name, b.name)) })
	var out strings.Builder
	var last place
	for _, p := range places {
		if p.end <= last.end {
			continue
		}
		if p.start >= last.end {
			out.WriteString(text[last.end:p.start])
		}
		if p.start >= last.end || p.name != last.name {
			out.WriteString("[redacted " + p.name + "]")
		}
		last = p
	}
	return out.String() + text[last.end:]
}
