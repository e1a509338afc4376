package service

import (
	"context"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
)

// A record's notes are the user whose manager has the unit, and the unit's latest
// change of state. Each seen path has a note too: the invocation that saw it.
const userNote, changeNote = "user", "change"

func (j *job) watched() []string { return slices.Sorted(maps.Keys(j.Claim.Watch)) }

// look reads the watched paths before the unit does, so that an edit in between is still owed.
func (j *job) look(ctx context.Context) (err error) {
	for _, path := range j.watched() {
		j.sights[path], err = j.Look(ctx, path)
		if err != nil {
			return err
		}
	}
	return nil
}

// owed returns the watched paths whose content the unit has not seen.
func (j *job) owed() (paths []string) {
	for _, path := range j.watched() {
		if !j.refuses(running) && j.hasMissed(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// hasMissed goes by content while the unit is the one that was recorded. What
// any other start has seen, only the times can tell.
func (j *job) hasMissed(path string) bool {
	sight, u := j.sights[path], j.unit
	_, recorded := j.Record.Seen[path]
	differs := recorded && !j.Record.Saw(path, sight.Digest)
	switch {
	case !u.Running(): // a stopped unit will read its files when it starts
		return u.Failed() && differs
	case j.Record.Notes[path] == u.Invocation:
		// A reload by hand may have read an edit that has since been put back.
		return differs || u.Change != j.Record.Notes[changeNote] && sight.Written.After(u.Changed)
	case differs:
		return sight.Touched.After(u.Started)
	}
	return sight.Written.After(u.Started)
}

// effectOf returns what a change of these paths calls for, or "" for none.
func (j *job) effectOf(paths []string) (effect string) {
	for _, path := range paths {
		if j.Claim.Watch[path] != reload {
			return restart // which serves for a reload
		}
		effect = reload
	}
	return effect
}

// settledBy returns the paths that a verb shows the unit, those of other tasks and
// managers included, so that it is restarted once for all of them.
func (j *job) settledBy(ctx context.Context, verb string) []string {
	paths := j.watched()
	for _, c := range j.Record.Claims {
		for path, effect := range c.Watch {
			if slices.Contains(paths, path) || verb == reload && effect != reload {
				continue
			}
			if sight, err := j.Look(ctx, path); err == nil {
				paths, j.sights[path] = append(paths, path), sight
			}
		}
	}
	return paths
}

func (j *job) settle(paths []string) {
	for _, path := range paths {
		j.Record.See(path, j.sights[path].Digest)
		action.Set(&j.Record.Notes, path, j.unit.Invocation)
	}
}

// owe records that the unit, as it runs, has not seen these paths.
func (j *job) owe(paths []string) {
	for _, path := range paths {
		action.Set(&j.Record.Seen, path, "")
		action.Set(&j.Record.Notes, path, j.unit.Invocation)
	}
}

func (j *job) noteUnit() {
	action.Set(&j.Record.Notes, changeNote, j.unit.Change)
	if j.manager.User {
		action.Set(&j.Record.Notes, userNote, strconv.Itoa(os.Geteuid()))
	}
}
