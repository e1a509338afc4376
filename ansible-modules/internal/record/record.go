// Package record keeps the state file true to a play whose tasks know nothing
// of it. It claims what a task has left in place, and brings the manager's older
// claims up to date with what the task changed. It never changes a managed path.
package record

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// Manager holds the claims of every play.
const Manager = "ansible"

// Settings are the user's choices for one host.
type Settings struct {
	Record bool `json:"record"`
	// Exclude holds glob patterns for paths that are never claimed.
	Exclude []string `json:"exclude"`
	// OnConflict is "warn" (as is empty) or "fail".
	OnConflict string `json:"on_conflict"`
	StateFile  string `json:"state_file"`
	LockFile   string `json:"lock_file"`
	LockID     string `json:"lock_id"`
	// RunID is the same for all the tasks of a playbook, and History is as in engine.Config.
	RunID   string `json:"run_id"`
	History string `json:"history"`
}

func (s Settings) config(records bool) engine.Config {
	return engine.Config{
		Manager: Manager, Record: &records, StateFile: s.StateFile, LockFile: s.LockFile, LockID: s.LockID,
		RunID: s.RunID, History: s.History, Command: "ansible",
	}
}

// Open returns the host's engine. One that does not record still obeys the locks.
func (s Settings) Open(records bool) (*engine.Engine, error) { return engine.New(s.config(records)) }

// Preload prepares for recording a task that has not come yet.
func (s Settings) Preload() { engine.Preload(s.config(s.Record)) }

// Permit returns an error if writes would break another manager's claim, and the user wants that to fail.
func (s Settings) Permit(ctx context.Context, writes engine.Request) error {
	if s.OnConflict != "fail" {
		return nil
	}
	host, err := s.Open(true)
	if err != nil {
		return nil // recording will say why
	}
	writes.Check = true
	if _, err := host.Apply(ctx, writes); !errors.Is(err, state.ErrConflict) {
		return nil
	}
	var claims []string
	entries, _ := host.List(ctx, engine.Selector{})
	for _, entry := range entries {
		for _, c := range entry.Claims {
			if c.Manager != Manager && isUnder(entry.Path, PathsOf(writes.Specs)) {
				claims = append(claims, fmt.Sprintf("%s claims the %s %s", c.Manager, c.Kind, entry.Path))
			}
		}
	}
	return fmt.Errorf("%w: %s, which this task would break, so nothing was changed; %s", state.ErrConflict, strings.Join(slices.Compact(claims), " and "), conflictAdvice)
}

const conflictAdvice = "make the change with one tool only, or drop the claim with `ensure state forget`"

// PathsOf returns the specs' paths as the state file knows them.
func PathsOf(specs kind.List) (paths []string) {
	for _, spec := range specs {
		paths = append(paths, Resolve(spec.Base().Path))
	}
	return paths
}

// Resolve makes a path absolute, and resolves the symlinks that lead to its directory.
func Resolve(path string) string {
	path, _ = filepath.Abs(path)
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}

func isUnder(path string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		return path == root || strings.HasPrefix(path, strings.TrimSuffix(root, "/")+"/")
	})
}

// fleeting matches the kernel's own paths, Ansible's scratch files, and the names that its tempfile module gives.
var fleeting = regexp.MustCompile(`^/(proc|sys|dev)/|/(\.ansible/tmp|\.ansible_async|ansible-(module)?tmp-[^/]*|ansible\.[a-z0-9_]{8}[^/]*)(/|$)`)

func (s Settings) ignores(path string) bool {
	return fleeting.MatchString(path) || source.Excluded(s.Exclude, path)
}

// A Wish is something that a task wants of a path. It lists ways to claim
// that, best first, as the engine's kinds cannot say all that a module can.
type Wish []kind.Spec

// IfUnclaimed claims a file's content unless some manager does already. The task
// made only a part of it, so must not renew a claim that someone has broken.
type IfUnclaimed struct{ *kind.File }

func isClaimedWhole(ctx context.Context, host engine.Host, path string) bool {
	entries, _ := host.List(ctx, engine.Selector{Paths: []string{path}})
	return len(entries) > 0 && slices.ContainsFunc(entries[0].Claims, func(c state.Claim) bool { return c.Kind == "file" || c.Kind == "tree" })
}

// claim records the first way that holds. It goes on to the next when the
// engine finds that a spec differs from the host, or does not apply to it.
func claim(ctx context.Context, host engine.Host, wish Wish) error {
	for _, spec := range wish {
		if fallback, ok := spec.(IfUnclaimed); ok {
			spec = fallback.File
			if isClaimedWhole(ctx, host, fallback.Path) {
				return nil
			}
		}
		_, err := host.Apply(ctx, engine.Request{Specs: kind.List{spec}, RecordOnly: true, Sources: source.Local{}})
		_, ofTheSpec := errors.AsType[*engine.ResourceError](err)
		if errors.Is(err, state.ErrConflict) || !ofTheSpec && !errors.Is(err, engine.ErrDiffers) {
			return err
		}
	}
	return nil
}

// Attributes returns a path's values of those attributes that are set in wanted.
// A symbolic mode that holds stays as it is, since it may leave bits open.
func Attributes(info fs.FileInfo, wanted kind.Attrs) kind.Attrs {
	stat := info.Sys().(*syscall.Stat_t)
	if bits := uint32(stat.Mode & 0o7777); wanted.Mode != "" && !wanted.Mode.Holds(bits, info.IsDir()) { //nolint:unconvert // macOS has 16 bits
		wanted.Mode = kind.Perm(fmt.Sprintf("%04o", bits))
	}
	if wanted.Owner != "" {
		wanted.Owner = fmt.Sprint(stat.Uid)
	}
	if wanted.Group != "" {
		wanted.Group = fmt.Sprint(stat.Gid)
	}
	return wanted
}
