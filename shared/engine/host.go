// Package engine runs every operation on a host in one order: lock, recover,
// plan, stage, write the intent, rename, record. A check makes the same plan.
package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A Host is an engine, on this machine or another. It may be used concurrently.
// It is for calling, not for implementing: later releases may add methods.
//
// Its errors can be told apart with errors.Is: lock.ErrHeld, lock.ErrQueueTimeout,
// state.ErrConflict and state.ErrMissing.
type Host interface {
	// Apply makes the request's specs hold. After an error, all is put back;
	// the report covers whatever could not be. That includes each entry up to
	// the last service or command that was reached.
	Apply(context.Context, Request) (Report, error)
	// Destroy ends an instance as its OnDestroy says. What it must leave as it
	// is draws a warning. With check set, it only reports.
	Destroy(ctx context.Context, instance Instance, check bool) (Report, error)
	// Observe describes what stands at a spec's path. The spec needs only the
	// options that say where to look. It does not use the state file.
	Observe(context.Context, kind.Spec) (Observation, error)
	// Verify returns what no longer holds of a receipt. It does not use the
	// state file.
	Verify(context.Context, Receipt) ([]drift.Entry, error)
	// Drift checks the claims in the state file, which must exist.
	Drift(context.Context, drift.Query) (drift.Report, error)
	// List returns the state file's entries with their selected claims.
	List(context.Context, Selector) ([]state.Entry, error)
	// Forget drops the selected claims, touches no managed path, and returns
	// what it dropped.
	Forget(context.Context, Selector) ([]state.Entry, error)
	// Lock takes the apply lock in the name of command, or joins a parent that
	// holds it. This host's operations pass the lock from then on.
	Lock(ctx context.Context, command string) (*lock.Lease, error)
	// LockStatus describes the apply lock.
	LockStatus(context.Context) (lock.Status, error)
}

// A Selector picks claims. Each field that is set narrows it.
type Selector struct {
	// Paths picks these paths, with the members of a tree that is rooted there.
	Paths []string `json:"paths,omitempty"`
	// AsRecorded takes Paths as the state file has them. Otherwise a path also picks what it leads to.
	AsRecorded bool   `json:"as_recorded,omitempty"`
	Manager    string `json:"manager,omitempty"`
	Key        string `json:"key,omitempty"`
	// Gone picks only paths that no longer exist.
	Gone bool `json:"gone,omitempty"`
	// UnusedFor picks only claims that no run has named for this long. It never
	// picks Terraform's, which its own state vouches for.
	UnusedFor time.Duration `json:"unused_for,omitempty"`
	// Check makes Forget return what it would drop, and drop nothing.
	Check bool `json:"check,omitempty"`
}

// An Observation describes a path as it is.
type Observation struct {
	// Path is absolute. RealPath also has its symlinks resolved.
	Path     string `json:"path"`
	RealPath string `json:"real_path"`
	// Type is "file", "dir", "link" or "other", or empty when nothing is there.
	Type string `json:"type"`
	// Mode holds the low twelve bits.
	Mode uint32 `json:"mode"`
	UID  int    `json:"uid"`
	GID  int    `json:"gid"`
	// Owner and Group are names where the host knows them, else numbers.
	Owner  string `json:"owner"`
	Group  string `json:"group"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
	// Found says that what the spec owns is there, with whatever value.
	Found bool `json:"found"`
	// Key names the part of a file that the spec owns.
	Key string `json:"key"`
	// Value is the file's bytes, the line that has the key, the block's text,
	// the plugin's value or the link's target. It is nil for a sensitive spec,
	// for a file spec with a source, and for a file of over 16 MB.
	Value []byte `json:"value"`
}

// Config says where an engine records, and how long it waits.
type Config struct {
	// StateFile defaults to $ENSURE_STATE, else to the user's own state file.
	StateFile string `json:"state_file,omitempty"`
	// LockFile defaults to $LOCK_FILE, else to StateFile plus ".lock".
	LockFile    string        `json:"lock_file,omitempty"`
	LockTimeout time.Duration `json:"lock_timeout,omitempty"`
	// QueueTimeout is a minute when zero.
	QueueTimeout time.Duration `json:"queue_timeout,omitempty"`
	// Record is true when nil. When false, claims last as long as the engine.
	Record *bool `json:"record,omitempty"`
	// Manager claims for specs that name none. It is "cli" when empty.
	Manager string `json:"manager,omitempty"`
	// LockID passes the apply lock that has this ID. It defaults to $ENSURE_LOCK_ID.
	LockID string `json:"lock_id,omitempty"`
	// History says whose text the history keeps: "public", "all" or "off". It
	// defaults to $ENSURE_HISTORY, else to "public".
	History string `json:"history,omitempty"`
	// RunID makes the writes of all engines that have it one run of the history.
	// It defaults to $ENSURE_RUN_ID, else the engine's writes are a run of their own.
	RunID string `json:"run_id,omitempty"`
	// Command names the run for people. It defaults to the program's name.
	Command string `json:"command,omitempty"`
	// Plugins finds kinds that are not built in. It may be nil.
	Plugins kind.Plugins `json:"-"`
}

// Options binds the settings that every front offers to c's fields.
func (c *Config) Options() option.Set {
	return option.Set{
		{Name: "state_file", Field: &c.StateFile,
			Doc: "The state file. The default is `ENSURE_STATE`, else `/var/lib/ensure/state.json` for root and `~/.local/state/ensure/state.json` for others."},
		{Name: "lock_file", Field: &c.LockFile, Doc: "The apply lock. The default is `LOCK_FILE`, else the state file's path plus `.lock`."},
		{Name: "lock_timeout", Field: &c.LockTimeout, Doc: "How long to wait while someone else holds the apply lock, such as `30s`. The default is to fail at once."},
		{Name: "queue_timeout", Field: &c.QueueTimeout, Doc: "How long to wait for other operations in the same directories. The default is `60s`."},
		{Name: "record", Field: &c.Record, Doc: "Set to false to work without the state file, and so without claims and drift."},
		{Name: "history", Field: &c.History, Choices: []string{history.Public, history.All, history.Off},
			Doc: "Whose text the history keeps: `public` for files that anyone may read, `all` or `off`. The default is `ENSURE_HISTORY`, else `public`. Sensitive text is never kept."},
	}
}

// WithRunDefaults returns c with the settings filled in that describe the calling
// program and not the host.
func (c Config) WithRunDefaults() Config {
	c.LockID = cmp.Or(c.LockID, os.Getenv(lock.EnvID))
	c.History = cmp.Or(c.History, os.Getenv("ENSURE_HISTORY"), history.Public)
	c.RunID = cmp.Or(c.RunID, os.Getenv("ENSURE_RUN_ID"), rand.Text())
	c.Command = cmp.Or(c.Command, filepath.Base(os.Args[0]))
	return c
}

// Stats counts an engine's work on the state file.
type Stats struct {
	Operations  int
	StateWrites int
	// StateTime is spent reading, encoding and writing the state file.
	StateTime time.Duration
}
