package terraform

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

// addresses are the candidates of one machine, best first.
type addresses struct {
	public, private []string
	// floating are addresses that lead to the machine beside its own, and can be moved to another.
	floating []string
	// stale are addresses that the machine's own attributes still show, although it has lost them.
	stale []string
}

// firstUsable returns the first text that can be connected to, or "". Unless the user chose them, loopback and
// link-local addresses do not count.
func firstUsable(candidates []string, chosenByUser bool) string {
	for _, text := range candidates {
		text, _, _ = strings.Cut(text, "/") // a prefix length
		bare := strings.Trim(text, "[]")
		if ip, err := netip.ParseAddr(bare); err == nil && ip.Zone() == "" {
			if chosenByUser || ip.IsGlobalUnicast() {
				return bare
			}
			continue
		}
		_, _, isName := model.SplitAddress(text)
		if isName && text != "dhcp" && text != "auto" && !strings.ContainsAny(text, ":[") {
			return text
		}
	}
	return ""
}

var sharedAddressSpace = netip.MustParsePrefix("100.64.0.0/10")

// isPrivate reports whether text is an address of a range that the internet does not route.
func isPrivate(text string) bool {
	ip, err := netip.ParseAddr(strings.Trim(text, "[]"))
	return err == nil && (ip.IsPrivate() || sharedAddressSpace.Contains(ip))
}

func without(candidates, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(candidates), func(text string) bool { return slices.Contains(unwanted, text) })
}

// links finds the resources that refer to a machine, or that it refers to.
type links struct {
	byType map[string][]*Resource
	// indexes has, for a type and an attribute, the resources by that attribute's value in lower case.
	indexes map[[2]string]map[string][]*Attributes
}

// newLinks spans several states, since addresses are often kept in a project of their own.
func newLinks(states []*State) *links {
	l := &links{byType: map[string][]*Resource{}, indexes: map[[2]string]map[string][]*Attributes{}}
	for _, state := range states {
		for _, r := range state.Resources {
			l.byType[r.Type] = append(l.byType[r.Type], r)
		}
		for _, r := range state.data {
			l.byType["data."+r.Type] = append(l.byType["data."+r.Type], r)
		}
	}
	return l
}

// find returns the resources of a type whose attribute has one of the values, in the order of those. Case
// counts for nothing, since Azure spells one ID in several ways. The type of a data source starts with "data.".
func (l *links) find(resourceType, attribute string, values ...string) (found related) {
	key := [2]string{resourceType, attribute}
	if l.indexes[key] == nil {
		l.indexes[key] = map[string][]*Attributes{}
		for _, r := range l.byType[resourceType] {
			a, err := r.Attributes()
			if err != nil {
				continue // A state that old is refused for its machines.
			}
			for _, text := range a.texts(attribute) {
				l.indexes[key][strings.ToLower(text)] = append(l.indexes[key][strings.ToLower(text)], a)
			}
		}
	}
	for _, text := range values {
		found = append(found, l.indexes[key][strings.ToLower(text)]...)
	}
	return found
}

// related are resources that links found.
type related []*Attributes

func (r related) texts(path string) (all []string) {
	for _, a := range r {
		all = append(all, a.texts(path)...)
	}
	return all
}

func (r related) where(keep func(*Attributes) bool) related {
	return slices.DeleteFunc(r, func(a *Attributes) bool { return !keep(a) })
}
