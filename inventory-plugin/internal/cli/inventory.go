package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/precedence"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/source"
)

// inventory is what a command works on.
type inventory struct {
	*source.Loaded
	vars     *precedence.Resolver
	settings source.Settings
}

func (inv *inventory) combiner() model.Combiner {
	return model.Combiner{Merge: inv.settings.MergeHashes}
}

// load reads the vars files of the hosts and groups, and prints every warning so far.
func (inv *inventory) load(cmd *cobra.Command, hosts []*model.Host, groups ...*model.Group) error {
	err := inv.vars.Load(hosts, groups...)
	inv.printWarnings(cmd)
	return err
}

func (inv *inventory) printWarnings(cmd *cobra.Command) {
	const most = 20
	for _, finding := range inv.Warnings[:min(most, len(inv.Warnings))] {
		warn(cmd, "%s", finding)
	}
	if len(inv.Warnings) > most {
		warn(cmd, "%d more; `ensure-inventory lint` lists them all", len(inv.Warnings)-most)
	}
}

// limit returns the hosts that a pattern of --limit leaves.
func (inv *inventory) limit(cmd *cobra.Command, limit string) ([]*model.Host, error) {
	terms, err := model.SplitLimit(limit)
	if err != nil {
		return nil, err
	}
	selection, err := model.Select(inv.Inventory, terms)
	for _, term := range selection.Unmatched {
		warn(cmd, "the pattern %s matches no host or group%s", term, inv.hint(term))
	}
	return slices.DeleteFunc(selection.Hosts, func(h *model.Host) bool { return len(h.Groups) == 0 }), err
}

// oneHost returns the host that a name or pattern stands for.
func (inv *inventory) oneHost(name string) (*model.Host, error) {
	if host := inv.Host(name); host != nil {
		return host, nil
	}
	terms := model.SplitPattern(name)
	if len(terms) == 0 {
		return nil, errors.New("the name of the host is empty")
	}
	selection, err := model.Select(inv.Inventory, terms)
	switch hosts := selection.Hosts; {
	case err != nil:
		return nil, err
	case len(hosts) == 0:
		return nil, fmt.Errorf("there is no host %s%s", name, model.Hint(name, model.HostNames(inv.Hosts)))
	case len(hosts) > 1:
		return nil, fmt.Errorf("%s stands for %d hosts, such as %s; expected one", name, len(hosts), strings.Join(model.HostNames(hosts[:2]), " and "))
	}
	return selection.Hosts[0], nil
}

func (inv *inventory) hint(name string) string {
	return model.Hint(name, append(model.GroupNames(inv.Groups), model.HostNames(inv.Hosts)...))
}

// limitExactly is limit for hosts that will be worked on, where a misspelt name must neither drop a host nor let one in.
func (inv *inventory) limitExactly(limit string) ([]*model.Host, error) {
	terms, err := model.SplitLimit(limit)
	if err != nil {
		return nil, err
	}
	if limit != "" && len(terms) == 0 {
		return nil, fmt.Errorf("--limit %q names no host", limit)
	}
	selection, err := model.Select(inv.Inventory, terms)
	implicit := slices.IndexFunc(selection.Hosts, func(h *model.Host) bool { return len(h.Groups) == 0 })
	switch {
	case err != nil:
		return nil, err
	case len(inv.Hosts) == 0:
		return nil, errors.New("the inventory has no host")
	case len(selection.Unmatched) > 0:
		return nil, fmt.Errorf("--limit: the pattern %s matches no host or group%s", selection.Unmatched[0], inv.hint(selection.Unmatched[0]))
	case implicit >= 0:
		return nil, fmt.Errorf("--limit: the inventory has no host %s", selection.Hosts[implicit].Name)
	case len(selection.Hosts) == 0:
		return nil, fmt.Errorf("--limit %s leaves no host", limit)
	}
	return selection.Hosts, nil
}
