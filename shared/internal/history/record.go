// Package history is a host's log of runs, and the text that is needed to show
// and to undo them.
//
// It is a private directory: runs.jsonl has a line for each write, text/ holds
// each text once under its digest, and usage.json the limits and the size.
// The log is durable when a write ends. Texts are not synced, and one counts
// only if it has its digest, so a crash can lose a text but never falsify it.
// Callers hold the state file's lock.
package history

import (
	"reflect"
	"slices"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

const version = 1

// A Record is one write. A run has one or more.
type Record struct {
	Version int `json:"version"`
	// Run is empty once the run has expired, and the record stays only to say
	// which text a claimed path last had.
	Run     string    `json:"run,omitempty"`
	Time    time.Time `json:"time"`
	Manager string    `json:"manager,omitempty"`
	User    string    `json:"user,omitempty"`
	Command string    `json:"command,omitempty"`
	Changes []Change  `json:"changes,omitempty"`
	// Actions say what was done that no file shows, and that cannot be undone.
	Actions []string `json:"actions,omitempty"`
}

// Changed is false for a write that only claimed what stood already.
func (r Record) Changed() bool {
	return r.Actions != nil || slices.ContainsFunc(r.Changes, Change.OnDisk)
}

// A Change is what a write did to one path and its entry.
type Change struct {
	Path   commit.Path `json:"path"`
	Before Side        `json:"before"`
	After  Side        `json:"after"`
	// Rewritten says that the type or the content changed.
	Rewritten bool `json:"rewritten,omitempty"`
}

// OnDisk reports whether the path itself changed.
func (c Change) OnDisk() bool { return c.Rewritten || c.Before.Attrs != c.After.Attrs }

// A Side is a path before or after a change.
type Side struct {
	Type  fsys.Type  `json:"type,omitempty"`
	Attrs fsys.Attrs `json:"attrs,omitzero"`
	// Digest is that of the file's bytes or the link's target, if it is known.
	Digest string `json:"digest,omitempty"`
	// Validated says that a validator accepted these bytes.
	Validated bool `json:"validated,omitempty"`
	// Claims are those that the other side lacks, and SHA256 is the entry's.
	Claims []state.Claim `json:"claims,omitempty"`
	SHA256 string        `json:"sha256,omitempty"`
	// Serial is the place of the side's record in the log, as it was read.
	Serial int `json:"-"`
}

// setEntries notes how the path's entry changed. Either may be nil.
func (c *Change) setEntries(before, after *state.Entry) {
	if before == nil {
		before = &state.Entry{}
	}
	if after == nil {
		after = &state.Entry{}
	}
	c.Before.SHA256, c.After.SHA256 = before.SHA256, after.SHA256
	c.Before.Claims, c.After.Claims = without(before.Claims, after.Claims), without(after.Claims, before.Claims)
}

func without(claims, others []state.Claim) (rest []state.Claim) {
	type name struct{ manager, kind, scope, key string }
	byName := map[name]*state.Claim{}
	for i, c := range others {
		byName[name{c.Manager, c.Kind, c.Scope, c.Key}] = &others[i]
	}
	for _, c := range claims {
		if other := byName[name{c.Manager, c.Kind, c.Scope, c.Key}]; other == nil || !Equal(c, *other) {
			rest = append(rest, c)
		}
	}
	return rest
}

// Equal reports whether two claims would be recorded alike.
func Equal(a, b state.Claim) bool {
	if len(a.Options)+len(b.Options) == 0 { // which reads back from the state file as nil
		a.Options, b.Options = nil, nil
	}
	return reflect.DeepEqual(a, b)
}
