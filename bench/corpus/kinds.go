package corpus

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Kind is the lines of one kind of log, without their final line breaks.
type Kind struct {
	Name  string
	Lines []string
}

// ReadKinds returns a kind for each subfolder that has *.log files, and one for such files in the folder itself.
func ReadKinds(folder string) (kinds []Kind, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	own := Kind{Name: filepath.Base(folder)}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if entry.IsDir() {
			inner, err := ReadKinds(path)
			if err != nil && !errors.Is(err, errNoLogs) {
				return nil, err
			}
			kinds = append(kinds, inner...)
		} else if filepath.Ext(path) == ".log" {
			content, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			own.Lines = appendLines(own.Lines, string(content))
		}
	}
	if len(own.Lines) > 0 {
		kinds = append(kinds, own)
	}
	if len(kinds) == 0 {
		return nil, &os.PathError{Op: "read", Path: folder, Err: errNoLogs}
	}
	return kinds, nil
}

var errNoLogs = errors.New("no *.log file with lines")

// appendLines splits as Fluent Bit's tail does: a carriage return within a line stays.
func appendLines(lines []string, content string) []string {
	for line := range strings.Lines(content) {
		if line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Trait is something in a log that costs a scanner time.
type Trait struct {
	Name    string
	pattern *regexp.Regexp
}

// Traits are what the generated kinds have as much of as real ones.
var Traits = []Trait{
	{"Lines", regexp.MustCompile(`\n`)},
	{"Colour codes", regexp.MustCompile(`\x1b\[`)},
	{"Backslashes", regexp.MustCompile(`\\`)},
	{"Percent escapes", regexp.MustCompile(`%[[:xdigit:]]{2}`)},
	{"Runs of 20 or more of base64's characters", regexp.MustCompile(`[\w+/-]{20,}`)},
	{"Keywords", regexp.MustCompile(`(?i)access|api|auth|cookie|cred|key|pass|pwd|secret|session|token`)},
	{"URLs", regexp.MustCompile(`://`)},
}

// PerKilobyte counts a trait in 1,000 bytes of a kind.
func (t Trait) PerKilobyte(k Kind) float64 {
	text := Join(k.Lines, true).Buffer
	return float64(len(t.pattern.FindAllIndex(text, -1))) * 1000 / float64(len(text))
}
