package inspect

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

func (l *linter) emptyGroups() {
	filled := model.GroupsHolding(l.inv.Hosts)
	hint := model.Hinter(model.GroupNames(filled))
	isFilled := make([]bool, len(l.inv.Groups))
	for _, group := range filled {
		isFilled[group.Index] = true
	}
	for _, group := range l.inv.Groups {
		if !isFilled[group.Index] && group != l.inv.All && group != l.inv.Ungrouped {
			l.add(group.Origin, model.EmptyGroup, "group %s has no hosts%s", group.Name, hint(group.Name))
		}
	}
}

// similarGroups finds two groups with hosts whose names differ by a typing mistake. A parent and its child
// are taken for an alias.
func (l *linter) similarGroups() {
	plain := strings.NewReplacer("-", "_", ".", "_")
	byName := map[string]*model.Group{}
	report := func(a, b *model.Group) {
		if a == nil || a == b || slices.Contains(a.Parents, b) || slices.Contains(b.Parents, a) {
			return
		}
		if a.Index > b.Index {
			a, b = b, a
		}
		l.add(b.Origin, model.SimilarGroup, "group %s is spelt nearly like %s", b.Name, a.Name)
	}
	groups := model.GroupsHolding(l.inv.Hosts)
	for _, group := range groups {
		name := plain.Replace(strings.ToLower(group.Name))
		report(byName[name], group)
		byName[name] = group
	}
	for _, group := range groups {
		for _, misspelt := range misspellings(plain.Replace(strings.ToLower(group.Name))) {
			report(byName[misspelt], group)
		}
	}
}

// misspellings returns the name with one letter or underscore left out, or two letters swapped. Digits, and a last
// letter other than s, tell groups apart on purpose.
func misspellings(name string) []string {
	const shortest = 4
	runes := []rune(name)
	var found []string
	for i, r := range runes {
		last := i == len(runes)-1
		if len(runes) < shortest || unicode.IsDigit(r) || last && r != 's' {
			continue
		}
		found = append(found, string(runes[:i])+string(runes[i+1:]))
		if !last && unicode.IsLetter(r) && unicode.IsLetter(runes[i+1]) {
			found = append(found, string(runes[:i])+string(runes[i+1])+string(r)+string(runes[i+2:]))
		}
	}
	return found
}

// priorities finds those that decide nothing. Unless every vars file could be read, any other group is assumed to matter.
func (l *linter) priorities(complete bool) {
	for _, group := range l.inv.Groups {
		if group.Priority == model.DefaultPriority {
			continue
		}
		decides := slices.ContainsFunc(model.GroupsHolding(group.Members()), func(other *model.Group) bool {
			return other != group && other.Depth == group.Depth && (!complete || l.setSameVariable(group, other))
		})
		if !decides {
			l.add(group.PriorityOrigin, model.IneffectivePriority,
				"the priority of %s decides nothing: it counts only against a group of the same depth that sets the same variable, in the same layer, for the same host", group.Name)
		}
	}
}

func (l *linter) setSameVariable(a, b *model.Group) bool {
	overlap := func(ours, theirs []*model.Var) bool {
		set := l.resolver.Set(theirs)
		return slices.ContainsFunc(ours, func(v *model.Var) bool { return set.Get(v.Name) != nil })
	}
	for _, place := range l.resolver.Places() {
		if overlap(place.OfGroup(a), place.OfGroup(b)) {
			return true
		}
	}
	return overlap(a.Vars, b.Vars)
}
