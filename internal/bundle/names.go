package bundle

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// names gives the members of one copy names that stay in its folder, hold no secret, and differ as the originals do.
type names struct {
	rename func(string) string
	given  map[string]string // by the confined original
	taken  map[string]int    // how many wanted each name
	links  map[string]bool
}

func newNames(rename func(string) string) *names {
	return &names{rename: rename, given: map[string]string{".": "."}, taken: map[string]int{}, links: map[string]bool{}}
}

// assign renames a member, or says why it is left out.
func (n *names) assign(m member) (renamed member, leftOut string) {
	renamed = m
	renamed.owner.user, renamed.owner.group = n.rename(m.owner.user), n.rename(m.owner.group)
	name := n.of(m.name)
	switch {
	case m.hardLink:
		if renamed.target = n.spelling(m.target); n.links[n.of(m.target)] {
			return m, "left out: it is a second name for a link"
		}
	case m.mode&fs.ModeSymlink != 0:
		target := path.Join(path.Dir(confine(m.name)), m.target)
		if escapes(target) || escapes(strings.TrimPrefix(leadingSteps.ReplaceAllString(m.target, ""), "./")) || n.isUnderLink(name) {
			return m, "left out: the link may lead out of the copy"
		}
		n.links[name] = true
		if name != confine(m.name) || n.of(target) != target || n.rename(m.target) != m.target {
			renamed.target, _ = filepath.Rel(path.Dir(name), n.of(target))
		}
	case m.mode.IsDir(), m.mode.IsRegular():
		renamed.target = ""
	default:
		return m, "left out: it is a pipe, a socket or a device"
	}
	renamed.name = n.spelling(m.name)
	return renamed, ""
}

// A link may go up only at its start: after another link, a ".." is not where it seems to be.
var leadingSteps = regexp.MustCompile(`^(?:\.\.?(?:/|$))+`)

func (n *names) isUnderLink(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if n.links[dir] {
			return true
		}
	}
	return false
}

// spelling is of, but keeps how the name was written, such as "./logs/".
func (n *names) spelling(original string) string {
	name := n.of(original)
	switch {
	case escapes(original):
	case name == confine(original) && n.rename(original) == original:
		return original
	case strings.HasPrefix(original, "./"):
		return "./" + name
	}
	return name
}

func (n *names) of(original string) string {
	original = confine(original)
	if name, ok := n.given[original]; ok {
		return name
	}
	name := n.rename(original)
	// Else a secret has a slash in it, and its label stands for several steps.
	if strings.Count(name, "/") == strings.Count(original, "/") {
		name = n.rename(path.Join(n.of(path.Dir(original)), n.rename(path.Base(name))))
	}
	for wanted := name; n.taken[name] > 0; {
		n.taken[wanted]++
		dir, base := path.Split(wanted)
		stem := strings.LastIndexByte(base, ']') + 1
		if dot := strings.IndexByte(base[stem:], '.'); dot >= 0 {
			stem += dot
		} else {
			stem = len(base)
		}
		name = fmt.Sprintf("%s%s~%d%s", dir, base[:stem], n.taken[wanted], base[stem:])
	}
	n.given[original], n.taken[name] = name, 1
	return name
}

// Windows' separator and drives count too, since a copy may be unpacked there.
var outward = regexp.MustCompile(`^[/\\]|^[A-Za-z]:|(?:^|[/\\])\.\.(?:[/\\]|$)`)

func escapes(name string) bool { return outward.MatchString(name) }

// confine drops the steps of a name that would leave its folder.
func confine(name string) string {
	for name = path.Clean(name); escapes(name); name = path.Clean(name) {
		if len(name) > 1 && name[1] == ':' {
			name = name[2:]
		}
		steps := strings.FieldsFunc(name, func(c rune) bool { return c == '/' || c == '\\' })
		name = strings.Join(slices.DeleteFunc(steps, func(step string) bool { return step == ".." }), "/")
	}
	return name
}
