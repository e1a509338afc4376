// Package drift finds recorded claims that no longer hold.
package drift

import (
	"slices"
	"time"
)

// A Query says what to check. Its zero value checks everything.
type Query struct {
	// Strict makes every edit of a recorded file drift.
	Strict bool `json:"strict,omitempty"`
	// Managers and Paths narrow the check to the claims of these managers, and
	// to these paths and what is under them.
	Managers []string `json:"managers,omitempty"`
	Paths    []string `json:"paths,omitempty"`
	// FilesOnly leaves out services and commands, even those that watch Paths.
	FilesOnly bool `json:"files_only,omitempty"`
	// Diff asks the engine for Report.Diffs.
	Diff bool `json:"diff,omitempty"`
}

// The values of Entry.Status.
const (
	// Drifted means that applying the claim again would change something.
	Drifted = "drifted"
	// Noted is an edit that breaks no claim.
	Noted = "note"
	// Unchecked is a claim that could not be judged. It is never fine.
	Unchecked = "unchecked"
)

// An Entry is one finding. Its Reason quotes no text from the file.
type Entry struct {
	Path    string `json:"path"`
	Status  string `json:"status"`
	Reason  string `json:"reason"`
	Manager string `json:"manager"`
	Kind    string `json:"kind"`
	Key     string `json:"key"`
}

// A Report holds the findings, in the order of their paths.
type Report struct {
	// Tracked counts the paths that were checked.
	Tracked int     `json:"tracked"`
	Entries []Entry `json:"entries"`
	// Unmatched names each of the query's managers and paths that has no claim,
	// such as "manager ansibel". A check with any has not shown what it was asked to.
	Unmatched []string `json:"unmatched,omitempty"`
	// Diffs has an element for each path that has a finding, if they were asked for.
	Diffs []Diff `json:"diffs,omitempty"`
}

// A Diff shows how a path differs from what was recorded.
type Diff struct {
	Path string `json:"path"`
	// Edited is when the path last changed in any way. It is zero if it is gone.
	Edited time.Time `json:"edited,omitzero"`
	// Text is a unified diff from the recorded text to the disk's, or says in
	// brackets why there is none. It is empty if the text is not what differs.
	Text string `json:"text"`
}

// Paths returns each path that has a finding of this status, once. It is
// never nil.
func (r Report) Paths(status string) []string {
	paths := []string{}
	for _, entry := range r.Entries {
		if entry.Status == status {
			paths = append(paths, entry.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
