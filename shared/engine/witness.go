package engine

import (
	"context"
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
)

// A Witness puts in the history what something other than this engine does to
// some paths, as a part of the engine's run.
type Witness struct {
	// Sensitive keeps the texts out of the history.
	Sensitive bool

	engine  *Engine
	journal *history.Writer
	before  []*view.Node
	actions []string
	seen    map[string]bool
}

// maxWitnessed bounds the paths that a witness holds in memory.
const maxWitnessed = 10_000

// Witness returns a witness that has seen nothing yet.
func (e *Engine) Witness() *Witness {
	journal, err := e.openJournal()
	if err != nil {
		journal = nil // Done will say why
	}
	return &Witness{engine: e, journal: journal, seen: map[string]bool{}}
}

// See notes how a path stands before it changes: what it leads to too, the
// missing directories above it and, if deep is set, all that is inside.
func (w *Witness) See(path string, deep bool) {
	disk := view.New()
	forms, _ := aliases([]string{path})
	for _, path := range forms {
		node, err := disk.At(path)
		if err != nil || w.seen[node.Path] {
			continue
		}
		w.see(node)
		for dir := node.Parent; dir != nil && !dir.Before.Exists() && !w.seen[dir.Path]; dir = dir.Parent {
			w.see(dir)
		}
		if deep && node.Before.Type == fsys.Dir && claim.Inside(node, w.seeInside) != nil {
			w.actions = append(w.actions, fmt.Sprintf("changed more under %s than the history holds", node.Path))
		}
	}
}

func (w *Witness) seeInside(node *view.Node) error {
	if len(w.before) == maxWitnessed {
		return fmt.Errorf("over %d paths", maxWitnessed)
	}
	w.see(node)
	return nil
}

func (w *Witness) see(node *view.Node) {
	if node.Before.Type == fsys.File {
		// Whatever is not read now can no longer be.
		content := view.Lost(node.Info.Size, "")
		if w.journal != nil && w.journal.Wants(node.Before, w.Sensitive) {
			w.journal.Reserve(node.Info.Size)
			if data, err := node.Before.Content.Bytes(); err == nil {
				content = view.InMemory(data)
			}
		}
		node.Before.Content = content
	}
	w.before, w.seen[node.Path] = append(w.before, node), true
}

// Saw notes, too late to read it, that a file has changed from the text that has
// this digest. With no digest, the change cannot be undone.
func (w *Witness) Saw(path, digest string) {
	if w.seen[path] {
		return
	}
	node, err := view.New().At(path)
	if err != nil || digest == "" || node.Before.Type != fsys.File {
		w.actions = append(w.actions, "changed "+path+" through another program")
		return
	}
	node.Before.Content, node.Info = view.Lost(0, digest), fsys.Info{}
	w.before = append(w.before, node)
}

// Done logs those that have changed of the paths since the last call. It returns a warning if it cannot.
func (w *Witness) Done(ctx context.Context) (warning string) {
	disk := view.New()
	var subjects []history.Subject
	for _, old := range w.before {
		now, err := disk.At(old.Path)
		if err != nil {
			continue
		}
		node := &view.Node{Path: old.Path, Before: old.Before, After: now.Before}
		if node.Before.Type == node.After.Type && node.After.Content != nil && isSameContent(old, now) {
			node.Before.Content = node.After.Content
		}
		if node.Changed() {
			subjects = append(subjects, history.Subject{Node: node, Sensitive: w.Sensitive})
		}
	}
	r := w.engine.newRecord("")
	r.Actions = w.actions
	w.before, w.actions = nil, nil
	if subjects == nil && r.Actions == nil {
		return ""
	}
	return w.engine.logApart(ctx, r, subjects)
}

func isSameContent(old, now *view.Node) bool {
	was := old.Before.Content.KnownDigest()
	if was == "" {
		now.Info.Attrs = old.Info.Attrs
		return old.Info.SameFile(now.Info)
	}
	found, _ := now.Before.Content.Digest()
	return found == was
}
