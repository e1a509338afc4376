package history

import (
	"cmp"
	"errors"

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
	Sensitive bool
	// Recorded and Next are its entry before and after. Either may be nil.
	Recorded, Next *state.Entry
}

// A Writer adds one write to a store, in two halves: the old texts before they
// are replaced, and the new ones once they stand.
type Writer struct {
	*Store
	// Whose is Public, All or Off.
	Whose    string
	subjects []Subject
	takeBack func()
}

// Wants reports whether a text is to be kept.
func (w *Writer) Wants(s view.Snapshot, sensitive bool) bool {
	isReadable := s.Type == fsys.Link || s.Mode&0o004 != 0
	return s.Content != nil && !s.Content.IsLost() && !sensitive && (w.Whose == All || w.Whose == Public && isReadable) && w.Fits(s.Content.Size)
}

// Begin logs a write that is about to be made.
func (w *Writer) Begin(r Record, subjects []Subject) (err error) {
	w.subjects = subjects
	for _, s := range subjects {
		c := Change{Path: commit.Path(s.Path), Before: sideOf(s.Before), After: sideOf(s.After), Rewritten: s.Rewritten()}
		c.SetEntries(s.Recorded, s.Next)
		if c.Rewritten && err == nil && w.Wants(s.Before, s.Sensitive) {
			c.Before.Digest, err = w.Keep(s.Before.Content)
		}
		if s.After.Content != nil && (c.Rewritten || w.Wants(s.After, s.Sensitive)) {
			c.After.Digest, _ = s.After.Content.Digest() // without which it cannot be undone, and undo says so
		}
		r.Changes = append(r.Changes, c)
	}
	takeBack, appendErr := w.Append(r)
	w.takeBack = takeBack
	return cmp.Or(err, appendErr)
}

func sideOf(s view.Snapshot) Side {
	return Side{Type: s.Type, Attrs: s.Attrs, Digest: s.Content.KnownDigest()}
}

// Abandon takes a write that was put back off the log.
func (w *Writer) Abandon() {
	if w.takeBack != nil {
		w.takeBack()
	}
}

// End keeps the new texts, and forgets the past of each path that has become sensitive.
func (w *Writer) End(live *state.File) (err error) {
	secrets := map[string]bool{}
	for _, s := range w.subjects {
		content := s.After.Content
		if s.After.Type == fsys.File && !content.IsInMemory() {
			content = view.OnDisk(s.Path, content.Size) // rather than fetch a source again
		}
		if err == nil && w.Wants(s.After, s.Sensitive) {
			_, err = w.Keep(content)
		}
		if s.Sensitive && !claim.AnySensitive(s.Recorded) && (s.Before.Exists() || s.Recorded != nil) {
			secrets[s.Path] = true
		}
	}
	if len(secrets) > 0 {
		err = errors.Join(err, w.dropTexts(secrets))
	}
	return cmp.Or(err, w.Close(live))
}
