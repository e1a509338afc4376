package history

import (
	"cmp"
	"os"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// The choices of whose text is kept.
const (
	Public = "public"
	All    = "all"
	Off    = "off"
)

// A Subject is a path that a write changes or claims.
type Subject struct {
	*view.Node
	Sensitive, Validated bool
	// Recorded and Next are its entry before and after. Either may be nil.
	Recorded, Next *state.Entry
}

func (s Subject) becomesSensitive() bool {
	return s.Sensitive && !claim.AnySensitive(s.Recorded) && (s.Before.Exists() || s.Recorded != nil)
}

// A Writer adds one write to a store, in two halves: all that can be known before
// the change is made, and the rest once it stands.
type Writer struct {
	*Store
	// Whose is Public, All or Off.
	Whose string
	// unread are the subjects whose new text can be had only from the disk.
	unread []Subject
	record *appended
}

// Wants reports whether a text is to be kept.
func (w *Writer) Wants(s view.Snapshot, sensitive bool) bool {
	isReadable := s.Type == fsys.Link || s.Mode&0o004 != 0
	return s.Content != nil && !s.Content.IsLost() && !sensitive && (w.Whose == All || w.Whose == Public && isReadable) && w.fits(s.Content.Size)
}

// Begin logs a write that is about to be made, and first forgets the past of each
// path that it makes sensitive. End or Abandon must follow, even after an error.
func (w *Writer) Begin(r Record, subjects []Subject) error {
	var textErr error
	secrets := map[string]bool{}
	for _, s := range subjects {
		c, err := w.describe(s)
		r.Changes, textErr = append(r.Changes, c), cmp.Or(textErr, err)
		if s.becomesSensitive() {
			secrets[s.Path] = true
		}
	}
	secretErr := w.dropSecrets(secrets, r)
	record, logErr := w.append(r)
	w.record = record
	if r.Changed() {
		w.MissedLast = logErr != nil
	}
	return cmp.Or(secretErr, textErr, logErr)
}

// describe keeps the texts of a change that are at hand.
func (w *Writer) describe(s Subject) (c Change, err error) {
	c = Change{Path: commit.Path(s.Path), Before: sideOf(s.Before), After: sideOf(s.After), Rewritten: s.Rewritten()}
	c.After.Validated = s.Validated && c.Rewritten
	c.setEntries(s.Recorded, s.Next)
	if c.Rewritten && w.Wants(s.Before, s.Sensitive) {
		c.Before.Digest, err = w.keep(s.Before.Content)
	}
	wantsAfter := w.Wants(s.After, s.Sensitive)
	if wantsAfter || c.Rewritten && s.After.Content != nil {
		c.After.Digest, _ = s.After.Content.Digest() // without which it cannot be undone, and undo says so
	}
	switch {
	case !wantsAfter || err != nil:
	case s.After.Content.IsInMemory():
		_, err = w.keep(s.After.Content)
	default:
		w.unread = append(w.unread, s)
	}
	return c, err
}

func sideOf(s view.Snapshot) Side {
	return Side{Type: s.Type, Attrs: s.Attrs, Digest: s.Content.KnownDigest()}
}

// Abandon takes a write that was put back out of the history.
func (w *Writer) Abandon() {
	if w.record != nil {
		_ = w.record.takeBack() // an undo would find nothing to do for it
	}
	for _, path := range w.newTexts {
		_ = os.Remove(path) // or else the next prune does
	}
}

// End keeps the texts that the write has brought, and waits for the log.
func (w *Writer) End(live *state.File) (err error) {
	for _, s := range w.unread {
		if err == nil && w.fits(s.After.Content.Size) {
			_, err = w.keep(view.OnDisk(s.Path, s.After.Content.Size)) // rather than fetch a source again
		}
	}
	if w.record != nil {
		err = cmp.Or(err, w.record.finish())
	}
	return cmp.Or(err, w.pruneIfDue(live))
}
