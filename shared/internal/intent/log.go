package intent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/queue"
)

// Suffix makes the log's path of the state file's.
const Suffix = ".intent"

const maxSize = 2 << 30

// A Log is the open log. Its kernel lock makes the users of one state file take
// turns, and nobody else can open the file to get in their way. The zero
// value is the log of no state file: it is empty, and must not be written.
type Log struct {
	stateFile string
	// file is nil if there is no log, and unwritable says why none can be written.
	file       *os.File
	unwritable error
	writing    bool
}

// Open waits for the log's lock: against all others if writing, else against
// writers. That the log cannot be made is an error only when it is written.
func Open(ctx context.Context, stateFile string, writing bool, deadline time.Time) (l *Log, err error) {
	l = &Log{stateFile: stateFile, writing: writing}
	l.file, err = queue.LockFile(ctx, l.open, writing, deadline)
	return l, err
}

func (l *Log) open() (file *os.File) {
	if l.writing {
		file, l.unwritable = fsys.OpenLog(l.stateFile + Suffix)
	}
	if file == nil {
		file, _ = fsys.Open(l.stateFile + Suffix)
	}
	return file
}

// Close gives up the lock. The log is there only beside a state file, and has
// the same owner, so that a run under sudo locks no user out.
func (l *Log) Close() {
	if l.file == nil {
		return
	}
	defer queue.Unlock(l.file)
	log, _ := fsys.Lstat(l.file.Name())
	switch recorded, _ := fsys.Lstat(l.stateFile); {
	case !l.writing || log.Size > 0 || log.UID != os.Geteuid():
	case recorded.Type == fsys.Missing:
		_ = fsys.Remove(l.file.Name(), fsys.File)
	case recorded.UID != log.UID:
		_ = l.file.Chown(recorded.UID, recorded.GID)
	}
}

// Read returns the write that did not end, or nil. Unless own is set, another
// user could have written the log, so no path may be changed on its word.
func (l *Log) Read() (intent *Intent, own bool, err error) {
	if l.file == nil {
		return nil, false, nil
	}
	log, _ := fsys.Lstat(l.file.Name())
	recorded, _ := fsys.Lstat(l.stateFile)
	own = log.UID == os.Geteuid()
	if !own && log.UID != recorded.UID && log.UID != 0 {
		return nil, false, fmt.Errorf("%s belongs to user %d, and not to the state file's owner; remove it", l.file.Name(), log.UID)
	}
	if log.Size == 0 {
		return nil, own, nil
	}
	data, err := fsys.ReadFile(l.file.Name(), maxSize)
	if err == nil {
		intent, err = Parse(data)
	}
	if err != nil {
		return nil, false, fmt.Errorf("cannot use %s: %w", l.file.Name(), err)
	}
	return intent, own, nil
}

// Begin starts the log of a write. It need not be durable: a power failure can
// then leave only hidden files, which the next write of their paths clears.
func (l *Log) Begin(steps []commit.Step) error {
	if err := l.Clear(); err != nil {
		return err
	}
	return l.append(header{Version: version, Steps: steps})
}

// Commit makes the intent durable.
func (l *Log) Commit(staged Staged) error {
	if err := l.append(staged); err != nil {
		return err
	}
	if recorded, _ := fsys.Lstat(l.stateFile); recorded.Type == fsys.Missing { // so the log is new
		if err := fsys.SyncDir(filepath.Dir(l.stateFile)); err != nil {
			return err
		}
	}
	return fsys.Sync(l.file)
}

func (l *Log) append(record any) error {
	if l.unwritable != nil {
		return l.unwritable
	}
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return fsys.Write(l.file, append(data, '\n'))
}

// Clear ends the log of a write. It need not be durable, as a log that comes back
// after a power failure records nothing anew.
func (l *Log) Clear() error {
	if log, _ := fsys.Lstat(l.stateFile + Suffix); l.file == nil || log.Size == 0 {
		return nil
	}
	return errors.Join(l.unwritable, fsys.Truncate(l.file, 0))
}
