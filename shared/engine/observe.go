package engine

import (
	"context"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

const maxObservedSize = 16 << 20

// Observe implements Host.
func (e *Engine) Observe(ctx context.Context, spec kind.Spec) (o Observation, err error) {
	if o.Path, err = account.Absolute(spec.Base().Path); err != nil {
		return o, err
	}
	node, err := plan.Locate(view.New(), spec, o.Path)
	if err != nil {
		return o, err
	}
	editor, _, err := claim.NewJudge(ctx, e.config.Plugins).Editor(spec, true, false)
	if err != nil {
		return o, err
	}
	if editor != nil {
		o.Key = editor.Claim().Key
	}
	o.RealPath = node.Path
	now := node.Before
	if !now.Exists() {
		return o, nil
	}
	o.Type, o.Mode, o.Size = string(now.Type), uint32(now.Mode), node.Info.Size
	o.UID, o.GID, o.Owner, o.Group = now.UID, now.GID, account.UserName(now.UID), account.GroupName(now.GID)

	wanted := claim.TypeOf(state.Claim{Kind: spec.Kind(), Options: map[string]string{"type": state.TypeDir}})
	if o.Found = wanted == now.Type || wanted == fsys.Missing; !o.Found || wanted == fsys.Missing || now.Content == nil {
		return o, nil
	}
	file, isFile := spec.(*kind.File)
	if !isFile || file.Source == "" && !file.Sensitive && o.Size <= maxObservedSize {
		if o.Value, err = now.Content.Bytes(); err != nil {
			return o, err
		}
	}
	if editor != nil {
		// A file that the editor cannot read, such as one with a marker missing,
		// is drift for Verify to name, and no reason to fail a refresh.
		o.Value, _ = editor.Current(o.Value)
		o.Found = o.Value != nil
	}
	if writer, ok := spec.(interface{ Writing() *kind.Write }); ok && writer.Writing().Sensitive {
		o.Value = nil
	}
	if now.Type == fsys.File {
		o.SHA256, err = now.Content.Digest()
	}
	return o, err
}
