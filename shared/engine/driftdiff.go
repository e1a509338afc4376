package engine

import (
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/diff"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// diffs compares each path that has a finding with the text that was recorded
// for it. A history that cannot be read has no text.
func (e *Engine) diffs(recorded *state.File, findings []drift.Entry) (diffs []drift.Diff) {
	past, _, err := e.readPast(Mending{})
	if err != nil {
		past.Text = func(string) *view.Content { return nil }
	}
	disk := view.New()
	for _, f := range slices.CompactFunc(slices.Clone(findings), func(a, b drift.Entry) bool { return a.Path == b.Path }) {
		d := drift.Diff{Path: f.Path}
		if node, err := disk.At(f.Path); err == nil {
			d.Text = textDiff(node, recorded.Get(f.Path), f, past)
			if node.Before.Exists() {
				d.Edited = node.Info.ChangedAt().UTC()
			}
		}
		diffs = append(diffs, d)
	}
	return diffs
}

func textDiff(node *view.Node, entry *state.Entry, f drift.Entry, past plan.Past) string {
	now := node.Before
	if entry == nil || entry.Type == state.TypeDir || now.Type == fsys.Dir || now.Type == fsys.Other || !slices.ContainsFunc(entry.Claims, claim.IsPresent) && entry.Claims != nil {
		return ""
	}
	sum := recordedDigest(entry, f, past.Sides[entry.Path])
	if now.Content != nil {
		if found, err := now.Content.Digest(); err != nil || found == sum {
			return ""
		}
	}
	was := view.Snapshot{Type: fsys.Type(entry.Type), Attrs: now.Attrs, Content: past.Text(sum)}
	switch {
	case claim.AnySensitive(entry):
		return "(sensitive content is hidden)\n"
	case was.Content == nil:
		return noTextKept
	}
	text, err := diff.Of(&view.Node{Path: node.Path, Before: was, After: now}, false)
	if err != nil {
		return "(" + err.Error() + ")\n"
	}
	return text
}

// recordedDigest names the text to compare with: what a claim on the whole file
// wants, what was last accepted for an edit outside the claims, and else what
// was last written.
func recordedDigest(entry *state.Entry, f drift.Entry, sides []history.Side) string {
	at := slices.IndexFunc(entry.Claims, func(c state.Claim) bool { return claim.IsWhole(c) && claim.Option(c, claim.CreateOnly) == "" })
	switch {
	case at >= 0:
		return entry.Claims[at].Digest
	case f.Manager == "" || sides == nil || sides[0].Digest == "":
		return entry.SHA256
	}
	return sides[0].Digest
}
