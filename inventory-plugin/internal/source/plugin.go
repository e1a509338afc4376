package source

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/precedence"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

const ansibleInventory = "ansible-inventory"

// Ansible says how ansible-inventory is run for the sources that need an inventory plugin.
type Ansible struct {
	// Args are the user's flags that a plugin may depend on, such as vault passwords.
	Args []string
}

func needsPlugin(p part) bool { return p.add == nil }

func pluginPaths(parts []part) []string {
	var paths []string
	for _, p := range parts {
		if needsPlugin(p) {
			paths = append(paths, p.path)
		}
	}
	return paths
}

// pluginOf returns the plugin that a YAML source configures, or "".
func pluginOf(root any) (name string, line int) {
	if top, ok := root.(*value.Map); ok {
		for _, e := range top.Entries {
			if e.Key == "plugin" && !value.IsEmpty(e.Value) {
				return value.Str(e.Value), e.Line
			}
		}
	}
	return "", 0
}

// plugin notes a source that only Ansible can read.
func (r *reader) plugin(at model.Origin, what string) error {
	if r.Ansible == nil || r.openConfig != "" {
		return at.Errorf("only Ansible reads %s; give this file to Ansible with an -i of its own", what)
	}
	if _, err := exec.LookPath(ansibleInventory); err != nil {
		return at.Errorf("only Ansible reads %s, and %s is not installed", what, ansibleInventory)
	}
	r.found(part{path: at.File})
	return nil
}

// addPlugins returns the inventory that Ansible makes of all the parts. A plugin may build on any source
// before it, so Ansible gets them all; ours, which lacks the plugins, supplies the files and lines.
func (r *reader) addPlugins(ctx context.Context, ours *model.Inventory, dirs []string) (*model.Inventory, error) {
	if r.usesVarsFolders != "" && slices.ContainsFunc(dirs, hasVarsFolders) {
		err := fmt.Errorf("%s: with use_vars_plugins, %s cannot tell what the plugin sets from what group_vars and host_vars set; ask it directly",
			r.usesVarsFolders, ansibleInventory)
		if err := r.skip(err); err != nil {
			return nil, err
		}
		r.parts = slices.DeleteFunc(r.parts, func(p part) bool { return p.path == r.usesVarsFolders })
	}
	theirs, err := r.askAnsible(ctx, r.parts)
	if err != nil {
		theirs, err = r.skipFailingPlugins(ctx, err)
	}
	if err != nil || theirs == nil {
		return ours, err
	}
	return combine(ours, theirs, model.Origin{File: strings.Join(pluginPaths(r.parts), ", ")}, model.Combiner{Merge: r.Settings.MergeHashes})
}

func hasVarsFolders(dir string) bool { return len(precedence.VarsDirsIn(dir)) > 0 }

// skipFailingPlugins tries the plugins one after another, since failure does not say which is at fault.
func (r *reader) skipFailingPlugins(ctx context.Context, failure error) (last *listing, _ error) {
	plugins := pluginPaths(r.parts)
	for i, path := range plugins {
		theirs, err := (*listing)(nil), failure
		if len(plugins) > 1 {
			later := func(p part) bool { return slices.Contains(plugins[i+1:], p.path) }
			theirs, err = r.askAnsible(ctx, slices.DeleteFunc(slices.Clone(r.parts), later))
		}
		if err == nil {
			last = theirs
			continue
		}
		if err := r.skip(fmt.Errorf("%s: %w", path, err)); err != nil {
			return nil, err
		}
		r.parts = slices.DeleteFunc(r.parts, func(p part) bool { return p.path == path })
	}
	return last, nil
}

// askAnsible returns what the parts themselves say, without group_vars and host_vars, or nil if none needs a plugin.
func (r *reader) askAnsible(ctx context.Context, parts []part) (*listing, error) {
	if !slices.ContainsFunc(parts, needsPlugin) {
		return nil, nil
	}
	scratch, err := os.MkdirTemp("", "ensure-inventory")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	args := append([]string{ansibleInventory, "--list", "--export"}, r.Ansible.Args...)
	var scripts []string
	for i, p := range parts {
		path := p.path
		switch {
		case p.config != "" && i > 0 && parts[i-1].config == p.config:
			continue
		case p.config != "" || p.state != nil:
			path, err = r.linkFor(p, filepath.Join(scratch, strconv.Itoa(i)))
			if err != nil {
				return nil, err
			}
		case p.script != "":
			scripts = append(scripts, p.script)
		}
		args = append(args, "--inventory="+path)
	}
	printed, err := r.printedObject(ctx, document.Program{Args: args, Env: []string{
		"ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=1", "ANSIBLE_VARS_ENABLED=", "ANSIBLE_VERBOSITY=0", "ANSIBLE_NOCOLOR=1", "ENSURE_INVENTORY=",
		markRunning(scripts...),
	}})
	if err != nil {
		return nil, err
	}
	return parseListing(printed, false)
}

// linkFor sets this program up in dir as the script that serves Ansible a part which it cannot read itself.
func (r *reader) linkFor(p part, dir string) (string, error) {
	self, errSelf := os.Executable()
	path, errPath := filepath.Abs(cmp.Or(p.config, p.path))
	var source any = path
	if p.config == "" && r.Workspace != "" {
		source = map[string]string{"terraform": path, "workspace": r.Workspace}
	}
	config, errConfig := json.Marshal(map[string]any{"sources": []any{source}})
	link := filepath.Join(dir, "ensure-inventory")
	return link, errors.Join(errSelf, errPath, errConfig,
		os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, ConfigName), config, 0o600), os.Symlink(self, link))
}

// combine returns Ansible's inventory, with our origins for all that we read too. The rest comes from plugins.
func combine(ours *model.Inventory, theirs *listing, plugins model.Origin, combiner model.Combiner) (*model.Inventory, error) {
	inv := model.New()
	inv.Notes = ours.Notes
	for _, group := range ours.Groups {
		inv.AddGroup(group.Name, group.Origin)
	}
	for _, host := range ours.Hosts {
		twin, err := inv.AddHost(host.Name, "", host.Origin)
		if err != nil {
			return nil, err
		}
		twin.Vars = host.Vars
	}
	if err := theirs.addGroups(inv, plugins); err != nil {
		return nil, err
	}
	for _, host := range ours.All.Hosts {
		inv.All.AddHost(inv.Host(host.Name))
	}
	for _, group := range ours.Groups {
		twin := inv.Group(group.Name)
		twin.Vars = withChanges(group.Vars, twin.Vars, combiner)
		if twin.Priority == group.Priority {
			twin.PriorityOrigin = group.PriorityOrigin
		}
	}
	for _, host := range inv.Hosts {
		if vars := theirs.hostVars[host.Name]; vars != nil {
			host.Vars = withChanges(host.Vars, model.VarsOf(vars, plugins), combiner)
		}
	}
	return inv, nil
}

// withChanges returns our assignments, followed by those of Ansible's outcome that ours do not lead to.
func withChanges(ours, outcome []*model.Var, combiner model.Combiner) []*model.Var {
	known, all := combiner.Set(ours), slices.Clip(ours)
	for _, v := range outcome {
		same := known.Get(v.Name)
		if same == nil || !bytes.Equal(value.JSON{}.Append(nil, same.Value, 0), value.JSON{}.Append(nil, v.Value, 0)) {
			all = append(all, v)
		}
	}
	return all
}
