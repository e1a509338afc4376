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
