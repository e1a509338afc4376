package kube

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// Server adds to the framework's server a step that it has no hook for: it passes
// every stored ensure_manifest through withoutChanges, and not only one of an older schema version.
type Server struct{ tfprotov6.ProviderServer }

// UpgradeResourceState is called by Terraform whenever it loads a resource's state.
func (s Server) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	if req.TypeName == "ensure_manifest" && req.RawState != nil {
		req.RawState.JSON = withoutChanges(req.RawState.JSON)
	}
	return s.ProviderServer.UpgradeResourceState(ctx, req)
}

// withoutChanges empties changes, so that a plan shows its own against nothing, and
// Terraform hides none as equal to the last apply's. If a refresh did that, it would
// count as drift.
func withoutChanges(stored []byte) []byte {
	var state map[string]json.RawMessage
	if json.Unmarshal(stored, &state) != nil || state == nil {
		return stored // The framework says what is wrong with it.
	}
	state["changes"] = json.RawMessage("{}")
	upgraded, _ := json.Marshal(state) // Each part is valid JSON.
	return upgraded
}
