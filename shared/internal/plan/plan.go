// Package plan decides what a request changes on disk and in the state file.
// It reads, and never writes, so a check and a real run share all of it.
package plan

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// Host is what a plan is made against.
type Host struct {
	State *state.File
	Judge *claim.Judge
	// OriginalsDir is empty when no originals are kept.
	OriginalsDir string
	// Own reports whether a path is one of ensure's own files, and Needed also
	// whether it is a directory above them.
	Own, Needed func(path string) bool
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
	// Revert and Delete say what undoing a claim does. Neither means keep.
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
	Receipt  []state.Entry
	Warnings []string
	// Advice holds the parts of Warnings that name options.
	Advice []option.Advice
}

// A Fault is an error in one resource.
type Fault struct {
	Index int
	Err   error
}

type planner struct {
	Host
	Plan
	disk     *view.View
	instance *Instance
	targets  map[*view.Node]*target
	// order holds the targets as they were first met.
	order []*target
}

// A target is one path, and all that the request wants of it.
type target struct {
	commit.Change
	steps []*step
	// claims starts as a copy of the recorded ones.
	claims   []state.Claim
	recorded *state.Entry
	// firstWriter is the index of the first resource that changed the path, or -1.
	firstWriter int
}

func newPlanner(host Host, instance *Instance) *planner {
	return &planner{
		Host: host, instance: instance, disk: view.New(), targets: map[*view.Node]*target{},
		Plan: Plan{Entries: map[string]*state.Entry{}, Originals: map[string]*view.Content{}},
	}
}

// Apply plans a batch. Instance may be nil. If tentative, something missing
// that an earlier step of the run might create is a warning.
func Apply(host Host, resources []Resource, instance *Instance, tentative bool) (*Plan, []Fault) {
	p := newPlanner(host, instance)
	p.markSensitive(resources)
	p.Outcomes = make([]Outcome, len(resources))
	var faults []Fault
	for i := range resources {
		err := p.add(i, &resources[i])
		if tentative && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, account.ErrUnknown)) {
			p.Outcomes[i] = Outcome{Changed: true, Detail: "depends on an earlier step"}
			p.warn("%s: %v; this will fail unless an earlier step creates it", resources[i].Path, err)
		} else if err != nil {
			faults = append(faults, Fault{i, err})
		}
	}
	for _, check := range []func(*target) *Fault{p.checkFights, p.reconcile, p.checkPurges, p.record} {
		if faults != nil {
			return nil, faults
		}
		for _, t := range p.order {
			if fault := check(t); fault != nil {
				faults = append(faults, *fault)
			}
		}
	}
	p.collect()
	if faults = append(faults, p.checkSources(resources)...); faults != nil {
		return nil, faults
	}
	return &p.Plan, nil
}

// Destroy plans the end of an instance, as a plan of one resource.
func Destroy(host Host, instance Instance) (*Plan, error) {
	p := newPlanner(host, &instance)
	p.Outcomes = make([]Outcome, 1)
	if err := p.undo(instance.Entries); err != nil {
		return nil, err
	}
	for _, t := range p.order {
		if fault := p.record(t); fault != nil {
			return nil, fault.Err
		}
	}
	p.collect()
	return &p.Plan, nil
}

// markSensitive runs first, so that no earlier resource quotes a file that a
// later one calls secret.
func (p *planner) markSensitive(resources []Resource) {
	for _, r := range resources {
		if writer, ok := r.Spec.(interface{ Writing() *kind.Write }); ok && writer.Writing().Sensitive {
			if node, err := p.disk.Follow(r.Path); err == nil {
				p.target(node).Sensitive = true
			}
		}
	}
}

func (p *planner) target(node *view.Node) *target {
	if t := p.targets[node]; t != nil {
		return t
	}
	t := &target{recorded: p.State.Get(node.Path), firstWriter: -1}
	t.Node, t.Asked = node, fsys.Attrs{Mode: fsys.Leave, UID: fsys.Leave, GID: fsys.Leave}
	if t.recorded != nil {
		t.claims = slices.Clone(t.recorded.Claims)
		t.Sensitive = slices.ContainsFunc(t.claims, func(c state.Claim) bool { return c.Sensitive })
	}
	p.targets[node], p.order = t, append(p.order, t)
	return t
}

// record works out the target's entry.
func (p *planner) record(t *target) *Fault {
	// An entry that was written by hand has no claims, and stays while its path does.
	byHand := t.recorded != nil && len(t.recorded.Claims) == 0 && t.After.Exists()
	if len(t.claims) == 0 && !byHand {
		p.Entries[t.Path] = nil
		return nil
	}
	entry := &state.Entry{Path: t.Path, Type: string(t.After.Type), Claims: t.claims}
	p.Entries[t.Path] = entry
	isApplied := t.Rewritten() || slices.ContainsFunc(t.steps, func(s *step) bool { return s.wanted() })
	if t.recorded != nil && (!t.After.Exists() || !isApplied) {
		entry.Type, entry.SHA256 = t.recorded.Type, t.recorded.SHA256
		return nil
	}
	var err error
	if t.After.Type == fsys.File {
		entry.SHA256, err = t.After.Content.Digest()
	}
	// A mode can be set on a file that cannot be read.
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return &Fault{t.culprit().index, err}
	}
	return nil
}

func (p *planner) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
	for _, arg := range args {
		if advice, ok := arg.(option.Advice); ok {
			p.Advice = append(p.Advice, advice)
		}
	}
}
