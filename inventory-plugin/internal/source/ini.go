package source

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// errLikeYAML is in the error for a line that would make sense as YAML.
var errLikeYAML = errors.New("it looks like YAML")

// ParseINI adds what text says to the inventory. Errors name the line, and never quote a value.
func ParseINI(inv *model.Inventory, text string, file model.Origin) error {
	return (&iniParser{inv: inv}).parse(text, file)
}

func (p *iniParser) parse(text string, file model.Origin) error {
	p.group, p.entry, p.undeclared = p.inv.Ungrouped, p.host, map[string]*reference{}
	for number, line := range lines(text) {
		p.at = file.At(number)
		if err := p.line(strings.TrimFunc(line, isSpace)); err != nil {
			return err
		}
	}
	return p.checkDeclared()
}

type iniParser struct {
	inv *model.Inventory
	// viaScript says that Ansible sees the file only through our script, and so has no trouble with a renamed child.
	viaScript bool
	// afterPlugin says that a group which nothing has declared may come from a plugin.
	afterPlugin bool

	at         model.Origin
	group      *model.Group       // the current section's group
	entry      func(string) error // reads a line of the current section
	undeclared map[string]*reference
}

// reference is a use of a group that no section has declared yet.
type reference struct {
	name    string
	at      model.Origin
	parents []link
}

type link struct {
	parent *model.Group
	at     model.Origin
}

func (p *iniParser) line(line string) error {
	if line == "" || line[0] == '#' || line[0] == ';' {
		return nil
	}
	if !utf8.ValidString(line) {
		return p.at.Errorf("the line is not UTF-8; save the file in that encoding")
	}
	if line[0] != '[' {
		return p.entry(line)
	}
	inside, after, closed := strings.Cut(line[1:], "]")
	name, kind, hasKind := strings.Cut(inside, ":")
	switch {
	case closed && isGroupName(name) && isComment(after) && (!hasKind || kind != "" && !strings.Contains(kind, ":")):
		return p.section(p.inv.GroupName(name), kind)
	case strings.HasSuffix(line, "]"), !closed:
		return p.at.Errorf("expected a section such as [web], [web:vars] or [web:children], with no spaces; a host line cannot both start and end with a bracket")
	case strings.HasPrefix(strings.TrimSpace(after), ";"):
		return p.at.Errorf("a comment after a section starts with #, not with ;")
	}
	return p.entry(line)
}

func (p *iniParser) section(name, kind string) error {
	switch kind {
	case "", "hosts":
		p.entry = p.host
	case "children":
		p.entry = p.child
	case "vars":
		p.entry = p.variable
		if p.inv.Group(name) == nil && !p.afterPlugin {
			p.refer(name)
		}
	default:
		return p.at.Errorf("section [%s:%s] has an unknown type; expected hosts, vars or children%s",
			name, kind, model.Hint(kind, []string{"hosts", "vars", "children"}))
	}
	p.group = p.inv.AddGroup(name, p.at)
	if ref := p.undeclared[name]; ref != nil && kind != "vars" {
		for _, link := range ref.parents {
			link.parent.AddChild(p.group, link.at)
		}
		delete(p.undeclared, name)
	}
	return nil
}

func (p *iniParser) refer(name string) *reference {
	if p.undeclared[name] == nil {
		p.undeclared[name] = &reference{name: name, at: p.at}
	}
	return p.undeclared[name]
}

func (p *iniParser) child(line string) error {
	name := strings.FieldsFunc(line, isSpace)[0]
	if !isGroupName(name) || !isComment(line[len(name):]) {
		return p.at.Errorf("expected one group name in [%s:children]", p.group.Name)
	}
	if valid := p.inv.GroupName(name); valid != name && !p.viaScript {
		return p.at.Errorf("under force_valid_group_names, Ansible renames the section [%s] but not this child, and then cannot find it; write %s", name, valid)
	}
	name = p.inv.GroupName(name)
	if p.afterPlugin {
		p.inv.AddGroup(name, p.at)
	}
	if child := p.inv.Group(name); child != nil {
		p.group.AddChild(child, p.at)
		return nil
	}
	ref := p.refer(name)
	ref.parents = append(ref.parents, link{p.group, p.at})
	return nil
}

func (p *iniParser) variable(line string) error {
	name, text, ok := strings.Cut(line, "=")
	if !ok {
		return p.at.Errorf("expected name=value in [%s:vars]", p.group.Name)
	}
	text = strings.TrimFunc(text, isSpace)
	v, err := p.assignment(strings.TrimFunc(name, isSpace), text)
	if err != nil {
		return err
	}
	p.noteSurprise(v, groupSurprise(v, text))
	return p.group.Set(v)
}

func (p *iniParser) host(line string) error {
	words, cut, err := splitWords(line)
	if err != nil {
		return p.at.Errorf("%w", err)
	}
	names, port, err := model.ExpandRanges(words[0].text)
	if err != nil {
		return p.at.Errorf("%w", err)
	}
	if name := words[0].text; name == "---" || strings.HasSuffix(name, ":") {
		return p.at.Errorf("%q is no host name; %w", name, errLikeYAML)
	}
	vars := make([]*model.Var, len(words)-1)
	for i, word := range words[1:] {
		name, text, ok := strings.Cut(word.text, "=")
		if !ok {
			return p.at.Errorf("word %d after host %s is not name=value; quote a value that has spaces, and start a comment with #", i+1, words[0].text)
		}
		vars[i], err = p.assignment(name, text)
		if err != nil {
			return err
		}
		_, written, _ := strings.Cut(word.written, "=")
		p.noteSurprise(vars[i], hostSurprise(vars[i], text, written))
	}
	if cut {
		last, _, _ := strings.Cut(words[len(words)-1].text, "=")
		p.inv.Warn(p.at.Finding(model.IgnoredText, "a # in the middle of %s starts a comment, so the rest of the line is lost; put it in quotes", last))
	}
	return p.inv.AddHosts(p.group, names, port, vars, p.at)
}

func (p *iniParser) assignment(name, text string) (*model.Var, error) {
	parsed, err := value.ParseLiteral(text)
	if err != nil {
		return nil, p.at.Errorf("%s: %w", name, err)
	}
	return &model.Var{Name: name, Value: parsed, Origin: p.at}, nil
}

func (p *iniParser) noteSurprise(v *model.Var, surprise string) {
	if surprise != "" {
		p.inv.Surprises = append(p.inv.Surprises, p.at.Finding(model.SurprisingValue, "%s %s", v.Name, surprise))
	}
}

func (p *iniParser) checkDeclared() error {
	if len(p.undeclared) == 0 {
		return nil
	}
	ref := slices.MinFunc(slices.Collect(maps.Values(p.undeclared)), func(a, b *reference) int { return cmp.Compare(a.at.Line, b.at.Line) })
	return ref.at.Errorf("group %[1]s is never declared; expected a section [%[1]s] or [%[1]s:children]%[2]s",
		ref.name, model.Hint(ref.name, model.GroupNames(p.inv.Groups)))
}

func isGroupName(name string) bool {
	return name != "" && !strings.ContainsAny(name, ":]") && !strings.ContainsFunc(name, isSpace)
}

// isComment reports whether text is blank or a trailing comment.
func isComment(text string) bool {
	text = strings.TrimLeftFunc(text, isSpace)
	return text == "" || text[0] == '#'
}
