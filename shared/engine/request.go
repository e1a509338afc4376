package engine

import (
	"encoding/json"
	"errors"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
)

// ErrDiffers is the error of a request with RecordOnly that would change a path.
var ErrDiffers = errors.New("the host is not as described, so nothing was recorded")

// A Request is a batch of resources. It is checked whole before the first
// write, reads and writes each file once, and is judged by its end result.
//
// Kinds that have no path, such as services, split it: each takes effect in its
// turn, and the files between two of them are one such batch.
type Request struct {
	Specs kind.List `json:"specs"`
	// Check plans and reports, and changes nothing.
	Check bool `json:"check,omitempty"`
	Diff  bool `json:"diff,omitempty"`
	// ByPath asks for each result's Paths.
	ByPath bool `json:"by_path,omitempty"`
	// RecordOnly records the claims of specs that already hold. If a path would
	// change, the request fails with ErrDiffers.
	RecordOnly bool `json:"record_only,omitempty"`
	// Tentative tells a check that earlier steps of the run were not applied.
	// A path, source or user that one of them might create is then a change
	// with a warning, not an error.
	Tentative bool `json:"tentative,omitempty"`
	// WatchedWillChange tells a check that an earlier step of the run will change
	// something that the specs watch.
	WatchedWillChange bool `json:"watched_will_change,omitempty"`
	// Revertible makes the new claims of the engine's manager remember what they
	// replace. Prune does too, and first reverts each claim of that manager which
	// the specs do not make. Those get results after the specs'.
	Revertible bool `json:"revertible,omitempty"`
	Prune      bool `json:"prune,omitempty"`
	// Accept, in a request with no specs, records the files at and under these
	// paths as they now are, so that edits outside their claims stop being drift
	// under Strict. The report has a result for each file that had such edits.
	Accept []string `json:"accept,omitempty"`
	// Stored, in a request with nothing else, says that the tool has stored every
	// instance which has this Run.
	Stored string `json:"stored,omitempty"`
	// Instance is set by a front that will later destroy what it applied. The
	// request then has one spec.
	Instance *Instance `json:"instance,omitempty"`

	// Sources reads the `source` options. Nil is this machine.
	Sources source.Reader `json:"-"`
	// Progress, if set, is told how many of the changed paths are written.
	Progress func(done, total int) `json:"-"`
}

// newToken returns the token of the instance that the request creates, or "".
func (r Request) newToken() string {
	if r.Instance == nil || len(r.Instance.Receipt) > 0 {
		return ""
	}
	return r.Instance.Token
}

// The values of Instance.OnDestroy.
const (
	// Revert removes what was created, restores what was replaced, and leaves
	// what was already right.
	Revert = "revert"
	Keep   = "keep"
	Delete = "delete"
)

// An Instance is one resource instance of a tool that has a lifecycle.
type Instance struct {
	// Token is random, and stays the same for the instance's life.
	Token string `json:"token"`
	// Run, if set, names the run of the tool that creates the instance. Token is
	// then Run, a dot and more. If the engine ends before a request's Stored has
	// named the run, the next instance that is created with the same claim takes
	// this one's place, and does not share the claim with it.
	Run string `json:"run,omitempty"`
	// OnDestroy is Revert when empty.
	OnDestroy string `json:"on_destroy,omitempty"`
	// Write says how to write what is put back.
	Write kind.Write `json:"write,omitzero"`
	// Receipt is from the instance's last Apply, if there was one.
	Receipt Receipt `json:"receipt,omitempty"`
}

// A Receipt lets an instance be verified and destroyed without the state file.
// It is opaque, versioned JSON, with keyed digests in place of all content.
type Receipt = json.RawMessage

// A Report says what a request changed or, in a check, would change.
type Report struct {
	// Resources has one result for each spec, in order.
	Resources []Result `json:"resources"`
	Warnings  []string `json:"warnings,omitempty"`
	// Advice holds the parts of Warnings that name options.
	Advice []option.Advice `json:"advice,omitempty"`
	// Receipt is set for a request with an Instance, in a check too.
	Receipt Receipt `json:"receipt,omitempty"`
}

// A Result is the outcome of one spec. It quotes no text of a sensitive file.
type Result struct {
	Kind string `json:"kind"`
	// Path is as the spec gave it, and RealPath absolute, with symlinks resolved.
	// For a kind with no path they are its name, as given and as recorded.
	Path     string `json:"path"`
	RealPath string `json:"real_path"`
	Key      string `json:"key,omitempty"`
	Changed  bool   `json:"changed"`
	// Detail says in a few words what changed.
	Detail string `json:"detail,omitempty"`
	// Failure says why a repair or an undo left the path as it is, or why a service still drifts.
	Failure string `json:"failure,omitempty"`
	// SHA256 is that of the file when the request has run.
	SHA256 string `json:"sha256,omitempty"`
	// Matches counts the lines that a line's key or pattern found, and Replaced
	// holds those that went.
	Matches  int      `json:"matches,omitempty"`
	Replaced []string `json:"replaced,omitempty"`
	// Backups are the copies that `backup` made.
	Backups []string `json:"backups,omitempty"`
	// Diff is a unified diff, if one was asked for. The whole change of a path
	// goes with the first resource that changed it.
	Diff string `json:"diff,omitempty"`
	// Paths lists the changes path by path, if that was asked for.
	Paths []PathChange `json:"paths,omitempty"`
	// Effects says what a kind with no path did or tried, as verbs such as
	// "restart" and "run". No file holds these, so none can be taken back.
	Effects []string `json:"effects,omitempty"`
	// Output is set if a program ran.
	Output *Output `json:"output,omitempty"`
}

// Output is how a program ended, and the end of what it printed, unless that is sensitive.
type Output struct {
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
	// ExitCode is -1 if a signal ended the program.
	ExitCode int `json:"exit_code"`
}

// A Summary counts results.
type Summary struct {
	Unchanged int `json:"unchanged"`
	Changed   int `json:"changed"`
}

// Summary counts the report's results.
func (r Report) Summary() (s Summary) {
	for _, result := range r.Resources {
		if result.Changed {
			s.Changed++
		} else {
			s.Unchanged++
		}
	}
	return s
}

// A ResourceError is a fault of one spec in a request.
type ResourceError struct {
	// Index is the spec's place in the request, from 0.
	Index int
	Kind  string
	Path  string
	Err   error
}

func (e *ResourceError) Error() string { return e.Kind + " " + e.Path + ": " + e.Err.Error() }
func (e *ResourceError) Unwrap() error { return e.Err }
