package host

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfrun"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

// plannedWrites lets a resource follow what the same run writes to its inputs,
// which the disk does not show yet. Terraform plans a resource after those that
// it depends on.
type plannedWrites struct {
	mu     sync.Mutex
	writes []plannedWrite
	inputs []input
	// notes carry the writes between the provider's aliases.
	notes tfrun.Notes
}

type plannedWrite struct {
	Machine, Path, Token, Kind string
}

// An input is a path that a resource reads: a source, something that it watches,
// or the way to its own path through a symlink.
type input struct {
	machine string
	// given is absolute, and resolved has no symlink in it.
	given, resolved string
	token, reader   string
	// wayOnly says that nothing but a symlink on the way matters.
	wayOnly bool
	// partial says that some of a directory is not read.
	partial bool
}

func within(path, dir string) bool {
	rest, found := strings.CutPrefix(path, dir)
	return found && (rest == "" || rest[0] == '/' || dir == "/")
}

func (w plannedWrite) changes(in input) bool {
	switch {
	case w.Machine != in.machine || w.Token == in.token:
		return false
	case w.Kind == "link" && within(in.given, w.Path):
		return true
	}
	return !in.wayOnly && (within(w.Path, in.resolved) || w.Kind == "tree" && within(in.resolved, w.Path))
}

// add warns of a resource that has been planned already, and so cannot follow.
func (p *plannedWrites) add(w plannedWrite, diags *diag.Diagnostics) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.writes = append(p.writes, w)
	if note, err := json.Marshal(w); err == nil {
		p.notes.Add(note)
	}
	for _, in := range p.inputs {
		if w.changes(in) && !in.partial {
			diags.AddWarning(in.reader+" will be one apply behind", fmt.Sprintf(
				"It reads %s, and this run changes %s without coming first. Apply again afterwards. "+
					"To get both in one run, make it refer to this resource, or add depends_on.", in.given, w.Path))
		}
	}
}

// affect notes a resource's inputs, and reports whether the run changes one.
func (p *plannedWrites) affect(inputs []input) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inputs = append(p.inputs, inputs...)
	for _, note := range p.notes.Unread() {
		var w plannedWrite
		if json.Unmarshal(note, &w) == nil {
			p.writes = append(p.writes, w)
		}
	}
	return slices.ContainsFunc(inputs, func(in input) bool {
		return slices.ContainsFunc(p.writes, func(w plannedWrite) bool { return w.changes(in) })
	})
}

// follow reports whether the run changes something that the resource reads.
func (p *planning) follow(ctx context.Context, v preview) bool {
	var inputs []input
	add := func(host engine.Host, machine, path string) {
		if seen, err := host.Observe(ctx, locatorOf(path)); err == nil {
			inputs = append(inputs, input{machine: machine, given: seen.Path, resolved: seen.RealPath, partial: p.config.Has("exclude")})
		}
	}
	if p.config.Text("source") != "" {
		if local, err := p.hosts.engine(engineKey{unrecorded: true}); err == nil {
			add(local, "", p.config.Text("source"))
		}
	}
	if watched := p.config.Texts("watch"); watched != nil && v.to.path != "" {
		host, _ := p.hosts.of(p.config) // the preview has reached it
		for _, path := range watched {
			if p.config.Has("chdir") && !strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "~") {
				path = p.config.Text("chdir") + "/" + path
			}
			add(host, v.to.Machine, path)
		}
	}
	if v.to.given != v.to.path {
		inputs = append(inputs, input{machine: v.to.Machine, given: v.to.given, wayOnly: true})
	}
	for i := range inputs {
		inputs[i].token, inputs[i].reader = v.token, p.label(p.config)
	}
	return inputs != nil && p.writes.affect(inputs)
}

// announce tells the resources that are planned later that this one may write.
func (p *planning) announce(v preview, follows bool) {
	if !p.hasPath() || p.Name == "mode" || v.holds() && !follows {
		return
	}
	w := plannedWrite{Machine: p.hosts.placeOf(p.config).Machine, Path: cmp.Or(v.to.path, p.rec.Path), Token: v.token, Kind: p.Name}
	if w.Path != "" {
		p.writes.add(w, p.diags)
	}
}
