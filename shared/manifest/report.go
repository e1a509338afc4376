package manifest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/owners"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/redact"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// An Action is what a run did to an object, or what a plan says it would do.
type Action string

// The actions.
const (
	Created   Action = "created"
	Updated   Action = "updated"
	Unchanged Action = "unchanged"
	Deleted   Action = "deleted"
	// Kept is an object that leaves the set and stays in the cluster, as a mark or the request asks.
	Kept Action = "kept"
)

// A Report lists a run's results in the order of its work. After an error it
// holds what was done before.
type Report struct {
	Results  []Result
	Warnings []string
	// Advice lists the parts of the warnings that name options.
	Advice []option.Advice
	// Missing lists those of the warnings that say what a tentative check took for granted.
	Missing []string
	// SetExisted means that the cluster had the set's record when the run began.
	SetExisted bool
}

// A Result is the outcome for one object.
type Result struct {
	ID
	Action Action
	// Recreated marks an update that deletes the object and creates it again.
	Recreated bool
	// Drifted marks a change whose cause is in the cluster: the object is gone,
	// or differs although the manifest says of it what it said at the last apply.
	Drifted bool
	// Fields lists what an update changes.
	Fields []FieldChange
	// TakenFrom is set for an update that brings an object into the set. It has no name if the object was in none.
	TakenFrom *SetID
	// TakesAlong counts, by kind, the other objects that a deletion or a recreation deletes.
	// Those that Kubernetes makes by itself, such as the Pods of a Deployment, are not counted.
	TakesAlong map[string]int
	// Note says why an object is kept, or what else there is to know about its deletion.
	Note string
}

// Effects says what a deletion or a recreation does to other objects, and why an object is kept, a line for each.
func (r Result) Effects() (lines []string) {
	var counts []string
	for _, kind := range slices.Sorted(maps.Keys(r.TakesAlong)) {
		counts = append(counts, fmt.Sprint(r.TakesAlong[kind], " ", kind))
	}
	if len(counts) > 0 {
		lines = append(lines, "takes along "+strings.Join(counts, ", "))
	}
	if r.Note != "" {
		lines = append(lines, r.Note)
	}
	return lines
}

// MarshalJSON gives every result the same keys, with "changed" among them, so
// that a script need not test for any.
func (r Result) MarshalJSON() ([]byte, error) {
	along := map[string]int{}
	maps.Copy(along, r.TakesAlong)
	return json.Marshal(map[string]any{
		"group": r.Group, "kind": r.Kind, "namespace": r.Namespace, "name": r.Name,
		"action": r.Action, "changed": r.Action != Unchanged, "recreated": r.Recreated, "drifted": r.Drifted,
		"fields": append([]FieldChange{}, r.Fields...), "taken_over": r.TakenFrom != nil, "takes_along": along, "note": r.Note,
	})
}

// A FieldChange is one field that an update changes.
type FieldChange struct {
	// Path is written as in spec.containers[name=web].image or data["app.conf"].
	Path string `json:"path"`
	// Before and After are JSON, or "(hidden)" for a Secret. A side is empty when
	// the field is absent there, and both are without [Set.ShowValues].
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// Progress describes a run while it works.
type Progress struct {
	Done, Total int
	// Activity is a short phrase about the latest object.
	Activity string
}

// A Summary counts a report's objects.
type Summary struct {
	Unchanged int `json:"unchanged"`
	Changed   int `json:"changed"`
}

// String returns the form "unchanged=4 changed=0".
func (s Summary) String() string {
	return fmt.Sprintf("unchanged=%d changed=%d", s.Unchanged, s.Changed)
}

// Summary counts the objects. The set's record is not one of them.
func (r Report) Summary() Summary {
	var summary Summary
	for _, result := range r.Results {
		if result.Action == Unchanged {
			summary.Unchanged++
		} else {
			summary.Changed++
		}
	}
	return summary
}

// Changed reports whether any object changed, or would.
func (r Report) Changed() bool { return r.Summary().Changed > 0 }

// Diff lists each object that changes and its fields, a line for each.
func (r Report) Diff() string {
	var out strings.Builder
	for _, result := range r.Results {
		if result.Action == Unchanged {
			continue
		}
		fmt.Fprintln(&out, result)
		for _, change := range result.Fields {
			fmt.Fprintln(&out, "   ", change)
		}
		for _, effect := range result.Effects() {
			fmt.Fprintln(&out, "   ", effect)
		}
	}
	return out.String()
}

// String returns the action and the object, in columns.
func (r Result) String() string {
	text := fmt.Sprintf("%-9s %s", r.Action, r.ID)
	if r.Recreated {
		text += " (recreated)"
	}
	return text
}

// String returns the path, and the values if the change has them.
func (c FieldChange) String() string {
	if c.Before == "" && c.After == "" {
		return c.Path
	}
	const absent = "(absent)"
	return c.Path + ": " + cmp.Or(c.Before, absent) + " -> " + cmp.Or(c.After, absent)
}

func describeChanges(id ID, changes []fields.Change, showValues bool) []FieldChange {
	show := func(value any) string {
		if !showValues || value == nil {
			return ""
		}
		if id.is("Secret") {
			return redact.Hidden
		}
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // It came from JSON.
		return strings.TrimSuffix(out.String(), "\n")
	}
	var described []FieldChange
	for _, change := range changes {
		if strings.Contains(change.Path, owners.LastApplied) { // It repeats a whole object.
			change.Before, change.After = nil, nil
		}
		described = append(described, FieldChange{change.Path, show(change.Before), show(change.After)})
	}
	return described
}
