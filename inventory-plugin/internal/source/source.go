// Package source finds out what each source is, reads it, and builds one inventory of them all.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/terraform"
)

// DefaultTimeout is how long a program may take to print a source, unless told otherwise.
const DefaultTimeout = time.Minute

// Options say how sources are read.
type Options struct {
	Settings Settings
	Keyring  *document.Keyring
	// Workspace is for the Terraform projects whose config names none.
	Workspace string
	// Timeout limits each program that is run. Zero is DefaultTimeout.
	Timeout time.Duration
	// Lint also collects surprising values.
	Lint bool
	// NoScripts refuses to run a source.
	NoScripts bool
	// Ansible, if set, reads the sources that need an inventory plugin. Otherwise they are refused.
	Ansible *Ansible
	// Unreadable, if set, is given the error of each source that cannot be read. If it returns nil, nothing of
	// that source counts.
	Unreadable func(error) error
}

// Loaded is a finished inventory.
type Loaded struct {
	*model.Inventory
	// Dirs are the folders in which Ansible would look for group_vars and host_vars, in order.
	Dirs []string
	// Indirect are the folders of the sources that a config lists. Ansible does not look in those.
	Indirect []string
	// Plugins are the sources that ansible-inventory read for us.
	Plugins []string
	// Documents reads more files with the same passwords, and adds to the same notes.
	Documents *document.Loader
}

// part is a file, a list of hosts or a state that has been read, and can be added to an inventory.
type part struct {
	path string
	// add is nil for a source that needs an inventory plugin.
	add func(*builder) error
	// config is the outermost config that lists the part, or "".
	config string
	// script is the absolute path of a script.
	script string
	// state is set for Terraform state.
	state *terraform.State
}

// builder is an inventory to which parts are being added.
type builder struct {
	inv    *model.Inventory
	states *terraform.Importer
	// afterPlugin says that groups may exist of which only Ansible knows yet.
	afterPlugin bool
}

// Load reads the sources in order.
func Load(ctx context.Context, paths []string, options Options) (*Loaded, error) {
	notes := &model.Notes{}
	r := &reader{Options: options, documents: &document.Loader{Keyring: options.Keyring, Notes: notes, Lint: options.Lint}}
	loaded := &Loaded{Documents: r.documents}
	for _, path := range paths {
		if err := r.source(ctx, path); err != nil {
			return nil, err
		}
		loaded.Dirs = append(loaded.Dirs, folderOf(path)...)
	}
	r.warnOfUnread()
	inv, err := r.build()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(r.parts, needsPlugin) {
		inv, err = r.addPlugins(ctx, inv, loaded.Dirs)
		if err != nil {
			return nil, err
		}
	}
	if r.skipped && len(r.parts) == 0 {
		return nil, errors.New("none of the sources can be read")
	}
	inv.Warnings, inv.Surprises = append(notes.Warnings, inv.Warnings...), append(notes.Surprises, inv.Surprises...)
	r.documents.Notes = &inv.Notes
	loaded.Inventory, loaded.Indirect, loaded.Plugins = inv, r.indirect, pluginPaths(r.parts)
	return loaded, inv.Finish()
}

// build adds the parts to a new inventory. It starts again after one that is skipped, so that half a file never counts.
func (r *reader) build() (*model.Inventory, error) {
	inv := model.New()
	inv.ValidGroupNames = r.Settings.ValidGroupNames
	var states []*terraform.State
	for _, p := range r.parts {
		if p.state != nil {
			states = append(states, p.state)
		}
	}
	b := &builder{inv: inv, states: terraform.NewImporter(inv, states)}
	for i, p := range r.parts {
		if needsPlugin(p) {
			b.afterPlugin = true
			continue
		}
		if err := p.add(b); err != nil {
			if err := r.skip(err); err != nil {
				return nil, err
			}
			r.parts = slices.Delete(r.parts, i, i+1)
			return r.build()
		}
	}
	return inv, nil
}

// skip returns nil if the source with this error is to be left out.
func (r *reader) skip(err error) error {
	if err == nil || r.Unreadable == nil {
		return err
	}
	r.skipped = true
	return r.Unreadable(err)
}

// withTimeout limits one program, or one wait for a state file. own is that of the source, or zero.
func (r *reader) withTimeout(ctx context.Context, own time.Duration) (context.Context, context.CancelFunc) {
	if own != 0 {
		return context.WithTimeoutCause(ctx, own, fmt.Errorf("the source's timeout of %s has passed", own))
	}
	timeout := cmp.Or(r.Timeout, DefaultTimeout)
	return context.WithTimeoutCause(ctx, timeout,
		fmt.Errorf("the timeout of %s has passed; raise it with --source-timeout or ENSURE_INVENTORY_TIMEOUT", timeout))
}
