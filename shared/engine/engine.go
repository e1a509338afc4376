package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
)

// An Engine is the Host of this machine. Operations that reach it together
// share one turn and one write of the state file.
type Engine struct {
	config Config

	// mu guards the fields below it. It is taken after a turn, never before.
	mu    sync.Mutex
	store store
	stats Stats

	// queueMu guards the fields below it.
	queueMu sync.Mutex
	waiting []*operation
	// full holds a value once a full group is waiting.
	full     chan struct{}
	draining bool
	lockID   string
}

var _ Host = (*Engine)(nil)

// New fills in the configuration's defaults. It changes nothing on disk.
func New(config Config) (*Engine, error) {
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
	return &Engine{
		config: config,
		full:   make(chan struct{}, 1),
		store:  store{path: config.StateFile, inMemory: config.Record != nil && !*config.Record},
		lockID: cmp.Or(config.LockID, os.Getenv(lock.EnvID)),
	}, nil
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
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.stats
}

// owns reports whether path is one of the engine's own files.
func (e *Engine) owns(path string) bool {
	for _, own := range [...]string{e.config.StateFile, e.config.LockFile} {
		if path == own || filepath.Dir(path) == filepath.Dir(own) && path == fsys.TempName(own) {
			return true
		}
	}
	return fsys.Within(path, e.config.StateFile+originalsSuffix)
}

// needs reports whether removing path would take the engine's own files along.
func (e *Engine) needs(path string) bool {
	return e.owns(path) || !e.store.inMemory && fsys.Within(e.config.StateFile, path)
}
