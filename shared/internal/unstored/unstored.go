// Package unstored knows which runs of a tool died before they had stored the
// instances that they created.
//
// Such a run leaves tokens on claims, and the tool then creates the same things
// again under other tokens. So a run has an empty file beside the state file,
// from its first create until it has stored them all. The file's kernel lock
// shows that the run lives.
package unstored

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/queue"
)

// infix follows the state file's path in that of a run's file.
const infix = ".run."

// maxAge is when a dead run is forgotten. What it lost has been created again by
// then, so the tokens that are left of it are ones that it did store.
const maxAge = 30 * 24 * time.Hour

// Runs are those of one state file. They may be used concurrently.
type Runs struct {
	StateFile string

	mu   sync.Mutex
	held map[string]*os.File
}

func (r *Runs) path(run string) string { return r.StateFile + infix + digest.Of(run)[:16] }

// Owns reports whether path is named as a run's file.
func (r *Runs) Owns(path string) bool { return strings.HasPrefix(path, r.StateFile+infix) }

// Begin notes that a run is about to create an instance.
func (r *Runs) Begin(ctx context.Context, run string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.held[run] != nil {
		return nil
	}
	file, err := fsys.OpenLog(r.path(run))
	if err == nil {
		err = queue.Lock(ctx, file, false, time.Now().Add(time.Minute))
	}
	if err != nil {
		return err
	}
	if r.held == nil {
		r.held = map[string]*os.File{}
	}
	r.held[run] = file
	return nil
}

// End notes that a run has stored all that it created.
func (r *Runs) End(run string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	err := fsys.Remove(r.path(run), fsys.File)
	if file := r.held[run]; file != nil {
		queue.Unlock(file)
		delete(r.held, run)
	}
	dir := filepath.Dir(r.StateFile)
	names, _ := fsys.Names(dir)
	for _, name := range names {
		if path := filepath.Join(dir, name); r.Owns(path) && isOld(path) {
			err = errors.Join(err, fsys.Remove(path, fsys.File))
		}
	}
	return err
}

// MayBeLost reports whether a token, which is its run's name, a dot and more,
// comes from a run that died.
func (r *Runs) MayBeLost(token string) bool {
	run, _, _ := strings.Cut(token, ".")
	file, err := fsys.Open(r.path(run))
	if err != nil {
		return false
	}
	defer queue.Unlock(file)
	return !isOld(file.Name()) && queue.TryLock(file, true) == nil
}

func isOld(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Size() == 0 && time.Since(info.ModTime()) > maxAge
}
