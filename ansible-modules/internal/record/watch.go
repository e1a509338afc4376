package record

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A Watch spans one task. It tells what the task did to recorded paths from the
// drift that was there already, which stays drift.
type Watch struct {
	settings Settings
	// secret says that whatever the task writes is.
	secret  bool
	host    *engine.Engine
	openErr error
	entries []state.Entry
	before  map[string]sighting
	// isAimed says that the task names its path, and so makes a claim of its own there.
	isAimed bool
	// witness is nil until a path has been shown to it.
	witness *engine.Witness
}

// New returns a watch that knows of no change until it is started.
func New(settings Settings, secret bool) *Watch {
	if secret {
		settings.History = "off" // also for what cannot be called sensitive, such as a link
	}
	w := &Watch{settings: settings, secret: secret}
	w.host, w.openErr = settings.Open(true)
	return w
}

// Start notes how the recorded paths at, under and above roots stand, or all of them
// if there are no roots. Without a readable state file there are none.
func (w *Watch) Start(ctx context.Context, roots ...string) {
	if !w.settings.Record || w.openErr != nil {
		return
	}
	entries, _ := w.host.List(ctx, engine.Selector{})
	entries = slices.DeleteFunc(entries, func(entry state.Entry) bool { return !filepath.IsAbs(entry.Path) }) // services and commands
	var known map[string]sighting
	if len(roots) > 0 {
		entries = slices.DeleteFunc(entries, func(entry state.Entry) bool {
			return !isUnder(entry.Path, roots) && !slices.ContainsFunc(roots, func(root string) bool { return isUnder(root, []string{entry.Path}) })
		})
	} else if len(entries) > 0 {
		known = loadSeen(w.host.StateFile())
	}
	before, changed, err := survey(ctx, w.host, entries, known)
	if err != nil {
		return
	}
	w.entries, w.before = entries, before
	if len(roots) == 0 && len(changed) > 0 {
		saveSeen(w.host.StateFile(), before)
	}
}

// See puts what the task does to a path in the history. Deep is for a task that
// reaches into a directory.
func (w *Watch) See(path string, deep bool) {
	if w.settings.Record && w.openErr == nil && path != "" && !w.settings.ignores(Resolve(path)) {
		w.needWitness().See(path, deep)
		w.isAimed = true
	}
}

func (w *Watch) needWitness() *engine.Witness {
	if w.witness == nil {
		w.witness = w.host.Witness()
		w.witness.Sensitive = w.secret
	}
	return w.witness
}

// An Outcome is what the user must hear of a task's recording.
type Outcome struct {
	Warnings []string
	// Failure is set if the task broke another's claim, and the user wants that to fail.
	Failure string
}

func (o *Outcome) warn(warning string) {
	if warning != "" {
		o.Warnings = append(o.Warnings, warning)
	}
}

// Finish updates the manager's claims on what the task changed, and claims its wishes.
func (w *Watch) Finish(ctx context.Context, changed bool, wishes []Wish) (o Outcome) {
	if changed && w.witness != nil {
		o.warn(w.witness.Done(ctx))
	}
	wishes = slices.DeleteFunc(wishes, func(wish Wish) bool { return len(wish) == 0 || w.settings.ignores(wish[0].Base().Path) })
	if !w.settings.Record || len(wishes) == 0 && len(w.entries) == 0 {
		return o
	}
	var broken []drift.Entry
	err := w.openErr
	if changed && err == nil {
		broken, err = w.update(ctx, &o)
	}
	for _, finding := range broken {
		warning := "this task broke " + describe(finding) + "; " + conflictAdvice
		if o.Failure == "" && w.settings.OnConflict == "fail" {
			o.Failure = warning
		} else {
			o.warn(warning)
		}
	}

	for _, wish := range wishes {
		if err != nil {
			break
		}
		err = claim(ctx, w.host, wish)
		if errors.Is(err, state.ErrConflict) {
			o.Warnings, err = append(o.Warnings, w.standingConflicts(ctx, wish[0].Base().Path, broken)...), nil
		}
	}
	if err != nil {
		o.Warnings = append(o.Warnings, fmt.Sprintf("ensure could not record this task, so drift may be wrong about it: %v", err))
	}
	o.Warnings = slices.Compact(o.Warnings)
	return o
}

func describe(finding drift.Entry) string {
	return fmt.Sprintf("%s's %s claim on %s (%s)", finding.Manager, finding.Kind, finding.Path, finding.Reason)
}

func isOthers(finding drift.Entry) bool {
	return finding.Status == drift.Drifted && finding.Manager != "" && finding.Manager != Manager
}

// standingConflicts names the claims that keep a path from being recorded, less those already told of.
func (w *Watch) standingConflicts(ctx context.Context, path string, told []drift.Entry) (warnings []string) {
	report, _ := w.host.Drift(ctx, drift.Query{Paths: []string{path}, FilesOnly: true})
	for _, finding := range report.Entries {
		if finding.Path == path && isOthers(finding) && !slices.Contains(told, finding) {
			warnings = append(warnings, "this task conflicts with "+describe(finding)+", and is not recorded; "+conflictAdvice)
		}
	}
	return warnings
}

// update follows the task with the manager's own claims, and returns the others' that it broke.
func (w *Watch) update(ctx context.Context, o *Outcome) (broken []drift.Entry, err error) {
	after, changed, err := survey(ctx, w.host, w.entries, w.before)
	if err != nil {
		return nil, err
	}
	o.warn(w.logUnseen(ctx, changed))
	var gone, accepted []string
	var errs []error
	for _, entry := range w.entries {
		if !slices.Contains(changed, entry.Path) {
			continue
		}
		if Resolve(entry.Path) != entry.Path { // a link now stands above it
			gone = append(gone, entry.Path)
			continue
		}
		old := w.before[entry.Path].Findings
		for _, finding := range after[entry.Path].Findings {
			same := func(other drift.Entry) bool {
				return other.Manager == finding.Manager && other.Kind == finding.Kind && other.Key == finding.Key && other.Status == finding.Status
			}
			switch {
			case finding.Manager == Manager && after[entry.Path].Signature == "missing":
				gone = append(gone, entry.Path)
			case finding.Status != drift.Drifted || slices.ContainsFunc(old, same):
			case finding.Manager == Manager:
				errs = append(errs, w.follow(ctx, entry, finding))
			case isOthers(finding):
				broken = append(broken, finding)
			}
		}
		if info, err := os.Lstat(entry.Path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if old == nil && after[entry.Path].Findings != nil && entry.SHA256 != "" {
			accepted = append(accepted, entry.Path)
		}
		if w.secret && !w.isAimed {
			errs = append(errs, w.keepSecret(ctx, entry))
		}
	}
	if gone != nil {
		_, err := w.host.Forget(ctx, engine.Selector{Paths: gone, AsRecorded: true, Manager: Manager})
		errs = append(errs, err)
	}
	if accepted != nil {
		_, err := w.host.Apply(ctx, engine.Request{Accept: accepted})
		errs = append(errs, err)
	}
	return broken, errors.Join(errs...)
}

// logUnseen puts in the history the recorded paths that the task changed without
// naming them. Of one that had not drifted, the old text is the recorded one.
func (w *Watch) logUnseen(ctx context.Context, changed []string) (warning string) {
	if len(changed) == 0 {
		return ""
	}
	witness := w.needWitness()
	for _, entry := range w.entries {
		switch {
		case !slices.Contains(changed, entry.Path):
		case w.before[entry.Path].Findings == nil:
			witness.Saw(entry.Path, entry.SHA256)
		default:
			witness.Saw(entry.Path, "")
		}
	}
	return witness.Done(ctx)
}

// follow renews a claim on a whole path or its attributes with what now stands
// there. It drops one on a part, or on a path that has changed its type.
func (w *Watch) follow(ctx context.Context, entry state.Entry, finding drift.Entry) error {
	for _, c := range entry.Claims {
		if c.Manager != Manager || c.Kind != finding.Kind || c.Key != finding.Key {
			continue
		}
		c.Sensitive = c.Sensitive || w.secret
		if spec := asItStands(entry.Path, c); spec != nil {
			return claim(ctx, w.host, Wish{spec})
		}
		_, err := w.host.Forget(ctx, engine.Selector{Paths: []string{entry.Path}, AsRecorded: true, Manager: Manager, Key: c.Key})
		return err
	}
	return nil
}

// keepSecret gives a file of the manager's a sensitive claim, since a later run would else keep or show its text.
func (w *Watch) keepSecret(ctx context.Context, entry state.Entry) error {
	if !slices.ContainsFunc(entry.Claims, func(c state.Claim) bool { return c.Manager == Manager }) {
		return nil
	}
	whole := &kind.File{Common: kind.Common{Path: entry.Path}, Source: entry.Path, Write: kind.Write{Sensitive: true}}
	return claim(ctx, w.host, Wish{IfUnclaimed{whole}})
}

func asItStands(path string, c state.Claim) kind.Spec {
	info, err := os.Lstat(path)
	if err != nil || c.Absent {
		return nil
	}
	at, attrs := kind.Common{Path: path}, Attributes(info, kind.Attrs{Mode: kind.Perm(c.Mode), Owner: c.Owner, Group: c.Group})
	switch mode := info.Mode(); {
	case c.Kind == "file" && mode.IsRegular():
		return &kind.File{Common: at, Attrs: attrs, Source: path, Write: kind.Write{Sensitive: c.Sensitive}}
	case c.Kind == "dir" && mode.IsDir():
		return &kind.Dir{Common: at, Attrs: attrs}
	case c.Kind == "mode" && (mode.IsDir() || mode.IsRegular()):
		return &kind.Mode{Common: at, Attrs: attrs}
	case c.Kind == "link" && mode&os.ModeSymlink != 0:
		target, _ := os.Readlink(path)
		return &kind.Link{Common: at, Target: target, Owner: attrs.Owner, Group: attrs.Group}
	}
	return nil
}
