package plan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// draft returns the file on which a target's parts are edited.
func (p *planner) draft(t *target) *part.File {
	if t.draft == nil {
		t.draft = part.Open(t.After.Content.Bytes)
		t.draft.Wrote, t.draft.Made = p.wrote(t), map[string]string{}
		for _, c := range t.claims {
			if made := claim.Option(c, claim.Made); made != "" {
				t.draft.Made[c.Key] = made
			}
		}
	}
	t.draft.Secret = t.Sensitive
	return t.draft
}

// wrote returns a test for the digest of text that a claim or a receipt vouches for.
func (p *planner) wrote(t *target) func(string) bool {
	isAllOurs := sync.OnceValue(func() bool {
		return slices.ContainsFunc(t.steps, (*step).setsAll) || slices.ContainsFunc(t.claims, func(c state.Claim) bool {
			return claim.IsWhole(c) && claim.Option(c, claim.CreateOnly) == "" && p.kinds.Holds(c, t.Before)
		})
	})
	claimed := sync.OnceValue(func() map[string]bool {
		digests := map[string]bool{}
		for _, c := range t.claims {
			digests[c.Digest] = true
		}
		return digests
	})
	return func(sum string) bool {
		inReceipt := func(e state.Entry) bool { return digest.Matches(e.Claims[0].Digest, sum) }
		return claimed()[sum] || isAllOurs() || p.instance != nil && slices.ContainsFunc(p.instance.Entries, inReceipt)
	}
}

// applyEdit runs a step's editor.
func (s *step) applyEdit(f *part.File) (part.Edit, error) {
	if s.wanted() {
		return s.Editor.Put(f)
	}
	return s.Editor.Remove(f)
}

// closeDraft brings After up to date with the edits so far.
func (t *target) closeDraft() error {
	draft := t.draft
	t.draft = nil
	isEdited := t.After.Content == nil || slices.ContainsFunc(t.steps, func(s *step) bool { return s.edit.Changed })
	if draft == nil || t.After.Type != fsys.File || !isEdited {
		return nil
	}
	data, err := draft.Bytes()
	if err != nil {
		return err
	}
	if len(data) > view.MaxEditSize {
		return fmt.Errorf("the edit would take %s past the limit of %d MiB, and could then never be undone", t.Path, view.MaxEditSize>>20)
	}
	content := view.InMemory(data)
	content.File().Inherit(draft)
	return t.SetContent(content)
}

// finishEdits closes a target's draft, and warns if that spoils a JSON file.
func (p *planner) finishEdits(t *target) *Fault {
	wasEdited := t.draft != nil
	if err := t.closeDraft(); err != nil {
		return &Fault{t.lastWriter().index, err}
	}
	if wasEdited && t.Rewritten() && isJSON(t.Before) && !isJSON(t.After) {
		p.warn("%s is valid JSON before this edit, and not after it; the kind setting changes one key of such a file", t.Path)
	}
	return nil
}

func isJSON(s view.Snapshot) bool {
	data, _ := s.Content.Bytes()
	return bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) && json.Valid(data)
}
