package protocol

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
)

// listKind is the request that the action plugin runs on the controller, so
// that a tree's `exclude` means there what it means to the engine.
const listKind = "_ensure_list"

// listTree takes the options of a tree, and returns its source's listing.
func listTree(ctx context.Context, request Request) (Result, error) {
	var tree kind.Tree
	if err := tree.Options().Decode(request.Args); err != nil {
		return Result{}, err
	}
	if err := kind.Validate(&tree); err != nil {
		return Result{}, err
	}
	files, err := source.Local{}.List(ctx, tree.Source, tree.Exclude)
	if err != nil {
		return Result{}, err
	}
	for _, file := range files {
		if !utf8.ValidString(file.Name) || !utf8.ValidString(file.Target) {
			return Result{}, fmt.Errorf("the source %q has a name that is not UTF-8", tree.Source+"/"+file.Name)
		}
	}
	return Result{Values: map[string]any{"files": files}}, nil
}
