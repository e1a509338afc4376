// Package precedence reads group_vars and host_vars, and works out which value of each variable a host ends up with.
package precedence

import (
	"encoding/binary"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

// maxShared bounds the memory spent on remembering what each combination of groups gives.
const maxShared = 4096

// Options are what counts besides the sources.
type Options struct {
	// Dirs are the folders of the sources, in order.
	Dirs []string
	// PlaybookDir is "" for none.
	PlaybookDir string
	// PlaybookImplied says that PlaybookDir is only the current folder, which --export leaves out.
	PlaybookImplied bool
	// Extra are the variables of -e.
	Extra     []*model.Var
	Combiner  model.Combiner
	Documents *document.Loader
	// Unreadable, if set, is given the error of each vars file that cannot be read. If it returns nil, the file is left out.
	Unreadable func(error) error
}

// Resolver knows the variables of the hosts and groups that it has been told to Load.
type Resolver struct {
	model.Combiner
	inv     *model.Inventory
	options Options
	places  []*Place
	sources []model.Set // by group index
	extra   model.Set
	shared  map[string]model.Set
	indexed int // the last model.Var.Index
}

// New returns a resolver that has read no vars file yet.
func New(inv *model.Inventory, options Options) (*Resolver, error) {
	r := &Resolver{
		Combiner: options.Combiner, inv: inv, options: options,
		extra: options.Combiner.Set(options.Extra), shared: map[string]model.Set{},
	}
	for _, group := range inv.Groups {
		r.index(group.Vars)
		r.sources = append(r.sources, r.Set(group.Vars))
	}
	// A folder that is given twice counts at its later place.
	for i, dir := range options.Dirs {
		if !slices.ContainsFunc(options.Dirs[i+1:], func(later string) bool { return document.SameFile(dir, later) }) {
			if err := r.addPlace(dir, false); err != nil {
				return nil, err
			}
		}
	}
	if n := len(options.Dirs); options.PlaybookDir == "" || n > 0 && document.SameFile(options.Dirs[n-1], options.PlaybookDir) {
		return r, nil
	}
	return r, r.addPlace(options.PlaybookDir, true)
}

// index numbers assignments that hosts inherit.
func (r *Resolver) index(vars []*model.Var) {
	for _, v := range vars {
		r.indexed++
		v.Index = r.indexed
	}
}

// Inherited returns the highest Index of the assignments that have been loaded.
func (r *Resolver) Inherited() int { return r.indexed }

// Fork returns a resolver of what has been loaded, for use by another goroutine.
func (r *Resolver) Fork() *Resolver {
	fork := *r
	fork.shared = map[string]model.Set{}
	return &fork
}

// Places returns the folders that count, lowest first.
func (r *Resolver) Places() []*Place { return r.places }

// Host returns the variables that a play would see for the host, with no role and no play variables.
func (r *Resolver) Host(host *model.Host) model.Set {
	set := r.Overlay(r.inherited(host), r.Set(host.Vars))
	for _, playbook := range []bool{false, true} {
		set = r.Overlay(set, r.layer(playbook, func(p *Place) model.Set { return p.host(host).set }))
	}
	return r.Overlay(set, r.extra)
}

// inherited returns what the host gets from its groups. Hosts with the same groups share the answer.
func (r *Resolver) inherited(host *model.Host) model.Set {
	key := make([]byte, 0, 64)
	for _, group := range host.Groups {
		key = binary.AppendUvarint(key, uint64(group.Index))
	}
	if set, ok := r.shared[string(key)]; ok {
		return set
	}
	lineage := host.Lineage()
	set := r.Overlay(r.sources[r.inv.All.Index], r.stack(lineage, func(g *model.Group) model.Set { return r.sources[g.Index] }))
	for _, groups := range [][]*model.Group{{r.inv.All}, lineage} {
		for _, playbook := range []bool{false, true} {
			set = r.Overlay(set, r.layer(playbook, func(p *Place) model.Set {
				return r.stack(groups, func(g *model.Group) model.Set { return p.group(g).set })
			}))
		}
	}
	if len(r.shared) == maxShared {
		clear(r.shared)
	}
	r.shared[string(key)] = set
	return set
}

func (r *Resolver) stack(groups []*model.Group, of func(*model.Group) model.Set) (set model.Set) {
	for _, group := range groups {
		set = r.Overlay(set, of(group))
	}
	return set
}

// layer combines the inventory's folders, or gives the playbook's.
func (r *Resolver) layer(playbook bool, of func(*Place) model.Set) (set model.Set) {
	for _, place := range r.places {
		if place.playbook == playbook {
			set = r.Overlay(set, of(place))
		}
	}
	return set
}

// OwnHost returns the host's variables with nothing inherited, as --export shows them.
func (r *Resolver) OwnHost(host *model.Host) model.Set {
	return r.own(r.Set(host.Vars), func(p *Place) model.Set { return p.host(host).set })
}

// OwnGroup returns the group's variables and priority with nothing inherited, as --export shows them.
func (r *Resolver) OwnGroup(group *model.Group) model.Set {
	set := r.own(r.sources[group.Index], func(p *Place) model.Set { return p.group(group).set })
	return r.Overlay(set, group.Settings()[len(group.Vars):])
}

func (r *Resolver) own(set model.Set, of func(*Place) model.Set) model.Set {
	set = r.Overlay(set, r.layer(false, of))
	if r.options.PlaybookImplied {
		return set
	}
	return r.Overlay(set, r.layer(true, of))
}
