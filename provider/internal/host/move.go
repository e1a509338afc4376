package host

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"path/filepath"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
)

// localFile is the state of the hashicorp/local provider's two resources.
type localFile struct {
	Filename      string  `json:"filename"`
	Content       *string `json:"content"`
	ContentBase64 *string `json:"content_base64"`
	Source        *string `json:"source"`
}

func (r *hostResource) MoveState(context.Context) []resource.StateMover {
	if r.Name != "file" {
		return nil
	}
	return []resource.StateMover{{StateMover: r.moveLocalFile}}
}

// moveLocalFile leaves the state as an import would. It drops the recorded
// mode, which the umask has made untrue, and sensitive text, which our
// attributes would show.
func (r *hostResource) moveLocalFile(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
	sensitive := req.SourceTypeName == "local_sensitive_file"
	// OpenTofu sends the provider's bare name for its address.
	if path.Base(req.SourceProviderAddress) != "local" || req.SourceTypeName != "local_file" && !sensitive {
		return
	}
	var old localFile
	if err := json.Unmarshal(req.SourceRawState.JSON, &old); err != nil {
		resp.Diagnostics.AddError("Cannot read the state of "+req.SourceTypeName, err.Error())
		return
	}
	objectType := resp.TargetState.Schema.Type().TerraformType(ctx)
	state := tfvalue.NullObject(objectType)
	absolute, _ := filepath.Abs(old.Filename)
	state.Set("id", cmp.Or(absolute, old.Filename))
	state.Set("path", old.Filename)
	state.Set("revision", 0)
	state.Set("source", old.Source)
	if !sensitive {
		state.Set("content", old.Content)
		state.Set("content_base64", old.ContentBase64)
	}
	rec := r.adopt("")
	resp.TargetState.Raw = state.Value(objectType)
	rec.save(ctx, resp.TargetPrivate, &resp.Diagnostics)
	identify(ctx, resp.TargetIdentity, state, rec)
}
