package inspect

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/precedence"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/source"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// Lint returns the findings in order of file and line. The resolver has loaded every host and group; complete
// says that it could open all their files.
func Lint(inv *source.Loaded, resolver *precedence.Resolver, complete bool) ([]model.Finding, error) {
	l := &linter{inv: inv, resolver: resolver, findings: slices.Concat([]model.Finding{}, inv.Warnings, inv.Surprises)}
	l.emptyGroups()
	l.similarGroups()
	l.priorities(complete)
	l.assignments()
	if err := l.varsDirs(); err != nil {
		return nil, err
	}
	slices.SortFunc(l.findings, func(a, b model.Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), strings.Compare(a.String(), b.String()))
	})
	return slices.Compact(l.findings), nil
}

type linter struct {
	inv      *source.Loaded
	resolver *precedence.Resolver
	findings []model.Finding
}

func (l *linter) add(at model.Origin, rule model.Rule, format string, args ...any) {
	l.findings = append(l.findings, at.Finding(rule, format, args...))
}

// assignments checks what each host and group is given in the sources, and in each vars folder.
func (l *linter) assignments() {
	seen := map[*model.Var]bool{} // the hosts of a range share their assignments
	check := func(owner string, vars []*model.Var, isHost bool) {
		last := map[string]*model.Var{}
		for _, v := range vars {
			if earlier := last[v.Name]; earlier != nil && l.hides(v, earlier) {
				l.add(earlier.Origin, model.HiddenVars, "%s of %s never counts: it is set again at %s", v.Name, owner, v.Origin)
			}
			last[v.Name] = v
			if !seen[v] {
				seen[v] = true
				l.assignment(v, isHost)
			}
		}
	}
	for _, group := range l.inv.Groups {
		check(group.Name, group.Vars, false)
		for _, place := range l.resolver.Places() {
			check(group.Name, place.OfGroup(group), false)
		}
	}
	for _, host := range l.inv.Hosts {
		check(host.Name, host.Vars, true)
		for _, place := range l.resolver.Places() {
			check(host.Name, place.OfHost(host), true)
		}
	}
}

// hides reports whether a later assignment to the same host or group discards a different value.
// A declaration in Terraform is meant to override what a machine has.
func (l *linter) hides(later, earlier *model.Var) bool {
	_, isMapping := later.Value.(*value.Map)
	return earlier.Origin.Resource == "" && !value.Equal(later.Value, earlier.Value) && (!isMapping || !l.resolver.Merge)
}

func (l *linter) assignment(v *model.Var, isHost bool) {
	if isHost && v.Name == model.PriorityVar {
		l.add(v.Origin, model.IneffectivePriority, "%s has no effect on a host; set it on a group, in the source", v.Name)
	}
	if v.Origin.Encrypted {
		return
	}
	for _, place := range model.FindSecrets(v) {
		l.add(v.Origin.At(place.Line), model.PlainSecret, "%s looks like a secret in plain text; keep it in a vault", place.Path)
	}
}

func (l *linter) varsDirs() error {
	groups := model.GroupNames(l.inv.Groups)
	hosts := append(model.HostNames(l.inv.Hosts), "localhost", "127.0.0.1", "::1")
	counted := func(dir string) bool {
		return slices.ContainsFunc(l.resolver.Places(), func(p *precedence.Place) bool { return document.SameFile(filepath.Dir(p.GroupVars.Path), dir) })
	}
	for _, dir := range l.inv.Indirect {
		for _, path := range precedence.VarsDirsIn(dir) {
			if !counted(dir) {
				l.add(model.Origin{File: path}, model.UnusedVars, "never read: Ansible looks beside the script, not beside the sources that its config lists")
			}
		}
	}
	for _, place := range l.resolver.Places() {
		ofGroups, err := place.GroupVars.Audit("group", groups)
		if err != nil {
			return err
		}
		ofHosts, err := place.HostVars.Audit("host", hosts)
		if err != nil {
			return err
		}
		l.findings = slices.Concat(l.findings, ofGroups, ofHosts)
	}
	return nil
}
