package engine

import (
	"context"
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

const maxObservedSize = 16 << 20

// Observe implements Host.
func (e *Engine) Observe(ctx context.Context, spec kind.Spec) (o Observation, err error) {
	if isAction(spec) {
		return o, fmt.Errorf("a %s has no path to observe", spec.Kind())
	}
	o.Path, err = account.Absolute(spec.Base().Path)
	if err != nil {
		return o, err
	}
	node, err := plan.Locate(view.New(), spec, o.Path)
	if err != nil {
		return o, err
	}
	want, err := claim.NewKinds(ctx, e.config.Plugins).Want(spec, true)
	if err != nil {
		return o, err
	}
	now := node.Before
	o.RealPath = node.Path
	if want.Editor != nil {
		o.Key = want.Editor.Claim(part.Open(now.Content.Bytes)).Key
	}
	if !now.Exists() {
		return o, nil
	}
	o.Type, o.Mode, o.Size = string(now.Type), uint32(now.Mode), node.Info.Size
	o.UID, o.GID, o.Owner, o.Group = now.UID, now.GID, account.UserName(now.UID), account.GroupName(now.GID)
	o.Found = want.Type == now.Type || want.Type == fsys.Missing
	if want.Type != now.Type || now.Content == nil {
		return o, nil
	}

	if want.Editor != nil || want.Source == "" && !want.Sensitive && o.Size <= maxObservedSize {
		o.Value, err = now.Content.Bytes()
		if err != nil {
			return o, err
		}
	}
	if want.Editor != nil {
		// A file that the editor cannot read, such as one with a marker missing,
		// is drift for Verify to name, and no reason to fail a refresh.
		o.Value, _ = want.Editor.Current(now.Content.File())
		o.Found = o.Value != nil
	}
	if want.Sensitive {
		o.Value = nil
	}
	if now.Type == fsys.File {
		o.SHA256, err = now.Content.Digest()
	}
	return o, err
}
