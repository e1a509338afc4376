package engine

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/intent"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/named"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/unstored"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
)

// An Engine is the Host of this machine. Its operations take turns.
type Engine struct {
	config Config
	// lockTemp is where the apply lock is written before it is put in place.
	lockTemp string
	// own holds the files and directories that are the engine's.
	own        []string
	lockID     atomic.Pointer[string]
	operations atomic.Int64

	// busy holds a value while an operation uses the store.
	busy    chan struct{}
	store   *store
	actions action.File
	runs    unstored.Runs
}

var _ Host = (*Engine)(nil)

// New fills in the configuration's defaults. It changes nothing on disk.
func New(config Config) (*Engine, error) {
	config = config.WithRunDefaults()
	if err := config.Options().Check(); err != nil {
		return nil, err
	}
	config.Manager = cmp.Or(config.Manager, "cli")
	config.QueueTimeout = cmp.Or(config.QueueTimeout, time.Minute)
	stateFile, err := account.Absolute(cmp.Or(config.StateFile, os.Getenv("ENSURE_STATE"), defaultStateFile()))
	if err == nil {
		config.StateFile, err = resolve(stateFile, (*view.View).Follow)
	}
	if err != nil {
		return nil, fmt.Errorf("the state file: %w", err)
	}
	config.LockFile, err = resolve(cmp.Or(config.LockFile, os.Getenv("LOCK_FILE"), config.StateFile+lockSuffix), (*view.View).At)
	if err != nil {
		return nil, fmt.Errorf("the lock file: %w", err)
	}
	e := &Engine{config: config, busy: make(chan struct{}, 1), store: newStore(config.StateFile, config.Record != nil && !*config.Record)}
	e.actions = action.File{StateFile: config.StateFile, Unused: e.store.inMemory}
	e.runs.StateFile = config.StateFile
	e.lockID.Store(new(config.LockID))
	// The state file's lock keeps others off a name that is made from its path.
	tag := digest.Of(config.StateFile)
	if e.store.inMemory {
		tag = rand.Text()
	}
	e.lockTemp = commit.TempName(config.LockFile + "." + tag[:8])
	e.own = []string{config.LockFile, e.lockTemp, commit.TempName(config.StateFile), commit.TempName(config.StateFile + absentSuffix)}
	for _, suffix := range []string{"", intent.Suffix, absentSuffix, originalsSuffix, named.Suffix, history.Suffix, seenSuffix} {
		e.own = append(e.own, config.StateFile+suffix)
	}
	return e, nil
}

func defaultStateFile() string {
	if os.Geteuid() == 0 {
		return "/var/lib/ensure/state.json"
	}
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "ensure", "state.json")
	}
	return "~/.local/state/ensure/state.json"
}

// resolve returns the absolute path, free of symlinks, that find leads to. A
// path that this user may not look into is returned as it is.
func resolve(path string, find func(*view.View, string) (*view.Node, error)) (string, error) {
	path, err := account.Absolute(path)
	if err != nil {
		return "", err
	}
	node, err := find(view.New(), path)
	if errors.Is(err, fs.ErrPermission) {
		return filepath.Clean(path), nil
	} else if err != nil {
		return "", err
	}
	return node.Path, nil
}

// StateFile returns the path of the state file.
func (e *Engine) StateFile() string { return e.config.StateFile }

// Stats returns the counts so far.
func (e *Engine) Stats() Stats {
	return Stats{Operations: int(e.operations.Load()), StateWrites: int(e.store.writes.Load()), StateTime: time.Duration(e.store.nanoseconds.Load())}
}

// owns reports whether path is one of the engine's own files.
func (e *Engine) owns(path string) bool {
	return slices.ContainsFunc(e.own, func(own string) bool { return fsys.Within(path, own) }) || e.actions.Owns(path) || e.runs.Owns(path)
}

// needs reports whether removing path would take the engine's own files along.
func (e *Engine) needs(path string) bool {
	return e.owns(path) || !e.store.inMemory && fsys.Within(e.config.StateFile, path)
}
