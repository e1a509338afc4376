package history

import (
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// dropSecrets removes every text that some paths have had, and what their claims
// show of it, from the log and from the record that is to follow. The log still
// says when they changed.
func (s *Store) dropSecrets(paths map[string]bool, next Record) error {
	if len(paths) == 0 {
		return nil
	}
	log, readErr := s.Read()
	var err error
	for _, r := range append(log.Records, next) {
		for i := range r.Changes {
			if c := &r.Changes[i]; paths[string(c.Path)] {
				err = errors.Join(err, s.dropText(&c.Before), s.dropText(&c.After))
			}
		}
	}
	if len(log.Records) == 0 {
		return errors.Join(readErr, err)
	}
	_, logErr := s.replaceLog(log.Records)
	return errors.Join(err, logErr)
}

func (s *Store) dropText(side *Side) error {
	for i, held := range side.Claims {
		side.Claims[i].Options = maps.Clone(held.Options) // which the state file may share
		delete(side.Claims[i].Options, claim.Label)
	}
	if side.Digest == "" {
		return nil
	}
	return os.RemoveAll(s.textPath(side.Digest))
}

// DropUnmade is for after an interrupted write, which may have been logged. It
// takes the paths that were never changed out of the last record.
func (s *Store) DropUnmade(unmade map[string]bool, live *state.File) error {
	log, err := s.Read()
	if err != nil || len(log.Records) == 0 {
		return err
	}
	last, disk := &log.Records[len(log.Records)-1], view.New()
	last.Changes = slices.DeleteFunc(last.Changes, func(c Change) bool {
		// If the write was not logged, this is an earlier one, whose changes were made.
		return unmade[string(c.Path)] && c.OnDisk() && c.Before.standsAt(disk, string(c.Path))
	})
	return s.prune(log.Records, live, nil)
}

// standsAt reports whether a path is as the side says, as far as that is known.
func (s Side) standsAt(disk *view.View, path string) bool {
	node, err := disk.At(path)
	if err != nil || node.Before.Type != s.Type || node.Before.Attrs != s.Attrs {
		return false
	}
	if s.Digest == "" || node.Before.Content == nil {
		return true
	}
	found, _ := node.Before.Content.Digest()
	return found == s.Digest
}
