package plan

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A target is one path, and all that the request wants of it.
type target struct {
	commit.Change
	steps []*step
	// bySubject indexes the steps, once all have run.
	bySubject claim.Index[*step]
	// claims starts as a copy of the recorded ones.
	claims   []state.Claim
	recorded *state.Entry
	// firstWriter is the index of the first resource that changed the path, or -1.
	firstWriter int
	// draft is the file while its parts are being edited. It is ahead of After.
	draft *part.File
}

func (p *planner) target(node *view.Node) *target {
	if t := p.targets[node]; t != nil {
		return t
	}
	t := &target{recorded: p.State.Get(node.Path), firstWriter: -1}
	t.Node, t.Asked = node, fsys.Attrs{Mode: fsys.Leave, UID: fsys.Leave, GID: fsys.Leave}
	t.claims, t.Sensitive = slices.Clone(t.recordedClaims()), p.isSecret(node)
	p.targets[node], p.order = t, append(p.order, t)
	return t
}

// markSensitive runs first, so that no earlier resource quotes a file that a
// later one calls secret.
func (p *planner) markSensitive(resources []Resource) {
	for _, r := range resources {
		if writer, ok := r.Spec.(interface{ Writing() *kind.Write }); ok && writer.Writing().Sensitive {
			if node, err := p.Disk.Follow(r.Path); err == nil {
				p.target(node).Sensitive = true
			}
		}
	}
}

func (t *target) writeWith(w kind.Write) {
	t.Backup, t.InPlace, t.Sensitive = t.Backup || w.Backup, t.InPlace || w.InPlace, t.Sensitive || w.Sensitive
	if w.Validate != "" && !slices.Contains(t.Validate, w.Validate) {
		t.Validate = append(t.Validate, w.Validate)
	}
}

func (t *target) touchedBy(index int) {
	if t.firstWriter < 0 {
		t.firstWriter = index
	}
}

// lastWriter returns the last step that rewrote the path, else the last of all.
func (t *target) lastWriter() *step {
	for _, s := range slices.Backward(t.steps) {
		if s.rewrote() {
			return s
		}
	}
	if len(t.steps) == 0 {
		return &step{}
	}
	return t.steps[len(t.steps)-1]
}

// setter returns the last step that sets an attribute, or nil.
func (t *target) setter(attr claim.Attr) *step {
	for _, s := range slices.Backward(t.steps) {
		if s.wanted() && *attr.In(&s.claim) != "" {
			return s
		}
	}
	return nil
}

// record works out the target's entry.
func (p *planner) record(t *target) *Fault {
	// An entry that was written by hand has no claims, and stays while its path does.
	byHand := t.recorded != nil && len(t.recorded.Claims) == 0 && t.After.Exists()
	if len(t.claims) == 0 && !byHand {
		p.Entries[t.Path] = nil
		return nil
	}
	entry := &state.Entry{Path: t.Path, Type: string(t.After.Type), Claims: inRecordedOrder(t.claims)}
	p.Entries[t.Path] = entry
	var err error
	switch {
	case !byHand && !slices.ContainsFunc(t.claims, claim.IsPresent):
		entry.Type = state.TypeFile // nothing is known of the path but what it must lack
	case t.recorded != nil && !t.vouchesForAll():
		entry.Type, entry.SHA256 = t.recorded.Type, t.recorded.SHA256
	case t.After.Type == fsys.File:
		entry.SHA256, err = t.After.Content.Digest()
	}
	// A mode can be set on a file that cannot be read.
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return &Fault{t.lastWriter().index, err}
	}
	return nil
}

// inRecordedOrder puts the absent claims last, as they are when read back.
func inRecordedOrder(claims []state.Claim) []state.Claim {
	absent := slices.DeleteFunc(slices.Clone(claims), claim.IsPresent)
	return append(slices.DeleteFunc(slices.Clone(claims), func(c state.Claim) bool { return c.Absent }), absent...)
}

// vouchesForAll reports whether the path's end result becomes the recorded one.
// It does not while the file holds edits that no run made.
func (t *target) vouchesForAll() bool {
	switch {
	case !t.After.Exists() || !t.Rewritten() && !slices.ContainsFunc(t.steps, (*step).wanted):
		return false
	case t.recorded.SHA256 == "" || t.After.Type != fsys.File || slices.ContainsFunc(t.steps, (*step).setsAll):
		return true
	case t.Before.Type != fsys.File:
		return false
	}
	found, err := t.Before.Content.Digest()
	return err == nil && found == t.recorded.SHA256
}
