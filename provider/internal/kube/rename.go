package kube

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

// renamingKey is private data: the set that a failed rename has moved some
// members to, while the state still has the old name.
const renamingKey = "renaming"

type privateData interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
}

// unfinishedRename returns the set under renamingKey, or nil.
func unfinishedRename(ctx context.Context, private privateData) *manifest.SetID {
	mark, _ := private.GetKey(ctx, renamingKey)
	var text string
	if json.Unmarshal(mark, &text) != nil {
		return nil
	}
	namespace, name, _ := strings.Cut(text, "/")
	return &manifest.SetID{Name: name, Namespace: namespace}
}

// renamedFrom returns the set whose members an update takes in: that of the
// state or, if the configuration has gone back to it, that of a failed rename.
func renamedFrom(ctx context.Context, private privateData, stored, configured manifest.SetID) *manifest.SetID {
	if other := unfinishedRename(ctx, private); other != nil && stored.Record() == configured.Record() {
		return other
	}
	return &stored
}
