package registry

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	dotenvEscapes  = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\$`, `$`, `\n`, "\n", `\r`, "\r", `\t`, "\t")
	nodeEscapes    = strings.NewReplacer(`\n`, "\n", `\r`, "\r")
	quoteEscapes   = strings.NewReplacer(`\\`, `\`, `\'`, `'`)
	trailingRemark = regexp.MustCompile(`[ \t]#`)
	shellName      = regexp.MustCompile(`^[ \t;]+(?:export[ \t]+)?([A-Za-z_]\w*)=`)
	systemdEscape  = regexp.MustCompile(`\\(.)`)
)

// valueReadings returns each value that a common tool makes of the text after
// NAME=, the most usual first. None expands a variable. They may repeat.
func valueReadings(written string) []string {
	value := strings.TrimSpace(written)
	switch {
	case value == "":
		return nil
	case isQuote(value[0]):
		return quotedReadings(value)
	case strings.HasPrefix(value, "$'") && unescapedQuote(value[1:]) > 0: // as Bash prints a value
		return append(unquotedReadings(value), dotenvEscapes.Replace(value[2:1+unescapedQuote(value[1:])]))
	case value[0] == '#' && written[0] != '#' && (strings.ContainsAny(value, " \t") || value == "#"):
		return nil // NAME= # a remark
	}
	return unquotedReadings(value)
}

func quotedReadings(value string) []string {
	closing := unescapedQuote(value)
	if closing < 0 || !isTrailer(value[closing+1:]) {
		closing = lastQuote(value)
	}
	word, _ := shellWord(value)
	if closing < 0 {
		return []string{value, word}
	}
	inner := value[1:closing]
	readings := []string{inner, word}
	switch value[0] {
	case '"':
		readings = []string{dotenvEscapes.Replace(inner), inner, nodeEscapes.Replace(inner), word, composeValue(inner)}
	case '\'':
		readings = append(readings, quoteEscapes.Replace(inner))
	case '`':
		readings = readings[:1]
	}
	if strings.HasPrefix(value[closing+1:], "#") { // Docker: "ab"#cd is all value
		readings = append(readings, value)
	}
	return readings
}

func unquotedReadings(value string) []string {
	bare := value
	if remark := trailingRemark.FindStringIndex(value); remark != nil {
		bare = strings.TrimSpace(value[:remark[0]])
	}
	// Docker, kubectl and systemd know no remark after a value.
	readings := []string{bare, value, composeValue(bare)}
	if word, rest := shellWord(bare); rest == "" || rest == ";" {
		readings = append(readings, word)
	}
	if word, _ := shellWord(value); len(word) > 0 && strings.HasSuffix(bare, `\`) { // the space before # is escaped
		readings = append(readings, word)
	}
	if strings.Contains(value, `\`) {
		readings = append(readings, systemdEscape.ReplaceAllString(value, "$1"))
	}
	// Node ends a value at any #.
	if head, _, _ := strings.Cut(bare, "#"); !couldBeOrdinary(head) {
		readings = append(readings, head)
	}
	return readings
}

// couldBeOrdinary is true of a piece that is short or plain, and so would match ordinary text.
func couldBeOrdinary(piece string) bool {
	return len(piece) < 8 || !strings.ContainsFunc(piece, isNoLetter)
}

func isNoLetter(c rune) bool { return !unicode.IsLetter(c) }

func composeValue(value string) string { return strings.ReplaceAll(value, "$$", "$") }

// moreExports reads "export A=1 B=2" as a shell does.
func moreExports(name, written string, line int) []parsed {
	word, rest := shellWord(written)
	entries := []parsed{{name: name, value: word, line: line, otherWay: true}}
	for next := shellName.FindStringSubmatch(rest); next != nil; next = shellName.FindStringSubmatch(rest) {
		word, rest = shellWord(rest[len(next[0]):])
		entries = append(entries, parsed{name: next[1], value: word, line: line})
	}
	if len(entries) == 1 {
		return nil
	}
	return entries
}

// shellWord reads one word as a POSIX shell does, without expansions.
// It returns no word if a quote is left open.
func shellWord(text string) (word, rest string) {
	var b strings.Builder
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote == 0 && strings.IndexByte(" \t\n;", c) >= 0:
			return b.String(), text[i:]
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		case c == '\\' && i+1 < len(text) && (quote == 0 || quote == '"' && strings.IndexByte("\"\\$`\n", text[i+1]) >= 0):
			if i++; text[i] != '\n' {
				b.WriteByte(text[i])
			}
		default:
			b.WriteByte(c)
		}
	}
	if quote != 0 {
		return "", ""
	}
	return b.String(), ""
}
