package gitleaks

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// MaxRules is the most rules that all files together may hold.
const MaxRules = 10_000

var validID = regexp.MustCompile(`^[A-Za-z0-9_.][A-Za-z0-9_.-]{0,199}$`)

// loader merges files in order: a later one extends those before it.
type loader struct {
	rules []*ruleConfig
	byID  map[string]*ruleConfig
	files []string
	notes []string
}

// Load returns the rules that can match a log, and notes on the parts of the files that cannot.
func Load(files []File) (rules []*Rule, notes []string, err error) {
	l := loader{byID: map[string]*ruleConfig{}}
	for _, file := range files {
		if err := l.add(file); err != nil {
			return nil, nil, fmt.Errorf("rules file %s: %w", file.Name, err)
		}
		l.files = append(l.files, filepath.Base(file.Name))
	}
	if rules, err = l.compile(); err != nil {
		return nil, nil, err
	}
	return rules, l.notes, nil
}

func (l *loader) note(file, text string) { l.notes = append(l.notes, "rules file "+file+": "+text) }

func (l *loader) add(file File) error {
	c, unknown, err := parse(file)
	if err != nil {
		return err
	}
	extends := c.Extend.UseDefault || c.Extend.Path != ""
	switch {
	case len(c.Rules) == 0 && !extends:
		return errors.New("it holds no [[rules]]")
	case len(l.rules)+len(c.Rules) > MaxRules:
		return fmt.Errorf("more than the limit of %d rules", MaxRules)
	case c.Extend.URL != "":
		return errors.New("[extend] url is not fetched; save that file and list it in rules_file before this one")
	case c.Extend.Path != "" && !slices.Contains(l.files, filepath.Base(c.Extend.Path)):
		return fmt.Errorf("[extend] path is not followed; list %q in rules_file before this one", c.Extend.Path)
	case c.Extend.UseDefault && len(l.files) == 0:
		l.note(file.Name, "[extend] useDefault loads nothing: the credentials pack stands in, unless gitleaks's own file is listed before this one")
	}
	if len(unknown) > 0 {
		l.note(file.Name, "unknown keys are ignored, on line "+strings.Join(unknown, ", "))
	}
	for _, id := range c.Extend.DisabledRules {
		if l.byID[id] == nil {
			l.note(file.Name, fmt.Sprintf("disabledRules names %q, which no earlier file has; the rules option turns off a built-in rule", id))
		}
		delete(l.byID, id)
	}
	l.rules = slices.DeleteFunc(l.rules, func(r *ruleConfig) bool { return l.byID[r.ID] == nil })

	own, err := l.addRules(file.Name, &c)
	if err != nil {
		return err
	}
	if extends {
		own = l.rules
	}
	return l.addAllowlists(file.Name, &c, own)
}

func (l *loader) addRules(file string, c *config) (own []*ruleConfig, err error) {
	seen := map[string]bool{}
	for i := range c.Rules {
		rule := &c.Rules[i]
		rule.file, rule.Allowlists = file, withSingle(rule.Allowlists, rule.Allowlist)
		base := l.byID[rule.ID]
		switch {
		case rule.ID == "":
			return nil, fmt.Errorf("rule number %d has no id", i+1)
		case !validID.MatchString(rule.ID):
			return nil, fmt.Errorf("rule %q: an id appears in labels, so it has up to 200 of A-Z a-z 0-9 _ . - and does not start with -", rule.ID)
		case slices.Contains([]string{"none", "credentials", "identity", "files", "too-costly"}, rule.ID):
			return nil, fmt.Errorf("rule %s: that id is reserved", rule.ID)
		case seen[rule.ID]:
			return nil, fmt.Errorf("rule %s: the id is used twice", rule.ID)
		case base != nil:
			base.extendWith(rule)
			own = append(own, base)
		case rule.Regex == "" && rule.Path == "" && c.Extend.UseDefault:
			l.note(file, fmt.Sprintf("rule %s is skipped: it amends one of gitleaks's own, which is not loaded", rule.ID))
		case rule.Regex == "" && rule.Path == "":
			return nil, fmt.Errorf("rule %s: it has no regex", rule.ID)
		default:
			l.byID[rule.ID], l.rules, own = rule, append(l.rules, rule), append(own, rule)
		}
		if seen[rule.ID] = true; slices.ContainsFunc(rule.Allowlists, allowlistConfig.namesFiles) {
			l.note(file, fmt.Sprintf("rule %s: its allowlist's paths and commits never match a log", rule.ID))
		}
	}
	return own, nil
}

func (r *ruleConfig) extendWith(later *ruleConfig) {
	r.file, r.Regex, r.Path = later.file, cmp.Or(later.Regex, r.Regex), cmp.Or(later.Path, r.Path)
	r.SecretGroup, r.Entropy = cmp.Or(later.SecretGroup, r.SecretGroup), cmp.Or(later.Entropy, r.Entropy)
	r.Keywords = append(r.Keywords, later.Keywords...)
	r.Allowlists = append(r.Allowlists, later.Allowlists...)
	r.Required = append(r.Required, later.Required...)
}

// addAllowlists hands a file's global allowlists to the rules that they cover.
func (l *loader) addAllowlists(file string, c *config, covered []*ruleConfig) error {
	for _, list := range withSingle(c.Allowlists, c.Allowlist) {
		if _, err := list.compile(new(compiler)); err != nil {
			return err
		}
		for _, id := range list.TargetRules {
			if rule := l.byID[id]; rule != nil {
				rule.Allowlists = append(rule.Allowlists, list)
			} else if !c.Extend.UseDefault {
				return fmt.Errorf("an allowlist's targetRules names %q, which is no rule", id)
			}
		}
		if len(list.TargetRules) == 0 {
			for _, rule := range covered {
				rule.Allowlists = append(rule.Allowlists, list)
			}
		}
		if list.namesFiles() {
			l.note(file, "an allowlist's paths and commits never match a log")
		}
	}
	return nil
}

func (l *loader) compile() (rules []*Rule, err error) {
	all, shared := map[string]*Rule{}, new(compiler)
	for _, c := range l.rules {
		if all[c.ID], err = c.compile(shared); err != nil {
			return nil, fmt.Errorf("rules file %s: rule %s: %w", c.file, c.ID, err)
		}
	}
	for _, c := range l.rules {
		rule, needsPath := all[c.ID], c.Path != ""
		for _, required := range c.Required {
			if all[required.ID] == nil {
				return nil, fmt.Errorf("rules file %s: rule %s: it requires %q, which is no rule", c.file, c.ID, required.ID)
			}
			needsPath = needsPath || l.byID[required.ID].Path != ""
			rule.required = append(rule.required, requirement{all[required.ID], required.WithinLines, required.WithinColumns})
		}
		if needsPath {
			l.note(c.file, fmt.Sprintf("rule %s is skipped: it applies to a path, and a log has none", c.ID))
			continue
		}
		if !c.SkipReport {
			rules = append(rules, rule)
		}
	}
	return rules, nil
}
