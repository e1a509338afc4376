// Package plan decides what a request changes on disk and in the state file.
// It reads, and never writes, so a check and a real run share all of it.
package plan

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/named"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// Host is what a plan is made against.
type Host struct {
	State *state.File
	// Disk is the real one when nil.
	Disk *view.View
	// Plugins may be nil.
	Plugins kind.Plugins
	// OriginalsDir is empty when no originals are kept.
	OriginalsDir string
	// Own reports whether a path is one of ensure's own files, and Needed also
	// whether it is a directory above them.
	Own, Needed func(path string) bool
	// MayBeLost reports whether a token is from a run that died. It may be nil.
	MayBeLost func(token string) bool
}

// A Resource is a valid spec, with what was found out before the lock was taken.
type Resource struct {
	Spec kind.Spec
	// Path is absolute, and Manager is never empty.
	Path, Manager string
	// Source is the listing of the spec's source, or SourceErr why there is none.
	Source    []source.File
	SourceErr error
	// Open reads a file of Source.
	Open func(name string) (io.ReadCloser, error)
	// LocalSource is the absolute path of a source on this machine.
	LocalSource string
}

// An Instance is a resource with a lifecycle.
type Instance struct {
	Token string
	// Revert and Delete say what ending a claim does. Neither means keep.
	Revert, Delete bool
	Write          kind.Write
	// Entries are from its receipt, each with one claim.
	Entries []state.Entry
}

// A Plan is what is to be done.
type Plan struct {
	// Changes come parents first.
	Changes []*commit.Change
	// Entries are the new state of each path that was looked at; nil removes one.
	Entries map[string]*state.Entry
	// Originals are to be saved, by name, before any change.
	Originals map[string]*view.Content
	// Outcomes has one element for each resource.
	Outcomes []Outcome
	// Receipt holds the claims of the instance.
	Receipt []state.Entry
	// Named holds the claims that the request asks for.
	Named []Named
	// Subjects are the paths that were looked at, as the history needs them.
	Subjects []history.Subject
	Warnings []string
	// Advice holds the parts of Warnings that name options.
	Advice []option.Advice
}

// Named is a claim on a path.
type Named struct {
	Path string
	state.Claim
}

// A Fault is an error in one resource.
type Fault struct {
	Index int
	Err   error
}

type planner struct {
	Host
	Plan
	ctx        context.Context
	kinds      claim.Kinds
	attributes claim.Attributes
	instance   *Instance
	// ending says how claims end: as the instance says, and else by reverting.
	ending Instance
	// revertible is the manager whose claims get an origin, and leftovers those that end.
	revertible string
	leftovers  map[named.ID]bool
	targets    map[*view.Node]*target
	// order holds the targets as they were first met.
	order []*target
	// These are made when the first hard link is met.
	requested, recorded hardLinks
}

func newPlanner(ctx context.Context, host Host, instance *Instance, resources int) *planner {
	if host.Disk == nil {
		host.Disk = view.New()
	}
	ending := Instance{Revert: true}
	if instance != nil {
		ending = *instance
	}
	return &planner{
		ending: ending,
		Host:   host, ctx: ctx, kinds: claim.NewKinds(ctx, host.Plugins), instance: instance, targets: map[*view.Node]*target{},
		Plan: Plan{Entries: map[string]*state.Entry{}, Originals: map[string]*view.Content{}, Outcomes: make([]Outcome, resources)},
	}
}

// Options are those of a whole batch.
type Options struct {
	// Instance may be nil.
	Instance *Instance
	// Tentative makes it a warning that something is missing which an earlier
	// step of the run might create.
	Tentative bool
	// Revertible names a manager whose new claims remember what they replace.
	Revertible string
}

// Apply plans a batch.
func Apply(ctx context.Context, host Host, resources []Resource, options Options) (*Plan, []Fault) {
	return newPlanner(ctx, host, options.Instance, len(resources)).apply(resources, options)
}

func (p *planner) apply(resources []Resource, options Options) (*Plan, []Fault) {
	p.revertible = options.Revertible
	p.markSensitive(resources)
	var faults []Fault
	for i := range resources {
		if fault := p.stopped(); fault != nil {
			return nil, []Fault{*fault}
		}
		err := p.add(i, &resources[i])
		if options.Tentative && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, account.ErrUnknown)) {
			p.Outcomes[i] = Outcome{Changed: true, Detail: "depends on an earlier step"}
			p.warn("%s: %v; this will fail unless an earlier step creates it", resources[i].Path, err)
		} else if err != nil {
			faults = append(faults, Fault{i, err})
		}
	}
	if faults == nil {
		faults = p.recurse()
	}
	if faults == nil {
		faults = p.forEachTarget(p.finishEdits, p.checkConflicts, p.reconcile, p.checkPurges, p.record)
	}
	if faults == nil {
		p.collect()
		faults = p.checkSources()
	}
	if faults != nil {
		return nil, faults
	}
	return &p.Plan, nil
}

// Destroy plans the end of an instance, as a plan of one resource.
func Destroy(ctx context.Context, host Host, instance Instance) (*Plan, error) {
	p := newPlanner(ctx, host, &instance, 1)
	if err := p.endClaims(instance.Entries); err != nil {
		return nil, err
	}
	if faults := p.forEachTarget(p.record); faults != nil {
		return nil, faults[0].Err
	}
	p.collect()
	return &p.Plan, nil
}

// forEachTarget runs each pass on all targets, and stops after one that finds faults.
func (p *planner) forEachTarget(passes ...func(*target) *Fault) (faults []Fault) {
	for _, pass := range passes {
		for _, t := range p.order {
			fault := pass(t)
			if stop := p.stopped(); stop != nil {
				return []Fault{*stop}
			}
			if fault != nil {
				faults = append(faults, *fault)
			}
		}
		if faults != nil {
			break
		}
	}
	return faults
}

// stopped returns a fault once the operation is cancelled. Every loop that can be long asks it.
func (p *planner) stopped() *Fault {
	if p.ctx.Err() == nil {
		return nil
	}
	return &Fault{0, context.Cause(p.ctx)}
}

// warn takes the format of fmt.Errorf, so that it can wrap advice.
func (p *planner) warn(format string, args ...any) {
	warning := fmt.Errorf(format, args...)
	p.Warnings = append(p.Warnings, warning.Error())
	if advice, ok := errors.AsType[option.Advice](warning); ok {
		p.Advice = append(p.Advice, advice)
	}
}
