// Package lockfile reads and makes the apply lock.
package lockfile

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/queue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
)

const (
	format  = 1
	maxSize = 1 << 20
)

// Inspect describes the lock file. What it cannot read is locked.
func Inspect(path string) (lock.Status, error) {
	status := lock.Status{Path: path}
	info, err := fsys.Lstat(path)
	status.Locked = info.Type != fsys.Missing
	if info.Type != fsys.File {
		return status, err
	}
	file, err := fsys.Open(path)
	if err != nil {
		status.Locked = !errors.Is(err, os.ErrNotExist)
		return status, nil
	}
	defer file.Close()
	var holder lock.Holder
	data, _ := input.Read(file, path, maxSize)
	if json.Unmarshal(data, &holder) != nil || holder.Format != format || holder.ID == "" {
		return status, nil // someone else's file
	}
	if queue.TryLock(file, false) != nil {
		status.Holder = &holder
		return status, nil
	}
	if !fsys.StandsAt(file, path) { // released while we looked
		return Inspect(path)
	}
	return lock.Status{Path: path, Stale: true, Holder: &holder}, nil
}

// Await sleeps until the holder of a lock lets go, or for at most limit. The
// removal of a file that ensure did not write can only be looked for.
func Await(ctx context.Context, status lock.Status, limit time.Duration) {
	if status.Holder != nil {
		file, err := fsys.Open(status.Path)
		if err == nil && queue.Lock(queue.WithNotice(ctx, nil), file, false, time.Now().Add(limit)) == nil {
			queue.Unlock(file)
		}
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(min(limit, 250*time.Millisecond)):
	}
}

// A Held is a lock file that this process made.
type Held struct {
	ID   string
	path string
	file *os.File
}

// Create makes the lock file, by way of the caller's own temp. It appears whole
// and with its kernel lock taken, so no moment of death leaves a file that cannot
// be proved stale.
func Create(ctx context.Context, path, temp, command string) (*Held, error) {
	host, _ := os.Hostname()
	holder := lock.Holder{
		Format: format, ID: rand.Text(), Command: command, PID: os.Getpid(),
		User: account.UserName(os.Geteuid()), Host: host, Since: time.Now().UTC().Truncate(time.Second),
	}
	data, _ := json.Marshal(holder)
	held := &Held{ID: holder.ID, path: path}
	_ = fsys.RemoveAll(temp)
	defer func() { _ = fsys.Remove(temp, fsys.File) }()
	next := fsys.NewFile{Path: temp, Name: path, Perm: 0o600, Attrs: fsys.Attrs{Mode: 0o644, UID: fsys.Leave, GID: fsys.Leave}}
	err := next.Create(ctx, bytes.NewReader(append(data, '\n')))
	if err == nil {
		// NFS grants an exclusive lock only on a file that is open for writing.
		held.file, err = os.OpenFile(temp, os.O_RDWR|unix.O_NOFOLLOW, 0)
	}
	if err == nil {
		err = queue.TryLock(held.file, true)
	}
	if err == nil {
		err = os.Link(temp, path) // unlike a rename, fails if a file has appeared
	}
	if err != nil {
		_ = held.file.Close()
		if errors.Is(err, os.ErrExist) {
			return nil, lock.Status{Path: path, Locked: true}.Err()
		}
		return nil, fmt.Errorf("cannot create the lock %s: %w", path, err)
	}
	return held, nil
}

// Release removes the lock file, unless another has taken its place. It needs
// no turn: while the kernel lock is held, no other ensure removes the file.
func (h *Held) Release() error {
	defer h.file.Close()
	if !fsys.StandsAt(h.file, h.path) {
		return nil
	}
	return fsys.Remove(h.path, fsys.File)
}
